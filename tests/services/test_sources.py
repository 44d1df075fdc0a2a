import json

import pytest

from catalog.services import bibliography_url, dblp, orcid
from catalog.services.client import Client
from catalog.services.contract import NotFoundError, ServiceError
from tests.services.mock_server import (
    BOT_CHALLENGE,
    ORCID_ID,
    Answer,
    MockServer,
    orcid_group,
    orcid_identifier,
    orcid_work,
)

WORKS = f"/orcid/v3.0/{ORCID_ID}/works"


def titles(harvest):
    return [str(reading.record.title) for reading in harvest.readings]


def stored(harvest):
    return json.loads(json.dumps(harvest.state))


def entries(count):
    return "".join(f"@misc{{k{number}, title = {{Paper {number}}}}}\n" for number in range(count))


def test_orcid_fetches_details_only_for_new_and_changed_works(server, http):
    works = [orcid_work(code, f"Paper {code}") for code in range(1000)]
    server.serve_orcid(works)
    first = orcid.fetch(http, f"https://orcid.org/{ORCID_ID}", {})
    assert (len(first.readings), len(server.requests)) == (1000, 21)

    second = orcid.fetch(http, ORCID_ID, stored(first))
    assert (second.readings, len(server.requests)) == ([], 22)

    server.serve_orcid([*works[1:], orcid_work(0, "Corrected", modified=2), orcid_work(1000, "New")])
    assert titles(orcid.fetch(http, ORCID_ID, stored(second))) == ["Corrected", "New"]
    assert server.requests[-1].path == f"{WORKS}/0,1000"


def test_orcid_takes_only_a_works_own_identifiers_and_completes_it_from_bibtex(server, http):
    identifiers = [orcid_identifier("doi", "10.5555/book", "part-of"), orcid_identifier("arxiv", "arXiv:2203.01234")]
    entry = "@incollection{x, title={T}, author={Ilka Marsland and Hugh Drummelow}, pages={3--9}}"
    more = {
        "external-ids": {"external-id": identifiers},
        "citation": {"citation-type": "bibtex", "citation-value": entry},
    }
    server.serve_orcid([orcid_work(1, "Thaw", type="book-chapter", **more)])
    record = orcid.fetch(http, ORCID_ID, {}).readings[0].record
    assert (record.type, record.doi, record.arxiv, record.pages) == ("incollection", "", "2203.01234", "3–9")
    assert str(record.authors) == "Ilka Marsland, Hugh Drummelow"


def test_orcid_tells_a_second_role_from_a_namesake(server, http):
    listed = [("Wang, Y.", "author"), ("Wang, Y.", "software"), ("Li, X.", "author"), ("Wang, Y.", "author")]
    people = [{"credit-name": {"value": n}, "contributor-attributes": {"contributor-role": r}} for n, r in listed]
    server.serve_orcid([orcid_work(1, "Thaw", contributors={"contributor": people})])
    assert str(orcid.fetch(http, ORCID_ID, {}).readings[0].record.authors) == "Y. Wang, X. Li, Y. Wang"


@pytest.mark.parametrize(("end", "kind"), [("_25", "incollection"), ("", "book")])
def test_orcid_does_not_take_a_chapter_for_a_book(server, http, end, kind):
    server.serve_orcid([orcid_work(1, "Thaw", doi=f"10.1007/978-3-000-00000-0{end}", type="book")])
    assert orcid.fetch(http, ORCID_ID, {}).readings[0].record.type == kind


def test_orcid_offers_the_preferred_version_of_a_work(server, http):
    works = [orcid_work(code, f"Rank {rank}", **{"display-index": rank}) for code, rank in enumerate(["9", "10", "0"])]
    server.serve_orcid(works)
    server.on(WORKS, Answer({"group": [orcid_group(*works)]}))
    assert titles(orcid.fetch(http, ORCID_ID, {})) == ["Rank 10"]


def test_orcid_asks_again_for_a_work_that_it_did_not_get(server, http):
    works = [orcid_work(1, "One"), orcid_work(2, "Two")]
    server.serve_orcid(works)
    server.on(f"{WORKS}/1,2", Answer({"bulk": [{"work": works[0]}, {"error": {"response-code": 500}}]}))
    first = orcid.fetch(http, ORCID_ID, {})
    assert titles(first) == ["One"] and "no details for 1" in first.warnings[0]
    assert titles(orcid.fetch(http, ORCID_ID, stored(first))) == ["Two"]


@pytest.mark.parametrize("body", ['{"group": [{"work', "{}", "[]", BOT_CHALLENGE, ""])
def test_a_broken_orcid_reply_is_an_error_and_not_an_empty_list(server, http, body):
    server.on(WORKS, Answer(body))
    with pytest.raises(ServiceError, match=r"Try again later|upload it"):
        orcid.fetch(http, ORCID_ID, {})


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("conference-presentation", "inproceedings"),
        ("conference-output", "inproceedings"),
        ("technical-standard", "techreport"),
    ],
)
def test_orcids_newer_types_are_known(server, http, name, kind):
    server.serve_orcid([orcid_work(1, "Thaw", type=name)])
    assert orcid.fetch(http, ORCID_ID, {}).readings[0].record.type == kind


