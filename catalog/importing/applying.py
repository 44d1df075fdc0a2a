"""Carrying out a Plan."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from catalog.bibliography.keywords import keyword_key
from catalog.models import Container, Paper, Project, Received, Tombstone
from catalog.store.bulk import chunks, insert_values, where_in
from catalog.store.dismissals import DUPLICATE_PAPERS, dismiss, subject_of
from catalog.store.naming import create_named
from catalog.store.saving import saving_papers
from catalog.store.ties import add_credits, add_projects
from catalog.store.writing import Writer

from .choices import Action, Rules
from .leaving_out import remembered
from .matching import Work
from .plan import Outcome, Plan, Row
from .tagging import project_ids


@contextmanager
def applying(writer: Writer, plan: Plan) -> Iterator[None]:
    """In the block every work has its id, while its people are still being found."""
    source_ids = _save_sources(writer, plan)
    _name_saved_sources(plan.works, source_ids)
    writer.delete(Tombstone, plan.lifted)
    with saving_papers(writer, plan.works):
        _save_received(writer, [row for row in plan.rows if row.is_received], source_ids)
        _save_containers(writer, [row for row in plan.rows if row.outcome == Outcome.CONTAINER and row.record])
        _save_relations(plan.works)
        yield
    _save_tags(writer, plan.works)
    for row in plan.rows:
        if row.action == Action.DIFFERENT and row.candidate and row.work and row.work is not row.candidate:
            dismiss(writer, DUPLICATE_PAPERS, subject_of(_id(row.work), _id(row.candidate)))


def _id(work: Work | None) -> int:
    assert work
    return work.saved_id


def _save_sources(writer: Writer, plan: Plan) -> dict[int | str, int]:
    """Gives each source's id by the one that stood in for it."""
    for planned in plan.sources:
        planned.rules.left_out = remembered(planned, plan.rows)
        # The next pasted text or look-up has only its source's name in common with this one.
        rules = planned.rules if planned.is_whole else Rules(left_out=planned.rules.left_out)
        if planned.source.pk is None or planned.source.rules != rules.to_json():
            planned.source.rules = rules.to_json()
            writer.save(planned.source)
    return {planned.id: planned.source.pk for planned in plan.sources}


def _name_saved_sources(works: Sequence[Work], source_ids: dict[int | str, int]) -> None:
    """Once for the origins that many papers share."""
    shared = {id(work.origins): work.origins for work in works}
    saved = {
        identity: {name: source_ids.get(origin, origin) for name, origin in origins.items()}
        for identity, origins in shared.items()
    }
    for work in works:
        work.origins = saved[id(work.origins)]


def _save_received(writer: Writer, rows: Sequence[Row], source_ids: dict[int | str, int]) -> None:
    writer.watch(Paper, (_id(row.work) for row in rows))
    superseded = Received.objects.values_list("id", "was_merged")
    was_merged = dict(where_in(superseded, "id", [row.supersedes for row in rows if row.supersedes]))
    for chunk in chunks(was_merged):
        Received.objects.filter(pk__in=chunk).delete()
    insert_values(
        Received,
        ("paper_id", "source_id", "key", "fingerprint", "record", "text", "was_merged"),
        (
            (
                _id(row.work),
                source_ids[row.source.id],
                row.reading.key[:200],
                row.fingerprint,
                row.record_json,
                row.reading.text.replace("\0", ""),
                was_merged.get(row.supersedes or 0, False),
            )
            for row in rows
        ),
    )


def _save_containers(writer: Writer, rows: Sequence[Row]) -> None:
    records = {row.reading.key.lower()[:200]: row.record_json for row in rows}
    for container in where_in(Container.objects.all(), "key", list(records)):
        if container.record != (record := records.pop(container.key)):
            container.record = record
            writer.save(container)
    created = Container.objects.bulk_create(Container(key=key, record=record) for key, record in records.items())
    writer.created(Container, (container.pk for container in created))


def _save_relations(works: Sequence[Work]) -> None:
    for work in works:
        others = {"published_version_id": work.published_version, "possible_duplicate_id": work.possible_duplicate}
        if columns := {name: other.id for name, other in others.items() if isinstance(other, Work)}:
            Paper.objects.filter(pk=work.saved_id).update(**columns)


def _save_tags(writer: Writer, works: Sequence[Work]) -> None:
    papers_by_project = defaultdict(set)
    names: dict[str, str] = {}
    for work in works:
        for name in sorted(work.new_projects):
            papers_by_project[keyword_key(name)].add(_id(work))
            names.setdefault(keyword_key(name), name)
    if names:
        ids = project_ids()
        new = {key: name for key, name in names.items() if key not in ids}
        ids |= zip(new, create_named(writer, Project, new.values()), strict=True)
        add_projects(writer, [(paper, ids[key]) for key, papers in papers_by_project.items() for paper in papers])
    add_credits(writer, [(_id(work), member) for work in works for member in work.new_credits])
