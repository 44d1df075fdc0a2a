"""The background tasks that the worker runs."""

from django.urls import reverse
from django_tasks import task

from catalog.building.folder import BuildError
from catalog.building.launching import build_zip
from catalog.following.digest import send_digest
from catalog.following.syncing import sync
from catalog.importing import jobs
from catalog.publishing.site_url import absolute_url
from catalog.runtime.garbage import without_collecting
from catalog.store.locks import exclusively


@task()
def work_on_import(job_id: int) -> None:
    with without_collecting():
        jobs.work_on(job_id)


@task()
def build_site_zip(base_url: str) -> str:
    """Build the site as a zip, and return why that failed, or "" if it worked."""
    try:
        build_zip(base_url)
    except BuildError as error:
        return str(error)
    return ""


@task()
def check_sources(only: list[int] | None) -> None:
    with exclusively("sync"):
        sync(only)


@task()
def daily_sync() -> None:
    with exclusively("sync"):
        sync()
        send_digest(absolute_url(reverse("admin:inbox")))
