"""Many visitors at once, on loopback: crawlers who want whole lists, and readers while another process imports."""

import itertools
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import httpx

from benchmarks.bench import FailedError, Figure, milliseconds, peak_megabytes
from benchmarks.workload import write_bibtex

from .site import PUBLIC

_READERS = 50
_MAX_REQUESTS_EACH = 500
_MAX_SECONDS = 600
_MAX_PAPERS = 10_000


def crawlers(bench):
    """Twelve different whole lists at once, with pages asked for meanwhile, and then each kind of request again."""
    kinds = ("/feed.atom", "/embed/", "/export.ttl", "/export.xlsx")
    heavy = [f"{path}?from={1900 + number}" for number in range(3) for path in kinds]
    with bench.shelf.serving() as server, ThreadPoolExecutor(len(heavy)) as pool:
        server.client.timeout = _MAX_SECONDS
        crawls = [pool.submit(lambda path: server.get(path).status_code, path) for path in heavy]
        time.sleep(0.5)
        waits = [
            milliseconds(server.client, path) for year in range(2000, 2010) for path in ("/healthz", f"/?year={year}")
        ]
        statuses = [crawl.result() for crawl in crawls]
        if set(statuses) - {200, 429}:
            raise FailedError(f"the crawlers got {statuses}")
        yield Figure("12 crawlers: served", statuses.count(200))
        yield Figure("12 crawlers: the slowest page meanwhile", max(waits), "ms")
        for path in ("/export.bib", "/feed.atom", "/"):
            _first, *repeats = (milliseconds(server.client, path) for _ in range(6))
            yield Figure(f"{path} again", statistics.median(repeats), "ms")
        yield Figure("12 crawlers: server and worker, peak memory", peak_megabytes(server.process.pid), "MB")


def readers_during_import(bench):
    """Fifty readers who never pause."""
    paths = [path.format(**bench.busiest) for path in PUBLIC.values()]
    more = write_bibtex(bench.shelf.home / "more.bib", min(bench.count_papers(), _MAX_PAPERS), seed=2)
    times, failures = [], []

    def read(number):
        # Nothing here is TLS, and fifty clients would spend the import's time on loading certificates.
        with httpx.Client(base_url=server.url, trust_env=False, timeout=120, verify=False) as client:
            for path in itertools.islice(itertools.cycle(paths), number, number + _MAX_REQUESTS_EACH):
                try:
                    times.append(milliseconds(client, path))
                except (FailedError, httpx.HTTPError) as error:
                    failures.append(repr(error))
                if importer.poll() is not None or time.monotonic() > deadline:
                    return

    with bench.shelf.serving() as server, bench.shelf.running("import", more, stdout=subprocess.DEVNULL) as importer:
        deadline = time.monotonic() + _MAX_SECONDS
        with ThreadPoolExecutor(_READERS) as pool:
            list(pool.map(read, range(_READERS)))
        if importer.wait(_MAX_SECONDS):
            raise FailedError(f"the import ended with status {importer.returncode}")
        name = f"{_READERS} readers during an import"
        yield Figure(f"{name}: requests", len(times) + len(failures))
        yield Figure(f"{name}: failed", len(failures))
        if failures:
            raise FailedError(failures[0])
        yield Figure(f"{name}: median wait", statistics.median(times), "ms")
        yield Figure(f"{name}: longest wait", max(times), "ms")
        yield Figure(f"{name}: server and worker, peak memory", peak_megabytes(server.process.pid), "MB")
