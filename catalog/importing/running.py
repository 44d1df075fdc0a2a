"""An import from start to end: read, plan, apply and report. `run_import` is the place to start reading."""

import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace

from django.db import DatabaseError

from catalog.formats.reading import InputFile
from catalog.models import Catalogue, ChangeSet, ImportJob, User
from catalog.store.locks import exclusively
from catalog.store.pdfs import read_contents, store_pdf
from catalog.store.writing import writing

from .applying import apply_plan
from .choices import Choices
from .inputs import Inputs, refuse_oversize_files, store_inputs
from .plan import Plan
from .planning import Progress, no_progress, plan_import
from .report import Report, report_of


def run_import(
    job: ImportJob, inputs: Inputs, choices: Choices, progress: Progress, check: Callable[[Plan], None] | None = None
) -> Report:
    """Read the inputs, plan what they change, and write that as one change set. `check` may refuse a plan by raising.

    Reading and planning take most of the time, so they come before the transaction, which keeps other writers waiting.
    """
    progress("Reading", 0)
    batches = inputs.read(lambda share: progress("Reading", 0.4 * share))

    def checked_plan(progress: Progress) -> Plan:
        plan = plan_import(batches, choices, progress)
        if check:
            check(plan)
        return plan

    plan = checked_plan(progress)
    pdfs = [store_pdf(row.pdf.file) for row in plan.rows if row.pdf and row.attaches]
    read_contents(pdfs, lambda share: progress("Reading the PDFs' text", 0.7 + 0.2 * share))
    progress("Writing", 0.9 if pdfs else 0.7)
    with writing(ChangeSet.Kind.IMPORT, "", job.user) as writer:
        if plan.state != Catalogue.current().state:  # Someone wrote meanwhile, so plan again under the lock.
            plan = checked_plan(no_progress)
        apply_plan(writer, plan)
        report = report_of(plan)
        report.id, writer.change_set.summary = writer.change_set.pk, _summary(job, plan, report)
        # The job is saved in the same transaction, so that it counts as applied only if the catalogue has changed.
        job.state, job.change_set, job.report = ImportJob.State.APPLIED, writer.change_set, report.to_json()
        job.save()
    return report


def _summary(job: ImportJob, plan: Plan, report: Report) -> str:
    names = [source.source.name for source in plan.sources] or list(job.files.values_list("name", flat=True))
    listed = ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
    verb = "Imported" if report.has_anything_to_apply else "Found nothing to import in"
    return f"{verb} {'the examples' if job.is_examples else listed}: {report.summary}"


def import_files(files: Sequence[InputFile], *, is_examples: bool = False) -> Report:
    return import_now(Inputs(files), is_examples=is_examples)


def dry_run(inputs: Inputs, progress: Progress = no_progress, choices: Choices | None = None) -> Report:
    """Report what an import would do, and write nothing."""
    progress("Reading", 0)
    return report_of(plan_import(inputs.read(), replace(choices or Choices(), has_no_preview=True), progress))


def import_now(
    inputs: Inputs,
    user: User | None = None,
    choices: Choices | None = None,
    progress: Progress = no_progress,
    *,
    is_examples: bool = False,
) -> Report:
    """Run an import at once, without a preview. It still gets a job, so that the history has it and its files."""
    choices = replace(choices or Choices(), has_no_preview=True)
    refuse_oversize_files(inputs.files)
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
        return run_import(job, inputs, choices, progress)


def job_lock(job: ImportJob, *, wait: bool = True) -> AbstractContextManager[None]:
    """Return the lock that a process holds while it works on the job. Processes on other machines see it too."""
    return exclusively(f"import-{job.pk % 1000}", wait=wait)


@contextmanager
def running(job: ImportJob) -> Iterator[None]:
    """Hold the job's lock during the block, and mark the job as failed or interrupted if the block raises."""
    with job_lock(job):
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
