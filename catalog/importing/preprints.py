"""Linking preprints to their published versions, once all the rows of an import have their papers."""

from collections.abc import Collection, Iterable, Mapping

from django.db.models import Q

from catalog.bibliography import differences
from catalog.bibliography.dates import MAX_YEAR
from catalog.models import Authorship, Paper
from catalog.store.bulk import where_in
from catalog.store.updates import MANUAL

from .existing import ExistingPapers
from .matching import PlannedPaper
from .plan import Outcome, PlanRow


def link_named_preprints(rows: Iterable[PlanRow], existing: ExistingPapers) -> list[PlannedPaper]:
    """Link each preprint that a service was asked about to the version that it answered with. Return those linked."""
    linked = []
    for row in rows:
        preprint = existing.by_id.get(row.reading.preprint or 0)
        is_taken = row.paper and row.paper is not preprint and row.outcome != Outcome.SKIPPED
        if preprint and is_taken and preprint.published_version is None:
            preprint.published_version = row.paper
            linked.append(preprint)
            row.messages.append(f"Linked as the published version of “{preprint.record.title}”.")
    return linked


def link_versions(
    existing: ExistingPapers, changed: Collection[PlannedPaper], first_rows: Mapping[PlannedPaper, PlanRow]
) -> list[PlannedPaper]:
    """Link each unlinked preprint to its earliest published version, if either has changed. Return those linked."""
    linked = []
    for preprint in (paper for paper in existing.papers if differences.is_preprint(paper.record)):
        if preprint.published_version is not None or preprint.origins.get("published_version") == MANUAL:
            continue
        candidates = existing.papers.versions(preprint.record)
        versions = [paper for paper in candidates if preprint in changed or paper in changed]
        if published := min(versions, key=lambda paper: paper.record.year or MAX_YEAR, default=None):
            preprint.published_version = published
            linked.append(preprint)
            if row := first_rows.get(preprint):
                row.messages.append(f"Linked as the preprint of “{published.record.title}”.")
            elif row := first_rows.get(published):
                row.messages.append(f"Linked as the published version of “{preprint.record.title}”.")
    return linked


def newly_linked(papers: Iterable[PlannedPaper]) -> list[PlannedPaper]:
    """Return the preprints that a plan links to a published version. An earlier link holds only an id."""
    return [paper for paper in papers if isinstance(paper.published_version, PlannedPaper)]


def inheritance_notes(papers: Iterable[PlannedPaper]) -> list[str]:
    """Return a note for the preview if a newly linked preprint has projects or credits to hand on."""
    preprints = [paper for paper in newly_linked(papers) if not paper.record.hidden]
    tagged = Paper.objects.filter(Q(projects__isnull=False) | Q(authorships__role=Authorship.Role.CREDITED))
    stored = where_in(tagged.values_list("id", flat=True), "id", [paper.id for paper in preprints if paper.id])
    if any(stored) or any(paper.new_projects or paper.new_credits for paper in preprints):
        return ["A published version takes the projects and credited members of its preprint."]
    return []
