"""What an import would do. Nothing is written until `applying` gets it."""

from dataclasses import dataclass, field
from enum import StrEnum

from catalog.bibliography.record import Record
from catalog.formats.contract import Reading
from catalog.models import Source

from .choices import Action, Rules
from .matching import PlannedPaper


class Outcome(StrEnum):
    NEW = "new"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    REPEATED = "repeated"
    CONTAINER = "container"
    SKIPPED = "skipped"
    FAILED = "failed"


@dataclass(slots=True)
class Batch:
    """The records of one file or of one answer of a service. Its name and kind name the source."""

    name: str
    readings: list[Reading]
    source_kind: str = Source.Kind.UPLOAD
    notes: list[str] = field(default_factory=list)
    # Pasted text and single look-ups are not the whole of a source: what they lack has not gone from it.
    is_whole: bool = True


@dataclass(frozen=True, slots=True)
class Resemblance:
    """An earlier file that has many of a new file's records."""

    source: Source
    shared: int
    is_plain: bool  # The two are mostly the same list.


@dataclass(slots=True, eq=False)
class PlannedSource:
    source: Source
    id: int  # Below zero until a new source is saved.
    rules: Rules
    is_whole: bool
    # Whose records these are compared with: the source's own, or those of the one that it was renamed from.
    earlier_id: int | None = None
    fingerprints: set[str] = field(default_factory=set)
    member: int | None = None  # Who is credited with all its papers.
    resembles: Resemblance | None = None  # For a file under a new name.
    earlier_copies: set[int] = field(default_factory=set)  # The sources that were this list under other names.


@dataclass(slots=True, eq=False)
class PlanRow:
    """One record of the import."""

    number: int
    source: PlannedSource
    reading: Reading
    action: Action | None = None
    record: Record | None = None  # With whatever an earlier import's container lends it.
    record_json: str = ""
    fingerprint: str = ""
    outcome: Outcome = Outcome.FAILED
    messages: list[str] = field(default_factory=list)
    paper: PlannedPaper | None = None
    candidate: PlannedPaper | None = None  # What it may be a duplicate of.
    twin: "PlanRow | None" = None  # The row that it repeats.
    left_out_as: str = ""  # The entry of `Rules.left_out` that it answers to.
    is_left_out: bool = False  # Singly, and so to be remembered.
    is_asked_for: bool = False  # An editor wants its work listed, whatever would keep it out.
    visibility: str = ""  # What visitors will see of its paper, where that is not plain.
    is_known: bool = False  # A paper has received this very record, so it cannot be a different one.
    held: list[str] = field(default_factory=list)
    is_received: bool = False  # The paper is to keep it, in place of `supersedes`.
    supersedes: int | None = None

    @property
    def place(self) -> str:
        """Where it stands, as in “smith2020 in papers.bib, line 7”."""
        key, line = self.reading.key, self.reading.line
        return f"{key or 'the record'} in {self.source.source.name}" + (f", line {line}" if line else "")


@dataclass(slots=True)
class Plan:
    state: str  # Of the catalogue that it was made for.
    sources: list[PlannedSource]
    rows: list[PlanRow]
    papers: list[PlannedPaper] = field(default_factory=list)  # Those that are new or change in any way.
    gone: list[PlannedPaper] = field(default_factory=list)
    effects: list[str] = field(default_factory=list)  # On the public list, where the outcomes do not tell them.
    tombstones_to_remove: list[int] = field(default_factory=list)  # Tombstones.
    notes: list[str] = field(default_factory=list)
