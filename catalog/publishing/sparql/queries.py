"""Runs an untrusted SPARQL query within fixed limits."""

import json
import logging
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from http import HTTPStatus

from django.utils.translation import gettext_lazy as _
from filelock import FileLock, Timeout

from catalog.browsing.display.numbers import thousands
from catalog.formats.rdf.vocabulary import PREFIXES

from .snapshots import ENGINE, current_snapshot, snapshots_folder

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Limits:
    characters: int = 20_000
    seconds: float = 10
    memory_mb: int = 512
    rows: int = 100_000
    result_mb: int = 32
    at_once: int = 2


LIMITS = Limits()
_WAIT_FOR_TURN_SECONDS = 1  # Short, since a waiting query holds one of the threads that serve the site.

_BAD = HTTPStatus.BAD_REQUEST
_FAULTS = {
    "length": (HTTPStatus.REQUEST_ENTITY_TOO_LARGE, _("A query may have %(characters)s characters.")),
    "count": (_BAD, _("Send one query, in the parameter `query`.")),
    "graphs": (_BAD, _("There is only the default graph. Leave out default-graph-uri and named-graph-uri.")),
    "syntax": (_BAD, _("The query is not valid SPARQL: %(detail)s")),
    "evaluation": (_BAD, _("The query cannot be answered: %(detail)s")),
    "update": (HTTPStatus.FORBIDDEN, _("This endpoint is read-only: it takes SELECT, ASK, CONSTRUCT and DESCRIBE.")),
    "service": (HTTPStatus.FORBIDDEN, _("SERVICE is not allowed: this endpoint never contacts another.")),
    "not-acceptable": (HTTPStatus.NOT_ACCEPTABLE, _("No format in the Accept header suits this kind of query.")),
    "rows": (
        _BAD,
        _("A result may have %(rows)s rows and %(result_mb)s MB. Use LIMIT and OFFSET, or download the dump."),
    ),
    "memory": (_BAD, _("The query needs more than %(memory_mb)s MB of memory. Make it more selective.")),
    "crash": (_BAD, _("The query engine gave up on this query. It may be nested too deeply.")),
    "time": (HTTPStatus.SERVICE_UNAVAILABLE, _("The query was stopped at the time limit of %(seconds)s seconds.")),
    "busy": (HTTPStatus.TOO_MANY_REQUESTS, _("%(at_once)s queries may run at once. Try again in a moment.")),
    "changing": (HTTPStatus.SERVICE_UNAVAILABLE, _("The data is being brought up to date. Try again in a moment.")),
}


class QueryError(Exception):
    """A query that was refused or failed, with the HTTP status and the message for its sender."""

    def __init__(self, fault: str, detail: str = "") -> None:
        self.status, message = _FAULTS[fault]
        self.is_temporary = fault in ("busy", "changing")
        limits = {name: thousands(value) for name, value in asdict(LIMITS).items()}
        super().__init__(str(message) % {**limits, "detail": detail})


@dataclass(frozen=True, slots=True)
class Answer:
    media_type: str
    body: bytes


def answer(query: str, base: str, *, table_type: str | None, graph_type: str | None) -> Answer:
    """Run a query. SELECT and ASK are answered in the media type `table_type`, the others in `graph_type`."""
    if len(query) > LIMITS.characters:
        raise QueryError("length")
    job = {
        "query": query, "base": base, "prefixes": PREFIXES, "table_type": table_type, "graph_type": graph_type,
        "seconds": LIMITS.seconds, "memory_bytes": LIMITS.memory_mb * 2**20, "rows": LIMITS.rows,
        "bytes": LIMITS.result_mb * 2**20,
    }  # fmt: skip
    with _query_slot():
        try:
            snapshot = current_snapshot(base)
            done = subprocess.run(
                [*ENGINE, "query", snapshot],
                input=json.dumps(job).encode(),
                capture_output=True,
                timeout=LIMITS.seconds,
            )
        except Timeout as error:
            raise QueryError("changing") from error
        except subprocess.TimeoutExpired as error:
            raise QueryError("time") from error
    if not snapshot.exists():  # A newer one has replaced it meanwhile.
        raise QueryError("changing")
    if done.returncode:
        if b"memory allocation" in done.stderr or b"bad_alloc" in done.stderr:
            raise QueryError("memory")
        logger.warning("The SPARQL engine ended with %s: %r", done.returncode, done.stderr[-300:])
        raise QueryError("crash")
    line, _, body = done.stdout.partition(b"\n")
    head = json.loads(line)
    if "fault" in head:
        raise QueryError(head["fault"], head["detail"])
    return Answer(head["media_type"], body)


@contextmanager
def _query_slot() -> Iterator[None]:
    """Hold one of the slots for running queries. They are lock files, so the limit holds across processes."""
    deadline = time.monotonic() + _WAIT_FOR_TURN_SECONDS
    locks = [FileLock(snapshots_folder() / f"turn-{number}.lock", timeout=0.02) for number in range(LIMITS.at_once)]
    while time.monotonic() < deadline:
        for lock in locks:
            try:
                held = lock.acquire(poll_interval=0.01)
            except Timeout:
                continue
            with held:
                yield
            return
    raise QueryError("busy")
