"""Giving part of a long computation to a second processor core. The results are the same without one."""

import gc
import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from multiprocessing.connection import Connection
from typing import TypeVar

from msgspec import msgpack

Item = TypeVar("Item")
Result = TypeVar("Result")


@contextmanager
def meanwhile(compute: Callable[[], Result], result: type[Result], *, is_long: bool) -> Iterator[Callable[[], Result]]:
    """Gives a function that waits for the result.

    `compute` may run in a copy of this process, so it must use no file or database, and only its result counts.
    """
    with ExitStack() as stack:
        try:
            receiver = stack.enter_context(_helper(compute)) if is_long and _can_fork() else None
        except OSError:  # The machine has no room for another process.
            receiver = None

        def wait() -> Result:
            try:
                answer = receiver.recv_bytes() if receiver else None
            except (EOFError, OSError):  # If the helper met an error, it is met again here, where it can be told.
                answer = None
            return compute() if answer is None else msgpack.decode(answer, type=result)

        yield wait


def map_in_halves(
    function: Callable[[Item], Result], items: Sequence[Item], results: type[list[Result]], *, is_long: bool
) -> list[Result]:
    middle = len(items) // 2
    with meanwhile(lambda: [*map(function, items[middle:])], results, is_long=is_long) as second_half:
        return [*map(function, items[:middle]), *second_half()]


def _can_fork() -> bool:
    """A copy would inherit the locks that other threads hold, and only Linux's libraries bear being forked."""
    return sys.platform == "linux" and threading.active_count() == 1 and len(os.sched_getaffinity(0)) > 1


@contextmanager
def _helper(compute: Callable[[], object]) -> Iterator[Connection]:
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=_answer, args=(compute, sender))
    with receiver:
        with sender:
            process.start()
        try:
            yield receiver
        finally:
            process.kill()
            process.join()


def _answer(compute: Callable[[], object], sender: Connection) -> None:
    try:
        # The parent's connections are not to be tidied up here, nor its locks to live on if it is killed.
        gc.disable()
        os.closerange(0, sender.fileno())
        os.closerange(sender.fileno() + 1, os.sysconf("SC_OPEN_MAX"))
        sender.send_bytes(msgpack.encode(compute()))
    finally:
        os._exit(0)
