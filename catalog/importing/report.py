"""A Plan as plain data: what the preview shows, what the history keeps, and what `import --json` prints."""

from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from catalog.bibliography.record import Record
from catalog.bibliography.wording import field_label, value_text
from catalog.models.site import ALWAYS_PUBLIC_FIELDS

from .matching import Work
from .merging import FIELDS
from .plan import Outcome, Plan, Row
from .rules import field_values

VERSION = 1
MAX_SHOWN_CHARS = 2000


@dataclass(slots=True)
class Report:
    counts: dict[str, int]
    records: list[dict[str, Any]]
    notes: list[str] = field(default_factory=list)
    unused_fields: list[dict[str, Any]] = field(default_factory=list)
    gone: list[dict[str, Any]] = field(default_factory=list)
    rules: dict[str, Any] = field(default_factory=dict)
    id: int | None = None

    def to_json(self) -> dict[str, Any]:
        return {"v": VERSION} | {name: getattr(self, name) for name in self.__slots__}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        return cls(**{name: value for name, value in data.items() if name != "v"})

    def as_printed(self) -> dict[str, Any]:
        """The public form."""
        records = [{name: row[name] for name in ("file", "line", "key", "outcome", "messages")} for row in self.records]
        return {"id": self.id, "counts": self.counts, "records": records, "notes": self.notes}

    @property
    def summary(self) -> str:
        counted = [f"{self.counts[outcome]:,} {outcome}" for outcome in Outcome if self.counts[outcome]]
        return ", ".join(counted) or "no records"


def report_of(plan: Plan) -> Report:
    counts = Counter(row.outcome for row in plan.rows)
    rules = next((source.rules for source in plan.sources if source.rules.to_json()), None)
    return Report(
        counts={outcome.value: counts[outcome] for outcome in Outcome},
        records=[_row(row) for row in plan.rows],
        notes=plan.notes,
        unused_fields=_unused_fields(plan),
        gone=[_glance(work.record, work) for work in plan.gone],
        rules=asdict(rules) | {"left_out": []} if rules else {},
    )


def _row(row: Row) -> dict[str, Any]:
    reading, record, work = row.reading, row.record, row.work
    data: dict[str, Any] = {
        "file": row.source.source.name,
        "line": reading.line,
        "key": reading.key,
        "outcome": row.outcome.value,
        "messages": row.messages,
    }
    if record is None:
        return data | {"text": reading.text[:MAX_SHOWN_CHARS].replace("\0", "")}
    data |= _glance(record, work)
    if row.is_known:
        data["is_known"] = True
    if row.candidate:
        data["candidate"] = _glance(row.candidate.record, row.candidate)
    if work and work.stored and row.outcome == Outcome.UPDATED:
        data["changes"] = _differences(work.stored, work.record, (*FIELDS, "hidden"))
        data["changes"] += [["Projects", "", ", ".join(sorted(work.new_projects))]] if work.new_projects else []
        data["changes"] += [["Credited members", "", f"{len(work.new_credits)} more"]] if work.new_credits else []
    if work and row.held:
        data["held"] = _differences(work.record, record, row.held)
    return data


def _glance(record: Record, work: Work | None) -> dict[str, Any]:
    names = record.creators.names
    details = (record.container or record.institution or record.publisher, record.volume, record.pages, record.year)
    return {
        "paper": work and work.id,
        "title": record.title.as_plain()[:MAX_SHOWN_CHARS],
        "byline": ", ".join(map(str, names[:6])) + (" et al." if len(names) > 6 else ""),
        "details": ", ".join([str(detail)[:200] for detail in details if detail]),
        "type": record.type.value,
        "doi": record.doi,
    }


def _differences(old: Record, new: Record, names: "tuple[str, ...] | list[str]") -> list[list[str]]:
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
