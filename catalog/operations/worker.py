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
_SCHEDULE_SECONDS = 300  # This is also the first wait, so that daily tasks do not slow a fresh start.


def work() -> NoReturn:
    """Run tasks for ever. Further workers wait for the lock, so a task found running at the start was interrupted."""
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
    for task_result in DBTaskResult.objects.running():
        task_result.set_failed(InterruptedError("The worker was stopped."))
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
