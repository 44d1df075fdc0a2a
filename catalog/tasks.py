"""What the worker does in the background."""

from django_tasks import task

from catalog.importing import jobs


@task()
def work_on_import(job_id: int) -> None:
    jobs.work_on(job_id)
