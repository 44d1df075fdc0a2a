"""The group's members as an import sees them, and the people of its files who may become members."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from django.utils.functional import cached_property

from catalog.bibliography.folding import folded_words
from catalog.bibliography.name_parsing import parse_name
from catalog.bibliography.names import Byline, Name
from catalog.bibliography.record import Record
from catalog.models import Alias, Author, AuthorAlias
from catalog.store.author_index import NAME_PARTS, author_columns
from catalog.store.other_names import other_names

# A person who is not in the catalogue yet has this and the name's key in place of a slug.
_NEW = "new:"
BY_NAME = "name:"  # The group file gives a name in place of a slug.
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


def squashed(text: str) -> str:
    return "".join(folded_words(text))


def full_tags(name: Name) -> set[str]:
    """Return the tags of a given and a family name that mean a person: amarsland, abmarsland, alicemarsland."""
    given = name.given_words
    starts = {"".join(given[:1]), "".join(given), "".join(word[0] for word in given), "".join(given)[:1]} - {""}
    families = {squashed(name.full_family), squashed(name.full_family.lower().translate(_UMLAUTS))}
    return {tag for family in families for start in starts for tag in (start + family, family + start)}


def all_tags(name: Name) -> set[str]:
    """Return `full_tags`, and the given or the family name alone."""
    family = name.full_family.lower()
    return full_tags(name) | {*name.given_words[:1], squashed(family), squashed(family.translate(_UMLAUTS))}


class Members:
    """The group's members, indexed so that a byline, a slug or a tag in a file can be matched to them."""

    def __init__(self) -> None:
        self.all: list[Author] = []
        self.new: list[Author] = []  # The import makes these members. One who is not saved yet has a negative id.
        spellings = AuthorAlias.objects.filter(owner__is_member=True, kind=Alias.Kind.NAME)
        self._spellings = set(spellings.values_list("value", flat=True))
        self._by_family = defaultdict(list)
        self._by_tag: dict[str, set[Author]] = defaultdict(set)
        for _, name in other_names(is_member=True):
            self._by_family[name.family_key].append(name)
        for member in Author.objects.filter(is_member=True):
            self._index(member)

    def _index(self, member: Author) -> None:
        self.all.append(member)
        self._by_family[member.name.family_key].append(member.name)
        for tag in all_tags(member.name):
            self._by_tag[tag].add(member)

    def enrol(self, person: Author) -> None:
        """Count a person as a member from here on, unless they are one."""
        if person not in self.all:
            self.new.append(person)
            self._index(person)

    def are_among(self, byline: Byline) -> bool:
        return any(
            name.key in self._spellings or any(map(name.could_be, self._by_family.get(name.family_key, ())))
            for name in byline
        )

    def with_slug(self, slug: str) -> Author | None:
        """Return the member who has this slug, or had it before a merge or a renaming."""
        earlier = AuthorAlias.objects.filter(kind=Alias.Kind.SLUG, value=slug).values_list("owner_id", flat=True)
        return next((member for member in self.all if slug and (member.slug == slug or member.pk in earlier)), None)

    def tagged(self, tag: str) -> Author | None:
        """Return the member whom a tag such as `amarsland` means, or None unless there is exactly one."""
        found = self._by_tag.get(squashed(tag), ())
        return next(iter(found)) if len(found) == 1 else None


class People:
    """The people that an import's records name. Each is an Author, of the catalogue or not saved yet."""

    def __init__(self, records: Iterable[Record]) -> None:
        self._records = list(records)
        self._by_key: dict[str, Author] = {}

    @cached_property
    def _names(self) -> dict[str, Name]:
        return {name.key: name for record in reversed(self._records) for name in record.creators}

    def named(self, name: Name, known_as: Author | None = None) -> Author:
        """Return the author who has this name or spelling, or else an unsaved one. `known_as` settles who it is."""
        if known_as:
            self._by_key.setdefault(name.key, known_as)
        if name.key not in self._by_key:
            spelt = AuthorAlias.objects.filter(kind=Alias.Kind.NAME, value=name.key).values("owner")
            namesakes = Author.objects.filter(family_key=name.family_key, name_key=name.key)
            known = (namesakes | Author.objects.filter(pk__in=spelt)).order_by("-is_member", "-paper_count", "id")
            columns = author_columns(Name(*(getattr(name, part) for part in NAME_PARTS)))
            self._by_key[name.key] = known.first() or Author(pk=-1 - len(self._by_key), slug=_NEW + name.key, **columns)
        return self._by_key[name.key]

    def usual_name(self, name: Name, tag: str) -> Name:
        """Return the commonest spelling of a tagged person's name, with or without a middle name."""
        alike = (other for other in self._by_family[name.family_key] if other.given_words[:1] == name.given_words[:1])
        return next((other for other in alike if name.could_be(other) or tag in all_tags(other)), name)

    @cached_property
    def _by_family(self) -> dict[str, list[Name]]:
        names = defaultdict(list)
        for key, _count in Counter(name.key for record in self._records for name in record.creators).most_common():
            names[self._names[key].family_key].append(self._names[key])
        return names

    def with_slug(self, slug: str) -> Author | None:
        """Return the person whom a slug from `named` means, even if they have been saved or merged since."""
        if slug.startswith(BY_NAME):
            name = parse_name(slug.removeprefix(BY_NAME))
            return self.named(name) if name else None
        if slug.startswith(_NEW):
            name = self._names.get(slug.removeprefix(_NEW))
            return self.named(name) if name else None
        renamed = Author.objects.filter(aliases__kind=Alias.Kind.SLUG, aliases__value=slug)
        return Author.objects.filter(slug=slug).first() or renamed.first()

    def most_frequent(self, records: Iterable[Record], limit: int) -> dict[Author, int]:
        """Return the people whom these records name most often. Initials count for the one full name that they fit."""
        keys = Counter(name.key for record in records for name in record.creators if not name.is_organisation)
        counts = Counter({self._names[key]: count for key, count in keys.most_common(4 * limit) if key in self._names})
        full_names = [name for name in counts if not name.is_abbreviated]
        for name in [name for name in counts if name.is_abbreviated]:
            if len(fitting := list(filter(name.could_be, full_names))) == 1:
                counts[fitting[0]] += counts.pop(name)
        people = Counter[Author]()
        for name, count in counts.most_common(limit):
            people[self.named(name)] += count
        return dict(people.most_common())
