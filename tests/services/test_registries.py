"""What the registries behind doi.org send, each in its own way."""

import pytest

from catalog.services import doi
from catalog.services.contract import UnavailableError
from tests.services.mock_libraries import serve_crossref
from tests.services.mock_server import Answer, crossref_item

CHAPTER, SERIES = "10.1007/978-3-000-00000-0_7", "Lecture Notes in Computer Science"


def fetched(server, http, item):
    server.serve_doi(item["DOI"], item)
    return doi.fetch(http, item["DOI"]).record


@pytest.fixture
def chapter():
    return crossref_item(CHAPTER, "Thaw Sensors", type="book-chapter", **{"container-title": SERIES})


def test_a_springer_paper_gets_its_book_and_conference_from_crossrefs_own_api(server, http, chapter):
    assertions = [
        {"name": "conference_acronym", "label": "Conference Acronym", "value": "ICSI"},
        {"name": "conference_name", "label": "Conference Name", "value": "International Conference on Smart Ice"},
    ]
    whole = {"title": ["Thaw Sensors"], "container-title": [SERIES, "Smart Ice"], "assertion": assertions}
    serve_crossref(server, [chapter | whole])
    record = fetched(server, http, chapter)
    assert (record.type, record.container, record.series) == ("inproceedings", "Smart Ice", SERIES)
    assert (record.venue_abbreviation, record.extras["eventtitle"]) == ("ICSI", assertions[1]["value"])


def test_a_chapter_fails_for_now_rather_than_getting_its_series_as_the_venue(server, http, chapter):
    server.on("/crossref/works/*", Answer(status=503))
    with pytest.raises(UnavailableError):
        fetched(server, http, chapter)


def test_an_article_takes_no_further_request(server, http):
    fetched(server, http, crossref_item("10.5555/thaw", "Thaw Sensors"))
    assert not [request for request in server.requests if request.path.startswith("/crossref")]


@pytest.mark.parametrize(
    ("container", "kind"), [(None, "misc"), ("Zenodo", "misc"), ("Journal of Small Ponds", "article")]
)
def test_zenodo_is_no_journal(server, http, container, kind):
    item = {"id": "https://doi.org/10.5281/zenodo.7", "DOI": "10.5281/ZENODO.7", "type": "article-journal"}
    assert (
        fetched(server, http, item | {"title": "Thaw", "publisher": "Zenodo", "container-title": container}).type
        == kind
    )


@pytest.mark.parametrize(
    ("more", "families"),
    [
        ({}, ["Marsland", "Drummelow", "Tarn University"]),
        ({"id": "x"}, ["Ilka Marsland", "Drummelow", "Tarn University"]),
    ],
    ids=["mEDRA", "DataCite"],
)
def test_a_literal_name_is_a_person_at_medra(server, http, more, families):
    people = [{"literal": name} for name in ("Ilka Marsland", "Drummelow, Hugh", "Tarn University")]
    record = fetched(
        server, http, {"DOI": "10.5555/m", "type": "article-journal", "title": "Thaw", "author": people} | more
    )
    assert [name.family for name in record.authors] == families
