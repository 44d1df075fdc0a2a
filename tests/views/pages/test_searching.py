"""What a search shows on the pages, and what the same words mean to exports and the API."""

import html
import re

import pytest

from catalog.curation.papers import set_hidden
from catalog.curation.tags import hide_tags
from catalog.models import Project
from catalog.views.pages import lists
from tests.shelf import body, change, numbered_papers, paper, shown, words

pytestmark = pytest.mark.usefixtures("shelf")


def exported(client, url):
    return re.findall(r"(?m)^@\w+\{([^,]+),", body(client.get(url)))


def links(response, start):
    return [html.unescape(url) for url in re.findall(rf'href="({re.escape(start)}[^"]*)"', response.text)]


def options(client, text):
    page = client.get("/suggestions/", {"q": text}).text
    return re.findall(r'role="option" href="([^"]+)"', page)


def test_the_closest_papers_follow_with_the_words_that_they_lack(client):
    page = client.get("/?q=Steady kites in a gusty wind")
    assert shown(page)[:2] == ["kites", "knots"]
    assert re.search("0 papers.*Closest papers.*Missing: Steady Knots.*Missing: Steady gusty wind", words(page))
    few = client.get("/?q=kites+gusty+wind")
    assert re.search("1 paper .*Stable Kites.*Closest papers.*Missing: gusty wind", words(few))
    assert words(few).count("Stable Kites") == 1
    assert links(few, "/?q=kites+gusty+wind&amp;match=best")


def test_nothing_follows_the_matches_of_two_words_or_a_phrase_in_quotes(client):
    assert shown(client.get("/?q=kites+wind")) == ["kites"]
    assert shown(client.get("/", {"q": '"wind kites"'})) == []


def test_the_closest_papers_keep_to_the_other_filters_and_outlive_a_typing_error(client):
    assert shown(client.get("/?q=steady+kites&year=2023")) == ["knots"]
    assert shown(client.get("/authors/benedek-okoro/?q=steady+kites")) == ["knots"]
    assert shown(client.get("/?q=breezse")) == ["atlas"]


@pytest.mark.parametrize("text", ["Stable Kites in Gusty Wind", "10.5555/kites.21"])
def test_nothing_follows_the_paper_that_was_named(client, text):
    assert shown(client.get("/", {"q": text})) == ["kites"]


def test_word_forms_count_on_pages_and_elsewhere_only_when_asked_for(client):
    page = client.get("/?q=knotted")
    assert shown(page) == ["knots"]
    assert "<mark>Knots</mark>" in page.text
    for path in ("/export.bib", "/feed.atom", "/embed/", "/api/v1/papers/"):
        assert "Knots" not in body(client.get(f"{path}?q=knotted"))
        assert "Knots" in body(client.get(f"{path}?q=knotted&match=forms"))
        assert "Knots" in body(client.get(f"{path}?q=knotted+nets&match=best"))
        assert client.get(f"{path}?q=knotted&match=most").status_code == 400
    for start in ("/export.bib", "/feed.atom"):
        assert all("Knots" in body(client.get(url)) for url in links(page, start))
    assert "match=forms" in client.get(links(page, "/embed/snippets/")[0]).text
    assert 'name="match" value="forms"' in client.get("/report/?q=knotted").text


def test_a_ranking_has_one_order_everywhere(client):
    query = "q=ropes+or+knots+for+stable+kites&match=best&versions=latest"
    on_page = shown(client.get(f"/?{query}"))
    assert sorted(on_page) == ["kites", "knots", "ropes"]
    assert exported(client, f"/export.bib?{query}") == on_page
    slugs = [found["slug"] for found in client.get(f"/api/v1/papers/?{query}").json()["results"]]
    assert slugs == [paper(key).slug for key in on_page]


def test_the_export_menu_gives_the_list_or_both_versions(client):
    as_listed, _biblatex, both, _both_biblatex = links(client.get("/?q=kites"), "/export.bib")
    assert set(exported(client, as_listed)) == {"kites", "knots"}
    assert (
        set(exported(client, both)) == set(exported(client, "/export.bib?q=kites")) == {"kites", "knots", "kites-early"}
    )


