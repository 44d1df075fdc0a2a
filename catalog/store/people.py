"""Deciding which author each printed name belongs to.

An ORCID iD, dblp pid or homonym number decides; else a full name that fits one author; else a shorter form goes to the
person who dominates the list, or to the only compatible author who is a member, has had their name replaced or shares
a co-author, and is marked as inferred. Anything else is a new author.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse

from msgspec import Struct

from catalog.bibliography.name_variants import has_common_family
from catalog.bibliography.names import Name
from catalog.models import Authorship

from .author_index import AuthorChange, AuthorIndex, Person, Spelling
from .dominant_people import Dominant, dominant_people

MAX_COAUTHORS_ASKED = 300  # A collaboration can have thousands of authors, and the first ones are evidence enough.


@dataclass(slots=True, eq=False)
class PaperByline:
    """A paper's authors, or an edited volume's editors."""

    names: Sequence[Name]
    chosen: Mapping[int, int]  # By position: the id of the author whom an editor has picked.
    earlier: Sequence[Authorship]  # The rows that these replace.
    mentions: "list[Mention]" = field(default_factory=list)
    people: set[Person] = field(default_factory=set)


@dataclass(slots=True, eq=False)
class Mention:
    """One name in a byline, and the person whom it gets linked to."""

    byline: PaperByline
    spelling: Spelling
    person: Person | None = None
    is_inferred: bool = False

    def namesakes(self) -> list[Person]:
        found = self.spelling.namesakes()
        return [person for person in found if person not in self.byline.people] if found else []


class LinkedAuthors(Struct):
    """The result of `link_people`. A new person has a temporary negative id."""

    bylines: list[list[tuple[int, bool]]]  # For each name: whose it is, and whether that is inferred.
    authors: list[AuthorChange]


def link_people(bylines: Sequence[PaperByline]) -> LinkedAuthors:
    """Decide whose each name of these bylines is. Nothing is written."""
    author_ids = {row.author_id for byline in bylines for row in byline.earlier if row.author_id}
    author_ids.update(id_ for byline in bylines for id_ in byline.chosen.values())
    author_index = AuthorIndex((name for byline in bylines for name in byline.names), author_ids)
    _Linker(author_index).link(bylines)
    people = [[(name.person.id, name.is_inferred) for name in byline.mentions if name.person] for byline in bylines]
    return LinkedAuthors(people, author_index.changes())


class _Linker:
    def __init__(self, author_index: AuthorIndex) -> None:
        self._authors = author_index

    def link(self, bylines: Sequence[PaperByline]) -> None:
        for byline in bylines:
            byline.mentions = [Mention(byline, self._authors.spelling(name)) for name in byline.names]
            for position, id_ in sorted(byline.chosen.items()):
                if id_ in self._authors.by_id and position < len(byline.mentions):
                    self._assign(byline.mentions[position], self._authors.by_id[id_])
            if byline.earlier:
                self._keep_earlier_links(byline)
        mentions = [mention for byline in bylines for mention in byline.mentions]
        uses = Counter(mention.spelling for mention in mentions)
        for dominant in list(dominant_people(uses, len(bylines), self._authors)):
            spellings = set(dominant.spellings)
            self._link_dominant(dominant, [mention for mention in mentions if mention.spelling in spellings])
        # Full names go first, so that the order of a file does not matter to its initials.
        self._link_full_names([mention for mention in mentions if not mention.spelling.is_abbreviated])
        self._link_initials([mention for mention in mentions if mention.spelling.is_abbreviated])

    def _link_dominant(self, dominant: Dominant, mentions: list[Mention]) -> None:
        if len({mention.byline for mention in mentions}) < len(mentions):
            return  # Two of the spellings are on one paper, so they are not all one person's.
        person = dominant.person
        # The name that is to be the author's goes first, since the others are inferred from it.
        for mention in self._unlinked(sorted(mentions, key=lambda one: one.spelling.name != dominant.name)):
            spelling = mention.spelling
            person = person or self._authors.create(dominant.name)
            if not spelling.is_abbreviated and not spelling.namesakes():
                self._authors.spell_out(person, spelling.name)
            is_own_spelling = person in spelling.namesakes()
            if is_own_spelling or spelling.is_abbreviated or not spelling.namesakes():
                self._assign(mention, person, inferred=not is_own_spelling)

    def _link_full_names(self, mentions: list[Mention]) -> None:
        for mention in self._unlinked(mentions):
            if not self._by_full_name(mention) and not mention.spelling.compatible():
                self._assign_new_person(mention)
        variants: dict[str, Person] = {}
        for mention in self._unlinked(mentions):
            if person := self._infer(mention, mention.spelling.compatible()):
                variants[mention.spelling.name.key] = person
        for mention in self._unlinked(mentions):
            variant = variants.get(mention.spelling.name.key)
            if not (variant and self._assign(mention, variant, inferred=True)) and not self._by_full_name(mention):
                self._assign_new_person(mention)

    def _link_initials(self, mentions: list[Mention]) -> None:
        # Each link that is inferred is evidence for others, so nobody is given up on in the first round.
        for mention in self._unlinked(mentions):
            self._infer(mention, _meant_by_initials(mention))
        for mention in self._unlinked(mentions):
            if not self._infer(mention, _meant_by_initials(mention)):
                namesakes = mention.namesakes()
                fitting = [person for person in namesakes if not person.is_curated and person.name.is_abbreviated]
                fitting = fitting or [person for person in namesakes if person.is_curated]
                person = fitting[0] if fitting else self._authors.create(mention.spelling.name)
                self._assign(mention, person, inferred=len(namesakes) > 1)

    def _unlinked(self, mentions: list[Mention]) -> Iterator[Mention]:
        """Yield the mentions that are still unlinked, after linking each whose identifier someone has by then."""
        for mention in mentions:
            if mention.person is None:
                person = self._authors.identified(mention.spelling.name) if mention.spelling.has_identifier else None
                if not (person and self._assign(mention, person)):
                    yield mention

    def _assign(self, mention: Mention, person: Person, *, inferred: bool = False) -> bool:
        """Link a mention to a person. Return False if the byline already has them, since two names are two people."""
        if person in mention.byline.people:
            return False
        mention.person, mention.is_inferred = person, inferred
        mention.byline.people.add(person)
        person.papers.add(mention.byline)
        if len(mention.spelling.name.given_words) > 1:
            person.note_initials(mention.spelling.name)
        if mention.spelling.has_identifier and not inferred:
            self._authors.learn_identifiers(person, mention.spelling.name)
        return True

    def _assign_new_person(self, mention: Mention) -> None:
        self._assign(mention, self._authors.create(mention.spelling.name))

    def _keep_earlier_links(self, byline: PaperByline) -> None:
        """Link the names of a rewritten byline to the people that it had, so that corrections made to them last."""
        earlier = defaultdict(list)
        for row in byline.earlier:
            if row.author_id:
                earlier[row.name.family_key].append((row, self._authors.by_id[row.author_id]))
        for exactly in (True, False):
            for mention in byline.mentions:
                name = mention.spelling.name
                for row, person in earlier[name.family_key] if mention.person is None else ():
                    fits = name.key == row.name.key if exactly else name.could_be(row.name)
                    if fits and person not in byline.people and self._keeps(mention.spelling, row, person):
                        self._assign(mention, person, inferred=row.is_inferred)
                        break

    def _keeps(self, spelling: Spelling, row: Authorship, person: Person) -> bool:
        name = spelling.name
        if person.is_curated and not row.is_inferred:
            return True
        if person.conflicts_with(name) or self._authors.identified(name) not in (None, person):
            return False
        if name.fullness > row.name.fullness:
            # A fuller name is better evidence. A person known only from this mention takes that name.
            if len(person.papers) > 1 or spelling.same_key or not person.name.is_abbreviated:
                return False
            self._authors.spell_out(person, name)
        return True

    def _by_full_name(self, mention: Mention) -> bool:
        namesakes = mention.namesakes()
        if len(namesakes) > 1:
            closest = _with_most_coauthors(mention, namesakes)
            if (closest and self._assign(mention, closest, inferred=True)) or self._infer(mention, namesakes):
                return True
            # Whatever cannot be told apart gathers under one plain namesake, and not under a new one each time.
            namesakes = [person for person in namesakes if not (person.is_curated or person.name.has_identifier)]
        return bool(namesakes) and self._assign(mention, namesakes[0])

    def _infer(self, mention: Mention, candidates: Collection[Person]) -> Person | None:
        if not candidates:
            return None
        coauthors_papers = _papers_of_coauthors(mention)
        likely = [
            person
            for person in candidates
            if person not in mention.byline.people
            and (person.is_member or person.has_replaced_name or _shares_coauthor(person, coauthors_papers))
            and (person in mention.spelling.same_key or not person.has_other_initials(mention.spelling.name))
        ]
        if len(likely) != 1 or not _is_sure_enough(mention, likely[0]):
            return None
        is_own_spelling = likely[0] in mention.spelling.same_key and len(candidates) == 1
        self._assign(mention, likely[0], inferred=not is_own_spelling)
        return likely[0]


def _is_sure_enough(mention: Mention, person: Person) -> bool:
    """Tell whether the co-authors suffice. With a name as common as Wang, one shared co-author is often chance."""
    name = mention.spelling.name
    if person.is_member or person.has_replaced_name or not (name.is_abbreviated and has_common_family(name)):
        return True
    coauthors = _coauthors(mention)
    shared = sum(_shares_coauthor(person, _papers_of(coauthor)) for coauthor in coauthors)
    return len(name.initials) == len(person.name.initials) and shared >= min(2, len(coauthors))


def _meant_by_initials(mention: Mention) -> Collection[Person]:
    """Return the people whom initials could mean. Authors known only by initials count only if they are curated."""
    compatible = mention.spelling.compatible()
    curated = [person for person in mention.namesakes() if person.is_curated]
    return dict.fromkeys([*compatible, *curated]) if curated else compatible


def _with_most_coauthors(mention: Mention, namesakes: Collection[Person]) -> Person | None:
    """Return the one namesake who shares more co-authors than any other. That says more than being a member does."""
    coauthors_papers = _papers_of_coauthors(mention)
    shared = Counter(
        person for person in namesakes for papers in coauthors_papers if _shares_coauthor(person, [papers])
    )
    ranked = shared.most_common(2)
    return ranked[0][0] if ranked and (len(ranked) == 1 or ranked[0][1] > ranked[1][1]) else None


def _coauthors(mention: Mention) -> list[Mention]:
    return [other for other in mention.byline.mentions[:MAX_COAUTHORS_ASKED] if other is not mention]


def _papers_of(mention: Mention) -> list[set[object]]:
    """Return the papers of a mention's person or, while it is not linked, those of each person whom it could mean."""
    return [person.papers for person in ((mention.person,) if mention.person else mention.spelling.compatible())]


def _papers_of_coauthors(mention: Mention) -> list[set[object]]:
    return [papers for coauthor in _coauthors(mention) for papers in _papers_of(coauthor)]


def _shares_coauthor(person: Person, coauthors_papers: list[set[object]]) -> bool:
    return any(papers is not person.papers for papers in filterfalse(person.papers.isdisjoint, coauthors_papers))
