import select
import socket
import sys
from dataclasses import replace

import pytest
from filelock import FileLock
from rdflib import Graph, URIRef
from SPARQLWrapper import JSON, POST, XML, SPARQLWrapper

from catalog.curation.authors import credit
from catalog.formats.rdf.vocabulary import term
from catalog.models import Author, Paper
from catalog.publishing.sparql import queries
from catalog.publishing.sparql.examples import example_queries
from catalog.publishing.sparql.snapshots import snapshots_folder
from tests.formats.reading_aids import records
from tests.processes import EXAMPLES, Installation
from tests.shelf import change

COUNT = "SELECT (COUNT(*) AS ?n) { ?paper a foaf:Document }"
ENDLESS = "?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l"


@pytest.fixture
def ask(samples, client):
    return lambda query, accept="*/*", **params: client.get(
        "/sparql", {"query": query, **params}, headers={"accept": accept}
    )


@pytest.fixture
def limit(monkeypatch):
    return lambda **limits: monkeypatch.setattr(queries, "LIMITS", replace(queries.LIMITS, **limits))


def count(response):
    assert response.status_code == 200, response.text
    return int(response.json()["results"]["bindings"][0]["n"]["value"])


def refused(response, status, words):
    return response.status_code == status and words in response.text


def test_the_three_ways_to_send_a_query(ask, client):
    client.handler.enforce_csrf_checks = True
    form = client.post("/sparql", f"query={COUNT}", "application/x-www-form-urlencoded")
    assert count(ask(COUNT)) == count(form) == count(client.post("/sparql", COUNT, "application/sparql-query")) == 5
    assert client.post("/sparql", COUNT, "text/plain").status_code == 415
    assert refused(ask([COUNT, COUNT]), 400, "one query")
    assert refused(ask(COUNT, **{"default-graph-uri": "urn:x"}), 400, "only the default graph")
    preflight = client.options("/sparql", headers={"access-control-request-method": "POST"})
    assert (preflight.status_code, preflight["Access-Control-Allow-Origin"]) == (204, "*")
    assert "sd:endpoint" in client.get("/sparql").text


def test_result_formats(ask):
    assert ask(COUNT, "text/csv").text == "n\r\n5\r\n"
    assert ask(COUNT, format="tsv").text == "?n\n5\n"
    assert "<boolean>true</boolean>" in ask("ASK { ?s ?p ?o }", "application/sparql-results+xml").text
    titles = ask("CONSTRUCT WHERE { ?paper swrc:pages ?pages }", "application/rdf+xml")
    assert len(Graph().parse(data=titles.content, format="xml")) == 5
    assert ask(COUNT, "text/turtle").status_code == 406


def test_every_example_has_results_on_the_page(ask):
    for example in example_queries("http://testserver/"):
        assert "<td>" in ask(example.query, "text/html").text, example.label
    assert "<h2>No</h2>" in ask("ASK { ?s a swrc:Book }", "text/html").text
    assert refused(ask("SELECT nonsense", "text/html"), 400, "SELECT nonsense</textarea>")


def test_a_paper_that_was_just_hidden_is_gone(ask):
    assert count(ask(COUNT)) == 5
    change(Paper.objects.get(year=2020), is_hidden=True)
    assert count(ask(COUNT)) == 4
    assert len(list(snapshots_folder().glob("*.store"))) == 1


def test_no_update(ask, client):
    assert refused(ask("DELETE WHERE { ?s ?p ?o }"), 403, "read-only")
    assert refused(client.post("/sparql", "CLEAR ALL", "application/sparql-update"), 403, "read-only")
    assert refused(client.post("/sparql", "update=CLEAR ALL", "application/x-www-form-urlencoded"), 403, "read-only")
    assert count(ask(COUNT)) == 5


def test_no_query_reaches_another_address_or_a_file(ask, limit, tmp_path):
    limit(seconds=3)
    (tmp_path / "secret.nt").write_text("<urn:a> <urn:b> <urn:c> .\n")
    with socket.create_server(("127.0.0.1", 0)) as bait:
        url = f"http://127.0.0.1:{bait.getsockname()[1]}/"
        for service in (
            f"SERVICE <{url}>",
            f"sErViCeSILENT<{url}>",
            "SERVICEx:y",
            "SERVICE#\n:y",
            rf"SER\u0056ICE <{url}>",
        ):
            response = ask(f"PREFIX x: <{url}> PREFIX : <{url}> ASK {{ ?s ?p ?o.{service} {{ ?a ?b ?c }} }}")
            assert response.status_code in (400, 403), service
        assert refused(ask(f"SELECT * {{ SERVICE <{url}> {{ ?s ?p ?o }} }}"), 403, "SERVICE is not allowed")
        for source in (url, (tmp_path / "secret.nt").as_uri()):
            assert ask(f"ASK FROM <{source}> {{ ?s ?p ?o }}").json()["boolean"] is False
        assert not select.select([bait], [], [], 0)[0]