@pytest.mark.parametrize(
    ("text", "passage"),
    [
        ("marsland oscillating", "damps every <mark>oscillation</mark>."),
        ("aloft", "Filed under: <mark>Aloft</mark>"),
        ("ropes control", "Filed under: <mark>control</mark>"),
        ("ropes craft", "Appeared in: Proceedings of the Conference on Wind <mark>Craft</mark>"),
        ("10.5555/kites.21", "DOI: <mark>10.5555/"),
    ],
)
def test_a_result_shows_the_passage_that_matched(client, text, passage):
    assert passage in client.get("/", {"q": text}).text


def test_the_passage_is_the_one_with_most_of_the_words(client, add_bibtex):
    abstract = f"Fog lifts. {'Nothing happens here. ' * 20} Then fog meets the lighthouse."
    add_bibtex(f"@misc{{fog, title = {{Weather}}, abstract = {{{abstract}}}}}", "fog.bib")
    assert "<mark>fog</mark> meets the <mark>lighthouse</mark>" in client.get("/?q=fog+lighthouse").text


def test_suggestions_offer_what_is_public(client):
    assert options(client, "Grunewald, T.")[0] == "/authors/tobit-grunewald/"
    assert options(client, "cwc")[0] == "/venues/cwc/"
    assert options(client, "alof") == ["/projects/aloft/", paper("sails").get_absolute_url()]
    assert options(client, "steady kite gusts")[0] in {paper(key).get_absolute_url() for key in ("kites", "knots")}
    hide_tags([Project.objects.get()], None)
    for text in ("alof", "zeppelin", "quillon", "concealment", "dirigibles", "k", "\x00", '""'):
        assert options(client, text) == [], text


@pytest.mark.parametrize("name", ["T. Grünewald", "Grunewald, T.", "Gruenewald", "Prof. Dr. Grünewald", "dr tobit"])
def test_every_name_box_finds_a_person(client, name):
    assert links(client.get("/authors/", {"q": name}), "/authors/t") == ["/authors/tobit-grunewald/"]
    assert re.findall(r'id="author-([\w-]+)"', client.get("/", {"find_author": name}).text) == ["tobit-grunewald"]
    found = client.get("/api/v1/authors/", {"name": name}).json()["results"]
    assert [person["slug"] for person in found] == ["tobit-grunewald"]


def test_a_venue_is_found_by_a_name_that_it_no_longer_has(client):
    change(paper("kites").venue, name="Kite Letters", slug="kite-letters")
    assert links(client.get("/venues/?q=tethered"), "/venues/k") == ["/venues/kite-letters/"]
    assert "Appeared in: Journal of <mark>Tethered</mark>" in client.get("/?q=tethered").text


def test_hidden_papers_take_no_room_among_the_related(client, add_bibtex):
    twins = [f"@misc{{twin{n}, title = {{Ropes in C++, Part {n}}}, year = {1980 + n}}}" for n in range(15)]
    add_bibtex("\n".join([*twins, "@misc{splice, title = {Splicing a Rope}}"]), "ropes.bib")
    set_hidden([paper(f"twin{n}").pk for n in range(15)], True, None)
    related = [key for key in shown(client.get(paper("ropes").get_absolute_url())) if key != "ropes"]
    assert related[0] == "splice"


def test_edited_volumes_are_linked_from_any_page(client, add_bibtex):
    add_bibtex(numbered_papers(21), "many.bib")
    assert 'href="/authors/ilka-marsland/#edited"' in client.get("/authors/ilka-marsland/?page=2").text


def test_a_static_page_has_nothing_that_needs_the_server(rf):
    for is_static in (True, False):
        request = rf.get("/")
        request.is_static = is_static
        page = lists.papers(request).text
        assert [part in page for part in ("suggestions", "htmx", "/list.js", "unreachable")] == [not is_static] * 4
