"""Leaving a work out, or asking for it. The choice is made on one row, and holds for every row of that work."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from catalog.bibliography import sameness, titles
from catalog.bibliography.record import Record
from catalog.bibliography.record_json import fingerprint

from .choices import Action
from .plan import PlannedSource, PlanRow


class Verdict(NamedTuple):
    """The decision on one row: the reason why it is left out, or an empty reason if an editor has asked for it."""

    reason_to_leave_out: str = ""


def marks_of(record: Record) -> str:
    """Return the hashes that identify a left-out record: its own, and then looser ones that survive a correction."""
    title, first = titles.title_key(record), sorted(sameness.first_families(record))
    marks = [f"{record.key} {record.type} {record.year} {title}", f"{record.type} {title} {first}"]
    if record.key:  # A corrected title still starts or ends as before. Another paper under the same key does not.
        rest = f"{record.key} {record.type} {record.year} {first} {sameness.identifiers_of(record)}"
        marks += [f"{rest} {title[:8]}…", f"{rest} …{title[-8:]}"]
    return " ".join(map(fingerprint, marks))


def find_left_out(source: PlannedSource, rows: Sequence[PlanRow]) -> None:
    """Note on each of the source's rows whether an earlier import left it out."""
    if not source.rules.left_out:
        return
    marks = {row: marks_of(row.record).split() for row in rows if row.record}
    present = {own for own, *_ in marks.values()}
    entries: dict[str, str] = {}
    for entry in source.rules.left_out:
        own, *looser = entry.split()
        # While the file still has the record itself, a similar record is another work and not its correction.
        entries |= dict.fromkeys([own] if own in present else [own, *looser], entry)
    for row, (own, *looser) in marks.items():
        fitting = [own] if row.is_known else [own, *looser]
        row.left_out_as = next((entries[mark] for mark in fitting if mark in entries), "")


def left_out_to_remember(source: PlannedSource, rows: Iterable[PlanRow]) -> list[str]:
    """Return the source's `Rules.left_out` for its next import."""
    own = [row for row in rows if row.source is source and (row.left_out_as or row.is_left_out)]
    entries = set(source.rules.left_out) - {row.left_out_as for row in own if row.is_left_out or row.is_asked_for}
    return sorted(entries.union(_entry_of(row) for row in own if row.is_left_out) - {""})


def _entry_of(row: PlanRow) -> str:
    """Return what identifies a left-out row. A PDF goes by its digest, so its paper's other files still come in."""
    if row.pdf:
        return row.pdf.file.digest
    return marks_of(row.record) if row.record else ""


def verdicts_on(papers: Iterable[Sequence[PlanRow]]) -> dict[int, Verdict]:
    """Return verdicts by row number, extending a choice on one row to the other rows of its paper."""
    verdicts: dict[int, Verdict] = {}
    for rows in papers:
        if chosen := [row for row in rows if row.action == Action.LEAVE_OUT]:
            verdicts |= _left_out(rows, chosen, "Left out by an editor.")
        elif any(row.action == Action.INCLUDE for row in rows):
            verdicts |= {row.number: Verdict() for row in rows if row.action != Action.INCLUDE}
        elif earlier := [row for row in rows if row.left_out_as]:
            # A work left out of one source may still come from another, and an existing paper still gets updates.
            sources = {row.source for row in earlier}
            twins = [row for row in rows if row.source in sources and not (row.paper and row.paper.stored)]
            verdicts |= _left_out(
                twins, earlier, "Left out of an earlier import of this source. A preview can bring it in."
            )
    return verdicts


def _left_out(rows: Sequence[PlanRow], chosen: Sequence[PlanRow], reason: str) -> dict[int, Verdict]:
    with_twin = Verdict(f"Left out, since it describes the same work as {chosen[0].position}.")
    return {row.number: with_twin for row in rows} | {row.number: Verdict(reason) for row in chosen}
