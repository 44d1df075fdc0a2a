"""The data classes that describe what an import would do. `planning` fills them, and `applying` writes them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from catalog.bibliography.record import Record
from catalog.formats.contract import Reading
from catalog.formats.pdf.files import PdfFile
from catalog.formats.pdf.reading import Guess
from catalog.formats.reading import InputFile
from catalog.models import Author, Source

from .choices import Action, Meaning, Rules
from .group.planning import GroupPlan
from .group.schema import GroupFile
from .matching import PlannedPaper
from .members import Members, People


class Outcome(StrEnum):
    """What an import does with one record."""

    NEW = "new"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    REPEATED = "repeated"  # An earlier row of this import has the same paper.
    CONTAINER = "container"  # It is a volume that only lends its fields to other entries.
    SKIPPED = "skipped"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class GivenPdf:
    """A PDF of an import, with what its first pages seem to say."""

    file: PdfFile
    guess: Guess


@dataclass(slots=True)
class Batch:
    """The records of one file or of one answer of a service. `source_key` identifies their Source."""

    name: str
    readings: list[Reading]
    source_kind: str = Source.Kind.UPLOAD
    notes: list[str] = field(default_factory=list)
    # This is False for pasted text and look-ups, where a missing record does not mean that the source dropped it.
    is_whole: bool = True
    folder: str = ""  # The pages of a site are one list, so their folder is the source of them all.
    pdf: GivenPdf | None = None  # The file that its one reading was guessed from.
    # A batch may hold these in place of records.
    group_file: GroupFile | None = None
    pictures: Sequence[InputFile] = ()

    @property
    def source_key(self) -> tuple[str, str]:
        return self.source_kind, self.folder or self.name

    @property
    def is_source(self) -> bool:
        """Whether it needs a Source, which one with only pictures, a group file or a note does not."""
        return bool(self.readings) or self.source_kind != Source.Kind.UPLOAD


@dataclass(frozen=True, slots=True)
class Resemblance:
    """An earlier file that has many of a new file's records."""

    source: Source
    shared: int
    is_plain: bool  # The two files are mostly the same list, so the new one is plainly a copy.


@dataclass(slots=True)
class SortedValue:
    """One value of a field that is sorted by value, and what it stands for."""

    label: str
    count: int
    category_name: str  # This is the category's name if the value stands for one.
    tagged: list[Record] = field(default_factory=list)
    meaning: Meaning = Meaning.NOTHING
    member: Author | None = None
    is_guess: bool = False

    @property
    def as_rule(self) -> str:
        """Return the meaning as `Rules.values` holds it."""
        return f"{self.meaning}:{self.member.slug}" if self.member else self.meaning.value


@dataclass(slots=True, eq=False)
class PlannedSource:
    """A Source of this import, saved or new, with the rules that apply to its records."""

    source: Source
    id: int  # A new source has a temporary negative id.
    rules: Rules
    is_whole: bool
    earlier_id: int | None = None  # The source to compare with: this one, or the one that it was renamed from.
    fingerprints: set[str] = field(default_factory=set)
    member: int | None = None  # The id of the member who is credited with all its papers.
    resembles: Resemblance | None = None  # The closest earlier file, if this file's name is new.
    earlier_copies: set[int] = field(default_factory=set)  # The sources that were this list under other names.
    owned_papers: int = 0  # How many of its papers name the site's owner only as `admin`.
    sorted_values: dict[str, dict[str, SortedValue]] = field(default_factory=dict)  # By field and keyword key.


@dataclass(slots=True, eq=False)
class PlanRow:
    """One record of the import, with the paper that it matched and what happens to it."""

    number: int
    source: PlannedSource
    reading: Reading
    action: Action | None = None
    file: str = ""  # The name of its file, where that is not its source's name.
    pdf: GivenPdf | None = None
    attaches: bool = False  # Its PDF is to be attached to its paper.
    record: Record | None = None  # The reading's record, completed from a crossref that an earlier import stored.
    record_json: str = ""
    fingerprint: str = ""
    outcome: Outcome = Outcome.FAILED
    messages: list[str] = field(default_factory=list)
    paper: PlannedPaper | None = None
    candidate: PlannedPaper | None = None  # A similar paper that it may duplicate.
    twin: "PlanRow | None" = None  # The row that it repeats.
    left_out_as: str = ""  # The entry of `Rules.left_out` that matches it.
    is_left_out: bool = False  # An editor left out this very record, and its source will remember that.
    is_asked_for: bool = False  # An editor wants its work listed, whatever would keep it out.
    visibility: str = ""  # A sentence on what visitors will see of its paper, where the outcome does not tell.
    is_known: bool = False  # An earlier import stored an identical record, which settles its paper.
    held: list[str] = field(default_factory=list)  # The fields that it may not change, since they were edited by hand.
    must_be_saved: bool = False  # Its record is to be saved as a Received.
    supersedes: int | None = None  # The id of the Received that it replaces.

    @property
    def position(self) -> str:
        """Return the record's position in words, as in “smith2020 in papers.bib, line 7”."""
        key, line = self.reading.key, self.reading.line
        return f"{key or 'the record'} in {self.file or self.source.source.name}" + (f", line {line}" if line else "")


@dataclass(slots=True)
class Plan:
    """Everything that one import would write and report."""

    state: str  # The `Catalogue.state` at the time of planning.
    sources: list[PlannedSource]
    rows: list[PlanRow]
    members: Members
    people: People
    group: GroupPlan
    pdfs_are_public: bool = False
    papers: list[PlannedPaper] = field(default_factory=list)  # The papers that are new or change in any way.
    gone: list[PlannedPaper] = field(default_factory=list)  # The public papers that no source lists any more.
    effects: list[str] = field(default_factory=list)  # Sentences on how the public list changes.
    tombstones_to_remove: list[int] = field(default_factory=list)  # Their works are being brought back.
    notes: list[str] = field(default_factory=list)
