"""Every export reads back as the same Records, and other programs read it too."""

import json
import shutil
import subprocess

import pytest
import rispy
from msgspec.structs import replace
from pyoxigraph import RdfFormat, parse
from rdflib import Graph

from catalog.bibliography.dates import PartialDate
from catalog.bibliography.links import Link, LinkKind
from catalog.bibliography.names import Byline, Name, Order
from catalog.bibliography.record import TEXT_FIELDS, PaperType, Placement, Record, Status
from catalog.bibliography.richtext import RichText
from catalog.formats.rdf.writing import CatalogueIris, triples_of
from catalog.formats.table import WRITABLE
from tests.formats.reading_aids import read, records

FILE_FORMATS = ["endnote", "ris", "csl-json", "csv", "xlsx"]
RDF_SYNTAXES = {"turtle": "turtle", "rdfxml": "xml", "ntriples": "nt", "jsonld": "json-ld"}

NAMES = (
    Name("Dyke", "Abel", "van", "Jr."),
    Name("Arrieta Valdemoro", "Nuria Maria", equal_contribution=True),
    Name("Frost, Snow and Ice; Partners", is_organisation=True),
    Name("Wang", "Wei", homonym="0001", orcid="0000-0002-1825-0097"),
    Name("Wang", "Wei", homonym="0002"),
    Name("王", "伟"),
    Name("Penhale Stroyan"),
)
SIMPLE = Record(
    key="day2020",
    type=PaperType.ARTICLE,
    title=RichText("Thaw Sensors"),
    authors=Byline((Name("Day", "Cy"), Name("Dyke", "Abel", "van"))),
    date=PartialDate(2020, 3),
    container="Ice & Snow",
    pages="3–9",
    doi="10.5555/a",
    keywords=("sea ice", "moss"),
)
FULL = replace(
    SIMPLE,
    **{name: f"The {name}" for name in TEXT_FIELDS[:-6] if name not in ("pages", "open_access", "open_url")},
    open_access="green",
    open_url="https://example.org/open_copy?a=1&b=%20#c",
    title=RichText("<keep>Über</keep> <i>H<sub>2</sub>O</i> &lt;b&gt;&amp;amp;&lt;/b&gt; <math>\\sqrt{s}</math>."),
    abstract=RichText("One.\n\nER -\n\n%0 Book"),
    authors=Byline(NAMES, and_others=True, order=Order.UNCERTAIN),
    editors=Byline(NAMES[:3]),
    date=PartialDate(2020, 3, 4),
    status=Status.ACCEPTED,
    pages="B2-7–B2-19",
    arxiv="2203.01234",
    pmid="12",
    dblp_key="conf/ice/Day20",
    isbn="978-3-319-14312-5",
    issn="1759-8486",
    links=tuple(Link(kind, f"https://example.org/{kind}/{end}") for kind in LinkKind for end in ("z;[1]#a#b", "a%")),
    keywords=("Smith, J.", "a; b"),
    selected=True,
    hidden=True,
    container_is_derived=True,
    crossref="parent",
    extras={"mine": "TY - JOUR", "doi": "none", "annote": "=x"},
)
RECORDS = [
    *(replace(FULL, type=type_, key=f"k{type_}") for type_ in PaperType),
    *(Record(title=RichText("Bare Bones"), type=type_, key=f"b{type_}") for type_ in PaperType),
    SIMPLE,
    replace(SIMPLE, key="2020", keywords=("machine learning",), status=Status.RETRACTED, authors=Byline(NAMES[1:2])),
    replace(SIMPLE, key="conf/ice/Day20", title=RichText("A Stop."), type=PaperType.PHDTHESIS, institution="Polar U"),
    replace(SIMPLE, key="link", doi="", links=(Link(LinkKind.WEB, "https://doi.org/10.5555/a"),), note="In press"),
]


def exported(format_name, papers):
    if format_name in WRITABLE:
        return b"".join(
            part.encode() if isinstance(part, str) else part for part in WRITABLE[format_name].write(papers)
        )
    graph = Graph()
    for number, paper in enumerate(papers):
        placement = Placement(f"p{number}", tuple(f"a{index}" for index in range(len(paper.authors))), (), "v")
        graph += triples_of(replace(paper, placement=placement), CatalogueIris("https://example.org/lab/"))
    return graph.serialize(format=RDF_SYNTAXES[format_name], encoding="utf-8")


