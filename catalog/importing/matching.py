"""Finding the work that a record describes, without comparing it with every other."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from msgspec import Struct
from rapidfuzz import fuzz, process

from catalog.bibliography import sameness
from catalog.bibliography.record import Record
from catalog.models import Tombstone
from catalog.store.updates import PaperUpdate

# A thousand chapters can share a DOI, and a thousand editorials a title. Only the latest ones are compared.
BLOCK_LIMIT = 100
NEAR_TITLE_SCORE = 90


@dataclass(slots=True, eq=False)
class PlannedPaper(PaperUpdate):
    """An existing or new paper as the plan would leave it, or a deleted one if it has a `tombstone`."""

    tombstone: Tombstone | None = None
    published_version: "PlannedPaper | int | None" = None
    possible_duplicate: "PlannedPaper | None" = None
    new_projects: set[str] = field(default_factory=set)
    new_credits: set[int] = field(default_factory=set)
    new_category: str = ""


class _IndexKeys(Struct):
    """The values by which a record is indexed and looked up."""

    record: Record
    title: str
    identifiers: list[sameness.Identifier]
    families: list[str]


class PaperIndex:
    """An index of papers, in blocks that share an identifier, a key, a title, or a first author and a title or year."""

    def __init__(self) -> None:
        self._blocks: dict[Hashable, list[PlannedPaper]] = {}
        self._titles: dict[PlannedPaper, str] = {}
        self._latest: _IndexKeys | None = None

    def __iter__(self) -> Iterator[PlannedPaper]:
        return iter(self._titles)

    def add(self, paper: PlannedPaper) -> None:
        """Index a paper. Call this again whenever its record changes."""
        record = paper.record
        own = self._index_keys(record)
        self._titles[paper] = own.title
        keys: list[Hashable] = [*own.identifiers, ("key", record.key.lower()), ("title", own.title)]
        for family in own.families or ("",):
            keys += [("first", family, own.title), ("year", family, record.year)]
        for key in keys:
            if (block := self._blocks.get(key)) is None:
                self._blocks[key] = [paper]
            elif paper not in block:
                block.append(paper)
                del block[:-BLOCK_LIMIT]

    def _index_keys(self, record: Record) -> _IndexKeys:
        """Return a record's index keys. The latest are cached, since each record is looked up and then added."""
        if self._latest is None or self._latest.record is not record:
            families = sorted(sameness.first_families(record))
            self._latest = _IndexKeys(record, sameness.title_key(record), sameness.identifiers_of(record), families)
        return self._latest

    def with_key(self, key: str) -> Sequence[PlannedPaper]:
        return self._blocks.get(("key", key.lower()), ()) if key else ()

    def with_title(self, record: Record) -> list[PlannedPaper]:
        """Return the papers with the record's title and first author."""
        own = self._index_keys(record)
        if ("title", own.title) not in self._blocks:
            return []
        keys = [("first", family, own.title) for family in own.families or [""]]
        return list(dict.fromkeys(paper for key in keys for paper in self._blocks.get(key, ())))

    def with_title_alone(self, record: Record) -> Sequence[PlannedPaper]:
        """Return the papers with the record's title, whoever wrote them."""
        return self._blocks.get(("title", self._index_keys(record).title), ()) if self._blocks else ()

    def find_same(self, record: Record) -> PlannedPaper | None:
        """Return the paper that is the same work: by key and title, by identifier, or by title and first author."""
        if not self._blocks:
            return None
        title = self._index_keys(record).title
        # An export of this catalogue bears its keys. That tells apart papers which are alike in all else.
        for paper in self.with_key(record.key):
            if (
                self._titles[paper] == title
                and _agrees(record, paper, renamed=record.key == paper.record.key)
                and _shares_someone(record, paper)
            ):
                return paper
        identified = [
            paper for paper in self._with_identifier(record) if sameness.same_by_identifier(record, paper.record)
        ]
        candidates = identified or [paper for paper in self.with_title(record) if _agrees(record, paper)]
        return max(candidates, key=lambda paper: _likeness(record, paper.record)) if candidates else None

    def find_similar(self, record: Record) -> tuple[PlannedPaper, str] | None:
        """Return a paper that the record may duplicate, with the reason why that is not certain."""
        for paper, reason in self._similar_papers(record):
            if not sameness.are_versions(record, paper.record):
                return paper, reason
        return None

    def versions(self, record: Record) -> list[PlannedPaper]:
        """Return the published versions of a preprint's record."""
        titled = self.with_title(record) if record.creators else []
        candidates = self._with_identifier(record)
        candidates += [paper for paper in titled if not sameness.first_authors_differ(record, paper.record)]
        return [paper for paper in dict.fromkeys(candidates) if sameness.are_versions(record, paper.record)]

    def _with_identifier(self, record: Record) -> list[PlannedPaper]:
        return [
            paper for identifier in self._index_keys(record).identifiers for paper in self._blocks.get(identifier, ())
        ]

    def _similar_papers(self, record: Record) -> Iterator[tuple[PlannedPaper, str]]:
        own = self._index_keys(record)
        title, families = own.title, set(own.families)
        for paper in self._blocks.get(("title", title), ()):
            conflicts = sameness.conflicts(record, paper.record)
            if families & sameness.first_families(paper.record) or not (families or paper.record.creators):
                if len(conflicts) == 1 or conflicts == ["year", "pages"]:
                    yield paper, f"they differ in {' and '.join(conflicts)}"
            elif not conflicts and _shares_someone(record, paper):
                yield paper, "their first authors differ"
        for paper in self._with_identifier(record):
            if families & sameness.first_families(paper.record) and not sameness.conflicts(record, paper.record):
                yield paper, "their titles differ"
        for family in own.families:
            if not (block := self._blocks.get(("year", family, record.year))):
                continue
            titles = [None if (other := self._titles[paper]) == title else other for paper in block]
            for *_, index in process.extract(title, titles, scorer=fuzz.ratio, score_cutoff=NEAR_TITLE_SCORE):
                near = block[index].record
                agrees = sameness.conflicts(record, near) in ([], ["type"])
                if agrees and not sameness.differ_in_part_number(record, near):
                    yield block[index], "their titles differ slightly"


def _agrees(record: Record, paper: PlannedPaper, *, renamed: bool = False) -> bool:
    """Tell whether the two have no conflict. With `renamed`, the first author may differ, as in an export."""
    conflicts = sameness.conflicts(record, paper.record)
    is_compatible = not conflicts or (renamed and conflicts == ["first author"])
    return is_compatible and not sameness.are_versions(record, paper.record)


def _shares_someone(record: Record, paper: PlannedPaper) -> bool:
    offered, current = ({name.family_key for name in byline} for byline in (record.creators, paper.record.creators))
    return not offered or not current or bool(offered & current) or record.key == paper.record.key


def _likeness(one: Record, other: Record) -> int:
    names = ("key", "title", "type", "date", "pages", "container", "volume", "doi")
    return sum(bool(getattr(one, name)) and getattr(one, name) == getattr(other, name) for name in names)
