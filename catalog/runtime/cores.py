"""Giving part of a long computation to a second processor core. The results are the same without one.

That part runs in a copy of this process, so it must use no file or database, and only what it returns counts.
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
    """This process works from the front and a helper from the back, until they meet."""

    def task(start: int) -> Callable[[], list[Result]]:
        return lambda: [*map(function, items[start : start + batch])]

    tasks = [task(start) for start in range(0, len(items), batch)]
    ours: list[list[Result]] = []
    theirs: list[list[Result]] = []
    with _helper(tasks[::-1] if len(tasks) >= _BATCHES_WORTH_A_HELPER else []) as helper:
        while len(ours) + len(theirs) < len(tasks):
            if answer := _answer_of(helper):
                theirs.append(msgpack.decode(answer, type=results))
            else:
                ours.append(tasks[len(ours)]())
    return [result for done in ours + theirs[::-1] for result in done]


def _answer_of(helper: Connection | None) -> bytes | None:
    """A helper that meets an error ends in silence. Its task is then done here, where the error can be told."""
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
        ours, theirs = map(stack.enter_context, multiprocessing.Pipe())
        process = multiprocessing.get_context("fork").Process(target=_work, args=(tasks, theirs))
        with theirs, suppress(OSError):  # The machine may have no room for another process.
            process.start()
            stack.callback(process.join)
            stack.callback(process.kill)
        yield ours


def _can_fork() -> bool:
    """A copy would inherit the locks that other threads hold, and only Linux's libraries bear being forked."""
    return sys.platform == "linux" and threading.active_count() == 1 and len(os.sched_getaffinity(0)) > 1


def _work(tasks: Iterable[Callable[[], object]], parent: Connection) -> None:
    try:
        # The parent's connections are not to be tidied up here, nor its locks to live on if it is killed.
        gc.disable()
        os.closerange(0, parent.fileno())
        os.closerange(parent.fileno() + 1, os.sysconf("SC_OPEN_MAX"))
        for task in tasks:
            parent.send_bytes(msgpack.encode(task()))
    finally:
        os._exit(0)
