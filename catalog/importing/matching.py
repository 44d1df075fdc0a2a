"""Finding the work that a record describes, without comparing it with every other."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from msgspec import Struct
from rapidfuzz import fuzz, process

from catalog.bibliography import sameness
from catalog.bibliography.record import Record
from catalog.models import Tombstone
from catalog.store.updates import PaperUpdate

# A thousand chapters can share a DOI, and a thousand editorials a title. Only so many of them are compared.
BLOCK_LIMIT = 100
NEAR_TITLE_SCORE = 90


@dataclass(slots=True, eq=False)
class PlannedPaper(PaperUpdate):
    """A paper of the catalogue or of this import, as the plan would leave it. Or one that was deleted."""

    tombstone: Tombstone | None = None
    published_version: "PlannedPaper | int | None" = None
    possible_duplicate: "PlannedPaper | None" = None
    new_projects: set[str] = field(default_factory=set)
    new_credits: set[int] = field(default_factory=set)


class _Marks(Struct):
    """What a record is filed and sought under."""

    record: Record
    title: str
    identifiers: list[sameness.Identifier]
    families: list[str]


class PaperIndex:
    """Works in blocks that share an identifier, a key, a title, or a first author and a title or year."""

    def __init__(self) -> None:
        self._blocks: dict[Hashable, list[PlannedPaper]] = {}
        self._titles: dict[PlannedPaper, str] = {}
        self._latest: _Marks | None = None

    def __iter__(self) -> Iterator[PlannedPaper]:
        return iter(self._titles)

    def add(self, paper: PlannedPaper) -> None:
        """Again after its record has changed."""
        record = paper.record
        marks = self._marks(record)
        self._titles[paper] = marks.title
        keys: list[Hashable] = [*marks.identifiers, ("key", record.key.lower()), ("title", marks.title)]
        for family in marks.families or ("",):
            keys += [("first", family, marks.title), ("year", family, record.year)]
        for key in keys:
            if (block := self._blocks.get(key)) is None:
                self._blocks[key] = [paper]
            elif paper not in block:
                block.append(paper)
                del block[:-BLOCK_LIMIT]

    def _marks(self, record: Record) -> _Marks:
        """Each record is sought, doubted and then added, so the latest are kept."""
        if self._latest is None or self._latest.record is not record:
            families = sorted(sameness.first_families(record))
            self._latest = _Marks(record, sameness.title_key(record), sameness.identifiers_of(record), families)
        return self._latest

    def with_key(self, key: str) -> Sequence[PlannedPaper]:
        return self._blocks.get(("key", key.lower()), ()) if key else ()

    def with_title(self, record: Record) -> list[PlannedPaper]:
        """And first author."""
        marks = self._marks(record)
        if ("title", marks.title) not in self._blocks:
            return []
        keys = [("first", family, marks.title) for family in marks.families or [""]]
        return list(dict.fromkeys(paper for key in keys for paper in self._blocks.get(key, ())))

    def with_title_alone(self, record: Record) -> Sequence[PlannedPaper]:
        """Return the works with the record's title, whoever wrote them."""
        return self._blocks.get(("title", self._marks(record).title), ()) if self._blocks else ()

    def same(self, record: Record) -> PlannedPaper | None:
        if not self._blocks:
            return None
        title = self._marks(record).title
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

    def doubt(self, record: Record) -> tuple[PlannedPaper, str] | None:
        """A work that this could be, and what speaks against it."""
        for paper, reason in self._doubts(record):
            if not sameness.are_versions(record, paper.record):
                return paper, reason
        return None

    def versions(self, record: Record) -> list[PlannedPaper]:
        """A preprint's publications."""
        titled = self.with_title(record) if record.creators else []
        candidates = self._with_identifier(record)
        candidates += [paper for paper in titled if not sameness.first_authors_differ(record, paper.record)]
        return [paper for paper in dict.fromkeys(candidates) if sameness.are_versions(record, paper.record)]

    def _with_identifier(self, record: Record) -> list[PlannedPaper]:
        return [paper for identifier in self._marks(record).identifiers for paper in self._blocks.get(identifier, ())]

    def _doubts(self, record: Record) -> Iterator[tuple[PlannedPaper, str]]:
        marks = self._marks(record)
        title, families = marks.title, set(marks.families)
        for paper in self._blocks.get(("title", title), ()):
            against = sameness.conflicts(record, paper.record)
            if families & sameness.first_families(paper.record) or not (families or paper.record.creators):
                if len(against) == 1 or against == ["year", "pages"]:
                    yield paper, f"they differ in {' and '.join(against)}"
            elif not against and _shares_someone(record, paper):
                yield paper, "their first authors differ"
        for paper in self._with_identifier(record):
            if families & sameness.first_families(paper.record) and not sameness.conflicts(record, paper.record):
                yield paper, "their titles differ"
        for family in marks.families:
            if not (block := self._blocks.get(("year", family, record.year))):
                continue
            titles = [None if (other := self._titles[paper]) == title else other for paper in block]
            for *_, index in process.extract(title, titles, scorer=fuzz.ratio, score_cutoff=NEAR_TITLE_SCORE):
                near = block[index].record
                agrees = sameness.conflicts(record, near) in ([], ["type"])
                if agrees and not sameness.differ_in_part_number(record, near):
                    yield block[index], "their titles differ slightly"


def _agrees(record: Record, paper: PlannedPaper, *, renamed: bool = False) -> bool:
    """An export may show a `renamed` author."""
    against = sameness.conflicts(record, paper.record)
    return not sameness.are_versions(record, paper.record) and (
        not against or (renamed and against == ["first author"])
    )


def _shares_someone(record: Record, paper: PlannedPaper) -> bool:
    ours, theirs = ({name.family_key for name in one.creators} for one in (record, paper.record))
    return not ours or not theirs or bool(ours & theirs) or record.key == paper.record.key


def _likeness(one: Record, other: Record) -> int:
    names = ("key", "title", "type", "date", "pages", "container", "volume", "doi")
    return sum(bool(getattr(one, name)) and getattr(one, name) == getattr(other, name) for name in names)
