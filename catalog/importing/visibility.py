"""What a plan means for visitors, since a paper can be in the catalogue without being in the public list."""

from catalog.bibliography.wording import counted
from catalog.models import Paper
from catalog.store.bulk import where_in

from .matching import Work
from .plan import Outcome, Plan, Row


class Visibility:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        stored = [work for work in plan.works if work.stored]
        self._being_hidden = {work.saved_id for work in stored if work.record.hidden and not _was_hidden(work)}
        self._hidden = self._being_hidden.union(Paper.objects.filter(is_hidden=True).values_list("id", flat=True))

    def of_row(self, row: Row) -> str:
        """Say what visitors will see of the row's paper, where the outcome does not."""
        work = row.work
        if work is None:
            return ""
        if work.record.hidden:
            return "The paper is hidden, and stays so." if _was_hidden(work) else "This import hides the paper."
        if row.outcome == Outcome.SKIPPED and work.stored:
            return "The paper is in the catalogue already, and stays public. Only this record goes unused."
        return "As a preprint, it is listed under its published version." if self._gives_way(work) else ""

    def effects(self) -> list[str]:
        """Say how the public list changes, if that is not simply by the new papers."""
        works = self._plan.works
        new = [work for work in works if not work.stored]
        new_hidden = [work for work in new if work.record.hidden]
        preprints = [work for work in new if not work.record.hidden and self._gives_way(work)]
        listed = Paper.objects.listed().values_list("id", flat=True)
        was_listed = set(where_in(listed, "id", [work.saved_id for work in works if work.stored]))
        replaced = [work for work in works if work.id in was_listed - self._being_hidden and self._gives_way(work)]
        behind = where_in(Paper.objects.public().values_list("id", flat=True), "published_version", self._being_hidden)
        back = set(behind) - self._being_hidden
        effects = [
            f"{words}: {len(some):,}."
            for some, words in (
                (preprints, "New papers that are preprints of others, and are listed under those"),
                (new_hidden, "New papers that are hidden"),
                (replaced, "Listed preprints that give way to their published version"),
                (self._being_hidden, "Public papers that become hidden"),
                (back, "Preprints that are listed again, since their published version is hidden"),
            )
            if some
        ]
        growth = len(new) + len(back) - len(new_hidden + preprints + replaced) - len(was_listed & self._being_hidden)
        total = f"The public list {'loses' if growth < 0 else 'gains'} {counted(abs(growth), 'paper')}."
        return [total if growth else "The public list stays as long as it is.", *effects] if effects else []

    def _gives_way(self, work: Work) -> bool:
        published = work.published_version
        if isinstance(published, Work):
            return not published.record.hidden
        return published is not None and published not in self._hidden


def _was_hidden(work: Work) -> bool:
    return work.stored is not None and work.stored.hidden
