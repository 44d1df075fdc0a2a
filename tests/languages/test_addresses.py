"""Each language has its own addresses, and nothing else chooses it."""

import re

import pytest

from tests.processes import Installation
from tests.shelf import body, change, fill, numbered_papers, paper, words

KITES = "papers/stable-kites-in-gusty-wind-2021/"


@pytest.fixture
def shelf(add_bibtex, bilingual):
    fill(add_bibtex)


def alternates(response):
    return dict(re.findall(r'<link rel="alternate" hreflang="([\w-]+)" href="([^"]*)"', response.text))


def switch(response):
    return re.search(r'<nav class="languages".*?<a href="([^"]*)"[^>]*>(\w+)', response.text).groups()


def test_a_site_in_one_language_has_no_prefix_and_no_switch(client, samples):
    assert client.get("/de/").status_code == 404
    assert "hreflang" not in client.get("/").text


def test_the_path_alone_chooses_the_language(shelf, client, settings):
    settings.CACHES = settings.RESPONSE_CACHES
    client.cookies["django_language"] = "de"
    for path, language, word in [("/de/", "de", "Überblick"), ("/", "en-gb", "Overview")] * 2:
        response = client.get(path, headers={"accept-language": "de" if path == "/" else "en"})
        assert f'<html lang="{language}">' in response.text and word in response.text
        assert not response.cookies and not re.search("Language|Cookie", response.get("Vary", ""))
    assert client.get("/de").url == "/de/"


@pytest.mark.parametrize("path", ["", KITES, "authors/ilka-marsland/", "overview/", "stats/", "embed/", "api/v1/"])
def test_links_stay_in_the_language(shelf, client, path):
    page = re.sub(r'<nav class="languages".*?</nav>', "", body(client.get(f"/de/{path}")))
    links = re.findall(r'<(?:a|form) [^>]*(?:href|action)="(?:http://testserver)?(/[^"]*)"', page)
    assert [link for link in links if not link.startswith(("/de/", "/admin/", "/data/", "/api/v1/"))] == []


def test_redirects_stay_in_the_language(shelf, client):
    assert client.get("/de/key/kites").url == client.get("/de/doi/10.5555/kites.21").url == f"/de/{KITES}"


def test_what_programs_read_has_one_address(shelf, client):
    for path in ("oai", "robots.txt", "api/v1/papers/", "resource/authors/ilka-marsland", "admin/", "healthz"):
        assert client.get(f"/{path}").status_code < 400 and client.get(f"/de/{path}").status_code == 404, path
    assert body(client.get("/de/export.ttl")) == body(client.get("/export.ttl"))
    page = client.get(f"/de/{KITES}").text
    assert f'"citation_abstract_html_url" content="http://testserver/{KITES}"' in page
    assert '"@id":"http://testserver/resource/papers/' in page


def test_the_switch_leads_to_the_same_page_with_its_filters(shelf, client):
    assert switch(client.get("/projects/aloft/?year=2021")) == ("/de/projects/aloft/?year=2021", "Deutsch")
    assert switch(client.get(f"/de/{KITES}")) == (f"/{KITES}", "English")
    missing = client.get("/de//example.org/")
    assert (missing.status_code, switch(missing)) == (404, ("/", "English"))
    assert "In diesem Regal steht nichts" in missing.text


def test_search_engines_are_told_of_each_language(shelf, client, add_bibtex):
    add_bibtex(numbered_papers(20), "more.bib")
    for path, query in [(KITES, "?from=elsewhere"), ("?page=2", "")]:
        english, german = f"http://testserver/{path}", f"http://testserver/de/{path}"
        for url in (english, german):
            response = client.get(url + query)
            assert alternates(response) == {"en": english, "de": german, "x-default": english}
            assert f'<link rel="canonical" href="{url}">' in response.text
    assert alternates(client.get("/de/?year=2021")) == {}
    sitemap = client.get("/sitemap.xml").text
    assert f"testserver/{KITES}<" in sitemap and f"testserver/de/{KITES}<" in sitemap
    assert "Disallow: /de/export.\n" in client.get("/robots.txt").text


def test_dates_and_numbers_are_german(shelf, client, add_bibtex):
    change(paper("kites"), day=4)
    assert "4. März 2021" in words(client.get(f"/de/{KITES}")) and "4 March 2021" in words(client.get(f"/{KITES}"))
    names = " and ".join(f"Number{number}, Pia" for number in range(1200))
    add_bibtex(f"@article{{many, title = {{Many Hands}}, author = {{{names}}}, year = 2024}}", "many.bib")
    assert "Alle 1.200 Namen" in words(client.get("/de/papers/many-hands-2024/"))
    assert "All 1,200 names" in words(client.get("/papers/many-hands-2024/"))


def test_charts_are_drawn_alike_in_each_language(shelf, client):
    shapes = [
        re.findall(r"<(?:rect|circle|path|line) [^>]*>", client.get(url).text) for url in ("/stats/", "/de/stats/")
    ]
    assert shapes[0] == shapes[1] != []


def test_a_feed_and_an_embed_name_their_language(shelf, client):
    assert 'xml:lang="de"' in body(client.get("/de/feed.atom"))
    embed = body(client.get("/de/embed/?group=type"))
    assert 'lang="de"' in embed and "Zeitschriftenartikel" in embed


def test_a_german_site_below_a_path_with_english_beside_it(tmp_path):
    settings = {
        "PUBSHELF_LANGUAGE": "DE",
        "PUBSHELF_LANGUAGES": "de, en fr",
        "PUBSHELF_BASE_URL": "http://lab.test/pub",
    }
    with Installation.with_catalogue(tmp_path, **settings).serving() as server:
        german, english = server.get("/pub/"), server.get("/pub/en/")
        assert '<html lang="de">' in german.text and "Das Regal ist noch leer" in german.text
        assert (switch(german), switch(english)) == (("/pub/en/", "English"), ("/pub/", "Deutsch"))
        assert "The shelf is still empty" in english.text
        assert server.get("/pub/de/").status_code == 404
        assert "Password" in server.get("/pub/admin/login/").text
        assert re.findall("no translation into “(.*?)”", server.log)[:1] == ["fr"]


def test_an_unknown_language_stops_the_program(tmp_path):
    done = Installation(tmp_path, PUBSHELF_LANGUAGES="german").run("export", status=None)
    assert done.returncode and "PUBSHELF_LANGUAGES" in done.stderr and "Traceback" not in done.stderr


def test_citations_are_german_on_german_pages(shelf, client):
    for path in (f"papers/{paper('sails').slug}/cite/", "export.md?style=apa"):
        assert "(Hrsg.)" in body(client.get(f"/de/{path}")) and "(Ed.)" in body(client.get(f"/{path}"))
