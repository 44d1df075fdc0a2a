import gzip
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest
from django.core.cache.backends.filebased import FileBasedCache
from django.db import connection
from django.http import FileResponse
from django.test import Client

from catalog.models import Paper
from catalog.operations import response_cache
from catalog.operations.allowance import ALLOWANCE
from catalog.store.reading import records
from catalog.views import heavy_requests
from tests.processes import Installation, log_in, wait_until
from tests.shelf import body, change, fill, paper

PATHS = ["/", "/export.bib", "/api/v1/papers/", "/embed/", "/feed.atom"]


@pytest.fixture
def cached(settings, add_bibtex):
    settings.CACHES = settings.RESPONSE_CACHES
    fill(add_bibtex)


@pytest.mark.parametrize("path", PATHS)
def test_a_repeat_costs_one_query_and_a_hidden_paper_is_gone_at_once(cached, client, django_assert_num_queries, path):
    first = client.get(path)
    text = body(first)
    with django_assert_num_queries(1):
        again = client.get(path)
    assert (again.text, dict(first.headers).items() - dict(again.headers).items()) == (text, set())
    change(paper("ropes"), is_hidden=True)
    assert "Ropes" in text and "Ropes" not in body(client.get(path))


@pytest.mark.parametrize("path", ["/export.bib", "/feed.atom"])
def test_a_large_repeat_is_sent_from_its_file_with_the_same_headers(cached, client, settings, monkeypatch, path):
    monkeypatch.setitem(response_cache.MAX_BYTES, "pages", 10)
    first = client.get(path)
    text = body(first)
    again = client.get(path)
    assert isinstance(again, FileResponse) and body(again) == text
    assert dict(again.headers) == dict(first.headers) | {"Content-Length": str(len(text.encode()))}

    Paper.objects.update(title="Behind the store's back")
    assert body(client.get(path)) == text
    shutil.rmtree(settings.DATA_DIR / "cache")
    assert body(client.get(path)) != text


def test_each_form_of_an_address_is_kept_apart(cached, client):
    for _ in range(2):
        plain = body(client.get("/export.bib"))
        packed = client.get("/export.bib", headers={"Accept-Encoding": "gzip"})
        assert gzip.decompress(packed.getvalue()).decode() == plain
        for host in ("localhost", "127.0.0.1"):
            assert f"http://{host}/papers/" in body(client.get("/feed.atom", headers={"Host": host}))
        cite = f"/papers/{paper('kites').slug}/cite/"
        assert "<html" in client.get(cite).text and "<html" not in client.get(cite, headers={"HX-Request": "true"}).text


def test_half_a_response_is_not_kept(cached, client):
    client.head("/export.bib").getvalue()
    client.get("/export.bib", **{"waitress.client_disconnected": lambda: True}).getvalue()
    assert "Loose Notes" in body(client.get("/export.bib"))


def test_the_cache_can_be_deleted_or_the_disk_be_full(cached, client, settings, monkeypatch):
    page = client.get("/").text
    shutil.rmtree(settings.DATA_DIR / "cache")
    assert client.get("/").text == page

    def fail(*args):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(FileBasedCache, "_write_content", fail)
    assert client.get("/?year=2021").status_code == 200


def test_the_cache_is_bounded(cached, client, settings, monkeypatch):
    settings.CACHES = settings.CACHES | {"pages": settings.CACHES["pages"] | {"OPTIONS": {"MAX_ENTRIES": 3}}}
    monkeypatch.setattr(response_cache, "MAX_BYTES", {"pages": 1000, "lists": 1001})
    for number in range(6):
        client.get(f"/robots.txt?{number}")
        body(client.get(f"/export.bib?{number}"))
    kept = {name: len([*Path(settings.CACHES[name]["LOCATION"]).glob("*")]) for name in ("pages", "lists")}
    assert kept == {"pages": 3, "lists": 0}


@pytest.mark.django_db(transaction=True)
def test_equal_requests_at_one_moment_are_computed_once(cached, monkeypatch):
    monkeypatch.setattr(heavy_requests, "MAX_SHORT_PAPERS", 2)
    loads, load = [], records._load

    def slow_load(*args):
        loads.append(1)
        wait_until(lambda: len(ALLOWANCE._waiting) == 3)
        return load(*args)

    def fetch(client):
        try:
            return body(client.get("/export.bib"))
        finally:
            connection.close()

    clients = [Client() for _ in range(4)]
    for client in clients:
        client.get("/healthz")  # Each client's start empties the cache.
    monkeypatch.setattr(records, "_load", slow_load)
    with ThreadPoolExecutor(4) as pool:
        (text,) = set(pool.map(fetch, clients))
    assert "Loose Notes" in text and len(loads) == 1


def test_two_processes_share_it_and_show_no_hidden_paper_or_editors_view(tmp_path):
    shelf = Installation.with_catalogue(tmp_path)
    (file := tmp_path / "papers.bib").write_text("@misc{a, title = {Kites}, year = 2020}")
    shelf.run("import", file)
    with shelf.serving() as one, shelf.serving() as two, httpx.Client(trust_env=False) as editor:
        log_in(editor, two.first_administrator_link)
        host, page = {"Host": "localhost"}, "/papers/kites-2020/"
        assert "/change/" in editor.get(one.url + page).text
        assert "/change/" not in one.get(page).text + two.get(page).text

        # A change behind the store's back shows which process answers from the other's cache.
        assert "Kites" in one.get("/export.bib", headers=host).text
        shelf.python("Paper.objects.update(note='Unseen')")
        assert "Unseen" not in two.get("/export.bib", headers=host).text
        assert "Unseen" in two.get("/export.ris", headers=host).text

        shelf.python("from tests.shelf import change; change(Paper.objects.get(), is_hidden=True)")
        assert editor.get(one.url + page).status_code == 200
        for server in (one, two):
            assert server.get(page).status_code == 404
            assert "Kites" not in server.get("/export.bib", headers=host).text
