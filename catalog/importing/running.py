"""A whole import: read and plan outside the transaction, then check that the plan still holds, and write."""

import socket
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace

from django.db import DatabaseError

from catalog.formats.reading import InputFile, refuse_oversize
from catalog.models import ChangeSet, ImportJob, User
from catalog.runtime.garbage import without_collecting
from catalog.store.locks import exclusively
from catalog.store.writing import CatalogueChangedError, Writer, writing

from .applying import applying
from .choices import Choices
from .inputs import Inputs, store_inputs
from .plan import Batch, Plan
from .planning import Progress, no_progress, plan_import
from .report import Report, report_of


def import_files(files: Sequence[InputFile], *, is_examples: bool = False) -> Report:
    return import_now(Inputs(files), is_examples=is_examples)


def dry_run(inputs: Inputs, progress: Progress = no_progress) -> Report:
    with without_collecting():
        progress("Reading", 0)
        return report_of(plan_import(inputs.read(), None, progress))


def import_now(
    inputs: Inputs,
    user: User | None = None,
    choices: Choices | None = None,
    progress: Progress = no_progress,
    *,
    is_examples: bool = False,
) -> Report:
    """Without a preview. The history gets the import and its files all the same."""
    choices = replace(choices or Choices(), has_no_preview=True)
    refuse_oversize(sum(len(file.data) for file in inputs.files))
    job = ImportJob.objects.create(
        state=ImportJob.State.APPLYING,
        user=user,
        format=inputs.format,
        encoding=inputs.encoding,
        is_examples=is_examples,
        choices=choices.to_json(),
    )
    with running(job):
        store_inputs(job, inputs.files, inputs.answers)
        progress("Reading", 0)
        batches = inputs.read()
        plan = plan_import(batches, choices, progress)
        progress("Writing", 0.7)
        try:
            return commit(job, plan)
        except CatalogueChangedError:
            return _commit_holding_lock(job, batches, choices)


def commit(job: ImportJob, plan: Plan) -> Report:
    """Raises CatalogueChangedError where the plan is out of date."""
    with writing(ChangeSet.Kind.IMPORT, "", job.user, expected_state=plan.state) as writer:
        return _write(writer, job, plan)


def _commit_holding_lock(job: ImportJob, batches: Sequence[Batch], choices: Choices) -> Report:
    """Planning inside the transaction keeps other writers waiting, but nobody can get in between again."""
    with writing(ChangeSet.Kind.IMPORT, "", job.user) as writer:
        return _write(writer, job, plan_import(batches, choices))


def _write(writer: Writer, job: ImportJob, plan: Plan) -> Report:
    names = [source.source.name for source in plan.sources]
    listed = ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
    with applying(writer, plan):
        report = report_of(plan)
        verb = "Imported" if report.has_anything_to_apply else "Found nothing to import in"
        writer.change_set.summary = f"{verb} {'the examples' if job.is_examples else listed}: {report.summary}"
        report.id = writer.change_set.pk
        # In the same transaction, so that a job is applied exactly when the catalogue has changed.
        job.state, job.change_set, job.report = ImportJob.State.APPLIED, writer.change_set, report.to_json()
        job.save()
    return report


def job_lock(job: ImportJob, *, wait: bool = True) -> AbstractContextManager[None]:
    """Return the lock that the process which works on a job holds, on whichever machine."""
    return exclusively(f"import-{job.pk % 1000}", wait=wait)


@contextmanager
def running(job: ImportJob) -> Iterator[None]:
    with job_lock(job), without_collecting():
        job.host = socket.gethostname()
        job.save(update_fields=["host"])
        try:
            yield
        except BaseException as error:
            state = ImportJob.State.FAILED if isinstance(error, Exception) else ImportJob.State.INTERRUPTED
            with suppress(DatabaseError):  # A full disk must not hide its own error.
                unfinished = ImportJob.objects.filter(pk=job.pk, change_set=None)
                unfinished.update(state=state, message=f"{error} Nothing was changed.".strip())
            raise
