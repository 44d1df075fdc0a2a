import json

import pytest

from catalog.bibliography.record import Placement, Record
from catalog.bibliography.richtext import RichText
from catalog.formats.csl import item_of
from tests.formats.reading_aids import assert_reads, read, records

ITEMS = {
    "Zotero": (
        {
            "id": "day20",
            "type": "article-journal",
            "issued": {"date-parts": [["2020", 2]]},
            "issue": 3,
            "note": "PMID: 12",
        },
        {"key": "day20", "type": "article", "date": "2020-02", "number": "3", "pmid": "12", "note": ""},
    ),
    "names": (
        {
            "author": [
                {"family": "Dyke", "non-dropping-particle": "van", "given": "Abel", "suffix": "Jr."},
                {"literal": "Polar Lab"},
                {"name": "Ice Group"},
                {"literal": "Day, Cy"},
                {"literal": "others"},
            ]
        },
        {"authors": "van Dyke, Abel, Jr.; {Polar Lab}; {Ice Group}; Day, Cy; others"},
    ),
    "names in one part": (
        {
            "author": [
                {"family": "Polar Collaboration", "given": ""},
                {"family": "Sukarno"},
                {"literal": "van Dyke, Abel Maria"},
                {"literal": "Ice Institute, Oslo"},
                {"literal": "Ice, Air and Sea"},
            ]
        },
        {"authors": "{Polar Collaboration}; Sukarno; van Dyke, Abel Maria; {Ice Institute, Oslo}; {Ice, Air and Sea}"},
    ),
    "Crossref": (
        {
            "type": "book-chapter",
            "title": ["Thaw"],
            "subtitle": ["A Study"],
            "DOI": "10.5555/a",
            "container-title": ["Ice &amp; Snow", "Lecture Notes in Cold"],
            "URL": "http://dx.doi.org/10.5555/a",
            "abstract": "<jats:title>ABSTRACT</jats:title><jats:p>H<jats:sub>2</jats:sub>O</jats:p>",
            "score": 1.5,
        },
        {
            "type": "incollection",
            "title": "Thaw: A Study",
            "container": "Ice & Snow",
            "series": "Lecture Notes in Cold",
            "abstract": "H<sub>2</sub>O",
            "links": [],
            "extras": {},
        },
    ),
    "no date": ({"issued": {"date-parts": [[None]]}, "container-title": []}, {"date": None, "container": ""}),
    "raw date": ({"issued": {"raw": "in press"}}, {"date": None, "status": "accepted"}),
    "posted content": (
        {"type": "posted-content", "institution": [{"name": "bioRxiv"}]},
        {"type": "preprint", "container": "bioRxiv"},
    ),
    "DataCite": (
        {
            "id": "https://doi.org/10.48550/arxiv.2203.01234",
            "type": "article",
            "publisher": "arXiv",
            "DOI": "10.48550/ARXIV.2203.01234",
            "categories": ["Ice"],
        },
        {"key": "", "type": "preprint", "arxiv": "2203.01234", "keywords": ("Ice",)},
    ),
    "thesis": (
        {"type": "thesis", "genre": "MSc thesis", "publisher": "Polar University"},
        {"type": "mastersthesis", "institution": "Polar University", "publisher": ""},
    ),
    "unknown": ({"type": "map", "scale": "1:5"}, {"type": "misc", "extras": {"csl-type": "map", "csl-scale": "1:5"}}),
}


@pytest.mark.parametrize(("item", "expected"), ITEMS.values(), ids=ITEMS)
def test_an_item(item, expected):
    assert_reads(json.dumps([{"title": "Thaw"} | item]), "csl-json", expected)


@pytest.mark.parametrize("envelope", ["{}", '{{"status": "ok", "message": {}}}', '{{"message": {{"items": [{}]}}}}'])
def test_envelopes(envelope):
    assert_reads(envelope.format('{"title": ["Thaw"]}'), "csl-json", {"title": "Thaw"})


def test_a_bad_item_fails_alone():
    assert [bool(record) for record in records('[{"title": null}, 7, {"title": "Thaw"}]')] == [False, False, True]


@pytest.mark.parametrize(
    ("text", "words", "line"), [('[{"title": "A"},\n{"tit', "cut off", 2), ('{"title":' + "[" * 10**5, "100 deep", 1)]
)
def test_broken_json(text, words, line):
    (reading,) = read(text).readings
    assert words in reading.messages[0] and reading.line == line


def test_custom_ties_an_item_to_the_catalogue():
    record = Record(
        key="k", title=RichText("<keep>Ice</keep> <i>a</i>"), placement=Placement("ice", ("cy-day",), (), "v")
    )
    custom = {"paper": "ice", "authors": ["cy-day"], "venue": "v", "order-uncertain": False}
    assert item_of(record) == {"id": "k", "type": "document", "title": "Ice <i>a</i>", "custom": custom}
