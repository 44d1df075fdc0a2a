import html
import re
from urllib.parse import parse_qs

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from catalog.bibliography.names import Byline, Name
from catalog.bibliography.record import PaperType, Record
from catalog.bibliography.richtext import RichText
from catalog.browsing import directories
from catalog.browsing.list_page.coins import context_object
from catalog.curation.authors import merge_authors, save_author
from catalog.curation.venues import merge_venues
from catalog.models import Authorship, Venue
from tests.shelf import LISTED, author, body, change, numbered_papers, paper, shown, words

pytestmark = pytest.mark.usefixtures("shelf")


def test_an_entry(client):
    Authorship.objects.filter(paper=paper("kites")).update(equal_contribution=True)
    page = client.get("/?selected=true")
    assert "Stable Kites in <i>Gusty</i> Wind" in page.text
    assert '<a href="/authors/ilka-marsland/"><b>Ilka Marsland</b></a><abbr' in page.text
    assert '<a href="/authors/tobit-grunewald/">Tobit Grünewald</a>' in page.text
    assert "Journal of Tethered Flight, 2021 Best paper DOI Preprint Code Abstract BibTeX Cite" in words(page)
    assert "https://arxiv.org/abs/2011.00042" in page.text
    assert shown(page) == ["kites"]


def test_the_list_has_math_statuses_and_editors(client):
    page = client.get("/")
    assert shown(page) == ["knots", "kites", "sails", "ropes", "atlas", "notes"]
    assert "<msup>" in page.text
    assert "2023 Submitted" in words(page)
    assert "Ilka Marsland (ed.)" in words(page)
    assert "Vance" not in page.text


def test_coins(client):
    (title,) = re.findall(r'class="Z3988" title="([^"]*)"', client.get("/?selected=true").text)
    fields = parse_qs(html.unescape(title))
    assert fields["rft.au"] == ["Marsland, Ilka", "Grünewald, Tobit"]
    assert (fields["rft.atitle"], fields["rft.spage"]) == (["Stable Kites in Gusty Wind"], ["10"])
    assert fields["rft_id"] == ["info:doi/10.5555/Kites.21"]
    assert "Ropes+in+C%2B%2B+and+C%23" in client.get("/").text


@pytest.mark.parametrize(
    ("entry_type", "genre", "title_key"),
    [("misc", "document", "title"), ("patent", "document", "title"), ("proceedings", "book", "btitle")],
)
def test_coins_have_the_title_where_zotero_reads_it_and_no_editor_as_an_author(entry_type, genre, title_key):
    editors = Byline((Name(family="Marsland", given="Ilka"),))
    fields = parse_qs(context_object(Record(type=PaperType(entry_type), title=RichText("Kites"), editors=editors)))
    assert (fields["rft.genre"], fields[f"rft.{title_key}"]) == ([genre], ["Kites"])
    assert (fields["rft.contributor"], fields.get("rft.au")) == (["Marsland, Ilka"], None)


def test_matches_are_marked(client):
    assert "<i><mark>Gusty</mark></i>" in client.get("/?q=gust").text
    assert "Tobit <mark>Grünewald</mark>" in client.get("/?q=grunew").text
    assert "damps every <mark>oscillation</mark>." in client.get("/?q=oscil").text


def test_a_long_byline_folds_but_keeps_members_and_the_author_asked_for(client, add_bibtex):
    names = [f"Crowd{n}x, Ann" for n in range(120)]
    names[70], names[100] = "Marsland, Ilka", "Grünewald, Tobit"
    add_bibtex(f"@misc{{crowd, title = {{Crowd}}, year = 1999, author = {{{' and '.join(names)}}}}}", "crowd.bib")
    assert "Ann Crowd4x, … Ilka Marsland and 114 more" in words(client.get("/?year=1999"))
    assert "… Ilka Marsland, … Tobit Grünewald and 113 more" in words(client.get("/authors/tobit-grunewald/"))
    assert "Ann Crowd119x" in words(client.get(paper("crowd").get_absolute_url()))


def test_pages_hold_every_paper_once(client, add_bibtex):
    add_bibtex(numbered_papers(30), "more.bib")
    first, second = client.get("/?group=type"), client.get("/?group=type&page=2")
    assert len(shown(first)) == 20
    assert len({*shown(first), *shown(second)}) == 36
    assert 'href="/?group=type&amp;page=2" rel="next nofollow"' in first.text
    assert '<link rel="canonical" href="http://testserver/?page=2">' in client.get("/?page=2").text
    for page in ("3", "0", "x", "9" * 30):
        assert shown(response := client.get("/", {"page": page})) == []
        assert "This list has 2 pages" in words(response)


@pytest.mark.parametrize("path", ["/", "/stats/", "/authors/ilka-marsland/", "/report/", "/embed/snippets/"])
def test_a_bad_value_gets_a_message_and_no_papers(client, path):
    page = client.get(f"{path}?year=<soon>&type=book")
    assert "year: “&lt;soon&gt;” is not a year" in page.text
    assert shown(page) == []


