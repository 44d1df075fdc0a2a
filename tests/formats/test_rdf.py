import json

import pytest
from msgspec.structs import replace
from rdflib import BNode, Literal

from catalog.bibliography.record import Placement
from catalog.formats.rdf.vocabulary import KNOWN_PREFIXES, prefixed
from catalog.formats.rdf.writing import CatalogueIris, triples_of
from tests.formats.reading_aids import assert_reads, read, records
from tests.formats.test_examples import PAGES, example
from tests.services.mock_server import MockServer

PREFIXES = "".join(f"@prefix {prefix}: <{namespace}> . " for prefix, namespace in KNOWN_PREFIXES.items()) + "\n"
RDF_XML = (
    '<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE rdf:RDF [{}]>'
    f'<rdf:RDF xmlns:rdf="{KNOWN_PREFIXES["rdf"]}" xmlns:swrc="{KNOWN_PREFIXES["swrc"]}">'
    '<swrc:Article rdf:about="#a"><swrc:title>{}</swrc:title></swrc:Article></rdf:RDF>'
)
GRAPHS = {
    "BibSonomy": (
        """<https://example.org/uri/bibtex/1/me> a swrc:InProceedings; swrc:title "Thaw"; swrc:year "2020";
        swrc:month "jul"; swrc:booktitle "Ice"; swrc:keywords "ice moss"; swrc:publisher [swrc:name "Cold Press"];
        swrc:author [a rdf:Seq; rdf:_10 [swrc:name "Al Day"]; rdf:_2 [swrc:name "Bo Wu"]];
        swrc:hasExtraField [swrc:key "doi"; swrc:value "10.5555/a"], [swrc:key "mine"; swrc:value "x"] .""",
        {
            "authors": "Wu, Bo; Day, Al",
            "date": "2020-07",
            "container": "Ice",
            "keywords": ("ice", "moss"),
            "publisher": "Cold Press",
            "doi": "10.5555/a",
            "extras": {"mine": "x"},
        },
    ),
    "dblp": (
        """<https://dblp.org/rec/journals/sn/X20> a dblp:Publication, dblp:Article; dblp:title "Thaw.";
        dblp:doi <https://doi.org/10.5555/a>; dblp:publishedInJournal "Ice"; dblp:publishedIn "Ice"; dblp:hasSignature
        [dblp:signatureDblpName "Al Day"; dblp:signatureOrdinal 10], [dblp:signatureDblpName "Bo Wu 0001";
        dblp:signatureOrdinal 9],
        [a dblp:EditorSignature; dblp:signatureDblpName "Cy Lin"; dblp:signatureOrdinal 1] .""",
        {
            "title": "Thaw",
            "authors": "Wu, Bo; Day, Al",
            "editors": "Lin, Cy",
            "container": "Ice",
            "doi": "10.5555/a",
            "dblp_key": "journals/sn/X20",
            "extras": {},
        },
    ),
    "BIBO": (
        """<a> a bibo:AcademicArticle; dcterms:title "Thaw"; dcterms:date "2020-03-04"; bibo:pageStart 3;
        bibo:pageEnd 9;
        dcterms:creator <day>, <lab>; bibo:authorList (<lab> <day>); dcterms:isPartOf [a bibo:Journal;
        dcterms:title "Ice"] .
        <day> foaf:givenName "Al"; foaf:familyName "Day Wu" . <lab> a foaf:Organization; foaf:name "Polar Lab" .""",
        {"authors": "{Polar Lab}; Day Wu, Al", "date": "2020-03-04", "pages": "3–9", "container": "Ice"},
    ),
    "BIBO with an issue": (
        """<a> a bibo:AcademicArticle; dcterms:title "Thaw"; dcterms:isPartOf [a bibo:Issue; bibo:volume 3;
        bibo:issue 2; dcterms:date "2020"; dcterms:isPartOf [a bibo:Journal; dcterms:title "Ice"]] .""",
        {"date": "2020", "volume": "3", "number": "2", "container": "Ice"},
    ),
    "all names in one text": (
        """<a> dc:title "Thaw"; dc:creator "Wu, Bo and Day, Al" .""",
        {"authors": "Wu, Bo; Day, Al"},
    ),
    "Dublin Core alone": (
        """<a> dc:title "Thaw"; dc:creator "Day, Al"; dc:rights "free" .""",
        {"type": "misc", "authors": "Day, Al", "extras": {"dc:rights": "free"}},
    ),
    "a list in a circle": (
        """<a> dc:title "Thaw"; bibo:authorList <l> . <l> rdf:first "Al Day"; rdf:rest <l> .""",
        {"authors": "Day, Al"},
    ),
}


