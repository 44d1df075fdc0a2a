"""Imports with a preview. A job is planned, waits for the editor, and is applied."""

import socket
from collections.abc import Callable
from contextlib import suppress

from django.db import OperationalError, transaction
from filelock import Timeout

from catalog.formats.reading import ImportTooLargeError
from catalog.models import ImportFile, ImportJob
from catalog.store.writing import CatalogueChangedError

from .choices import Choices
from .inputs import store_inputs, stored_inputs
from .lookups import keep_to_listed_papers, looked_up
from .planning import plan_import
from .report import report_of
from .running import commit, job_lock, running

State = ImportJob.State

UNDER_WAY = (State.PLANNING, State.APPLYING)


def move(job: ImportJob, state: State, choices: Choices | None = None) -> bool:
    """Send a waiting job off to be planned or applied. Of two clicks at once, only one succeeds."""
    ready = (State.PREVIEW,) if state == State.APPLYING else (State.PREVIEW, State.INTERRUPTED, State.FAILED)
    values = {"state": state, "host": "", "stage": "", "percent": 0, "message": ""}
    values |= {"choices": choices.to_json()} if choices else {}
    return bool(ImportJob.objects.filter(pk=job.pk, state__in=ready).update(**values))


def work_on(job_id: int) -> None:
    """Plan the job, and apply it if that was asked for and the plan is the one that the editor saw."""
    job = ImportJob.objects.filter(pk=job_id, state__in=UNDER_WAY).first()
    if job is None:
        return
    progress = _progress_of(job)
    with suppress(ImportTooLargeError), running(job):
        if job.identifiers:
            _look_up(job, progress)
        progress("Reading", 0)
        batches, choices = stored_inputs(job).read(), Choices.from_json(job.choices)
        while True:
            plan = plan_import(batches, choices, progress)
            report = report_of(plan).to_json()
            is_stale = job.state == State.APPLYING and plan.state != job.planned_state
            if job.state == State.PLANNING or (is_stale and report != job.report):
                job.message = "The catalogue has changed since the preview. Here is the new plan." if is_stale else ""
                job.state, job.report, job.planned_state = State.PREVIEW, report, plan.state
                job.save()
                return
            job.message = (
                "The catalogue had changed since the preview, but the plan came out the same." if is_stale else ""
            )
            progress("Writing", 0.7)
            with suppress(CatalogueChangedError):
                commit(job, plan)
                return


def _look_up(job: ImportJob, progress: Callable[[str, float], None]) -> None:
    """Once: the answers take the place of the identifiers."""
    answers = looked_up(job.identifiers, lambda stage, done: progress(stage, 0.7 * done))
    if job.only_completes:
        keep_to_listed_papers(answers)
    with transaction.atomic():
        store_inputs(job, answers=answers)
        job.identifiers = []
        job.save(update_fields=["identifiers"])


def _progress_of(job: ImportJob) -> Callable[[str, float], None]:
    def progress(stage: str, done: float) -> None:
        # Planning alone ends where applying has the writing still to do.
        percent = round(100 * done / (0.7 if job.state == State.PLANNING else 1))
        with suppress(OperationalError):  # Another writer may hold the database, and progress can wait.
            ImportJob.objects.filter(pk=job.pk).update(stage=stage, percent=percent)

    return progress


def mark_interrupted() -> None:
    """The jobs whose process on this machine has died."""
    under_way = ImportJob.objects.filter(state__in=UNDER_WAY, host=socket.gethostname())
    for job in under_way.only("id"):
        with suppress(Timeout), job_lock(job).acquire(blocking=False):
            message = "The program stopped before this import was done. Nothing was changed."
            under_way.filter(pk=job.pk).update(state=State.INTERRUPTED, message=message)


def discard(job_id: int) -> bool:
    """A job that is waiting, with its files."""
    waiting = ImportJob.objects.filter(pk=job_id, state__in=(State.PREVIEW, State.FAILED, State.INTERRUPTED))
    files = list(ImportFile.objects.filter(job__in=waiting))
    deleted, _ = waiting.delete()
    for stored in files if deleted else ():
        stored.file.delete(save=False)
    return bool(deleted)
