"""How often each host may be asked."""

import re
import threading
import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx

_LONGEST_WAIT = 24 * 60 * 60


class Pacer:
    """Hands out turns, to any number of threads."""

    def __init__(self) -> None:
        self._free_at: dict[str, float] = {}
        self._lock = threading.Lock()

    def book(self, host: str, pause: float, latest: float) -> float:
        """The time of the next turn, by `time.monotonic`. One that comes after `latest` is not taken."""
        with self._lock:
            turn = max(time.monotonic(), self._free_at.get(host, 0))
            if turn <= latest:
                self._free_at[host] = turn + pause
            return turn

    def hold(self, host: str, seconds: float) -> None:
        with self._lock:
            self._free_at[host] = max(self._free_at.get(host, 0), time.monotonic() + min(seconds, _LONGEST_WAIT))


def retry_after(headers: httpx.Headers) -> float:
    """The header gives seconds or a date. 0 where it gives neither."""
    text = headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", text):
        return float(text)
    try:
        date = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return 0
    return max((date.replace(tzinfo=date.tzinfo or UTC) - datetime.now(UTC)).total_seconds(), 0)


def announced_pause(headers: httpx.Headers) -> float:
    """Crossref says how many requests it takes in what time."""
    rate = f"{headers.get('X-Rate-Limit-Limit')} in {headers.get('X-Rate-Limit-Interval')}"
    found = re.fullmatch(r"([1-9][0-9]{0,5}) in ([0-9]{1,5})s", rate)
    return int(found[2]) / int(found[1]) if found else 0
