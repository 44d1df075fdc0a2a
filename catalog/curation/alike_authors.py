"""Finding authors who may be one person, in time that grows only in step with their number."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from django.utils.functional import cached_property

from catalog.bibliography.name_variants import VARIATIONS, Key, Variation, index_words
from catalog.bibliography.names import Name
from catalog.bibliography.wording import counted
from catalog.models import Author, Authorship
from catalog.store.author_index import NAME_PARTS, have_other_identifiers

from .findings import Finding

FEW_NAMESAKES = 4  # Among so few, two names that fit need no co-author in common.
MAX_COMPARED = 12  # Among more namesakes, only those are compared who share a co-author with few of the others.
MAX_COAUTHORS = 50  # Of one paper. A collaboration's byline has thousands.


class _Namesake(NamedTuple):
    rank: int
    id: int
    name: Name


class _Coauthorship:
    """Who has written with whom. It is loaded when the first pair of names needs it."""

    def __init__(self) -> None:
        self._coauthors: dict[int, set[int]] = {}

    @cached_property
    def _tables(self) -> tuple[dict[int, set[int]], dict[int, list[int]]]:
        papers_of, authors_of = defaultdict(set), defaultdict(list)
        for author, paper, position in Authorship.objects.values_list("author_id", "paper_id", "position"):
            if author:
                papers_of[author].add(paper)
                if position < MAX_COAUTHORS:
                    authors_of[paper].append(author)
        return papers_of, authors_of

    def share_a_paper(self, one: int, other: int) -> bool:
        papers_of, _ = self._tables
        return not papers_of[one].isdisjoint(papers_of[other])

    def coauthors(self, author: int) -> set[int]:
        if author not in self._coauthors:
            papers_of, authors_of = self._tables
            self._coauthors[author] = {other for paper in papers_of[author] for other in authors_of[paper]} - {author}
        return self._coauthors[author]


class _Block:
    """The authors who share one key of one variation, by rank."""

    def __init__(self, variation: Variation, members: list[_Namesake], coauthorship: _Coauthorship) -> None:
        self.variation, self.members, self._coauthorship = variation, members, coauthorship

    @cached_property
    def _by_coauthor(self) -> dict[int, list[_Namesake]]:
        by_coauthor = defaultdict(list)
        for member in self.members:
            for coauthor in self._coauthorship.coauthors(member.id):
                by_coauthor[coauthor].append(member)
        return by_coauthor

    def rivals_of(self, author: _Namesake) -> list[_Namesake]:
        """Return the members of lower rank with whom an author is to be compared."""
        groups = [self.members]
        if len(self.members) > MAX_COMPARED:
            groups = [self._by_coauthor[coauthor] for coauthor in self._coauthorship.coauthors(author.id)]
        return [other for group in groups if len(group) <= MAX_COMPARED for other in group if other.rank > author.rank]


class _Blocks:
    """The blocks of some authors. Those under one word are made when that word is first asked for."""

    def __init__(self, authors: list[_Namesake], coauthorship: _Coauthorship) -> None:
        self._coauthorship = coauthorship
        self._keys: dict[int, list[tuple[Variation, Key]]] = {}
        self._made: dict[str, dict[tuple[Variation, Key], _Block]] = {}
        self._by_word: dict[str, list[_Namesake]] = defaultdict(list)
        for author in authors:
            for word in index_words(author.name):
                self._by_word[word].append(author)

    def of(self, author: _Namesake) -> Iterator[_Block]:
        for variation, key in self._keys_of(author):
            word, _ = key
            if block := self._under(word).get((variation, key)):
                yield block

    def _keys_of(self, author: _Namesake) -> list[tuple[Variation, Key]]:
        if author.id not in self._keys:
            keys = ((variation, key) for variation in VARIATIONS for key in variation.keys(author.name))
            self._keys[author.id] = list(dict.fromkeys(keys))
        return self._keys[author.id]

    def _under(self, word: str) -> dict[tuple[Variation, Key], _Block]:
        if word not in self._made:
            members = defaultdict(list)
            for author in self._by_word[word]:
                for variation, (own_word, detail) in self._keys_of(author):
                    if own_word == word:
                        members[variation, (word, detail)].append(author)
            self._made[word] = {
                (variation, key): _Block(variation, authors, self._coauthorship)
                for (variation, key), authors in members.items()
                if len(authors) > 1
            }
        return self._made[word]


def duplicate_authors() -> Iterator[Finding]:
    ranked = Author.objects.order_by("-is_member", "-paper_count", "id")
    rows = ranked.values("id", "orcid", "dblp_pid", "homonym", *NAME_PARTS)
    authors = [_Namesake(rank, row.pop("id"), Name(**row)) for rank, row in enumerate(rows)]
    coauthorship = _Coauthorship()
    blocks = _Blocks(authors, coauthorship)
    for author in authors:
        suggested = set()
        for block in blocks.of(author):
            for other in block.rivals_of(author):
                if other.id not in suggested and (evidence := _evidence(author, other, block, coauthorship)):
                    suggested.add(other.id)
                    yield Finding(Author, (author.id, other.id), evidence)


def _evidence(one: _Namesake, other: _Namesake, block: _Block, coauthorship: _Coauthorship) -> str:
    """Return why two authors may be one, or "" if they share a paper or nothing but a common name speaks for it."""
    variation = block.variation
    if have_other_identifiers(one.name, other.name) or not variation.fits(one.name, other.name):
        return ""
    if coauthorship.share_a_paper(one.id, other.id):
        return ""
    if shared := coauthorship.coauthors(one.id) & coauthorship.coauthors(other.id):
        return f"{variation.reason}, and they have {counted(shared, 'co-author')} in common."
    if len(block.members) > FEW_NAMESAKES or variation.needs_coauthor(one.name, other.name):
        return ""
    return f"{variation.reason}, but they have no co-author in common."
