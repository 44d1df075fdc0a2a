"""Stops long work that nobody waits for any more."""

from collections.abc import Callable
from contextvars import ContextVar

# Whoever starts long work for someone who may leave sets this, and resets it afterwards.
is_abandoned: ContextVar[Callable[[], bool]] = ContextVar("is_abandoned", default=lambda: False)


class AbandonedError(Exception):
    """Whoever asked for this work has gone."""


def stop_if_abandoned() -> None:
    if is_abandoned.get()():
        raise AbandonedError
