"""SPARQL and reports, over HTTP."""

import statistics

from benchmarks.bench import FailedError, Figure, milliseconds

_ROUNDS = 5
_CO_AUTHORS = """SELECT ?name (COUNT(?paper) AS ?papers) WHERE {{
  ?paper foaf:maker <{person}>, ?other . ?other foaf:name ?name . FILTER (?other != <{person}>)
}} GROUP BY ?other ?name ORDER BY DESC(?papers)"""


def sparql(bench):
    with bench.shelf.serving() as server:
        # The first query after a change waits for the snapshot.
        yield Figure("SPARQL: a new snapshot", milliseconds(server.client, "/sparql?query=ASK{}") / 1000, "s")
        params = {"query": _CO_AUTHORS.format(person=f"{server.url}/resource/authors/{bench.busiest['author']}")}
        if not server.get("/sparql", params=params).json()["results"]["bindings"]:
            raise FailedError("the query found no co-author")
        times = [milliseconds(server.client, "/sparql", params=params) for _ in range(_ROUNDS)]
        yield Figure("SPARQL: the busiest author's co-authors", statistics.median(times), "ms")


def reports(bench):
    with bench.shelf.serving() as server:
        people = server.get("/api/v1/authors/?page_size=500").json()["results"]
        papers, author = max((each["paper_count"], each["slug"]) for each in people if each["paper_count"] <= 500)
        path = f"/export.docx?author={author}"
        yield Figure("a Word report in APA, for each paper", milliseconds(server.client, path) / papers, "ms")
        yield Figure("page: cite", milliseconds(server.client, f"/papers/{bench.busiest['paper']}/cite/"), "ms")
