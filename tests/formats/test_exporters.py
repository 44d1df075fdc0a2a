"""What particular exporters write, and the types, statuses and links that follow from a record's values."""

import json

import pytest
from msgspec.structs import replace

from catalog.bibliography.record import PaperType, Status
from catalog.formats import bibtex
from catalog.formats.reading import InputFile, read_files
from catalog.formats.table import WRITABLE
from tests.formats.reading_aids import read, records, shown


def entry(fields, type_="article"):
    return f"@{type_}{{k, title = {{Thaw}},\n {fields}}}"


def ris(type_, *lines):
    return "\n".join([f"TY  - {type_}", "TI  - Thaw", *lines, "ER  - "])


def csl(**variables):
    return json.dumps({"title": "Thaw", **variables})


LNCS = "series = {Lecture Notes in Computer Science}"
CASES = [
    # Syntax
    (entry(r"\volume = {4}, @pages = {1--2}, #number = 3, _note = {x}, year = 2020"),
     {"volume": "", "pages": "", "date": "2020",
      "extras": {"off-volume": "4", "off-pages": "1--2", "off-number": "3", "off-_note": "x"}}),
    (entry("year = 2020", "['JournalArticle', 'Conference']"), {"type": "inproceedings", "date": "2020"}),
    (entry("year = 2020", "journal-article"), {"type": "article"}),
    (entry("year = 2020", "Book Section"), {"type": "incollection"}),
    (entry("year = 2020", "letter"), {"type": "misc"}),
    # Names
    (entry("author = {family=Wolk, given=Sanne, prefix=van der, useprefix=true and given = Jo, family = Brak}"),
     {"authors": "van der Wolk, Sanne; Brak, Jo"}),
    (entry(r"author = {Mars$^{1,2}$, Ilka and Hugh Drum\textsuperscript{a} and Bodnari\ifmmode c\else \'{c}\fi{}, M.}"),
     {"authors": "Mars, Ilka; Drum, Hugh; Bodnarić, M."}),
    (entry("author = {Mars, Ilka (Tides and Moorings, Dunwick) and Drum, Hugh}"),
     {"authors": "Mars, Ilka; Drum, Hugh"}),
    (r'@preamble{"\def\polhk#1{\setbox0=\hbox{#1}}"}' + entry(r"author = {W\polhk{e}glin, A.}"),
     {"authors": "Węglin, A."}),
    (ris("JOUR", "AU  - Ilka R. Mars, Hugh Drum"), {"authors": "Mars, Ilka R.; Drum, Hugh"}),
    (ris("JOUR", "AU  - Arrieta Valdemoro, Nuria Maria", "AU  - Ministry of Tides and Moorings"),
     {"authors": "Arrieta Valdemoro, Nuria Maria; {Ministry of Tides and Moorings}"}),
    (ris("JOUR", "AU  - Kai Lun NG", "AU  - Hugh Drum"), {"authors": "NG, Kai Lun; Drum, Hugh"}),
    ("%0 Book\n%T Thaw\n%A Mars I, Drum HK, Vash L", {"authors": "Mars, I.; Drum, H. K.; Vash, L."}),
    (csl(author=[{"family": "Thorn, PhD", "given": "Dr. Abel"}]), {"authors": "Thorn, Abel"}),
    # Theses
    (ris("THES"), {"type": "thesis"}),
    (ris("THES", "M3  - Ph.D."), {"type": "phdthesis"}),
    ("%0 Thesis\n%T Thaw", {"type": "thesis"}),
    (csl(type="dissertation", degree=["M.S."]), {"type": "mastersthesis"}),
    (csl(type="thesis", genre="Habilitation"), {"type": "thesis", "genre": "Habilitation"}),
    (entry("year = 2020", "thesis"), {"type": "thesis"}),
    (entry("type = {phdthesis}", "thesis"), {"type": "phdthesis", "genre": ""}),
    (entry("year = 2020", "phdthesis"), {"type": "phdthesis"}),
    (entry("type = {Predoctoral report}", "mastersthesis"), {"type": "mastersthesis"}),
    ("Title,Type\nThaw,Thesis (PhD)", {"type": "phdthesis"}),
    # Preprints
    (entry("doi = {10.1101/2020.05.05.999991}"), {"type": "preprint", "container": "bioRxiv"}),
    (ris("JOUR", "DO  - 10.64898/2026.01.05.26999991"), {"type": "preprint", "container": "medRxiv"}),
    (csl(type="article-journal", DOI="10.21203/rs.3.rs-1/v1"), {"type": "preprint", "container": "Research Square"}),
    (entry("doi = {10.1101/gr.999991.1}"), {"type": "article"}),
    (entry("doi = {10.1101/999991}, journal = {Tides}"), {"type": "article"}),
    # Conference papers
    (entry("journal = {Sheds}, type = {Conference paper}"), {"type": "inproceedings", "genre": ""}),
    (entry("journal = {Sheds}, document_type = {Book Chapter}"), {"type": "incollection"}),
    (ris("JOUR", "T2  - Sheds", "M3  - Conference Paper"), {"type": "inproceedings"}),
    (entry("journal = {Lecture Notes in Computer Science (including subseries)}"), {"type": "inproceedings"}),
    (entry(f"booktitle = {{Euro-Damp 2021: Damp Processing}}, {LNCS}", "incollection"), {"type": "inproceedings"}),
    (entry("booktitle = {Sheds: 4th International Workshop}, doi = {10.1007/978-3-0-1_2}", "inbook"),
     {"type": "inproceedings"}),
    (csl(type="book-chapter", assertion=[{"name": "conference_name", "value": "Sheds"}]), {"type": "inproceedings"}),
    (entry(f"booktitle = {{Essays for Ilka Mars}}, {LNCS}", "incollection"), {"type": "incollection"}),
    (entry("booktitle = {The Congress of Dunwick}", "incollection"), {"type": "incollection"}),
    # Statuses
    (entry("year = 2020", "unpublished"), {"status": "unpublished"}),
    (entry("note = {Submitted to Tides}", "unpublished"), {"status": "submitted"}),
    (ris("UNPB"), {"status": "unpublished"}),
    (entry("pubstate = {inpreparation}"), {"status": "unpublished"}),
    (entry("note = {With letters previously unpublished}"), {"status": "published"}),
    # Article numbers
    (entry("Article-Number = {{79}}"), {"pages": "79"}),
    (entry("art_number = {e12}"), {"pages": "e12"}),
    (entry("pages = {1--9}, article-number = {79}"), {"pages": "1–9", "extras": {"article-number": "79"}}),
    # Links
    (entry("url = {https://example.org/a.PDF?dl=1}"), {"links": ["pdf https://example.org/a.PDF?dl=1"]}),
    (ris("JOUR", "UR  - https://example.org/?about=a.pdf"), {"links": ["web https://example.org/?about=a.pdf"]}),
    (entry("slides = {https://example.org/a.pdf}"), {"links": ["slides https://example.org/a.pdf"]}),
    # Tables
    ("PMID,Title,Citation,Journal/Book,Publication Year\n"
     "1,Thaw,J Shed Med. 2020 Mar 5;12(3):101-9. Epub 2019.,J Shed Med,2020",
     {"type": "article", "container": "J Shed Med", "date": "2020-03-05", "volume": "12", "number": "3",
      "pages": "101–109"}),
    ('Title,PMID\nThaw,"32,000,001"', {"pmid": "32000001"}),
    ("Item Title,Publication Title,Journal Volume,Item DOI,Content Type\nThaw,Tides,4,10.5555/1,Article",
     {"type": "article", "container": "Tides", "volume": "4", "doi": "10.5555/1"}),
]  # fmt: skip


