"""The process in which pyoxigraph runs, since a query can neither be interrupted nor kept from crashing.

It is run as a script and imports nothing of Pubshelf's, so that it starts at once.
`engine.py load FOLDER` makes a store of the N-Triples on standard input.
`engine.py query FOLDER` reads a job as JSON, and writes a line of JSON followed by the results.
"""

import io
import json
import re
import secrets
import sys
from itertools import islice
from typing import Any, NoReturn

import pyoxigraph
from pyoxigraph import QueryBoolean, QueryResultsFormat, QueryTriples, RdfFormat, Store


def _any_spelling(letters: str) -> str:
    """Return a pattern for the letters that also matches SPARQL's escapes for them, such as \\u0053."""
    return "".join(rf"(?:{c}|\\u0*(?:{ord(c):x}|{ord(c.upper()):x}))" for c in letters)


_LOADED_AT_A_TIME = 16 * 2**20
_MIDDLE_OF_SERVICE = re.compile(rf"{_any_spelling('serv')}(?={_any_spelling('ice')})", re.IGNORECASE)
_LOOKS_FEDERATED = re.compile(r"(?<![\w?$:])SERVICE\s*(?:SILENT\s*)?[^\s{]{1,2000}\s*\{", re.IGNORECASE)
_LOOKS_LIKE_UPDATE = re.compile(r"(?:^|>)\s*(?:INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|COPY|MOVE|ADD|WITH)\b", re.I | re.M)


def load(folder: str) -> None:
    """Load standard input into a new store, in batches so that pyoxigraph indexes one while the next arrives."""
    from concurrent.futures import ThreadPoolExecutor  # Queries start sooner without it.

    store = Store(folder)
    with ThreadPoolExecutor(1) as indexer:
        indexing = indexer.submit(store.flush)
        while lines := sys.stdin.buffer.readlines(_LOADED_AT_A_TIME):
            indexing.result()
            indexing = indexer.submit(store.bulk_load, b"".join(lines), RdfFormat.N_TRIPLES, lenient=True)
        indexing.result()
    store.flush()


def query(folder: str) -> None:
    """Run the job on standard input within its limits, and write the answer to standard output."""
    job = json.load(sys.stdin.buffer)
    _limit_this_process(job["memory_bytes"], job["seconds"])
    _check_syntax(job)
    results = Store.read_only(folder).query(job["query"], base_iri=job["base"], prefixes=job["prefixes"])
    media_type = job["graph_type"] if isinstance(results, QueryTriples) else job["table_type"]
    if not media_type:
        _fail("not-acceptable")
    if isinstance(results, QueryTriples):
        triples = list(islice(results, job["rows"] + 1))
        if len(triples) > job["rows"]:
            _fail("rows")
        output = _CappedOutput(job["bytes"])
        pyoxigraph.serialize(triples, output, RdfFormat.from_media_type(media_type), prefixes=job["prefixes"])
    else:
        if not isinstance(results, QueryBoolean):
            # pyoxigraph writes all rows or none. TSV has a line a row and loses nothing, so they are counted there.
            rows = _CappedOutput(job["bytes"], lines=job["rows"] + 1)
            results.serialize(rows, QueryResultsFormat.TSV)
            results = pyoxigraph.parse_query_results(rows.getvalue(), QueryResultsFormat.TSV)
        output = _CappedOutput(job["bytes"])
        results.serialize(output, QueryResultsFormat.from_media_type(media_type))
    _answer({"media_type": media_type}, output.getvalue())


def _limit_this_process(memory_bytes: int, seconds: float) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (int(seconds) + 5,) * 2)  # The server may die before it kills this.


def _check_syntax(job: dict[str, Any]) -> None:
    """Fail if the query is invalid, is an update or uses SERVICE.

    pyoxigraph cannot turn SERVICE off. With that word spoilt, a query parses only if it was never the keyword.
    """
    spoiler = secrets.token_hex(8)
    spoilt = _MIDDLE_OF_SERVICE.sub(lambda match: match[0] + spoiler, job["query"])
    try:
        Store().query(spoilt, base_iri=job["base"], prefixes=job["prefixes"])
    except SyntaxError as error:
        if _LOOKS_FEDERATED.search(job["query"]):
            _fail("service")
        _fail("update" if _LOOKS_LIKE_UPDATE.search(spoilt) else "syntax", str(error).replace(spoiler, ""))


class _CappedOutput(io.BytesIO):
    def __init__(self, size: int, lines: int = sys.maxsize) -> None:
        super().__init__()
        self._size, self._lines_left = size, lines

    def write(self, data: Any) -> int:
        self._lines_left -= data.count(b"\n")
        if self._lines_left < 0 or self.tell() + len(data) > self._size:
            raise _TooMuchError
        return super().write(data)


class _TooMuchError(Exception):
    pass


def _answer(head: dict[str, str], body: bytes = b"") -> None:
    sys.stdout.buffer.writelines([json.dumps(head).encode(), b"\n", body])


def _fail(fault: str, detail: str = "") -> NoReturn:
    _answer({"fault": fault, "detail": detail[:300]})
    sys.exit()


def main(task: str, folder: str) -> None:
    if task == "load":
        load(folder)
        return
    try:
        query(folder)
    except _TooMuchError:
        _fail("rows")
    except MemoryError:
        _fail("memory")
    except (RuntimeError, ValueError, SyntaxError) as error:  # Such as a function that does not exist.
        _fail("evaluation", str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
