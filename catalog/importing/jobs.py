"""Imports with a preview. A job is planned, waits for the editor, and is applied."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from django.db import OperationalError, transaction
from django.db.models import QuerySet

from catalog.formats.reading import ImportTooLargeError
from catalog.models import ImportFile, ImportJob, Source
from catalog.store.locks import TakenError
from catalog.store.unneeded_files import delete_if_unneeded

from .choices import Action, Choices
from .guidance import guidance_for
from .inputs import GivenFile, Inputs, refuse_oversize_files, store_inputs, stored_inputs
from .lookups import keep_to_listed_papers, looked_up, retry_failures
from .plan import Outcome, Plan
from .report import Report, report_of
from .running import job_lock, run_import, running

State = ImportJob.State

UNDER_WAY = (State.PLANNING, State.APPLYING)


def choose(job: ImportJob, change: Callable[[Choices], Choices]) -> bool:
    """Apply `change` to the choices as now stored, so that two editors' add up. Return False if it is too late."""
    with transaction.atomic():
        open_job = ImportJob.objects.filter(pk=job.pk).exclude(state__in=(State.APPLYING, State.APPLIED))
        stored = open_job.select_for_update().values_list("choices", flat=True).first()
        if stored is not None:
            job.choices = change(Choices.from_json(stored)).to_json()
            open_job.update(choices=job.choices)
    return stored is not None


def move(job: ImportJob, state: State, **values: Any) -> bool:
    """Set a waiting job to be planned or applied, and tell whether that worked. Of two clicks at once, one succeeds."""
    ready = (State.PREVIEW,) if state == State.APPLYING else (State.PREVIEW, State.INTERRUPTED, State.FAILED)
    values |= {"state": state, "host": "", "stage": "", "percent": 0, "message": ""}
    return bool(ImportJob.objects.filter(pk=job.pk, state__in=ready).update(**values))


def add_files(job: ImportJob, files: Sequence[GivenFile]) -> bool:
    """Add files to a waiting job and set it to be planned again. Tell whether that worked, as `move` does."""
    stored = list(job.files.all())
    refuse_oversize_files(files, sum(each.file.size for each in stored if each.source_kind != Source.Kind.PDF))
    with transaction.atomic():
        if not move(job, State.PLANNING):
            return False
        # Files are read before the answers of services, so the choices on those rows move down with them.
        if answers := {each.name for each in stored if each.holds_readings}:
            first = sum(row["file"] not in answers for row in Report.from_json(job.report).records)
            added = sum(len(batch.readings) for batch in Inputs(files, (), job.format, job.encoding).read())
            choose(job, partial(_with_rows_inserted, first=first, count=added))
        store_inputs(job, files)
    return True


def _with_rows_inserted(choices: Choices, first: int, count: int) -> Choices:
    choices.actions = {
        number + count if number >= first else number: action for number, action in choices.actions.items()
    }
    return choices


class _NeedsPreviewError(Exception):
    """A plan does something that the editor has not seen."""

    def __init__(self, plan: Plan, report: Report) -> None:
        self.plan, self.report = plan, report


def work_on(job_id: int) -> None:
    """Plan a job for its preview, or apply it if that was asked for and the plan is the one that the editor saw."""
    job = ImportJob.objects.filter(pk=job_id, state__in=UNDER_WAY).first()
    if job is None:
        return
    progress = _progress_of(job)
    with suppress(ImportTooLargeError), running(job):
        if job.identifiers:
            _look_up(job, progress)
        try:
            run_import(job, stored_inputs(job), Choices.from_json(job.choices), progress, partial(_check_seen, job))
        except _NeedsPreviewError as preview:
            preview.report.guidance = guidance_for(preview.plan)
            job.state, job.report, job.planned_state = State.PREVIEW, preview.report.to_json(), preview.plan.state
            job.save(update_fields=["state", "report", "planned_state", "message"])


