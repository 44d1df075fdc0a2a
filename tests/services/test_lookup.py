import pytest

from catalog.services.lookup import identifiers_in, look_up
from tests.services.mock_server import Answer, arxiv_entry, arxiv_feed, crossref_item


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("10.5555/a", ["10.5555/a"]),
        ("doi: 10.5555/a, DOI 10.5555/b;10.5555/c\r\n", ["10.5555/a", "10.5555/b", "10.5555/c"]),
        ("1. arXiv:2203.01234v2 [cs.DC]\n2. hep-th/9901001", ["2203.01234v2", "hep-th/9901001"]),
        ("- https://doi.org/10.5555/a", ["https://doi.org/10.5555/a"]),
        ("arxiv.org/pdf/2203.01234", ["arxiv.org/pdf/2203.01234"]),
        ("10.5555/(SICI)1<2::AID>3.0.CO;2-X", ["10.5555/(SICI)1<2::AID>3.0.CO;2-X"]),
        ("\ufeff10.\u200b5555/\u200ba", ["10.5555/a"]),
        ("10.5555/a\n10.5555", ["10.5555/a", "10.5555"]),
        ("@misc{a,doi={10.5555/a}}", []),
        ("TY  - JOUR\nDO  - 10.5555/a\nER  -", []),
        ("Title,DOI\nThaw,10.5555/a", []),
        ("Marsland, I. (2022). Thaw Sensors. https://doi.org/10.5555/a", []),
        ("https://example.org/lab.bib", []),
        ("", []),
    ],
)  # fmt: skip
def test_pasted_lists_are_recognised(text, expected):
    assert identifiers_in(text) == expected


@pytest.mark.parametrize(
    "text",
    ["10.5555/a<b>#c", "doi:10.5555/a<b>#c", "https://doi.org/10.5555/a%3Cb%3E%23c", "dx.doi.org/10.5555/a<b>#c."],
)
def test_a_doi_is_looked_up_by_content_negotiation(server, http, text):
    server.serve_doi("10.5555/a<b>#c", crossref_item("10.5555/a<b>#c", "Thaw <i>in situ</i>"))
    (reading,) = look_up(http, [text])
    assert (reading.record.title.markup, reading.record.doi) == ("Thaw <i>in situ</i>", "10.5555/a<b>#c")
    assert [request.headers["Accept"] for request in server.requests] == ["application/vnd.citationstyles.csl+json"] * 2


def test_one_bad_identifier_does_not_stop_the_others(server, http):
    server.serve_doi("10.5555/good", crossref_item("10.5555/good", "Thaw Sensors"))
    server.on("/doi/10.5555/bare", Answer(status=204))
    server.on("/doi/10.5555/cut", Answer('{"title": "Ha'))
    server.serve_arxiv({"2203.01234": arxiv_entry("2203.01234", "Frost")})
    asked = ["10.5555/unknown", "2203.09999", "10.5555/bare", "10.5555/cut", "oops", "10.5555/good", "2203.01234"]
    *failed, good, preprint = look_up(http, asked)
    causes = ["No record", "arXiv has no paper", "No record", "cut off", "neither a DOI"]
    assert all(cause in reading.messages[0] for cause, reading in zip(causes, failed, strict=True))
    assert [reading.key for reading in failed] == asked[:5]
    assert (str(good.record.title), str(preprint.record.title)) == ("Thaw Sensors", "Frost")


def test_a_service_that_is_down_is_not_asked_for_every_identifier(server, http):
    server.on("/doi/*", Answer(status=503))
    readings = look_up(http, [f"10.5555/{number}" for number in range(100)])
    assert len(readings) == 100 and all("HTTP 503" in reading.messages[0] for reading in readings)
    assert len(server.requests) == 9


def test_an_arxiv_entry_is_a_preprint_without_the_published_doi(server, http):
    title, summary = "Frost at $\\sqrt{s}$,\n  90% & more", "  Two\nlines ~5%."
    entry = arxiv_entry("math/0309136", title, ["Abel van Dyke"], summary=summary, doi="10.5555/later")
    server.serve_arxiv({"math/0309136": entry})
    (reading,) = look_up(http, ["https://arxiv.org/abs/math.GT/0309136v1"])
    record = reading.record
    assert (record.type, record.container, record.arxiv, record.doi) == ("preprint", "arXiv", "math/0309136", "")
    assert (str(record.title), str(record.abstract)) == ("Frost at √s, 90% & more", "Two lines ~5%.")
    assert (str(record.date), record.authors.names[0].particle) == ("2022-03-04", "van")
    assert "10.5555/later" in reading.messages[0]