def test_a_closed_orcid_record_is_explained(server, http):
    server.on(WORKS, Answer(status=409))
    with pytest.raises(ServiceError, match="deactivated, locked or unclaimed"):
        orcid.fetch(http, ORCID_ID, {})


def test_a_mistyped_address_makes_no_request(server, http):
    for source, text in ((orcid, "0000-0002-1825-0098"), (dblp, "Ilka Marsland"), (bibliography_url, "lab.bib")):
        with pytest.raises(ServiceError, match="is not a"):
            source.fetch(http, text, {})
    assert server.requests == []


def test_an_unknown_person_is_named(http):
    for source, text in ((orcid, ORCID_ID), (dblp, "12/345")):
        with pytest.raises(NotFoundError, match=text):
            source.fetch(http, text, {})


def test_a_file_is_read_again_only_when_it_has_changed(server, http):
    url = server.on("/lab.txt", Answer(entries(1)), Answer(entries(1)), Answer("TY  - JOUR\nTI  - Frost\nER  - \n"))
    first = bibliography_url.fetch(http, url, {})
    second = bibliography_url.fetch(http, url, stored(first))
    third = bibliography_url.fetch(http, url, stored(second))
    assert list(map(titles, (first, second, third))) == [["Paper 0"], [], ["Frost"]]


def test_a_file_that_is_no_bibliography_is_an_error(server, http):
    with pytest.raises(ServiceError, match="Pubshelf reads"):
        bibliography_url.fetch(http, server.serve_file("/lab.bib", "Moved to the wiki."), {})


@pytest.mark.parametrize(
    ("path", "query", "count", "words"),
    [
        ("/bib/group/lab", "", 20, "items=1000"),
        ("/bib/group/lab", "?items=5000", 1000, "in parts"),
        ("/bib/group/lab", "?items=1000", 20, None),
        ("/lab.bib", "", 20, None),
    ],
)
def test_a_full_bibsonomy_reply_is_warned_of_at_every_check(server, http, path, query, count, words):
    url = server.serve_file(path, entries(count)) + query
    first = bibliography_url.fetch(http, url, {})
    assert [words in warning for warning in first.warnings] == ([True] if words else [])
    assert bibliography_url.fetch(http, url, stored(first)).warnings == first.warnings


@pytest.mark.parametrize("start", ["https://github.com/lab/papers", "https://git.example.org/a/b/papers/-"])
def test_a_repositorys_page_stands_for_its_file(start):
    assert bibliography_url.raw_file_url(f"{start}/blob/main/lab.bib") == f"{start}/raw/main/lab.bib"


GITLAB_FILES = "/api/v4/projects/lab/ice/papers/repository/files"


@pytest.mark.parametrize(
    "address",
    [
        "http://ilka:glpat-x1@{host}/lab/ice/papers/-/blob/release/2/bib/lab.bib?ref_type=heads",
        "http://{host}/lab/ice/papers/-/raw/release/2/bib/lab.bib?private_token=glpat-x1",
        "http://glpat-x1@{host}/api/v4/projects/lab%2Fice%2Fpapers/repository/files/bib%2Flab.bib/raw?ref=release%2F2",
    ],
)
def test_a_token_for_gitlab_goes_to_its_files_api(server, http, address):
    url = address.format(host=server.host)
    server.serve_file(f"{GITLAB_FILES}/bib/lab.bib/raw", entries(1))
    first = bibliography_url.fetch(http, url, {})
    assert titles(first) == ["Paper 0"] and "glpat" not in json.dumps(first.state)
    request = server.requests[-1]
    assert request.target == "/api/v4/projects/lab%2Fice%2Fpapers/repository/files/bib%2Flab.bib/raw?ref=release%2F2"
    assert (request.headers["PRIVATE-TOKEN"], request.headers["Authorization"]) == ("glpat-x1", None)
    assert bibliography_url.fetch(http, url, stored(first)).readings == []


def test_a_public_file_at_gitlab_needs_no_api(server, http):
    assert titles(bibliography_url.fetch(http, server.serve_file("/lab/papers/-/raw/main/a.bib", entries(1)), {}))


def test_a_token_that_may_not_read_the_file_is_explained(server, http):
    with pytest.raises(NotFoundError, match="read_repository"):
        bibliography_url.fetch(http, f"http://ilka:glpat-x1@{server.host}/lab/papers/-/raw/main/lab.bib", {})


def test_a_redirect_takes_no_token_to_another_server(server):
    with MockServer() as storage:
        http = Client(server.settings(intranet_hosts=(server.host, storage.host)))
        moved = Answer(status=302, headers={"Location": storage.serve_file("/lab.bib", entries(1))})
        server.on(f"{GITLAB_FILES}/lab.bib/raw", moved)
        assert titles(
            bibliography_url.fetch(http, f"http://x:glpat-x1@{server.host}/lab/ice/papers/-/raw/main/lab.bib", {})
        )
        assert "glpat" not in str(storage.requests[0].headers)
