import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Event
from xml.etree import ElementTree

import pytest
from django.db import connection
from django.test import Client

from catalog.operations.allowance import Allowance
from catalog.publishing.citations.styles import Style
from catalog.store.reading import records
from catalog.views import heavy_requests
from tests.shelf import body, numbered_papers

HEAVY = [
    "/export.bib",
    "/export.xlsx",
    "/export.docx",
    "/feed.atom",
    "/embed/",
    "/authors/ilka-marsland/papers.bib",
    "/authors/ilka-marsland/feed.atom",
    "/api/v1/papers/",
]
SHORT = [
    "/",
    "/healthz",
    "/authors/ilka-marsland/",
    "/export.bib?year=1950",
    "/export.bib?year=never",
    "/feed.atom?limit=3",
    "/feed.atom?limit=many",
    "/embed/?year=1951",
    "/api/v1/papers/?page_size=2",
]


@pytest.fixture
def allowance(add_bibtex, monkeypatch):
    """One turn and no queue, on a site whose twelve papers are a long list."""
    add_bibtex(numbered_papers(12))
    monkeypatch.setattr(heavy_requests, "MAX_SHORT_PAPERS", 5)
    monkeypatch.setattr(heavy_requests, "MAX_SHORT_CITATIONS", 2)
    monkeypatch.setattr(heavy_requests, "ALLOWANCE", Allowance(running=1, waiting=0))
    return heavy_requests.ALLOWANCE


def test_while_the_turns_are_taken_only_long_lists_are_refused(client, allowance):
    allowance.take_turn("someone else's")
    for path in HEAVY:
        response = client.get(path)
        assert (response.status_code, response["Retry-After"]) == (429, "10"), path
        assert response["Access-Control-Expose-Headers"] == "Retry-After"
    assert [path for path in SHORT if client.get(path).status_code not in (200, 400)] == []


def test_few_papers_with_many_names_are_heavy(client, allowance, monkeypatch):
    monkeypatch.setattr(heavy_requests, "MAX_SHORT_NAMES", 3)
    allowance.take_turn("someone else's")
    assert [client.get(f"/api/v1/papers/?page_size={size}").status_code for size in (1, 2)] == [200, 429]


def test_a_turn_lasts_until_the_response_is_sent(client, allowance):
    for path in HEAVY:
        response = client.get(path)
        assert (response.status_code, client.get("/feed.atom?from=1900").status_code) == (200, 429), path
        response.getvalue()


def test_a_request_that_fails_gives_its_turn_back(client, allowance):
    assert client.get("/export.docx?style=none-such").status_code == 400
    assert client.head("/feed.atom").getvalue() == b""
    assert "Gust" in body(client.get("/feed.atom"))


def test_what_is_streamed_in_batches_is_whole(client, allowance, monkeypatch):
    monkeypatch.setattr(records, "_NAMES_AT_ONCE", 5)
    page = json.loads(body(client.get("/api/v1/papers/?page_size=10&sort=oldest")))
    assert (page["count"], [paper["key"] for paper in page["results"]]) == (12, [f"n{n}" for n in range(10)])
    assert len(ElementTree.fromstring(body(client.get("/feed.atom"))).findall("{*}entry")) == 12


def test_a_report_stops_when_its_visitor_has_gone(client, allowance, monkeypatch):
    cited, cite = [], Style.cite
    monkeypatch.setattr(Style, "cite", lambda *args, **kwargs: cited.append(1) or cite(*args, **kwargs))
    response = client.get("/export.docx", **{"waitress.client_disconnected": lambda: len(cited) >= 2})
    assert (response.status_code, len(cited)) == (499, 2)
    assert "Gust" in body(client.get("/export.bib"))


def test_pages_link_to_a_feed_with_a_limit(client, allowance):
    for path in ("/", "/?year=1950", "/authors/ilka-marsland/"):
        links = [part.partition('"')[0] for part in client.get(path).text.split("feed.atom")[1:]]
        assert links and all("limit=50" in link for link in links)


@pytest.mark.django_db(transaction=True)
def test_a_slow_list_does_not_hold_up_another(allowance, monkeypatch):
    has_begun, may_end, load = Event(), Event(), records._load

    def slow_at_first(*args):
        if not has_begun.is_set():
            has_begun.set()
            assert may_end.wait(30), "the second list waited for the first"
        return load(*args)

    def fetch():
        with closing(connection):
            return Client().get("/").status_code

    monkeypatch.setattr(records, "_load", slow_at_first)
    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(fetch)
        assert has_begun.wait(30) and Client().get("/?year=1950").status_code == 200
        may_end.set()
        assert slow.result() == 200
