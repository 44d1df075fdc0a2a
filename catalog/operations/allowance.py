"""The few turns that the heavy requests of one web process share."""

import threading
import time
from collections.abc import Callable, Hashable
from typing import TypeVar

from catalog.runtime.abandoning import stop_if_abandoned

Answer = TypeVar("Answer")

_LOOK_EVERY_SECONDS = 0.25  # How often a waiting request checks that its visitor is still there.


class NoTurnError(Exception):
    """Too many requests are waiting already, or this one has waited too long."""


class Allowance:
    """A queue in which a few requests run and a few more wait. Equal requests never run side by side."""

    def __init__(self, running: int = 2, waiting: int = 6, wait_seconds: float = 20) -> None:
        self.max_running, self.max_waiting, self.wait_seconds = running, waiting, wait_seconds
        self._running: set[Hashable] = set()
        self._waiting: dict[object, Hashable] = {}  # Each waiting request's key, in the order of their coming.
        self._changed = threading.Condition()

    def take_turn(self, key: Hashable, ready_answer: Callable[[], Answer | None] = lambda: None) -> Answer | None:
        """Wait until the request with this key may run, or raise NoTurnError. Call `end_turn` afterwards.

        If `ready_answer` finds an answer meanwhile, as when an equal request has ended, return that and take no turn.
        """
        ticket, deadline = object(), time.monotonic() + self.wait_seconds
        with self._changed:
            self._waiting[ticket] = key
            try:
                while (answer := ready_answer()) is None:
                    if ticket in self._next_up():
                        self._running.add(key)
                        break
                    if list(self._waiting).index(ticket) >= self.max_waiting or time.monotonic() >= deadline:
                        raise NoTurnError
                    self._changed.wait(min(_LOOK_EVERY_SECONDS, self.wait_seconds))
                    stop_if_abandoned()
                return answer
            finally:
                del self._waiting[ticket]
                self._changed.notify_all()

    def end_turn(self, key: Hashable) -> None:
        with self._changed:
            self._running.remove(key)
            self._changed.notify_all()

    def _next_up(self) -> list[object]:
        """Return the tickets that may run now: the earliest, but for those that wait for an equal request."""
        first_by_key: dict[Hashable, object] = {}
        for ticket, key in self._waiting.items():
            if key not in self._running:
                first_by_key.setdefault(key, ticket)
        return list(first_by_key.values())[: self.max_running - len(self._running)]


ALLOWANCE = Allowance()
