"""What a plan means for visitors, since a paper can be in the catalogue without being in the public list."""

from collections import Counter

from catalog.bibliography.wording import counted
from catalog.models import Paper, Received, Source
from catalog.store.bulk import where_in

from .existing import ExistingPapers
from .matching import PlannedPaper
from .plan import Outcome, Plan, PlannedSource, PlanRow


class Visibility:
    """The sentences in which a report says how a plan changes what visitors see."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        stored = [paper for paper in plan.papers if paper.stored]
        self._being_hidden = {paper.saved_id for paper in stored if paper.record.hidden and not _was_hidden(paper)}
        self._hidden = self._being_hidden.union(Paper.objects.filter(is_hidden=True).values_list("id", flat=True))

    def of_row(self, row: PlanRow) -> str:
        """Say what visitors will see of the row's paper, where the outcome does not."""
        paper = row.paper
        if paper is None:
            return ""
        if paper.record.hidden:
            return "The paper is hidden, and stays so." if _was_hidden(paper) else "This import hides the paper."
        if row.outcome == Outcome.SKIPPED and paper.stored:
            return "The paper is in the catalogue already, and stays public. Only this record goes unused."
        return "As a preprint, it is listed under its published version." if self._gives_way(paper) else ""

    def effects(self) -> list[str]:
        return [*self._effects_on_list(), *self._effects_of_pdfs()]

    def _effects_of_pdfs(self) -> list[str]:
        """Say who will see the attached PDFs, and what visitors see even of private ones."""
        attached = [row for row in self._plan.rows if row.attaches]
        if not attached:
            return []
        if self._plan.pdfs_are_public:
            return [f"This import attaches {counted(attached, 'PDF')} as public."]
        effects = [f"This import attaches {counted(attached, 'PDF')} as private."]
        guessed = [row.paper for row in attached if row.outcome == Outcome.NEW and row.paper]
        if listed := [paper for paper in guessed if not paper.record.hidden]:
            effects.append(f"Visitors still see the title, authors and abstract of {counted(listed, 'new paper')}.")
        return effects

    def _effects_on_list(self) -> list[str]:
        """Say how the public list changes, if that is not simply by the new papers."""
        papers = self._plan.papers
        new = [paper for paper in papers if not paper.stored]
        new_hidden = [paper for paper in new if paper.record.hidden]
        preprints = [paper for paper in new if not paper.record.hidden and self._gives_way(paper)]
        listed = Paper.objects.listed().values_list("id", flat=True)
        was_listed = set(where_in(listed, "id", [paper.saved_id for paper in papers if paper.stored]))
        replaced = [paper for paper in papers if paper.id in was_listed - self._being_hidden and self._gives_way(paper)]
        covered = where_in(Paper.objects.public().values_list("id", flat=True), "published_version", self._being_hidden)
        back = set(covered) - self._being_hidden
        effects = [
            f"{label}: {len(affected):,}."
            for affected, label in (
                (preprints, "New papers that are preprints of others, and are listed under those"),
                (new_hidden, "New papers that are hidden"),
                (replaced, "Listed preprints that give way to their published version"),
                (self._being_hidden, "Public papers that become hidden"),
                (back, "Preprints that are listed again, since their published version is hidden"),
            )
            if affected
        ]
        growth = len(new) + len(back) - len(new_hidden + preprints + replaced) - len(was_listed & self._being_hidden)
        total = f"The public list {'loses' if growth < 0 else 'gains'} {counted(abs(growth), 'paper')}."
        return [total if growth else "The public list stays as long as it is.", *effects] if effects else []

    def _gives_way(self, paper: PlannedPaper) -> bool:
        """Tell whether a paper is a preprint whose published version is public, and so is listed in its place."""
        published = paper.published_version
        if isinstance(published, PlannedPaper):
            return not published.record.hidden
        return published is not None and published not in self._hidden


def _was_hidden(paper: PlannedPaper) -> bool:
    return paper.stored is not None and paper.stored.hidden


def gone_papers(plan: Plan, existing: ExistingPapers) -> list[PlannedPaper]:
    """Return the public papers that a source gave last time, and that no source gives any more."""
    present = {row.paper for row in plan.rows}
    failed = {row.reading.key for row in plan.rows if row.outcome == Outcome.FAILED} - {""}
    known_rows = Counter(row.source for row in plan.rows if row.paper and row.paper.id)
    gone: dict[PlannedPaper, None] = {}
    for source, unrepeated in existing.unrepeated.items():
        if not source.is_whole or source.source.kind == Source.Kind.FOLLOWED:  # An inbox hands over only a part.
            continue
        dropped = [received for received in unrepeated if received.key not in failed]
        papers = dict.fromkeys(existing.by_id[received.paper_id] for received in dropped)
        missing = [paper for paper in papers if paper not in present and not paper.record.hidden]
        given = _given_elsewhere(missing, source, existing)
        missing = [paper for paper in missing if paper.id not in given]
        # Some sites call every export citations.bib, so a file that lacks more than it repeats is another list.
        if known_rows[source] >= len(missing):
            gone |= dict.fromkeys(missing)
    return list(gone)


def _given_elsewhere(papers: list[PlannedPaper], source: PlannedSource, existing: ExistingPapers) -> set[int]:
    """Return the ids of the papers that another source lists. A look-up or a PDF only describes a paper."""
    dropped = {received.pk for unrepeated in existing.unrepeated.values() for received in unrepeated}
    others = Received.objects.exclude(source__in=[source.id, *source.earlier_copies])
    rows = others.exclude(source__kind__in=(Source.Kind.SERVICE, Source.Kind.PDF)).values_list("id", "paper_id")
    paper_ids = [paper.saved_id for paper in papers]
    return {paper_id for id_, paper_id in where_in(rows, "paper", paper_ids) if id_ not in dropped}