def _check_seen(job: ImportJob, plan: Plan) -> None:
    """Raise _NeedsPreviewError unless the editor has asked to apply just this plan. The job's message says why."""
    report = report_of(plan)
    report.choices = Choices.from_json(job.choices).to_json()
    if job.state == State.PLANNING:
        raise _NeedsPreviewError(plan, report)
    is_stale = plan.state != job.planned_state
    if job.report:
        shown = Report.from_json(job.report)
        report.surprises = _surprising_rows(shown, report, is_stale)
        gone_before, gone_now = ([paper["paper"] for paper in gone] for gone in (shown.gone, report.gone))
        differs = bool(report.surprises) or gone_before != gone_now or shown.questions != report.questions
    else:  # The job comes from the inbox, which served as its preview.
        differs = is_stale
    if differs:
        cause = "The catalogue has changed since the preview" if is_stale else "Your choices change more than you saw"
        job.message = f"{cause}, so nothing has been applied yet. Here is the new plan."
        raise _NeedsPreviewError(plan, report)
    job.message = "The catalogue had changed since the preview, but the plan came out the same." if is_stale else ""


def _surprising_rows(shown: Report, report: Report, is_stale: bool) -> list[int]:
    """Return the numbers of the rows that differ from the preview by more than the editor explicitly chose."""
    before, now = Choices.from_json(shown.choices), Choices.from_json(report.choices)
    # An editor can foresee what "Put every paper in the project" or one value's meaning adds to a row, but not
    # what a whole field's mapping adds.
    foreseen = set() if is_stale or before.rules.get("mappings") != now.rules.get("mappings") else {"gains"}
    if len(shown.records) != len(report.records):
        return list(range(len(report.records)))
    surprises = []
    for number, (old, new) in enumerate(zip(shown.records, report.records, strict=True)):
        action = now.actions.get(number)
        is_plain = action in (Action.LEAVE_OUT, Action.HIDE, Action.DIFFERENT) and old["outcome"] == Outcome.NEW
        is_chosen = is_plain and action != before.actions.get(number) and not is_stale
        if not is_chosen and any(old.get(name) != new.get(name) for name in (old.keys() | new.keys()) - foreseen):
            surprises.append(number)
    return surprises


def _look_up(job: ImportJob, progress: Callable[[str, float], None]) -> None:
    """Look up the job's identifiers and store the answers instead. With no new one, retry the failures."""

    def on_progress(stage: str, done: float) -> None:
        progress(stage, 0.7 * done)

    earlier = stored_inputs(job).answers
    asked = {reading.key for batch in earlier for reading in batch.readings}
    new = [identifier for identifier in job.identifiers if identifier not in asked]
    answers = [*earlier, *looked_up(new, on_progress)] if new else retry_failures(earlier, on_progress)
    if job.only_completes:
        keep_to_listed_papers(answers)
    with transaction.atomic():
        _delete(job.files.filter(holds_readings=True))
        store_inputs(job, answers=answers)
        job.identifiers = []
        job.save(update_fields=["identifiers"])


def _progress_of(job: ImportJob) -> Callable[[str, float], None]:
    def progress(stage: str, done: float) -> None:
        # Planning ends at 0.7, where writing would start, so a job that only plans is scaled up to 100%.
        percent = round(100 * done / (0.7 if job.state == State.PLANNING else 1))
        with suppress(OperationalError):  # Another writer may hold the database, and progress can wait.
            ImportJob.objects.filter(pk=job.pk).update(stage=stage, percent=percent)

    return progress


def mark_interrupted() -> None:
    """Mark as interrupted the started jobs whose lock nobody holds, since their process has died."""
    begun = ImportJob.objects.filter(state__in=UNDER_WAY).exclude(host="")
    for job in begun.only("id"):
        with suppress(TakenError), job_lock(job, wait=False):
            message = "The program stopped before this import was done. Nothing was changed."
            begun.filter(pk=job.pk).update(state=State.INTERRUPTED, message=message)


def discard(job_id: int) -> bool:
    """Delete a job that is waiting, with its files."""
    with transaction.atomic():
        waiting = ImportJob.objects.filter(pk=job_id, state__in=(State.PREVIEW, State.FAILED, State.INTERRUPTED))
        job = waiting.select_for_update().defer("report").first()
        if job:
            _delete(job.files.all())
            job.delete()
    return job is not None


def _delete(files: QuerySet[ImportFile]) -> None:
    names = set(files.values_list("file", flat=True))
    files.delete()
    delete_if_unneeded(names)
