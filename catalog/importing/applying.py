"""Writing a Plan to the catalogue."""

from collections import defaultdict
from collections.abc import Sequence

from catalog.bibliography.keywords import keyword_key
from catalog.models import Author, Container, Paper, Project, Received, Tombstone
from catalog.store.bulk import chunks, insert_values, where_in
from catalog.store.categories import create_categories
from catalog.store.dismissals import DUPLICATE_PAPERS, dismiss, subject_of
from catalog.store.naming import create_named, free_slug
from catalog.store.projects_and_credits import add_credits, add_projects, inherit_from_preprints
from catalog.store.saving import save_papers
from catalog.store.writing import Writer

from .choices import Action, Rules
from .group.applying import apply_edits, apply_to_papers
from .leaving_out import left_out_to_remember
from .matching import PlannedPaper
from .pdfs.attaching import save_attachments
from .plan import Outcome, Plan, PlanRow
from .preprints import newly_linked
from .tag_names import category_ids, category_key, project_ids


def apply_plan(writer: Writer, plan: Plan) -> None:
    """Write a plan to the catalogue. Afterwards each of its papers has an id."""
    _save_members(writer, plan)
    apply_edits(writer, plan.group)
    source_ids = _save_sources(writer, plan)
    _replace_temporary_ids(plan.papers, source_ids)
    writer.delete(Tombstone, plan.tombstones_to_remove)
    save_papers(writer, plan.papers)
    _save_received(writer, [row for row in plan.rows if row.must_be_saved], source_ids)
    _save_containers(writer, [row for row in plan.rows if row.outcome == Outcome.CONTAINER and row.record])
    _save_relations(plan.papers)
    _save_tags(writer, plan.papers)
    _save_categories(writer, [paper for paper in plan.papers if paper.new_category])
    save_attachments(writer, plan.rows, are_public=plan.pdfs_are_public)
    apply_to_papers(writer, plan.group)
    inherit_from_preprints(writer, [paper.saved_id for paper in newly_linked(plan.papers)])
    for row in plan.rows:
        if row.action == Action.DIFFERENT and row.candidate and row.paper and row.paper is not row.candidate:
            dismiss(writer, DUPLICATE_PAPERS, subject_of(_id(row.paper), _id(row.candidate)))


def _id(paper: PlannedPaper | None) -> int:
    assert paper
    return paper.saved_id


def _save_members(writer: Writer, plan: Plan) -> None:
    """Save the new members before the papers, so that names with only initials can be linked to them."""
    saved_ids = {}
    for person in plan.members.new:
        planned_id = person.pk
        if planned_id < 0:
            person.pk, person.slug = None, free_slug(Author, str(person))
        person.is_member = person.is_curated = True
        writer.save(person)
        saved_ids[planned_id] = person.pk
    for paper in plan.papers if saved_ids else ():
        paper.new_credits = {saved_ids.get(member, member) for member in paper.new_credits}


def _save_sources(writer: Writer, plan: Plan) -> dict[int | str, int]:
    """Save the sources with their rules, and map the id that each has in the plan to its id in the database."""
    for planned in plan.sources:
        planned.rules.left_out = left_out_to_remember(planned, plan.rows)
        for name, table in planned.sorted_values.items():
            planned.rules.values.setdefault(name, {}).update({key: value.as_rule for key, value in table.items()})
        # The next pasted text or look-up is unrelated to this one, so only what was left out is remembered.
        rules = planned.rules if planned.is_whole else Rules(left_out=planned.rules.left_out)
        if planned.source.pk is None or planned.source.rules != rules.to_json():
            planned.source.rules = rules.to_json()
            writer.save(planned.source)
    return {planned.id: planned.source.pk for planned in plan.sources}


def _replace_temporary_ids(papers: Sequence[PlannedPaper], source_ids: dict[int | str, int]) -> None:
    """Put the saved sources' ids into the papers' origins. Origins that many papers share are converted once."""
    shared = {id(paper.origins): paper.origins for paper in papers}
    saved = {
        identity: {name: source_ids.get(origin, origin) for name, origin in origins.items()}
        for identity, origins in shared.items()
    }
    for paper in papers:
        paper.origins = saved[id(paper.origins)]


def _save_received(writer: Writer, rows: Sequence[PlanRow], source_ids: dict[int | str, int]) -> None:
    writer.watch(Paper, (_id(row.paper) for row in rows))
    superseded = Received.objects.values_list("id", "was_merged")
    was_merged = dict(where_in(superseded, "id", [row.supersedes for row in rows if row.supersedes]))
    for chunk in chunks(was_merged):
        Received.objects.filter(pk__in=chunk).delete()
    insert_values(
        Received,
        ("paper_id", "source_id", "key", "fingerprint", "record", "text", "was_merged"),
        (
            (
                _id(row.paper),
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


def _save_containers(writer: Writer, rows: Sequence[PlanRow]) -> None:
    records = {row.reading.key.lower()[:200]: row.record_json for row in rows}
    for container in where_in(Container.objects.all(), "key", list(records)):
        if container.record != (record := records.pop(container.key)):
            container.record = record
            writer.save(container)
    created = Container.objects.bulk_create(Container(key=key, record=record) for key, record in records.items())
    writer.created(Container, (container.pk for container in created))


def _save_relations(papers: Sequence[PlannedPaper]) -> None:
    for paper in papers:
        others = {"published_version_id": paper.published_version, "possible_duplicate_id": paper.possible_duplicate}
        if columns := {name: other.id for name, other in others.items() if isinstance(other, PlannedPaper)}:
            Paper.objects.filter(pk=paper.saved_id).update(**columns)


def _save_tags(writer: Writer, papers: Sequence[PlannedPaper]) -> None:
    papers_by_project = defaultdict(set)
    names: dict[str, str] = {}
    for paper in papers:
        for name in sorted(paper.new_projects):
            papers_by_project[keyword_key(name)].add(_id(paper))
            names.setdefault(keyword_key(name), name)
    if names:
        ids = project_ids()
        new = {key: name for key, name in names.items() if key not in ids}
        ids |= zip(new, create_named(writer, Project, new.values()), strict=True)
        add_projects(writer, [(id_, ids[key]) for key, paper_ids in papers_by_project.items() for id_ in paper_ids])
    add_credits(writer, [(_id(paper), member) for paper in papers for member in paper.new_credits])


def _save_categories(writer: Writer, papers: Sequence[PlannedPaper]) -> None:
    ids = category_ids() if papers else {}
    new = {key: paper.new_category for paper in papers if (key := category_key(paper.new_category)) not in ids}
    ids |= zip(new, create_categories(writer, new.values()), strict=True)
    for paper in papers:
        Paper.objects.filter(pk=paper.saved_id).update(category=ids[category_key(paper.new_category)])
