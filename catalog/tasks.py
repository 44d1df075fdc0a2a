"""The background tasks that the worker runs."""

from datetime import timedelta

from django.urls import reverse
from django.utils import timezone
from django_tasks import task

from catalog.building.folder import BuildError
from catalog.building.launching import build_zip
from catalog.enquiring import running
from catalog.following.digest import send_digest
from catalog.following.syncing import sync
from catalog.importing import jobs
from catalog.models import Enquiry, Service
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


@task(priority=-2)  # All other work goes first, the daily tasks too.
def continue_enquiry(service: str, run: int) -> None:
    if (pause := running.take_turn(Service(service), run)) is not None:
        # Even without a pause the queue is left empty for a moment, in which the worker looks at its daily schedule.
        continue_enquiry.using(run_after=timezone.now() + timedelta(seconds=pause + 0.2)).enqueue(service, run)


def queue_turn(enquiry: Enquiry) -> None:
    continue_enquiry.enqueue(enquiry.service, enquiry.run)


@task()
def refresh_citation_counts() -> None:
    if enquiry := running.for_fresh_counts():
        queue_turn(enquiry)
