"""Keeping a worker beside the web server, for exactly as long as the server lives."""

import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.utils.autoreload import get_child_arguments

logger = logging.getLogger(__name__)

_LONGEST_PAUSE_SECONDS = 60


@contextmanager
def supervised_worker() -> Iterator[None]:
    """Run a worker process for the duration of the block, and restart it whenever it ends."""
    is_over = threading.Event()
    supervisor = threading.Thread(target=_supervise, args=[is_over])
    supervisor.start()
    try:
        yield
    finally:
        is_over.set()
        supervisor.join()


def end_with_supervisor() -> None:
    """Make this worker exit when its standard input closes, which happens even if the server is killed."""

    def wait_and_end() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    threading.Thread(target=wait_and_end, daemon=True).start()


def _supervise(is_over: threading.Event) -> None:
    program = get_child_arguments()[: -len(sys.argv[1:])]
    pause = 0
    while not is_over.wait(pause):
        started = time.monotonic()
        outcome = _run([*program, "worker", "--supervised"], is_over)
        ran_well = time.monotonic() - started > _LONGEST_PAUSE_SECONDS
        pause = 1 if ran_well else min(2 * pause + 1, _LONGEST_PAUSE_SECONDS)
        if not is_over.is_set():
            logger.warning("The worker %s. It starts again in %s s.", outcome, pause)


def _run(command: list[str], is_over: threading.Event) -> str:
    """Run the worker until it ends or `is_over` is set, and return the outcome in words for the log."""
    try:
        # In a session of its own, Ctrl-C reaches only the server.
        worker = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
    except OSError as error:
        return f"could not be started: {error}"
    with worker:
        while worker.poll() is None:
            if is_over.wait(0.2):
                worker.kill()  # All its writes are transactions, so there is nothing to wait for.
                break
    return f"ended with status {worker.returncode}"
