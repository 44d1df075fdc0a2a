import pytest

from catalog.enquiring.judging import judge
from catalog.formats import csl
from catalog.formats.reading import InputFile, read_files
from tests.catalogue_state import entry
from tests.services.mock_libraries import crossref_work

TITLE = "Kites as Weather Stations"
PREPRINT = {"journal": "arXiv preprint arXiv:2003.01234"}
PROCEEDINGS = {"type": "proceedings-article", "container": "Proceedings of the Conference on Wind"}


def paper(**fields):
    return read_files([InputFile("a.bib", entry(**fields).encode())])[0].readings[0].record


def result(doi="10.5555/a", title=TITLE, **more):
    return csl.read_item(crossref_work(doi, title, **{"year": 2020, "container": "Tides"} | more)).record


@pytest.mark.parametrize(
    ("listed", "found", "doubt"),
    [
        ({}, {}, ""),
        ({"author": "I. Marsland", "title": TITLE.lower()}, {}, ""),
        ({"journal": None, "pages": "7--9"}, {"page": "7-9"}, ""),
        ({"entry_type": "book", "journal": None}, {"type": "monograph", "container": ""}, ""),
        ({"note": "to appear", "pages": "1--20"}, {"year": 2021, "page": "55-70"}, ""),
        ({"note": "in press", "doi": "10.5555/A"}, {"year": 2021, "volume": "4"}, ""),
        (PREPRINT, {"year": 2022}, ""),
        ({}, {"year": 2021}, "they differ in year"),
        ({"note": "to appear"}, {"year": 2024}, "they differ in year"),
        ({}, {"container": "Winds"}, "they differ in venue"),
        ({"journal": None}, {}, "nothing shows that they appeared in one place"),
        ({"entry_type": "misc", "journal": None}, PROCEEDINGS, "nothing shows that they appeared in one place"),
        (
            {"entry_type": "unpublished", "journal": None},
            {"year": 2021},
            "nothing shows that they appeared in one place",
        ),
        ({"year": None}, {}, "one has no year"),
        ({"author": None}, {"authors": ()}, "one names no author"),
        ({"title": "Editorial"}, {"title": "Editorial"}, "many pieces have such a title"),
        (PREPRINT, {"year": 2019}, "it is older than the preprint"),
        (PREPRINT, {"title": "Kites as Weather Station"}, "their titles differ slightly"),
        ({}, {"year": 2019, **PROCEEDINGS}, None),
        ({}, {"title": f"Erratum to: {TITLE}"}, None),
        ({"title": f"{TITLE} I"}, {"title": f"{TITLE} II"}, None),
        ({}, {"authors": ["Hugh Drummelow"]}, None),
        ({}, {"type": "posted-content", "container": ""}, None),
        ({"note": "in press", "doi": "10.5555/a"}, {}, None),
        (PREPRINT, {"year": 2015}, None),
        (PREPRINT, {"type": "dissertation"}, None),
    ],
)
def test_a_result_is_sure_doubtful_or_another_work(listed, found, doubt):
    assert [each.doubt for each in judge(paper(**listed), [result(**found)])] == ([] if doubt is None else [doubt])


def test_a_sure_match_displaces_doubtful_ones_and_two_sure_ones_are_doubtful():
    right, later, twin = result(), result("10.5555/later", year=2021), result("10.5555/twin")
    assert judge(paper(), [later, right]) == [(right, "")]
    assert [each.doubt for each in judge(paper(), [right, twin])] == ["several DOIs fit"] * 2


def test_the_version_that_a_preprints_server_names_is_sure_under_any_title():
    renamed = result("10.5555/B", "Weather from Kites")
    assert judge(paper(**PREPRINT), [result(), renamed], {"10.5555/b"}) == [(renamed, "")]
