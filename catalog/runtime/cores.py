"""Giving part of a long computation to a second processor core. The results are the same without one.

That part runs in a forked process, so it must use no file or database, and any side effect of it is lost.
"""

import gc
import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection
from typing import TypeVar

from msgspec import msgpack

Item = TypeVar("Item")
Result = TypeVar("Result")

_BATCHES_WORTH_A_HELPER = 20


def map_on_two_cores(
    function: Callable[[Item], Result], items: Sequence[Item], results: type[list[Result]], *, batch: int
) -> list[Result]:
    """Return `function` applied to each item, in order. `results` is the type that a batch's results are decoded as.

    This process takes batches from the front and a forked helper from the back, until they meet.
    """

    def task(start: int) -> Callable[[], list[Result]]:
        return lambda: [*map(function, items[start : start + batch])]

    tasks = [task(start) for start in range(0, len(items), batch)]
    done_here: list[list[Result]] = []
    done_by_helper: list[list[Result]] = []
    with _helper(tasks[::-1] if len(tasks) >= _BATCHES_WORTH_A_HELPER else []) as helper:
        while len(done_here) + len(done_by_helper) < len(tasks):
            if answer := _answer_of(helper):
                done_by_helper.append(msgpack.decode(answer, type=results))
            else:
                done_here.append(tasks[len(done_here)]())
    return [result for batch_results in done_here + done_by_helper[::-1] for result in batch_results]


def _answer_of(helper: Connection | None) -> bytes | None:
    """Return the helper's next answer if one is ready. A task that fails there is redone here, where it can raise."""
    with suppress(EOFError, OSError):
        if helper and helper.poll():
            return helper.recv_bytes()
    return None


@contextmanager
def _helper(tasks: Sequence[Callable[[], object]]) -> Iterator[Connection | None]:
    if not tasks or not _can_fork():
        yield None
        return
    with ExitStack() as stack:
        parent_end, helper_end = map(stack.enter_context, multiprocessing.Pipe())
        process = multiprocessing.get_context("fork").Process(target=_work, args=(tasks, helper_end))
        with helper_end, suppress(OSError):  # The machine may have no room for another process.
            process.start()
            stack.callback(process.join)
            stack.callback(process.kill)
        yield parent_end


def _can_fork() -> bool:
    """Tell whether a fork is safe and useful. It would inherit other threads' locks, and is reliable only on Linux."""
    return sys.platform == "linux" and threading.active_count() == 1 and len(os.sched_getaffinity(0)) > 1


def _work(tasks: Iterable[Callable[[], object]], parent: Connection) -> None:
    try:
        # The collector must not finalise the parent's connections, and its file locks must not outlive it here.
        gc.disable()
        os.closerange(0, parent.fileno())
        os.closerange(parent.fileno() + 1, os.sysconf("SC_OPEN_MAX"))
        for task in tasks:
            parent.send_bytes(msgpack.encode(task()))
    finally:
        os._exit(0)
