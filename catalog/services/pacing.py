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
    text = headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]+(?:\.[0-9]+)?", text):
        return float(text)
    try:
        date = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return 0
    return max((date.replace(tzinfo=date.tzinfo or UTC) - datetime.now(UTC)).total_seconds(), 0)


def announced_pause(headers: httpx.Headers) -> float:
    """Return the seconds between requests that Crossref's rate limit headers ask for, or 0 without them."""
    rate = f"{headers.get('X-Rate-Limit-Limit')} in {headers.get('X-Rate-Limit-Interval')}"
    found = re.fullmatch(r"([1-9][0-9]{0,5}) in ([0-9]{1,5})s", rate)
    return int(found[2]) / int(found[1]) if found else 0
