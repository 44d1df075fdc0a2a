"""How often each host may be asked."""

import re
import threading
import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx

_LONGEST_WAIT = 24 * 60 * 60


class Pacer:
    """A thread-safe schedule of when each host may next be asked."""

    def __init__(self) -> None:
        self._free_at: dict[str, float] = {}
        self._lock = threading.Lock()

    def book(self, host: str, pause: float, latest: float) -> float:
        """Reserve the host's next turn, unless it comes after `latest`, and return its `time.monotonic` time."""
        with self._lock:
            turn = max(time.monotonic(), self._free_at.get(host, 0))
            if turn <= latest:
                self._free_at[host] = turn + pause
            return turn

    def hold(self, host: str, seconds: float) -> None:
        """Put off the host's next turn until at least `seconds` from now, or a day if that is less."""
        with self._lock:
            self._free_at[host] = max(self._free_at.get(host, 0), time.monotonic() + min(seconds, _LONGEST_WAIT))


def retry_after(headers: httpx.Headers) -> float:
    """Return the seconds that Retry-After asks for, as a number or a date, or 0 if it gives neither."""
    if seconds := _seconds(headers, "Retry-After"):
        return seconds
    try:
        date = parsedate_to_datetime(headers.get("Retry-After", "").strip())
    except (ValueError, OverflowError):
        return 0
    return max((date.replace(tzinfo=date.tzinfo or UTC) - datetime.now(UTC)).total_seconds(), 0)


def budget_renewed_in(headers: httpx.Headers) -> float:
    """Return the seconds until a spent budget of requests is renewed, as OpenAlex gives them, or else 0."""
    seconds = _seconds(headers, "X-RateLimit-Reset")
    # Other servers put a time of day into this header, as seconds since 1970.
    return seconds if seconds <= _LONGEST_WAIT and not _seconds(headers, "X-RateLimit-Remaining") else 0


def announced_pause(headers: httpx.Headers) -> float:
    """Return the pause in seconds that Crossref's rate limit headers or Zotero's Backoff ask for, or else 0."""
    rate = f"{headers.get('X-Rate-Limit-Limit')} in {headers.get('X-Rate-Limit-Interval')}"
    found = re.fullmatch(r"([1-9][0-9]{0,5}) in ([0-9]{1,5})s", rate)
    return int(found[2]) / int(found[1]) if found else _seconds(headers, "Backoff")


def _seconds(headers: httpx.Headers, name: str) -> float:
    text = headers.get(name, "").strip()
    return float(text) if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", text) else 0