@pytest.mark.parametrize(("content", "expected"), CASES)
def test_a_record_is_read_and_survives_bibtex(content, expected):
    (record,) = records(content)
    assert shown(record, expected) == expected
    (copy,) = records("".join(bibtex.write([replace(record, key="k")], everything=True)))
    assert shown(copy, expected) == expected


@pytest.mark.parametrize(
    ("pages", "is_reported"), [("210--201", True), ("S24-S18", True), ("1234-9", False), ("98-103", False)]
)
def test_pages_that_run_backwards_are_reported(pages, is_reported):
    (reading,) = read(entry(f"pages = {{{pages}}}")).readings
    assert any("run backwards" in message for message in reading.messages) == is_reported


@pytest.mark.parametrize(
    ("year", "is_reported"), [(199, True), (1099, True), (2204, True), (1687, False), (2024, False)]
)
def test_an_unlikely_year_is_kept_and_reported(year, is_reported):
    (reading,) = read(entry(f"year = {year}")).readings
    assert (reading.record.year, any("typing error" in message for message in reading.messages)) == (year, is_reported)


def exported(record, format_name):
    return "".join(WRITABLE[format_name].write([record]))


@pytest.mark.parametrize("format_name", ["bibtex", "biblatex", "ris", "endnote", "csl-json", "csv"])
@pytest.mark.parametrize(
    ("content", "chosen"),
    [
        (entry("doi = {10.1101/999991}"), {"type": PaperType.ARTICLE, "container": ""}),
        (entry(f"booktitle = {{SHED 2012}}, {LNCS}", "incollection"), {"type": PaperType.INCOLLECTION}),
        (entry("year = 2020", "unpublished"), {"status": Status.PUBLISHED}),
        (entry("year = 2020", "phdthesis"), {"type": PaperType.THESIS}),
    ],
)
def test_a_type_or_status_that_an_editor_chose_survives_an_export(content, chosen, format_name):
    record = replace(records(content)[0], **chosen)
    assert records(exported(record, format_name)) == [record]


@pytest.mark.parametrize(
    ("format_name", "field"), [("bibtex", "url = {"), ("ris", "UR  - "), ("endnote", "%U "), ("csl-json", '"URL": "')]
)
def test_a_pdf_that_is_the_only_link_is_exported_as_the_url(format_name, field):
    (record,) = records(entry("url = {https://example.org/a.pdf}"))
    assert f"{field}https://example.org/a.pdf" in exported(record, format_name)


def test_a_wrong_encoding_is_refused_with_the_line():
    data = "@misc{k,\r\n title = {Thaw},\r\n author = {Käs, Jörg}}".encode("cp1252")
    (file,) = read_files([InputFile("a.bib", data)], encoding="utf-8")
    assert (file.readings[0].line, file.readings[0].messages[0][:31]) == (3, "Line 3 cannot be read as utf-8.")
