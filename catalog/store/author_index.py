"""The people whom some printed names could mean, indexed so that nobody is compared with everybody."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, NamedTuple

from anyascii import anyascii
from msgspec import Struct
from msgspec.structs import replace

from catalog.bibliography.folding import folded_originals
from catalog.bibliography.names import Name
from catalog.models import Alias, Author, AuthorAlias, Authorship, Paper

from .bulk import ColumnValues, where_in
from .naming import slug_stem
from .other_names import other_names

NAME_PARTS = ("family", "given", "particle", "suffix", "is_organisation")
_KEYS = ("name_key", "family_key", "sort_name")
_OWN = (*NAME_PARTS, "orcid", "dblp_pid", "homonym")
AUTHOR_COLUMNS = (*_OWN, *_KEYS)
_own_values = attrgetter(*_OWN)
_IDENTIFIERS = {"orcid": Alias.Kind.ORCID, "dblp_pid": Alias.Kind.DBLP}


def name_columns(name: Name) -> ColumnValues:
    return {part: getattr(name, part) for part in NAME_PARTS}


def author_columns(name: Name) -> ColumnValues:
    return name_columns(name) | dict(zip(_KEYS, _keys(name), strict=True))


def _keys(name: Name) -> tuple[str, str, str]:
    sort_name = anyascii(f"{name.family}, {name.given} {name.particle}").lower().strip(" '\"(")
    return name.key, name.family_key, sort_name[:300]


def numbered_key(name: Name) -> str:
    """Return the alias under which an author keeps the homonym number of someone who was merged into them."""
    return f"{name.key} {name.homonym}"


def have_other_identifiers(one: Name, other: Name) -> bool:
    pairs = ((one.orcid, other.orcid), (one.dblp_pid, other.dblp_pid), (one.homonym, other.homonym))
    return any(own and others and own != others for own, others in pairs)


class AuthorChange(Struct, array_like=True):
    """A person who is new or has changed."""

    id: int
    slug_stem: str
    values: tuple[Any, ...]  # The values of AUTHOR_COLUMNS.


@dataclass(slots=True, eq=False)
class Person:
    """An existing or new author, held in memory while names are linked."""

    name: Name  # It includes the person's identifiers.
    id: int  # A new person has a temporary negative id.
    is_member: bool = False
    is_curated: bool = False
    has_replaced_name: bool = False
    papers: set[object] = field(default_factory=set)
    is_changed: bool = False
    initials: str = ""  # The most that any of their papers prints.

    def conflicts_with(self, name: Name) -> bool:
        return have_other_identifiers(name, self.name)

    def note_initials(self, name: Name) -> None:
        if name.initials.startswith(self.initials or self.name.initials):
            self.initials = name.initials

    def has_other_initials(self, name: Name) -> bool:
        """Tell whether a name contradicts the person's papers, as "N. B." does once Nora has also been "Nora A."."""
        own, other = self.initials, name.initials
        return own[:1] == other[:1] and not (own.startswith(other) or other.startswith(own))


class FullName(NamedTuple):
    """A name of a person that is spelt out, which initials and shorter forms are compared with."""

    first_given: str
    name: Name  # The person's own, or another spelling of it.
    person: Person


@dataclass(slots=True, eq=False)
class Spelling:
    """A printed name with the people whom it could mean. The lists belong to the AuthorIndex, and grow with it."""

    name: Name
    has_identifier: bool
    is_abbreviated: bool
    first_given: str
    same_key: list[Person]
    same_initial: list[FullName]  # The full names with this family name and first initial.
    transcribed_alike: list[Person]  # The people whose name is this one once both are written without umlauts.
    transcription: "Spelling | None"  # This name without its umlauts, if it has any.
    _looked_at: int = 0
    _fitting: tuple[Person, ...] = ()

    def namesakes(self) -> Collection[Person]:
        people = self.same_key or self.transcribed_alike
        return self._without_conflict(people) if self.has_identifier else people

    def compatible(self) -> Collection[Person]:
        """Return the people whose full name could be this name. Each call looks only at those added since the last."""
        if self._looked_at < len(self.same_initial):
            given = self.first_given
            fitting = [
                person
                for other, name, person in self.same_initial[self._looked_at :]
                if (other.startswith(given) or given.startswith(other)) and self.name.could_be(name)
            ]
            self._fitting = tuple(dict.fromkeys((*self._fitting, *fitting))) if fitting else self._fitting
            self._looked_at = len(self.same_initial)
        people = self._without_conflict(self._fitting) if self.has_identifier else self._fitting
        return dict.fromkeys((*people, *self.transcription.compatible())) if self.transcription else people

    def _without_conflict(self, people: Collection[Person]) -> list[Person]:
        return [person for person in people if not person.conflicts_with(self.name)]


