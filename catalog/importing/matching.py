"""Finding the work that a record describes, without comparing it with every other."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from msgspec import Struct
from rapidfuzz import fuzz, process

from catalog.bibliography import differences, sameness, titles
from catalog.bibliography.folding import without_transcription
from catalog.bibliography.record import Record
from catalog.bibliography.sameness import Answer, Verdict
from catalog.models import Tombstone
from catalog.store.updates import PaperUpdate

# A thousand chapters can share a DOI, and a thousand editorials a title. Only the latest ones are compared.
BLOCK_LIMIT = 100
MAX_WEIGHED = 10  # Of the papers with a record's title.


@dataclass(slots=True, eq=False)
class PlannedPaper(PaperUpdate):
    """An existing or new paper as the plan would leave it, or a deleted one if it has a `tombstone`."""

    tombstone: Tombstone | None = None
    published_version: "PlannedPaper | int | None" = None
    possible_duplicate: "PlannedPaper | None" = None
    new_projects: set[str] = field(default_factory=set)
    new_credits: set[int] = field(default_factory=set)
    new_category: str = ""


class _Numbers(Struct):
    """A record's year, volume, issue, first page and DOI, for ruling out many papers quickly."""

    year: int | None
    volume: str
    issue: str
    page: str
    doi: str

    def could_be(self, other: "_Numbers") -> bool:
        return not (
            (self.page and other.page and self.page != other.page)
            or (self.year and other.year and self.year != other.year)
            or (self.volume and other.volume and self.volume != other.volume)
            or (self.issue and other.issue and self.issue != other.issue)
            or (self.doi and other.doi and self.doi != other.doi)
        )


class _IndexKeys(Struct):
    """The values by which a record is indexed and looked up."""

    record: Record
    title: str
    unmarked_title: str  # The key of the title without a database's marks.
    identifiers: list[sameness.Identifier]
    families: list[str]  # The first authors' family names, or one empty string.
    place: Hashable | None
    numbers: _Numbers

    @classmethod
    def of(cls, record: Record) -> "_IndexKeys":
        families = sorted(map(without_transcription, sameness.first_families(record))) or [""]
        place = sameness.place_key(record.year, record.volume, record.pages)
        page = differences.first_page(record.pages)
        numbers = _Numbers(record.year, record.volume, record.number, page, record.doi.lower())
        title, unmarked_title = titles.title_key(record), titles.unmarked_key(record.title)
        return cls(record, title, unmarked_title, sameness.identifiers_of(record), families, place, numbers)


