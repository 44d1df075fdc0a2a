import pytest

from catalog.services import openalex
from catalog.services.client import Client
from catalog.services.contract import ServiceError
from tests.services.mock_libraries import openalex_work, serve_openalex
from tests.services.mock_server import ORCID_ID, Answer
from tests.services.test_sources import titles


def test_a_doi_gives_abstract_access_grants_and_citations(server, http):
    facts = {"status": "green", "copy": "https://repo.example.org/7", "licence": "cc-by-nc", "grants": ["FF 12/3"]}
    abstract = "Abstract We thaw ice, and the ice thaws <5 mm."
    serve_openalex(
        server, [openalex_work(1, "Thaw", "10.5555/thaw", abstract, **facts, cited_by_count=8, is_retracted=True)]
    )
    record, grants, citations = openalex.works_with(http, ["10.5555/THAW", "10.5555/unknown"])["10.5555/thaw"]
    assert (record.abstract.as_plain(), record.status) == ("We thaw ice, and the ice thaws <5 mm.", "retracted")
    assert (record.open_access, record.open_url, record.licence) == ("green", "https://repo.example.org/7", "CC BY-NC")
    assert (grants, citations, len(server.requests)) == ([("Frost Fund", "FF 12/3")], 8, 1)


def test_words_that_only_look_like_a_heading_or_a_licence_are_not_taken_for_one(server, http):
    abstract = "Abstract State Machines model thaw."
    serve_openalex(
        server, [openalex_work(1, "Thaw", "10.5555/a", abstract, "bronze", "https://example.org", "other-oa")]
    )
    record = openalex.works_with(http, ["10.5555/a"])["10.5555/a"].record
    assert (record.abstract.as_plain(), record.licence) == (abstract, "")


def test_long_dois_and_those_with_signs_of_the_filter_are_found(server, http):
    dois = [f"10.5555/(SICI)1097-0258(19980815/30)17:15/16<{number}::AID-SIM968>3.0.CO;2-2" for number in range(98)]
    dois += ["10.5555/a,b", "10.5555/c++"]
    serve_openalex(server, [openalex_work(number, "Thaw", doi) for number, doi in enumerate(dois)])
    assert set(openalex.works_with(http, dois)) == {doi.lower() for doi in dois}


def test_of_two_works_with_one_doi_the_more_cited_stands(server, http):
    serve_openalex(server, [openalex_work(n, "Thaw", "10.5555/a", cited_by_count=n) for n in (3, 40, 0)])
    assert openalex.works_with(http, ["10.5555/a"])["10.5555/a"].citations == 40


def test_the_key_is_optional_and_goes_in_a_header(server, http):
    serve_openalex(server, [])
    for client in (http, Client(server.settings(openalex_key="Sesame42"))):
        assert openalex.works_with(client, ["10.5555/a"]) == {}
    assert [request.headers["Authorization"] for request in server.requests] == [None, "Bearer Sesame42"]
    server.on("/openalex/works", Answer(status=401))
    with pytest.raises(ServiceError, match="PUBSHELF_OPENALEX_KEY"):
        openalex.works_with(http, ["10.5555/a"])


def test_a_persons_works_come_in_pages(server, http):
    works = [openalex_work(number, f"Paper {number}") for number in range(230)]
    serve_openalex(server, [*works, openalex_work(999, "Front Cover", type="paratext")])
    assert titles(openalex.fetch(http, ORCID_ID, {})) == [work["title"] for work in works]
    assert [request.query["filter"] for request in server.requests] == [f"authorships.author.orcid:{ORCID_ID}"] * 3


def test_a_profile_of_thousands_is_refused_at_once(server, http):
    server.on(
        "/openalex/works", Answer({"meta": {"count": 9000, "next_cursor": "x"}, "results": [openalex_work(1, "A")]})
    )
    with pytest.raises(ServiceError, match="9,000 works"):
        openalex.fetch(http, "A123", {})


@pytest.mark.parametrize(
    ("kind", "source", "printed", "expected"),
    [
        ("article", None, None, ("article", "", "")),
        ("article", ("Ice Conference", "conference"), None, ("inproceedings", "Ice Conference", "")),
        (
            "conference-paper",
            ("Lecture notes in ice", "book series"),
            "Lecture Notes in Ice",
            ("inproceedings", "", "Lecture notes in ice"),
        ),
        ("preprint", ("arXiv (Cornell University)", "repository"), "", ("preprint", "arXiv", "")),
        ("article", ("Zenodo (CERN)", "repository"), "", ("misc", "", "")),
    ],
)
def test_series_and_repositories_are_no_journals(server, http, kind, source, printed, expected):
    place = {"source": source and dict(zip(("display_name", "type"), source, strict=True)), "raw_source_name": printed}
    serve_openalex(server, [openalex_work(1, "Thaw", type=kind, primary_location=place)])
    record = openalex.fetch(http, "A123", {}).readings[0].record
    assert ((record.type, record.container, record.series), record.date.parts) == (expected, (2022,))


def test_a_cut_byline_says_so_and_takes_no_orcid_from_a_profile(server, http):
    people = [{"author": {"display_name": "Wei Wang", "orcid": f"https://orcid.org/{ORCID_ID}"}}] * 100
    serve_openalex(server, [openalex_work(1, "Thaw", authorships=people)])
    authors = openalex.fetch(http, "A123", {}).readings[0].record.authors
    assert authors.and_others and not any(name.orcid for name in authors)


def test_a_lost_page_is_an_error_and_not_a_shorter_list(server, http):
    first = {"meta": {"count": 2, "next_cursor": "x"}, "results": [openalex_work(1, "Thaw")]}
    server.on("/openalex/works", Answer(first), Answer({"meta": {"count": 2, "next_cursor": None}, "results": []}))
    with pytest.raises(ServiceError, match="cut off"):
        openalex.fetch(http, "A123", {})
