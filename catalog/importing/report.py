"""A Plan as plain data: what the preview shows, what the history keeps, and what `import --json` prints."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from catalog.bibliography.record import Record
from catalog.bibliography.wording import counted, field_label, value_text
from catalog.models.site import ALWAYS_PUBLIC_FIELDS
from catalog.store.updates import MANUAL

from .choices import KEYWORDS, Rules
from .matching import PlannedPaper
from .members import Members
from .merging import FIELDS, overruled
from .plan import GivenPdf, Outcome, Plan, PlannedSource, PlanRow
from .rules import describe_rules, field_values

VERSION = 1
MAX_SHOWN_CHARS = 2000


@dataclass(slots=True)
class Report:
    """The outcome of each record of an import, with totals and notes, in a form that can be stored as JSON."""

    counts: dict[str, int]
    records: list[dict[str, Any]]
    notes: list[str] = field(default_factory=list)
    effects: list[str] = field(default_factory=list)
    unused_fields: list[dict[str, Any]] = field(default_factory=list)
    gone: list[dict[str, Any]] = field(default_factory=list)
    rules: dict[str, Any] = field(default_factory=dict)  # The rules that all its sources share.
    questions: list[dict[str, Any]] = field(default_factory=list)  # Whether a file is a copy of one that has rules.
    owners: list[dict[str, Any]] = field(default_factory=list)  # The sources that name an author only as `admin`.
    choices: dict[str, Any] = field(default_factory=dict)  # The choices that the preview was planned with.
    surprises: list[int] = field(default_factory=list)  # The rows that kept Apply from going through.
    guidance: dict[str, Any] = field(default_factory=dict)  # Only a preview has this: see `guidance.guidance_for`.
    has_group_changes: bool = False  # It has a group file, or pictures for papers.
    id: int | None = None

    def to_json(self) -> dict[str, Any]:
        return {"v": VERSION} | {name: getattr(self, name) for name in self.__slots__}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(**{name: value for name, value in data.items() if name != "v"})

    def as_printed(self) -> dict[str, Any]:
        """Return the part of the report that `import --json` prints, whose shape is public."""
        records = [{name: row[name] for name in ("file", "line", "key", "outcome", "messages")} for row in self.records]
        return {"id": self.id, "counts": self.counts, "records": records, "notes": self.notes}

    @property
    def summary(self) -> str:
        parts = [f"{self.counts[outcome]:,} {outcome}" for outcome in Outcome if self.counts[outcome]]
        if self.hidden_gone:
            parts.append(f"{self.hidden_gone:,} gone and hidden")
        return ", ".join(parts) or ("changes to the group's pages" if self.has_group_changes else "no records")

    @property
    def hidden_gone(self) -> int:
        return sum("is_hidden" in paper for paper in self.gone)

    @property
    def attaches_pdfs(self) -> bool:
        return any("attaches" in row for row in self.records)

    @property
    def identifiers_to_look_up(self) -> list[str]:
        """Return the DOIs and arXiv ids of the new papers that are only guessed from PDFs, unless they were tried."""
        tried = {row["key"] for row in self.records}
        guessed = dict.fromkeys(row["identifier"] for row in self.records if "identifier" in row)
        return [identifier for identifier in guessed if identifier not in tried]

    @property
    def has_anything_to_apply(self) -> bool:
        return self.counts[Outcome.FAILED] < len(self.records) or self.has_group_changes


def report_of(plan: Plan) -> Report:
    counts, members = Counter(row.outcome for row in plan.rows), plan.members
    names = {member.pk: str(member) for member in members.all}
    shared_rules, notes_on_rules = _shared_rules(plan, members)
    return Report(
        counts={outcome.value: counts[outcome] for outcome in Outcome},
        records=[_row_data(row, names) for row in plan.rows],
        notes=plan.notes + notes_on_rules + _notes_on_members(plan),
        effects=plan.effects,
        has_group_changes=bool(plan.group),
        unused_fields=_unused_fields(plan),
        gone=[_brief(paper.record, paper) for paper in plan.gone],
        rules=shared_rules.to_json(),
        questions=[question for source in plan.sources if (question := _question(source, members))],
        owners=[
            {"source": source.source.name, "papers": source.owned_papers, "name": source.rules.owner}
            for source in plan.sources
            if source.owned_papers
        ],
    )


def _notes_on_members(plan: Plan) -> list[str]:
    names = sorted(plan.members.new, key=lambda person: person.sort_name)
    return [f"{counted(names, 'new member')}: {', '.join(map(str, names))}."] if names else []


def _shared_rules(plan: Plan, members: Members) -> tuple[Rules, list[str]]:
    """Return the rules that one form can show for all the sources, and a note for each source that has more."""
    own = {}
    for source in (source for source in plan.sources if source.fingerprints):
        member = members.with_slug(source.rules.member)
        own[source.source.name] = replace(
            source.rules, left_out=[], values={}, owner="", member=member.slug if member else ""
        )
    first, *others = [asdict(rules) for rules in own.values()] or [{}]
    shared = Rules(**{name: value for name, value in first.items() if all(other[name] == value for other in others)})
    differing = {name: describe_rules(rules, members) for name, rules in own.items() if rules != shared}
    return shared, [f"{name} has rules of its own: {in_words}." for name, in_words in differing.items()]


def _question(source: PlannedSource, members: Members) -> dict[str, Any] | None:
    alike = source.resembles
    if alike is None or not alike.source.rules:
        return None
    rules = Rules.from_json(alike.source.rules)
    about = {"file": source.source.name, "earlier": alike.source.name, "rules": describe_rules(rules, members)}
    # Without an answer the file inherits no rules, and could then publish what they kept off the site.
    return about | {"needs_answer": alike.is_plain or bool(rules.left_out or rules.leave_out or rules.hide)}


def _row_data(row: PlanRow, members: dict[int, str]) -> dict[str, Any]:
    """Describe a row by its paper as it will be, or by its record where it has no paper."""
    reading, record, paper = row.reading, row.record, row.paper
    data: dict[str, Any] = {
        "file": row.file or row.source.source.name,
        "line": reading.line,
        "key": reading.key,
        "outcome": row.outcome.value,
        "messages": row.messages,
    }
    if row.pdf:
        return data | _pdf_data(row, row.pdf, members)
    if record is None:
        return data | {"text": reading.text[:MAX_SHOWN_CHARS].replace("\0", "")}
    optional = {
        "is_known": row.is_known,
        "is_answer": bool(reading.paper),  # A service gave it for this very paper, so it cannot be another.
        "twin": row.twin and row.twin.position,
        "visibility": row.visibility,
        "candidate": row.candidate and _brief(row.candidate.record, row.candidate),
    }
    if paper and row.outcome != Outcome.SKIPPED:
        optional |= _row_changes(row, record, paper, members)
    shown = _brief(paper.record if paper else record, paper)
    return data | shown | {name: value for name, value in optional.items() if value}


def _pdf_data(row: PlanRow, pdf: GivenPdf, members: dict[int, str]) -> dict[str, Any]:
    """Describe a PDF's row. Its guess is shown only where it has no paper, since it changes none."""
    paper = row.paper
    record = paper.record if paper else row.record
    optional = {
        "attaches": row.attaches,
        "visibility": row.visibility,
        "candidate": row.candidate and _brief(row.candidate.record, row.candidate),
        "gains": paper and row.attaches and [f"{label}: {names}" for label, _, names in _gains(paper, members)],
        "identifier": record and row.outcome == Outcome.NEW and (record.doi or record.arxiv),
    }
    shown = _brief(record, paper) if record else {}
    return {"pdf": pdf.file.digest} | shown | {name: value for name, value in optional.items() if value}