class PaperIndex:
    """An index of papers, in blocks that share an identifier, a key, a title, a place, or a first author and year."""

    def __init__(self) -> None:
        self._blocks: dict[Hashable, list[PlannedPaper]] = {}
        self._keys: dict[PlannedPaper, _IndexKeys] = {}
        self._latest: _IndexKeys | None = None
        self._latest_verdicts: dict[PlannedPaper, Verdict] | None = None

    def __iter__(self) -> Iterator[PlannedPaper]:
        return iter(self._keys)

    def add(self, paper: PlannedPaper) -> None:
        """Index a paper. Call this again whenever its record changes."""
        record = paper.record
        own = self._keys[paper] = self._index_keys(record)
        self._latest_verdicts = None
        keys: list[Hashable] = [*own.identifiers, ("key", record.key.lower()), ("title", own.unmarked_title)]
        if own.place:
            keys.append(own.place)
        for family in own.families:
            keys += [("first", family, own.unmarked_title), ("year", family, record.year)]
        for key in keys:
            if (block := self._blocks.get(key)) is None:
                self._blocks[key] = [paper]
            elif paper not in block:
                block.append(paper)
                del block[:-BLOCK_LIMIT]

    def _index_keys(self, record: Record) -> _IndexKeys:
        """Return a record's index keys. The latest are cached, since each record is looked up and then added."""
        if self._latest is None or self._latest.record is not record:
            self._latest, self._latest_verdicts = _IndexKeys.of(record), None
        return self._latest

    def with_key(self, key: str) -> Sequence[PlannedPaper]:
        return self._blocks.get(("key", key.lower()), ()) if key else ()

    def with_title(self, record: Record) -> list[PlannedPaper]:
        """Return the papers with the record's title and first author."""
        own = self._index_keys(record)
        if ("title", own.unmarked_title) not in self._blocks:
            return []
        blocks = (self._blocks.get(("first", family, own.unmarked_title), ()) for family in own.families)
        return list(dict.fromkeys(chain.from_iterable(blocks)))

    def with_title_alone(self, record: Record) -> Sequence[PlannedPaper]:
        """Return the papers with the record's title, whoever wrote them."""
        return self._blocks.get(("title", self._index_keys(record).unmarked_title), ()) if self._blocks else ()

    def find_same(self, record: Record) -> PlannedPaper | None:
        """Return the paper that is the same work: by key and title, or else as `sameness.weigh` finds."""
        if not self._blocks:
            return None
        title = self._index_keys(record).title
        # An export of this catalogue bears its keys. That tells apart papers which are alike in all else.
        for paper in self.with_key(record.key):
            if self._keys[paper].title == title and _is_export_of(record, paper) and _shares_someone(record, paper):
                return paper
        same = [paper for paper, verdict in self._verdicts(record).items() if verdict.answer is Answer.SAME]
        if len(same) > 1:
            same = [paper for paper in self._with_identifier(record) if paper in same] or same
        return max(same, key=lambda paper: _likeness(record, paper.record)) if same else None

    def find_similar(self, record: Record) -> tuple[PlannedPaper, str] | None:
        """Return a paper that the record may duplicate, with the reason why that is not certain."""
        verdicts = self._verdicts(record).items()
        return next(((paper, reason) for paper, (answer, reason) in verdicts if answer is Answer.DOUBTFUL), None)

    def versions(self, record: Record) -> list[PlannedPaper]:
        """Return the published versions of a preprint's record."""
        titled = self.with_title(record) if record.creators else []
        candidates = self._with_identifier(record)
        candidates += [
            paper
            for paper in titled
            if not differences.first_authors_differ(record, paper.record)
            and not titles.have_opposite_signs(record, paper.record)
        ]
        return [paper for paper in dict.fromkeys(candidates) if differences.are_versions(record, paper.record)]

    def _verdicts(self, record: Record) -> dict[PlannedPaper, Verdict]:
        """Weigh the record against each paper that shares a block with it."""
        own = self._index_keys(record)
        if self._latest_verdicts is None:
            found = (*self._sharing_title(own), *self._with_identifier(record), *self._with_near_title(own))
            self._latest_verdicts = {paper: sameness.weigh(record, paper.record) for paper in dict.fromkeys(found)}
        return self._latest_verdicts

    def _with_identifier(self, record: Record) -> list[PlannedPaper]:
        return [
            paper for identifier in self._index_keys(record).identifiers for paper in self._blocks.get(identifier, ())
        ]

    def _sharing_title(self, own: _IndexKeys) -> Sequence[PlannedPaper]:
        block = self.with_title_alone(own.record)
        if len(block) <= MAX_WEIGHED:
            return block
        # A title that so many papers have says little, so the first author, venue and numbers must agree.
        record = own.record
        nearby = (self._blocks.get(("year", family, record.year), ()) for family in own.families)
        papers = [
            paper
            for paper in dict.fromkeys(chain(self.with_title(record), *nearby, self._blocks.get(own.place, ())))
            if (other := self._keys[paper]).unmarked_title == own.unmarked_title
            and other.numbers.could_be(own.numbers)
            and other.families[0] in own.families
            and not differences.venues_differ(record, paper.record)
        ]
        return papers[-MAX_WEIGHED:]

    def _with_near_title(self, own: _IndexKeys) -> Iterator[PlannedPaper]:
        """Yield the papers with a like title that are in the record's place, or its first author's of that year."""
        title = own.unmarked_title
        for paper in self._blocks.get(own.place, ()):
            other = self._keys[paper]
            if other.unmarked_title != title and (
                other.families == own.families or fuzz.ratio(title, other.unmarked_title) >= sameness.IN_PLACE_SCORE
            ):
                yield paper
        for family in filter(None, own.families):
            if block := self._blocks.get(("year", family, own.record.year)):
                others = [None if (key := self._keys[paper].unmarked_title) == title else key for paper in block]
                near = process.extract(title, others, scorer=fuzz.ratio, score_cutoff=sameness.NEAR_TITLE_SCORE)
                yield from (block[index] for *_, index in near)


def _is_export_of(record: Record, paper: PlannedPaper) -> bool:
    """Tell whether a record with a paper's key and title has no conflict with it. An export shows replaced names."""
    excused = {"first author", "co-authors"} if record.key == paper.record.key else set()
    is_compatible = excused.issuperset(differences.conflicts(record, paper.record))
    return is_compatible and not differences.are_versions(record, paper.record)


def _shares_someone(record: Record, paper: PlannedPaper) -> bool:
    offered, current = ({name.family_key for name in byline} for byline in (record.creators, paper.record.creators))
    return not offered or not current or bool(offered & current) or record.key == paper.record.key


def _likeness(one: Record, other: Record) -> int:
    names = ("key", "title", "type", "date", "pages", "container", "volume", "doi")
    return sum(bool(getattr(one, name)) and getattr(one, name) == getattr(other, name) for name in names)
