"""Keeping Python's garbage collector out of the way of large files."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collecting() -> Iterator[None]:
    """Switch the collector off for the block, since it would take a third of a large import's time.

    This holds for the whole process, so it is only for commands and the worker, never for a web request.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
