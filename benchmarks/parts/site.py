"""Pages over HTTP. Each is timed on its first request after a write, so that no cache can answer."""

import statistics
from collections import defaultdict

from benchmarks.bench import Figure, milliseconds, peak_megabytes
from tests.processes import log_in

_ROUNDS = 5
_WRITE = "from catalog.store.writing import writing\nwith writing('edit', 'Nothing'): pass"

PUBLIC = {
    "list": "/",
    "list of a year": "/?year={year}",
    "list by type and years": "/?type=article&from=2005&to={year}",
    "search for a common word": "/?q={word}",
    "ranked search for a sentence": "/?q={sentence}&match=best",
    "search that no paper matches": "/?q={sentence}+zeppelins",
    "suggestions for a common word": "/suggestions/?q={word}",
    "author with most papers": "/authors/{author}/",
    "venue with most papers": "/venues/{venue}/",
    "paper": "/papers/{paper}/",
    "index of authors": "/authors/",
    "statistics": "/stats/",
    "API page": "/api/v1/papers/",
}
ADMIN = {
    "home": "/admin/",
    "papers": "/admin/catalog/paper/",
    "search of papers": "/admin/catalog/paper/?q={word}",
    "authors": "/admin/catalog/author/",
    "venues": "/admin/catalog/venue/",
    "history": "/admin/catalog/changeset/",
    "review": "/admin/review/",
}


def _medians(bench, server, paths):
    times = defaultdict(list)
    for _ in range(_ROUNDS):
        bench.shelf.python(_WRITE)
        for name, path in paths.items():
            times[name].append(milliseconds(server.client, path.format(**bench.busiest)))
    return {name: statistics.median(values) for name, values in times.items()}


def pages(bench):
    with bench.shelf.serving() as server:
        for name, value in _medians(bench, server, PUBLIC).items():
            yield Figure(f"page: {name}", value, "ms")
        again = {"If-None-Match": server.get("/").headers["ETag"]}
        revisits = [milliseconds(server.client, "/", 304, headers=again) for _ in range(_ROUNDS)]
        yield Figure("page: a repeat visit", statistics.median(revisits), "ms")
        yield Figure("download of all as BibTeX", milliseconds(server.client, "/export.bib") / 1000, "s")
        yield Figure("server and worker, peak memory", peak_megabytes(server.process.pid), "MB")


def admin(bench):
    with bench.shelf.serving() as server:
        log_in(server.client, server.first_administrator_link)
        for name, value in _medians(bench, server, ADMIN).items():
            yield Figure(f"admin: {name}", value, "ms")