def test_the_word_service_is_harmless_elsewhere(ask):
    query = (
        'PREFIX service: <urn:service:> SELECT ?service { VALUES ?service { "Web SERVICE <a> {" service:x } } # service'
    )
    assert ask(query, "text/csv").text.split("\r\n") == ["service", "Web SERVICE <a> {", "urn:service:x", ""]


def test_limits_on_size(ask, limit):
    assert refused(ask(COUNT + " " * 20_000), 413, "20,000 characters")
    limit(rows=5)
    for form in ("SELECT *", "CONSTRUCT { ?s ?p ?o }"):
        assert ask(f"{form} {{ ?s ?p ?o }} LIMIT 5").status_code == 200
        assert refused(ask(f"{form} {{ ?s ?p ?o }} LIMIT 6"), 400, "5 rows")
    limit(rows=10**9, result_mb=1)
    assert refused(ask(f"SELECT * {{ {ENDLESS} }}"), 400, "1 MB")


def test_a_query_that_is_killed_or_crashes_leaves_the_endpoint_serving(ask, limit):
    assert refused(ask("ASK { FILTER" + "(" * 9000 + "1" + ")" * 9000 + "}"), 400, "nested too deeply")
    assert refused(ask("SELECT (<urn:unknown>(1) AS ?x) {}"), 400, "cannot be answered")
    limit(seconds=0.5)
    assert refused(ask(f"SELECT (COUNT(*) AS ?n) {{ {ENDLESS} }}"), 503, "time limit of 0.5 seconds")
    limit(seconds=10)
    assert count(ask(COUNT)) == 5


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_the_limit_on_memory(ask):
    doubling = " ".join(f"BIND (CONCAT(?v{n}, ?v{n}) AS ?v{n + 1})" for n in range(29))
    assert refused(ask(f'SELECT (STRLEN(?v29) AS ?n) {{ BIND ("ab" AS ?v0) {doubling} }}'), 400, "512 MB of memory")


def test_only_so_many_at_once(ask):
    with FileLock(snapshots_folder() / "turn-0.lock"):
        assert count(ask(COUNT)) == 5
        with FileLock(snapshots_folder() / "turn-1.lock"):
            response = ask(COUNT)
    assert refused(response, 429, "2 queries may run at once") and response["Retry-After"]


def test_real_clients_and_the_switch(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    shelf = Installation.with_catalogue(tmp_path)
    shelf.run("import", *EXAMPLES)
    with shelf.serving() as server:
        tomov = URIRef(f"{server.url}/resource/authors/stanimire-tomov")
        assert len(set(Graph().parse(tomov).subjects(term("foaf:maker"), tomov))) == 2
        endpoint = SPARQLWrapper(f"{server.url}/sparql", returnFormat=JSON)
        endpoint.setQuery(f"SELECT ?paper {{ ?paper foaf:maker <{tomov}> }}")
        assert len(endpoint.queryAndConvert()["results"]["bindings"]) == 2
        endpoint.setMethod(POST)
        endpoint.setReturnFormat(XML)
        endpoint.setQuery(f"DESCRIBE <{tomov}>")
        assert str(endpoint.queryAndConvert().value(tomov, term("foaf:name"))) == "Stanimire Tomov"
    shelf.environment["PUBSHELF_SPARQL"] = "off"
    with shelf.serving() as server:
        assert server.get("/sparql", params={"query": COUNT}).status_code == 404
        for path in ("/", "/.well-known/void", "/page/authors/stanimire-tomov", "/authors/stanimire-tomov/"):
            assert "/sparql" not in server.get(path).raise_for_status().text


def test_a_members_papers_include_those_that_they_are_only_credited_with(ask, client):
    member = change(Author.objects.order_by("-paper_count", "id").first(), is_member=True)
    other = Paper.objects.exclude(authorships__author=member).first()
    own = Paper.objects.filter(authorships__author=member).count()
    credit(member, [other.pk], None)
    (example,) = (each for each in example_queries("http://testserver/") if each.label == f"Papers of {member}")
    rows = ask(example.query, "text/csv").getvalue().decode().splitlines()[1:]
    assert len(rows) == own + 1 and any(other.slug in row for row in rows)

    link = f"{other.slug}> <http://purl.org/dc/terms/contributor> <http://testserver/resource/authors/{member.slug}>"
    for url in (f"/data/authors/{member.slug}?format=ntriples", f"/papers/{other.slug}.nt"):
        text = client.get(url).getvalue().decode()
        assert link in text and str(member) in text
    (read_back,) = records(text.encode())
    assert "contributor" not in str(read_back.extras) and len(read_back.authors) == other.authorships.count() - 1