def test_many_arxiv_ids_take_few_requests(server, http):
    ids = [f"2203.{number:05}" for number in range(1, 101)]
    server.serve_arxiv({each: arxiv_entry(each, f"Paper {each}") for each in ids})
    assert [reading.record.arxiv for reading in look_up(http, ids)] == ids
    assert len(server.requests) == 2


@pytest.mark.parametrize("status", [200, 400])
def test_an_id_that_arxiv_calls_malformed_fails_alone(server, http, status):
    error = "<entry><id>http://arxiv.org/api/errors#incorrect_id_format</id><title>Error</title></entry>"
    bad, good = Answer(arxiv_feed([error]), status), Answer(arxiv_feed([arxiv_entry("2203.01234", "Frost")]))
    server.on("/arxiv/api/query", lambda request: bad if "oops" in request.query["id_list"] else good)
    assert [bool(reading.record) for reading in look_up(http, ["oops/1234567", "2203.01234"])] == [False, True]


def test_arxiv_throttles_with_406(server, http):
    server.on("/arxiv/api/query", Answer(status=406), Answer(arxiv_feed([arxiv_entry("2203.01234", "Frost")])))
    assert str(look_up(http, ["2203.01234"])[0].record.title) == "Frost"
    server.on("/arxiv/api/query", Answer(status=406))
    readings = look_up(http, [f"2203.{number:05}" for number in range(1, 300)])
    assert all("limiting requests" in reading.messages[0] for reading in readings)
    assert len(server.requests) == 2 + 9


def test_a_tilde_for_about_stays_in_an_abstract_with_tex(server, http):
    summary = "It takes ~5 ms (~2\\%), as in Fig.~3."
    server.serve_arxiv({"2203.01234": arxiv_entry("2203.01234", "Frost", summary=summary)})
    assert str(look_up(http, ["2203.01234"])[0].record.abstract) == "It takes ~5 ms (~2%), as in Fig. 3."


@pytest.mark.parametrize(
    ("comment", "is_retracted"),
    [
        ("This paper has been withdrawn by the author", True),
        ("9 pages. Withdrawn due to an error", True),
        ("Replaces a version that was withdrawn", False),
        ("This paper was withdrawn from the conference", False),
    ],
)
def test_a_withdrawn_preprint_is_retracted(server, http, comment, is_retracted):
    entry = arxiv_entry("2203.01234", "Frost").replace("</entry>", f"<arxiv:comment>{comment}</arxiv:comment></entry>")
    server.serve_arxiv({"2203.01234": entry})
    assert (look_up(http, ["2203.01234"])[0].record.status == "retracted") == is_retracted


@pytest.mark.parametrize(
    ("more", "field", "value"),
    [
        ({"published-print": {"date-parts": [[2023, 2]]}}, "year", 2023),
        ({"updated-by": [{"type": "withdrawal"}]}, "status", "retracted"),
        ({"updated-by": [{"type": "removal"}]}, "status", "retracted"),
        ({"type": "book", "container-title": "", "version": "v1.2", "publisher": "Zenodo"}, "type", "software"),
        ({"type": "book", "container-title": "", "version": "2", "ISBN": "9783161484100"}, "type", "book"),
    ],
)
def test_a_registrys_habits_are_understood(server, http, more, field, value):
    server.serve_doi("10.5555/a", crossref_item("10.5555/a", "Thaw", **more))
    assert getattr(look_up(http, ["10.5555/a"])[0].record, field) == value


def test_a_record_without_a_year_says_so(server, http):
    server.serve_doi("10.5555/a", crossref_item("10.5555/a", "Thaw", year=None))
    assert look_up(http, ["10.5555/a"])[0].messages == ["The DOI's registry gives no year for it."]


def test_a_landing_page_is_no_check_for_robots(server, http):
    server.serve_doi("10.5555/a", "<!DOCTYPE html><title>Thaw</title>")
    assert "its registry gives no record" in look_up(http, ["10.5555/a"])[0].messages[0]
