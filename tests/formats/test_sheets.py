import csv
import io
import zipfile
from datetime import datetime

import openpyxl
import pytest

from catalog.bibliography.names import Byline, Name
from catalog.bibliography.record import Record
from catalog.bibliography.richtext import RichText
from catalog.formats.reading import InputFile, read_files
from catalog.formats.sheets import csv_text, xlsx
from tests.formats.reading_aids import assert_reads, read, records

PLAIN = {"title": "Thaw, Again", "authors": "Käs, Jörg; Wu, Bo", "date": "2020", "container": "Ice", "type": "article"}
SHEETS = {
    "typed names": (
        'Title,Author(s)\nThaw,"Ilka Marsland, Hugh Drummelow"',
        {"authors": "Marsland, Ilka; Drummelow, Hugh"},
    ),
    "Zotero": (
        'Key,Item Type,Author,Title,Publisher,Type,Extra,Manual Tags\nAB12,thesis,"Day Wu, Al Bo",'
        "Thaw,Polar U,MSc,PMID: 7,a; b c",
        {
            "key": "",
            "type": "mastersthesis",
            "authors": "Day Wu, Al Bo",
            "institution": "Polar U",
            "genre": "MSc",
            "pmid": "7",
            "keywords": ("a", "b c"),
        },
    ),
    "Scopus": (
        "Authors,Author full names,Title,Source title,Page start,Page end,Abstract,Document Type,"
        "Publication Stage,Source\n"
        'Day A.; Wu B.,"Day, Al (57190000001); Wu, Bo (57190000002)",Thaw,Ice,3,9,'
        "[No abstract available],Conference paper,Article in press,Scopus",
        {
            "authors": "Day, Al; Wu, Bo",
            "container": "Ice",
            "pages": "3–9",
            "abstract": "",
            "type": "inproceedings",
            "status": "accepted",
        },
    ),
    "older Scopus": ('Authors,Title\n"Day A.B., van Wu B.",Thaw', {"authors": "Day, A. B.; van Wu, B."}),
    "Google Scholar": (
        'Authors,Title,Publication\n"Day, Al M; ",Thaw,Proceedings of the 3rd Ice Meeting',
        {"authors": "Day, Al M", "type": "inproceedings"},
    ),
    "counted rows": (
        "No.,Title,Year,Month,Volume\n1,Thaw,2020.0,March,12.0",
        {"number": "", "date": "2020-03", "volume": "12"},
    ),
    "thousands": ('Title,Year,Volume\nThaw,2.014,"8,806"', {"date": "2014", "volume": "8806"}),
    "serial date": ("Title,Date\nThaw,43894", {"date": "2020-03-04"}),
    "short year": ("Title,Year,Date\nThaw,2020,15/3/20", {"date": "2020-03-15"}),
    "short year, with day or month first": ("Title,Year,Date\nThaw,2020,3/4/20", {"date": "2020"}),
    "short year and no day": ("Title,Year,Date\nThaw,2020,Mar-20", {"date": "2020-03"}),
    "arXiv id as a number": ("Title,arXiv\nThaw,2203.0123", {"arxiv": "2203.01230"}),
    "early arXiv id as a number": ("Title;arXiv\nThaw;704,001", {"arxiv": "0704.0010"}),
    "values that are also headers": ("Title,Type,Venue\nThaw,Paper,Journal", {"title": "Thaw"}),
    "links": (
        "Title,URL,Code\nThaw,https://doi.org/10.5555/a,C:\\x",
        {"doi": "10.5555/a", "extras": {"code": "C:\\x"}},
    ),
}


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        'Title,Authors,Year,Journal\n"Thaw, Again","Käs, Jörg; Wu, Bo",2020,Ice',
        'Our papers;;;\n\nTITLE ;authors;Year;Journal\n;;;\nThaw, Again;"Jörg Käs; Bo Wu";2020;Ice\r\n'.encode(
            "cp1252"
        ),
        "Jahr\tTitel\tAutor(en)\tZeitschrift\n2020\tThaw, Again\tJörg Käs and Bo Wu\tIce".encode("utf-16"),
        'sep=,\nTitle, Authors, Year, Journal\n"Thaw, Again", "Käs, Jörg\nWu, Bo", 2020, Ice\nTitle,'
        " Authors, Year, Journal",
    ],
)
def test_a_sheet_as_people_save_it(content):
    assert_reads(content, "csv", PLAIN)


