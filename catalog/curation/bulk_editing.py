"""Setting a few values on many papers at once."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from msgspec.structs import replace

from catalog.bibliography.dates import date_of
from catalog.bibliography.record import PaperType, Record, Status
from catalog.bibliography.wording import counted
from catalog.models import Category, ChangeSet, Paper, User, Venue
from catalog.store.bulk import where_in
from catalog.store.reading.records import stored_records
from catalog.store.saving import save_papers
from catalog.store.updates import MANUAL, PaperUpdate
from catalog.store.writing import writing

from .errors import RefusedError

# These are Paper's own columns. The other values reach it through its Record.
_COLUMNS = ("venue", "category", "refereed")


@dataclass(frozen=True, slots=True)
class NewValues:
    """The values to set on a paper, under the names of its fields. None leaves a value as it is."""

    year: int | None = None
    venue: Venue | None = None
    type: PaperType | None = None
    status: Status | None = None
    category: Category | None = None
    refereed: bool | None = None
    selected: bool | None = None
    doi: str | None = None

    def differing_from(self, paper: Paper) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {name: value for name, value in values.items() if value is not None and value != getattr(paper, name)}


class PaperChange(NamedTuple):
    paper: Paper
    values: dict[str, Any]  # Only those that differ.


def changes_to(wanted: Mapping[int, NewValues]) -> Iterator[PaperChange]:
    """Yield what would change of each paper, given the new values by paper id. It writes nothing."""
    for paper in where_in(Paper.objects.select_related("venue", "category").order_by("id"), "id", sorted(wanted)):
        if values := wanted[paper.pk].differing_from(paper):
            yield PaperChange(paper, values)


def set_values(wanted: Mapping[int, NewValues], user: User | None) -> ChangeSet:
    """Set the values as one change. Like any edit by hand, they outlast later imports."""
    with writing(ChangeSet.Kind.EDIT, "", user) as writer:
        changes = list(changes_to(wanted))
        if not changes:
            raise RefusedError("Nothing was changed: the papers have these values already.")
        records = stored_records([change.paper.pk for change in changes])
        save_papers(writer, [_update(change, records[change.paper.pk]) for change in changes])
        for paper, values in changes:
            if columns := {name: values[name] for name in _COLUMNS if name in values}:
                Paper.objects.filter(pk=paper.pk).update(**columns)
        names = dict.fromkeys("DOI" if name == "doi" else name for change in changes for name in change.values)
        papers = f"“{changes[0].paper}”" if len(changes) == 1 else counted(changes, "paper")
        writer.change_set.summary = f"Set the {', '.join(names)} of {papers}"
    return writer.change_set


def _update(change: PaperChange, stored: Record) -> PaperUpdate:
    paper, values = change
    in_record = {name: value for name, value in values.items() if name not in _COLUMNS}
    if year := in_record.pop("year", None):
        in_record["date"] = date_of(year, paper.month, paper.day)
    by_hand = [*in_record, *(values.keys() & {"venue", "category"})]
    return PaperUpdate(replace(stored, **in_record), paper.origins | dict.fromkeys(by_hand, MANUAL), paper.pk, stored)