def _gains(paper: PlannedPaper, members: dict[int, str]) -> list[list[str]]:
    """Return the tags that a paper gains, in the form of differences."""
    tags = [
        ("Projects", paper.new_projects),
        ("Credited members", [members[id_] for id_ in paper.new_credits]),
        ("Category", [paper.new_category] if paper.new_category else []),
    ]
    return [[label, "", ", ".join(sorted(names))] for label, names in tags if names]


def _row_changes(row: PlanRow, record: Record, paper: PlannedPaper, members: dict[int, str]) -> dict[str, Any]:
    """Return what the row changes or adds, and where the paper will not be as the record says."""
    result: dict[str, Any] = {}
    gains = _gains(paper, members)
    if paper.stored and row.outcome == Outcome.UPDATED:
        result["changes"] = _differences(paper.stored, paper.record, (*FIELDS, "hidden")) + gains
    elif row.outcome == Outcome.NEW:
        result["gains"] = [f"{label}: {names}" for label, _, names in gains]
    if paper.record is not record:
        lost = list(dict.fromkeys([*row.held, *overruled(paper.record, record)]))
        if KEYWORDS in row.source.sorted_values:  # The paper lacks some of them on purpose.
            lost = [name for name in lost if name != "keywords"]
        by_hand = [name for name in lost if paper.origins.get(name) == MANUAL]
        result["held"] = _differences(paper.record, record, by_hand)
        result["overruled"] = _differences(paper.record, record, [name for name in lost if name not in by_hand])
    return result


def _brief(record: Record, paper: PlannedPaper | None) -> dict[str, Any]:
    names = record.creators.names
    details = (record.container or record.institution or record.publisher, record.volume, record.pages, record.year)
    return {
        "paper": paper and paper.id,
        "title": record.title.as_plain()[:MAX_SHOWN_CHARS],
        "byline": ", ".join(map(str, names[:6])) + (" et al." if len(names) > 6 else ""),
        "details": ", ".join([str(detail)[:200] for detail in details if detail]),
        "type": record.type.value,
        "doi": record.doi,
    } | ({"is_hidden": True} if paper and record.hidden else {})


def _differences(old: Record, new: Record, names: Iterable[str]) -> list[list[str]]:
    return [
        [field_label(name), *(value_text(getattr(record, name))[:MAX_SHOWN_CHARS] for record in (old, new))]
        for name in names
        if getattr(old, name) != getattr(new, name)
    ]


def _unused_fields(plan: Plan) -> list[dict[str, Any]]:
    records = [row.record for row in plan.rows if row.record and row.outcome != Outcome.CONTAINER]
    counts = Counter(name for record in records for name in record.extras if name not in ALWAYS_PUBLIC_FIELDS)
    examples = {name: record for record in reversed(records) for name in record.extras}
    return [
        {"name": name, "count": count, "example": ", ".join(field_values(examples[name], name))[:80]}
        for name, count in counts.most_common(100)
    ]