class AuthorIndex:
    """The authors with the given ids and all whom the given names could mean, indexed by name and identifier."""

    def __init__(self, names: Iterable[Name], author_ids: set[int]) -> None:
        self.by_id: dict[int, Person] = {}
        self._new: list[Person] = []
        self._by_identifier: dict[tuple[str, str], Person] = {}
        self._by_key: dict[str, list[Person]] = defaultdict(list)
        self._by_transcribed_key: dict[str, list[Person]] = defaultdict(list)
        self._by_initial: dict[tuple[str, str], list[FullName]] = defaultdict(list)
        self._spellings: dict[Name, Spelling] = {}
        self.paper_count = Paper.objects.count()
        if Author.objects.exists():
            self._load(set(names), author_ids)

    def spelling(self, name: Name) -> Spelling:
        if (spelling := self._spellings.get(name)) is None:
            first = words[0] if (words := name.given_words) else ""
            same_initial = self._by_initial[name.family_key, first[0]] if first else []
            transcribed, key = name.transcribed, name.key
            spelling = self._spellings[name] = Spelling(
                name,
                name.has_identifier,
                name.is_abbreviated,
                first,
                self._by_key[key],
                same_initial,
                self._by_transcribed_key[key if transcribed is name else transcribed.key],
                None if transcribed is name else self.spelling(transcribed),
            )
        return spelling

    def create(self, name: Name) -> Person:
        unclaimed = replace(name, orcid="", dblp_pid="") if name.orcid or name.dblp_pid else name
        person = Person(unclaimed, id=-1 - len(self._new))
        self._new.append(person)
        self._index(person)
        return person

    def identified(self, name: Name) -> Person | None:
        """Return the person with the name's ORCID iD, dblp pid or homonym number. Their initials may get spelt out."""
        for column, kind in _IDENTIFIERS.items():
            if person := self._by_identifier.get((kind, getattr(name, column))):
                if name.could_be(person.name):
                    self.spell_out(person, name)
                return person
        if not name.homonym:
            return None
        numbered = [person for person in self.spelling(name).namesakes() if person.name.homonym == name.homonym]
        return next(iter(numbered or self._by_key[numbered_key(name)]), None)

    def learn_identifiers(self, person: Person, name: Name) -> None:
        learnt = {"homonym": name.homonym} if name.homonym and not person.name.homonym else {}
        for column, kind in _IDENTIFIERS.items():
            value = getattr(name, column)
            if value and not getattr(person.name, column) and (kind, value) not in self._by_identifier:
                learnt[column] = value
        if learnt:
            self._rename(person, replace(person.name, **learnt))

    def spell_out(self, person: Person, name: Name) -> None:
        """Replace a person's initials by a fuller name, unless an editor has curated them."""
        if person.name.is_abbreviated and not person.is_curated and name.fullness > person.name.fullness:
            self._rename(person, replace(person.name, **name_columns(name)))

    def changes(self) -> list[AuthorChange]:
        changed = [person for person in self.by_id.values() if person.is_changed]
        return [
            AuthorChange(person.id, slug_stem(str(person.name)), _own_values(person.name) + _keys(person.name))
            for person in changed + self._new
        ]

    def _rename(self, person: Person, name: Name) -> None:
        person.name, person.is_changed = name, True
        self._index(person)

    def _index(self, person: Person) -> None:
        spelling = self.spelling(person.name)
        if person not in spelling.same_key:
            spelling.same_key.append(person)
            spelling.transcribed_alike.append(person)
            self._index_if_full(spelling, person)
        for column, kind in _IDENTIFIERS.items() if spelling.has_identifier else ():
            if value := getattr(person.name, column):
                self._by_identifier.setdefault((kind, value), person)

    def _index_if_full(self, spelling: Spelling, person: Person) -> None:
        if spelling.first_given and not spelling.is_abbreviated:
            spelling.same_initial.append(FullName(spelling.first_given, spelling.name, person))
        if spelling.transcription:
            self._index_if_full(spelling.transcription, person)

    def _load(self, names: Collection[Name], author_ids: set[int]) -> None:
        identifiers = {value for name in names for value in (name.orcid, name.dblp_pid) if value}
        keys = {name.key for name in names} | {numbered_key(name) for name in names if name.homonym}
        not_slugs = AuthorAlias.objects.exclude(kind=Alias.Kind.SLUG).values_list("owner_id", "kind", "value")
        aliases = list(where_in(not_slugs, "value", keys | identifiers))
        families = {name.family_key for name in names} | {name.transcribed.family_key for name in names}
        families |= {form for family in families for form in folded_originals(family)}
        spellings = [(owner, name) for owner, name in other_names() if name.family_key in families]
        flags = ("is_member", "is_curated", "replaces_printed_name")
        rows = Author.objects.values_list("id", *flags, "orcid", "dblp_pid", "homonym", *NAME_PARTS)
        found = {
            *where_in(rows, "family_key", families),
            *where_in(rows, "id", author_ids | {owner for owner, *_ in (*aliases, *spellings)}),
            *(row for column in _IDENTIFIERS for row in where_in(rows, column, identifiers)),
        }
        for id_, is_member, is_curated, is_replaced, orcid, pid, homonym, *parts in sorted(found):
            name = Name(*parts, orcid=orcid, dblp_pid=pid, homonym=homonym)  # type: ignore[misc]
            self.by_id[id_] = Person(name, id_, is_member, is_curated, is_replaced)
            self._index(self.by_id[id_])
        for owner, name in spellings:
            self._index_if_full(self.spelling(name), self.by_id[owner])
        for owner, kind, value in aliases:
            if kind != Alias.Kind.NAME:
                self._by_identifier[kind, value] = self.by_id[owner]
            elif self.by_id[owner] not in self._by_key[value]:
                self._by_key[value].append(self.by_id[owner])
        printed = Authorship.objects.order_by("id").values_list("author_id", "paper_id", "given")
        for author, paper, given in where_in(printed, "author", self.by_id):
            self.by_id[author].papers.add(paper)
            self.by_id[author].note_initials(Name("", given))