def test_a_page_offers_no_tool_that_would_do_nothing(client):
    assert "Newest first" in words(client.get("/?year=1900"))
    assert "Newest first" not in words(client.get("/stats/?year=1900"))
    assert 'id="open-filters"' in client.get("/?year=1900").text
    assert 'id="open-filters"' not in client.get("/?year=soon").text


def test_no_match_suggests_a_spelling(client):
    page = client.get("/?q=marslnad&year=2021")
    assert page.status_code == 200
    assert 'href="/?q=marsland&amp;year=2021"' in page.text


def test_filtered_lists_are_kept_from_crawlers(client):
    assert "noindex" not in client.get("/").text
    page = client.get("/?year=2021").text
    assert '<meta name="robots" content="noindex">' in page
    assert '<link rel="canonical" href="http://testserver/">' in page
    links = re.findall(r'<a [^>]*href="/[^"]*\?[^>]*>', page)
    assert links
    assert [link for link in links if "nofollow" not in link] == []


def test_an_authors_page_has_edited_volumes_apart(client):
    page = client.get("/authors/ilka-marsland/")
    assert shown(page) == ["knots", "kites", "sails", "atlas"]
    assert "An Atlas of Breezes" in page.text.partition('id="edited"')[2]
    assert "Professor, since 2021" in words(page)
    assert 'href="/export.bib?author=ilka-marsland"' in page.text
    assert shown(client.get("/authors/ilka-marsland/?year=2021")) == ["kites", "sails"]


def test_a_workshop_and_its_conference_link_to_each_other(client, add_bibtex):
    add_bibtex("@inproceedings{bows, title = {Bows}, booktitle = {Workshop on Tails (WOT)}, year = 2020}", "w.bib")
    workshop = change(paper("bows").venue, parent=Venue.objects.get(slug="cwc"))
    conference = client.get("/venues/cwc/")
    assert shown(conference) == ["sails", "ropes"]
    assert f'href="{workshop.get_absolute_url()}"' in conference.text
    assert 'href="/venues/cwc/"' in client.get(workshop.get_absolute_url()).text


def test_the_author_index(client, monkeypatch):
    text = words(client.get("/authors/"))
    assert re.search("Members .*Ilka Marsland.* Alumni .*Benedek Okoro.* Grünewald, Tobit 2", text)
    assert "Marsland" not in words(client.get("/authors/?q=grunewald"))
    monkeypatch.setattr(directories, "AUTHORS_A_PAGE", 2)
    assert 'href="/authors/?page=2#at-o"' in client.get("/authors/").text
    assert 'id="at-o"' in client.get("/authors/?page=2").text


def test_the_venue_index(client):
    assert re.search("Journals Journal of Tethered Flight 2 Conferences CWC .* 2", words(client.get("/venues/")))


def test_earlier_addresses_redirect(client):
    merge_authors(author("Quillon"), [author("Grünewald")], None)
    merge_venues(paper("kites").venue, [paper("ropes").venue], None)
    for old, new in {
        "/authors/tobit-grunewald/?year=2021": "/authors/zebedee-quillon/?year=2021",
        "/venues/cwc/": "/venues/journal-of-tethered-flight/",
    }.items():
        response = client.get(old)
        assert (response.status_code, response["Location"]) == (301, new)


def public_paths():
    lists = ["/", "/?from=2000", "/stats/", "/authors/", "/venues/", "/authors/ilka-marsland/", "/sitemap.xml"]
    return [*lists, "/embed/", "/feed.atom", *(paper(key).get_absolute_url() for key in LISTED)]


def test_nothing_shows_of_a_hidden_paper(client):
    for path in public_paths():
        assert not re.search("(?i)zeppelin|quillon|concealment|dirigibles|year=2022", body(client.get(path))), path
    for path in (paper("secret").get_absolute_url(), "/authors/zebedee-quillon/", "/venues/annals-of-concealment/"):
        assert client.get(path).status_code == 404


def test_a_replaced_name_shows_nowhere(client):
    person = author("Grünewald")
    person.family, person.given, person.replaces_printed_name = "Lindqvist", "Tova", True
    save_author(person, None)
    for path in [*public_paths(), author("Lindqvist").get_absolute_url()]:
        assert not re.search("(?i)newald|tobit", body(client.get(path))), path
    assert "Tova Lindqvist" in client.get("/").text


def test_query_counts_do_not_grow_with_the_catalogue(client, add_bibtex):
    def counts():
        found = {}
        for path in [*public_paths(), "/?q=gust", "/?topic=gusts&sort=title", paper("n0").get_absolute_url()]:
            with CaptureQueriesContext(connection) as queries:
                body(client.get(path))
            found[path] = len(queries)
        return found

    add_bibtex(numbered_papers(5), "few.bib")
    few = counts()
    add_bibtex(numbered_papers(60, start=5), "many.bib")
    assert counts() == few
