import re
from xml.etree import ElementTree

import feedparser
import pytest

from catalog.views.pages import crawling
from tests.shelf import body, numbered_papers, paper, shown

pytestmark = pytest.mark.usefixtures("shelf")


def test_the_embed_is_the_whole_list_with_absolute_links(client, add_bibtex):
    add_bibtex(numbered_papers(40), "more.bib")
    assert len(shown(client.get("/embed/?type=article"))) == 42
    assert shown(client.get("/embed/?limit=2")) == ["knots", "kites"]
    fragment = body(client.get("/embed/?from=2021"))
    assert re.findall(r"<h3[^>]*>(.*?)</h3>", fragment) == ["2023", "2021"]
    assert 'href="/' not in fragment
    assert "<html" not in fragment
    assert body(client.get("/embed/?frame=true")).startswith("<!doctype html>")


def test_only_the_embed_may_be_framed_and_no_page_be_read_from_elsewhere(client):
    paths = ["/embed/", "/embed.js", "/feed.atom", "/", "/embed/snippets/", paper("kites").get_absolute_url()]
    headers = {path: client.get(path).headers for path in paths}
    assert [path for path in paths if "X-Frame-Options" not in headers[path]] == ["/embed/"]
    assert [path for path in paths if headers[path].get("Access-Control-Allow-Origin") == "*"] == paths[:3]


def test_bad_values_are_refused(client):
    for path in (
        "/embed/?year=soon",
        "/embed/?limit=0",
        "/embed/?frame=x",
        "/feed.atom?author=nobody",
        "/feed.atom?limit=x",
    ):
        response = client.get(path)
        assert response.status_code == 400
        assert response.text.startswith(re.search(r"\?(\w+)", path)[1])


def test_the_feed(client):
    feed = feedparser.parse(client.get("/feed.atom?year=2021").content)
    assert (feed.bozo, feed.version, feed.feed.title) == (False, "atom10", "Publications · Year: 2021")
    first, second = feed.entries
    assert (first.title, second.title) == ("Stable Kites in Gusty Wind", "Sails of Area O(n2)")
    assert first.link == first.id == f"http://testserver{paper('kites').get_absolute_url()}"
    assert [one.name for one in first.authors] == ["Ilka Marsland", "Tobit Grünewald"]
    assert first.summary.startswith("<p>Ilka Marsland, Tobit Grünewald<br") and "A bridle of three" in first.summary
    assert f'href="{first.link}#bibtex"' in first.summary and not re.search("/authors/|/venues/", first.summary)
    assert feedparser.parse(client.get("/feed.atom?year=1900").content).entries == []


def locations(response):
    return [element.text for element in ElementTree.fromstring(response.content).findall(".//{*}loc")]


def test_every_address_of_the_sitemap_is_a_page(client):
    found = locations(client.get("/sitemap.xml"))
    assert f"http://testserver{paper('kites-early').get_absolute_url()}" in found
    assert {client.get(url).status_code for url in found} == {200}


def test_a_large_sitemap_comes_in_parts(client, monkeypatch):
    whole = locations(client.get("/sitemap.xml"))
    monkeypatch.setattr(crawling, "SITEMAP_LIMIT", 10)
    parts = locations(client.get("/sitemap.xml"))
    assert [url for part in parts for url in locations(client.get(part))] == whole
    assert client.get("/sitemap.xml?page=9").status_code == 404


def test_robots(client):
    lines = client.get("/robots.txt").text.splitlines()
    assert {"Disallow: /*?", "Allow: /*?page=", "Sitemap: http://testserver/sitemap.xml"} <= set(lines)