@pytest.mark.parametrize(("text", "expected"), SHEETS.values(), ids=SHEETS)
def test_columns(text, expected):
    assert_reads(text, "csv", expected)


def test_a_second_table_has_its_own_header():
    found = records("Title,Authors\nThaw,Al Day\n\nYear,Authors,Title\n2021,Bo Wu,Frost")
    assert [(str(one.title), str(one.authors), one.year) for one in found] == [
        ("Thaw", "Al Day", None),
        ("Frost", "Bo Wu", 2021),
    ]


def test_an_unknown_status_is_reported():
    unknown, known = read("Title,Status\nThaw,on the back burner\nFrost,Published").readings
    assert "counts as published" in unknown.messages[0] and known.messages == []


def test_unused_columns_are_named_and_kept():
    (reading,) = read("Title,Year,Who pays,Empty\nThaw,2020,Bo,").readings
    assert reading.messages == ["These columns were not used, and are kept as private fields: Who pays."]
    assert reading.record.extras == {"who-pays": "Bo"}


@pytest.mark.parametrize(
    ("row", "words"), [('"Open,2020', "quotation mark"), ("Thaw, Again,2020", "more cells"), ("Total,", "heading")]
)
def test_a_bad_row_fails_alone(row, words):
    bad, good = read(f'Title,Year\n{row}\n"Frost",2021').readings
    assert (bad.line, bad.record, str(good.record.title), good.line) == (2, None, "Frost", 3)
    assert words in bad.messages[0]


def test_a_workbook():
    rows = [
        ["Our papers"],
        [],
        ["Title", "Authors", "Year", "Journal"],
        ["Thaw, Again", "Jörg Käs_x000D_\nBo Wu", 2020.0, "Ice"],
    ]
    content = workbook(Notes=[["Ask Bo"]], Papers=rows)
    assert_reads(content, "xlsx", PLAIN)
    (reading,) = read(content).readings
    assert reading.line == 4 and reading.messages[-1].endswith("were not read: Notes.")


@pytest.mark.parametrize("pages", [datetime(2024, 3, 9), "9-Mar", "Mar-45", "09.03.2024", "3/9/2024"])
def test_pages_that_became_a_date_are_reported(pages):
    (reading,) = read(workbook(Papers=[["Title", "Pages"], ["Thaw", pages]])).readings
    assert "turned its pages into a date" in reading.messages[0]


def test_a_workbook_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_EXPANDED_CHARS", 2**20)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 2**21)
    assert "unpacks to more than" in read(file.getvalue()).readings[0].messages[0]


@pytest.mark.parametrize("title", ["=1+1", "+ve ions", "-40 degrees", "@home", "'=quoted", "#N/A"])
def test_a_cell_like_a_formula_stays_text(title):
    record = Record(title=RichText(title))
    text, data = "".join(csv_text.write([record])), b"".join(xlsx.write([record]))
    assert not any(cell.startswith(tuple("=+-@")) for row in csv.reader(io.StringIO(text)) for cell in row)
    cell = openpyxl.load_workbook(io.BytesIO(data)).active["D2"]
    assert (cell.value, cell.data_type) == (title, "s")
    assert records(text) == records(data) == [record]


def test_a_byline_too_long_for_one_cell_survives():
    names = tuple(Name(f"Marsland{'x' * (number % 9)}", "Ilka Maria") for number in range(3000))
    record = Record(title=RichText("Thaw"), authors=Byline(names))
    assert records(b"".join(xlsx.write([record]))) == [record]


@pytest.mark.parametrize(
    "pasted", ["TY  - JOUR\nTI  - Other\nER  - ", "%0 Book\n%T Other", "@misc{k,\ntitle = {Other}}"]
)
def test_another_format_in_a_cell_is_only_text(pasted):
    (file,) = read_files([InputFile("list", f'Title,Year,Note\nKites,2020,"See:\n{pasted}"\n'.encode())])
    assert (file.format, [str(reading.record.title) for reading in file.readings]) == ("csv", ["Kites"])