@pytest.mark.parametrize("format_name", [*FILE_FORMATS, *RDF_SYNTAXES])
def test_an_export_reads_back_unchanged(format_name):
    file = read(exported(format_name, RECORDS))
    assert (file.format, len(file.readings)) == (format_name, len(RECORDS))
    by_key = {reading.record.key: reading.record for reading in file.readings}
    for record in RECORDS:
        assert by_key[record.key] == record


@pytest.mark.parametrize("format_name", ["endnote", "ris", "csl-json", "csv", "ntriples"])
def test_an_ordinary_paper_needs_no_annex(format_name):
    assert b"pubshelf" not in exported(format_name, [SIMPLE])


def test_rdf_is_strictly_valid():
    data = exported("ntriples", [FULL])
    assert len(list(parse(data, RdfFormat.N_TRIPLES))) == data.count(b" .\n")


@pytest.mark.parametrize("format_name", ["endnote", "ris"])
@pytest.mark.parametrize("line_break", ["\n", "\r", "\u2028", "\x85"])
def test_a_line_break_cannot_forge_a_tag(format_name, line_break):
    forged = line_break.join(["x", "ER  - ", "TY  - BOOK", "%0 Book", "%A Forger", "AU  - Forger"])
    record = replace(SIMPLE, key=forged, container=forged, note=forged, keywords=(forged,), extras={"mine": forged})
    (back,) = records(exported(format_name, [record]))
    assert back.authors == SIMPLE.authors


def test_what_was_edited_in_an_export_outranks_its_annex():
    text = exported("ris", [FULL]).decode()
    text = text.replace("TI  - Über", "TI  - Unter").replace("AU  - Wang, Wei", "AU  - Lin, Cy", 1)
    (back,) = records(text)
    assert str(back.title).startswith("Unter") and back.authors.names[3] == Name("Lin", "Cy")


@pytest.mark.parametrize("format_name", ["endnote", "ris", "csl-json", "csv"])
def test_text_exports_stream(format_name):
    papers = iter(RECORDS)
    next(part for part in WRITABLE[format_name].write(papers) if "Über" in part)
    assert len(list(papers)) == len(RECORDS) - 1


def test_rispy_reads_our_ris():
    (entry,) = rispy.loads(exported("ris", [SIMPLE]).decode())
    assert (entry["title"], entry["authors"], entry["end_page"]) == ("Thaw Sensors", ["Day, Cy", "van Dyke, Abel"], "9")


@pytest.mark.parametrize(("format_name", "reader"), [("csl-json", "csljson"), ("ris", "ris")])
def test_pandoc_reads_it(format_name, reader):
    if (
        not shutil.which("pandoc")
        or reader not in subprocess.check_output(["pandoc", "--list-input-formats"], text=True).split()
    ):
        pytest.skip(f"needs a pandoc that reads {reader}")
    items = json.loads(
        subprocess.check_output(["pandoc", "-f", reader, "-t", "csljson"], input=exported(format_name, RECORDS))
    )
    simple = next(item for item in items if item["id"] == "day2020")
    assert (len(items), simple["title"], simple["author"][0]["family"]) == (len(RECORDS), "Thaw Sensors", "Day")


def test_csl_items_keep_to_the_schema():
    """The schema of CSL 1.0.2 allows no variable, type or part of a name beyond those that it lists."""
    texts = """id type title abstract container-title collection-title volume issue number page chapter-number edition
        version genre publisher publisher-place language note status keyword DOI PMID ISBN ISSN URL""".split()
    types = """article article-journal book chapter dataset document manuscript pamphlet paper-conference patent report
        software thesis""".split()
    for item in json.loads(exported("csl-json", RECORDS)):
        assert item["type"] in types and item["id"]
        assert {name for name, value in item.items() if isinstance(value, str)} <= {*texts}
        assert item.keys() - texts <= {"author", "editor", "issued", "custom"}
        for name in item.get("author", []) + item.get("editor", []):
            assert name.keys() <= {"family", "given", "non-dropping-particle", "suffix", "literal"}
