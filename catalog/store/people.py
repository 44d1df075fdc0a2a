"""Which person a printed name belongs to.

An ORCID iD, dblp pid or homonym number decides; else a full name that fits one author; else a shorter form goes to the
only compatible author who is a member or shares a co-author, and is marked as inferred. Anything else is a new author.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from anyascii import anyascii
from msgspec.structs import replace

from catalog.bibliography.names import Name
from catalog.models import Alias, Author, AuthorAlias, Authorship

from .bulk import Row, where_in
from .naming import create_named
from .writing import Writer

NAME_PARTS = ("family", "given", "particle", "suffix", "is_organisation")
_IDENTIFIERS = {"orcid": Alias.Kind.ORCID, "dblp_pid": Alias.Kind.DBLP}


@dataclass(slots=True, eq=False)
class Person:
    name: Name  # With the person's identifiers.
    id: int | None = None
    is_member: bool = False
    is_curated: bool = False
    papers: set[object] = field(default_factory=set)
    is_changed: bool = False


@dataclass(slots=True, eq=False)
class Mention:
    """One name of a byline, and in the end whose it is."""

    name: Name
    chosen: int | None = None  # The id of the author whom an editor has picked.
    person: Person | None = None
    is_inferred: bool = False


@dataclass(slots=True, eq=False)
class Credits:
    """A paper's authors, or an edited volume's editors."""

    mentions: list[Mention]
    earlier: Sequence[Authorship] = ()  # The rows that these replace.
    people: set[Person] = field(default_factory=set)


def name_columns(name: Name) -> Row:
    return {
        "family": name.family,
        "given": name.given,
        "particle": name.particle,
        "suffix": name.suffix,
        "is_organisation": name.is_organisation,
    }


def author_columns(name: Name) -> Row:
    sort_name = anyascii(f"{name.family}, {name.given} {name.particle}").lower().strip(" '\"(")
    return name_columns(name) | {"name_key": name.key, "family_key": name.family_key, "sort_name": sort_name[:300]}


def numbered_key(name: Name) -> str:
    """The spelling under which an author keeps the homonym number of one that was merged in."""
    return f"{name.key} {name.homonym}"


def replaced_names() -> dict[str, Name]:
    """By the key of an old spelling: the name that is to be shown in its place."""
    aliases = AuthorAlias.objects.filter(kind=Alias.Kind.NAME, owner__replaces_printed_name=True)
    return {alias.value: alias.owner.name for alias in aliases.select_related("owner")}


def _conflict(name: Name, person: Person) -> bool:
    if not name.has_identifier:
        return False
    known = person.name
    pairs = ((name.orcid, known.orcid), (name.dblp_pid, known.dblp_pid), (name.homonym, known.homonym))
    return any(ours and theirs and ours != theirs for ours, theirs in pairs)


class People:
    """The authors that some bylines could mean, and those that the bylines add."""

    def __init__(self, bylines: Sequence[Credits]) -> None:
        self._bylines = bylines
        self._by_id: dict[int, Person] = {}
        self._new: list[Person] = []
        self._by_identifier: dict[tuple[str, str], Person] = {}
        self._by_spelling: dict[str, list[Person]] = defaultdict(list)
        # Full-named people by family name and first initial, so that nobody is compared with everybody.
        self._by_initial: dict[tuple[str, str], list[Person]] = defaultdict(list)
        self._fitting: dict[tuple[str, str], tuple[int, list[Person]]] = {}
        self._load()

    def link(self) -> None:
        for byline in self._bylines:
            for mention in byline.mentions:
                if mention.chosen in self._by_id:
                    self._give(byline, mention, self._by_id[mention.chosen])
            self._keep_earlier_links(byline)
        # Full names go first, so that the order of a file does not matter to its initials.
        for byline, mention in self._open(abbreviated=False):
            if not self._by_full_name(byline, mention) and not self._compatible(mention.name):
                self._give(byline, mention, self._create(mention.name))
        variants: dict[str, Person] = {}
        for byline, mention in self._open(abbreviated=False):
            if person := self._infer(byline, mention, self._compatible(mention.name)):
                variants[mention.name.key] = person
        for byline, mention in self._open(abbreviated=False):
            variant = variants.get(mention.name.key)
            if not (variant and self._give(byline, mention, variant, inferred=True)):
                self._by_full_name(byline, mention) or self._give(byline, mention, self._create(mention.name))
        # Each link that is inferred is evidence for others, so nobody is given up on in the first round.
        for byline, mention in self._open(abbreviated=True):
            self._infer(byline, mention, self._meant_by_initials(byline, mention.name))
        for byline, mention in self._open(abbreviated=True):
            self._by_initials(byline, mention)

    def save(self, writer: Writer) -> None:
        """Afterwards every linked Person has an id."""

        def row(name: Name) -> Row:
            return author_columns(name) | {"orcid": name.orcid, "dblp_pid": name.dblp_pid, "homonym": name.homonym}

        changed = {id_: person for id_, person in self._by_id.items() if person.is_changed}
        writer.watch(Author, changed)
        for id_, person in changed.items():
            Author.objects.filter(pk=id_).update(**row(person.name))
        names = [person.name for person in self._new]
        for person, id_ in zip(
            self._new, create_named(writer, Author, [*map(str, names)], map(row, names)), strict=True
        ):
            person.id = id_

    def _open(self, *, abbreviated: bool) -> Iterable[tuple[Credits, Mention]]:
        """The mentions still to be linked. An identifier settles one as soon as anyone has that identifier."""
        for byline in self._bylines:
            for mention in byline.mentions:
                if mention.person is None and mention.name.is_abbreviated == abbreviated:
                    person = self._identified(mention.name)
                    if not (person and self._give(byline, mention, person)):
                        yield byline, mention

    def _load(self) -> None:
        if not Author.objects.exists():
            return
        names = {mention.name for byline in self._bylines for mention in byline.mentions}
        identifiers = {value for name in names for value in (name.orcid, name.dblp_pid) if value}
        aliases = AuthorAlias.objects.exclude(kind=Alias.Kind.SLUG).values_list("owner_id", "kind", "value")
        keys = {name.key for name in names} | {numbered_key(name) for name in names if name.homonym}
        spellings = list(where_in(aliases, "value", keys | identifiers))
        earlier = {row.author_id for byline in self._bylines for row in byline.earlier if row.author_id}
        earlier |= {mention.chosen for byline in self._bylines for mention in byline.mentions if mention.chosen}
        rows = Author.objects.values_list("id", "is_member", "is_curated", "orcid", "dblp_pid", "homonym", *NAME_PARTS)
        found = {
            *where_in(rows, "family_key", {name.family_key for name in names}),
            *where_in(rows, "id", earlier | {owner for owner, _, _ in spellings}),
            *(row for column in _IDENTIFIERS for row in where_in(rows, column, identifiers)),
        }
        for id_, is_member, is_curated, orcid, pid, homonym, *parts in sorted(found):
            name = Name(*parts, orcid=orcid, dblp_pid=pid, homonym=homonym)  # type: ignore[misc]
            self._by_id[id_] = Person(name, id_, is_member, is_curated)
            self._index(self._by_id[id_])
        for owner, kind, value in spellings:
            if kind != Alias.Kind.NAME:
                self._by_identifier[kind, value] = self._by_id[owner]
            elif self._by_id[owner] not in self._by_spelling[value]:
                self._by_spelling[value].append(self._by_id[owner])
        for author, paper in where_in(Authorship.objects.values_list("author_id", "paper_id"), "author", self._by_id):
            self._by_id[author].papers.add(paper)

    def _index(self, person: Person) -> None:
        name = person.name
        if person not in self._by_spelling[name.key]:
            self._by_spelling[name.key].append(person)
            if name.given_words and not name.is_abbreviated:
                self._by_initial[name.family_key, name.given_words[0][0]].append(person)
        for column, kind in _IDENTIFIERS.items():
            if value := getattr(name, column):
                self._by_identifier.setdefault((kind, value), person)

    def _create(self, name: Name) -> Person:
        person = Person(replace(name, orcid="", dblp_pid="") if name.orcid or name.dblp_pid else name)
        self._new.append(person)
        self._index(person)
        return person

    def _give(self, byline: Credits, mention: Mention, person: Person, *, inferred: bool = False) -> bool:
        """Two names on one paper are two people, so this can fail."""
        if person in byline.people:
            return False
        mention.person, mention.is_inferred = person, inferred
        byline.people.add(person)
        person.papers.add(byline)
        name = mention.name
        if name.has_identifier and not inferred:
            learnt = {"homonym": name.homonym} if name.homonym and not person.name.homonym else {}
            for column, kind in _IDENTIFIERS.items():
                value = getattr(name, column)
                if value and not getattr(person.name, column) and (kind, value) not in self._by_identifier:
                    learnt[column] = value
            if learnt:
                self._update(person, replace(person.name, **learnt))
        return True

    def _update(self, person: Person, name: Name) -> None:
        person.name, person.is_changed = name, True
        self._index(person)

    def _spell_out(self, person: Person, name: Name) -> None:
        if person.name.is_abbreviated and not person.is_curated and name.fullness > person.name.fullness:
            self._update(person, replace(person.name, **name_columns(name)))

    def _keep_earlier_links(self, byline: Credits) -> None:
        """A byline that an import or an editor rewrites keeps its people, and so every correction made to them."""
        earlier = defaultdict(list)
        for row in byline.earlier:
            if row.author_id:
                earlier[row.name.family_key].append((row, self._by_id[row.author_id]))
        for exactly in (True, False) if earlier else ():
            for mention in byline.mentions:
                name = mention.name
                for row, person in earlier[name.family_key] if mention.person is None else ():
                    if person in byline.people or not (
                        name.key == row.name.key if exactly else name.could_be(row.name)
                    ):
                        continue
                    is_fuller = name.fullness > row.name.fullness
                    is_corrected = person.is_curated and not row.is_inferred
                    if not is_corrected and (_conflict(name, person) or self._identified(name) not in (None, person)):
                        continue
                    if is_fuller and not is_corrected:
                        # A fuller name is better evidence. Whoever was only this one mention just gains the name.
                        if len(person.papers) > 1 or self._by_spelling[name.key] or not person.name.is_abbreviated:
                            continue
                        self._spell_out(person, name)
                    self._give(byline, mention, person, inferred=row.is_inferred)
                    break

    def _identified(self, name: Name) -> Person | None:
        if not name.has_identifier:
            return None
        for column, kind in _IDENTIFIERS.items():
            if person := self._by_identifier.get((kind, getattr(name, column))):
                if name.could_be(person.name):
                    self._spell_out(person, name)
                return person
        namesakes = self._by_spelling[name.key] if name.homonym else ()
        numbered = [p for p in namesakes if p.name.homonym == name.homonym and not _conflict(name, p)]
        return next(iter(numbered or self._by_spelling.get(numbered_key(name), [])), None)

    def _namesakes(self, byline: Credits, name: Name) -> list[Person]:
        return [p for p in self._by_spelling[name.key] if p not in byline.people and not _conflict(name, p)]

    def _compatible(self, name: Name) -> list[Person]:
        block = self._by_initial.get((name.family_key, name.given_words[0][0])) if name.given_words else None
        if not block:
            return []
        # A block only grows, so each spelling looks at each person once.
        looked_at, fitting = self._fitting.get((name.family, name.given), (0, []))
        if looked_at < len(block):
            fitting = fitting + [person for person in block[looked_at:] if name.could_be(person.name)]
            self._fitting[name.family, name.given] = (len(block), fitting)
        return [person for person in fitting if not _conflict(name, person)] if name.has_identifier else fitting

    def _by_full_name(self, byline: Credits, mention: Mention) -> bool:
        namesakes = self._namesakes(byline, mention.name)
        if len(namesakes) > 1:
            if self._infer(byline, mention, namesakes):
                return True
            # Whatever cannot be told apart gathers under one plain namesake, and not under a new one each time.
            namesakes = [p for p in namesakes if not (p.is_curated or p.name.has_identifier)]
        return bool(namesakes) and self._give(byline, mention, namesakes[0])

    def _meant_by_initials(self, byline: Credits, name: Name) -> list[Person]:
        """Authors known only by initials are no rivals, unless an editor has said who they are."""
        curated = [person for person in self._namesakes(byline, name) if person.is_curated]
        return list(dict.fromkeys(self._compatible(name) + curated))

    def _by_initials(self, byline: Credits, mention: Mention) -> None:
        name = mention.name
        if not self._infer(byline, mention, self._meant_by_initials(byline, name)):
            namesakes = self._namesakes(byline, name)
            plain = [person for person in namesakes if not person.is_curated and person.name.is_abbreviated]
            chosen = plain[0] if plain else next((p for p in namesakes if p.is_curated), None) or self._create(name)
            self._give(byline, mention, chosen, inferred=len(namesakes) > 1)

    def _infer(self, byline: Credits, mention: Mention, candidates: list[Person]) -> Person | None:
        likely = [
            person
            for person in candidates
            if person not in byline.people and (person.is_member or self._shares_coauthor(person, byline, mention))
        ]
        if len(likely) != 1:
            return None
        is_own_spelling = likely[0] in self._by_spelling[mention.name.key] and len(candidates) == 1
        self._give(byline, mention, likely[0], inferred=not is_own_spelling)
        return likely[0]

    def _shares_coauthor(self, person: Person, byline: Credits, mention: Mention) -> bool:
        """The other names may be initials too, so anyone whom they could mean counts."""
        return any(
            coauthor is not person and not person.papers.isdisjoint(coauthor.papers)
            for other in byline.mentions
            if other is not mention
            for coauthor in ([other.person] if other.person else self._compatible(other.name))
        )
