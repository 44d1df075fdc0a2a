"""Planning an import: deciding what each record does to the catalogue, without writing anything.

Each record becomes a PlanRow, each source's rules are worked out, and then a Planner places the rows in order.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from copy import deepcopy

from catalog.bibliography.record_json import fingerprint, record_to_json
from catalog.models import Catalogue

from . import containers
from .choices import Choices
from .existing import ExistingPapers, received_by_fingerprint
from .group.pictures import Pictures
from .group.planning import finish_group, plan_group, rule_changes
from .leaving_out import Verdict, find_left_out, verdicts_on
from .members import Members, People
from .owners import settle_owners, with_owner
from .plan import Batch, Outcome, Plan, PlanRow
from .planner import Planner
from .sorting_values import sort_values
from .sources import credited_member, plan_sources, recognise_renamed

Progress = Callable[[str, float], None]  # A stage's name, and how much of the whole is done.


def no_progress(stage: str, done: float) -> None:
    """Ignore a progress report."""


def plan_import(batches: Sequence[Batch], choices: Choices | None = None, progress: Progress = no_progress) -> Plan:
    """Return the Plan of what importing the batches would change, given the editor's choices."""
    choices = choices or Choices(has_no_preview=True)
    pictures = Pictures([picture for batch in batches for picture in batch.pictures])
    planner = _match_rows(batches, choices, pictures, {}, progress)
    # Leaving out or including a row holds for all the rows of its work. Only matching finds those, so match again.
    if verdicts := verdicts_on(planner.rows_by_paper.values()):
        planner = _match_rows(batches, choices, pictures, verdicts, progress)
    planner.finish()
    plan = planner.plan
    taken = [row for row in plan.rows if row.paper and row.outcome != Outcome.SKIPPED]
    finish_group(
        plan.group, pictures, [row.paper for row in taken if row.paper], {row.reading.key.lower() for row in taken}
    )
    plan.notes += plan.group.notes
    return plan


def _match_rows(
    batches: Sequence[Batch], choices: Choices, pictures: Pictures, verdicts: dict[int, Verdict], progress: Progress
) -> Planner:
    """Make a row of each record, work out each source's rules, and place the rows in order."""
    state = Catalogue.current().state
    group_file = deepcopy(next((batch.group_file for batch in batches if batch.group_file), None))
    sources = plan_sources(batches, rule_changes(group_file), choices.rules)
    readings = [(batch, reading) for batch in batches for reading in batch.readings]
    rows = [
        PlanRow(
            number,
            sources[batch.source_key],
            reading,
            choices.actions.get(number),
            batch.folder and batch.name,
            batch.pdf,
        )
        for number, (batch, reading) in enumerate(readings)
    ]
    notes = [f"{batch.name}: {note}" for batch in batches for note in batch.notes]
    notes += settle_owners(rows, choices)
    _prepare_records(rows)
    seen, members = received_by_fingerprint(rows), Members()
    people = People(row.record for row in rows if row.record)
    group = plan_group(group_file, pictures, people, members)
    plan = Plan(state, list(sources.values()), rows, members, people, group, choices.pdfs_are_public, notes=notes)
    for person in filter(None, map(people.with_slug, choices.new_members)):
        members.enrol(person)
    rows_of_source = defaultdict(list)
    for row in rows:
        row.is_known = row.fingerprint in seen
        rows_of_source[row.source].append(row)
    for source in plan.sources:
        if note := recognise_renamed(source, rows_of_source[source], seen, choices, members):
            plan.notes.append(note)
        records = {row.fingerprint: row.record for row in rows_of_source[source] if row.record}
        sort_values(source, list(records.values()), choices, people, members)
        source.member = credited_member(source, members)
        find_left_out(source, rows_of_source[source])
    planner = Planner(plan, choices, ExistingPapers(rows, plan.sources, seen, choices.papers_of_pdfs.values()), members)
    for row in (row for row in rows if not row.pdf):
        if row.number % 500 == 0:
            progress("Matching", 0.4 + 0.3 * row.number / len(rows))
        planner.place(row, verdicts.get(row.number))
    planner.place_pdfs()
    return planner


def _prepare_records(rows: Sequence[PlanRow]) -> None:
    """Give each row its record and fingerprint, filling in fields from a crossref that an earlier import stored."""
    records = [row.reading.record for row in rows if row.reading.record]
    parents = containers.earlier_parents({record.crossref for record in records if record.crossref})
    for row in rows:
        row.messages, record = list(row.reading.messages), row.reading.record
        if record is None:
            continue
        record = with_owner(row, record)
        if record.crossref.lower() in parents:
            record = containers.completed(record, parents[record.crossref.lower()])
        elif record.crossref and not record.container:
            row.messages.append(f"Its crossref “{record.crossref}” is missing. Import that entry to complete this one.")
        row.record, row.record_json = record, record_to_json(record)
        row.fingerprint = fingerprint(row.record_json)
        row.source.fingerprints.add(row.fingerprint)
