"""The process that does the background work."""

import logging
import os
import time
from typing import NoReturn

from django.db import OperationalError, close_old_connections
from django_tasks import DEFAULT_TASK_BACKEND_ALIAS
from django_tasks_db.management.commands.db_worker import Worker
from django_tasks_db.models import DBTaskResult

from catalog.importing.jobs import mark_interrupted
from catalog.store.locks import exclusively

from . import schedule
from .faults import BUSY, fault_behind

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.25
_SCHEDULE_SECONDS = 300  # Also the first wait, which leaves a fresh start to its visitors.


def work() -> NoReturn:
    """One worker at a time, so whatever is running when it starts was interrupted. Further workers stand by."""
    with exclusively("worker"):
        has_recovered = False
        schedule_at = time.monotonic() + _SCHEDULE_SECONDS
        while True:
            try:
                if not has_recovered:
                    _recover()
                    has_recovered = True
                if time.monotonic() >= schedule_at:
                    schedule.enqueue_due()
                    schedule_at = time.monotonic() + _SCHEDULE_SECONDS
                run_waiting_tasks()
            except OperationalError as error:
                if fault_behind(error) is not BUSY:
                    raise
                logger.warning("The worker is waiting for the database, which another change has locked.")
            time.sleep(_POLL_SECONDS)


def _recover() -> None:
    for row in DBTaskResult.objects.running():
        row.set_failed(InterruptedError("The worker was stopped."))
    mark_interrupted()


def run_waiting_tasks() -> None:
    close_old_connections()
    # The library's worker takes SQLite's write lock for each look at the queue, so it starts only when there is work.
    if DBTaskResult.objects.ready().exists():
        Worker(
            queue_names=["*"],
            excluded_queue_names=[],
            backend_name=DEFAULT_TASK_BACKEND_ALIAS,
            worker_id=str(os.getpid()),
            batch=True,
            max_tasks=None,
            interval=0,
            startup_delay=False,
        ).run()