@pytest.mark.parametrize(("text", "expected"), GRAPHS.values(), ids=GRAPHS)
def test_a_graph(text, expected):
    assert_reads(PREFIXES + text, "turtle", expected)


def test_authors_without_a_list_have_an_uncertain_order():
    assert records(PREFIXES + '<a> dc:title "Thaw"; dc:creator "Al Day", "Bo Wu" .')[0].authors.order == "uncertain"


def test_a_mistake_is_reported_by_line_and_the_rest_is_read():
    statements = ['<a> a swrc:Book; dc:title "One" .', "<b> no:such 1 .", '<c> a swrc:Book; dc:title "Two" .']
    one, two, mistake = read(PREFIXES + "\n".join(statements)).readings
    assert (str(one.record.title), str(two.record.title), mistake.record, mistake.line) == ("One", "Two", None, 3)


def test_honest_entities_are_read():
    assert_reads(RDF_XML.format('<!ENTITY a "Ü"><!ENTITY b "&a;ber">', "&b; Öl"), "rdfxml", {"title": "Über Öl"})


BOMB = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (RDF_XML.format(BOMB, "&e10;"), "expand to more than"),
        (RDF_XML.format("", "<a>" * 200 + "</a>" * 200), "100 deep"),
        (PREFIXES + "<a> <b> " + "[ <c> " * 10**4, "100 deep"),
        (PREFIXES + "<a> <b> " + "<<( <a> <b> " * 10**4, "100 deep"),
        (PREFIXES + '<a> foaf:name "Al Day" .', "no publication"),
    ],
    ids=["entities", "deep XML", "deep Turtle", "deep triples", "no paper"],
)
def test_refusals(text, words):
    (reading,) = read(text).readings
    assert words in reading.messages[0]


def test_nothing_outside_the_file_is_loaded(tmp_path):
    other = tmp_path / "other.json"
    other.write_text(json.dumps({"@context": {"title": KNOWN_PREFIXES["dc"] + "title"}}))
    paper = {"@type": KNOWN_PREFIXES["swrc"] + "Book", "title": "Thaw"}
    with MockServer() as server:
        for address in (other.as_uri(), server.serve_file("/context", other.read_text())):
            for context in (address, [{}, address], {"@import": address}):
                assert not any(records(json.dumps({"@context": context} | paper)))
            assert records(RDF_XML.format(f'<!ENTITY x SYSTEM "{address}">', "&x;")) == [None]
    assert server.requests == []


@pytest.mark.parametrize("name", PAGES)
def test_every_property_of_a_d2r_page_is_written(name):
    (record,) = records(example(name))
    placed = replace(record, placement=Placement("p", tuple(each.family for each in record.authors), (), "v"))
    triples = list(triples_of(placed, CatalogueIris("https://example.org/lab/")))
    written = [
        (prefixed(str(property_)), value)
        for subject, property_, value in triples
        if str(subject) == "https://example.org/lab/resource/papers/p"
    ]
    assert {row.split()[0] for row in example(name).splitlines()[3:]} <= {property_ for property_, _ in written}
    assert ("dc:identifier", Literal(f"DOI {record.doi}")) in written
    assert not any(isinstance(part, BNode) for triple in triples for part in triple)
