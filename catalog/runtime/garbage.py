"""Keeping Python's garbage collector out of the way of large files."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collecting() -> Iterator[None]:
    """An import makes millions of objects and no garbage. Looking for some would take a third of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.freeze()  # Thawed objects count as old, so the next small collection does not walk them all.
            gc.unfreeze()
            gc.enable()
