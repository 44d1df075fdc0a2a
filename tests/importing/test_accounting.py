"""Every piece of input gets a row or a note."""

import gzip
import io
import random
import zipfile

import pytest
from PIL import Image

from catalog.formats.reading import InputFile, read_files
from catalog.importing.inputs import PASTED_TEXT
from catalog.importing.pasting import split_pasted
from tests.catalogue_state import entry, outcomes

BAD_OPENINGS = [
    "article{k,",
    "@article k,",
    "@{k,",
    "@article[k,",
    "＠article{k,",
    "@article\nk,",
    "{k,",
]
FIRST, LAST = entry("a", title="Signal Boxes"), entry("z", title="Level Crossings")
RIS = "TY  - JOUR\nTI  - Signal Boxes\nDO  - 10.5555/own\nER  - \n"


def opened_with(opening):
    return entry().replace("@article{k,", opening)


def read(data):
    return read_files([InputFile("file", data)])[0]


@pytest.mark.parametrize("opening", BAD_OPENINGS)
def test_a_badly_opened_entry_fails_with_its_line_and_has_not_gone(add_bibtex, opening):
    add_bibtex(FIRST + entry() + LAST)
    report = add_bibtex(FIRST + opened_with(opening) + LAST)
    assert (outcomes(report), report.gone) == (["unchanged", "failed", "unchanged"], [])
    row = report.records[1]
    assert (row["key"], row["line"], row["text"]) == ("k", 6, opened_with(opening).strip())
    assert "as in “@article{k,”" in row["messages"][0]


@pytest.mark.parametrize("before", ["", FIRST, FIRST.replace("2020}}", "2020},"), FIRST.replace("Boxes}", "Boxes")])
def test_it_is_found_alone_at_the_end_and_after_a_broken_entry(before):
    readings = read((before + opened_with("article{k,") + opened_with("@article j,")).encode()).readings
    assert [(one.key, one.record) for one in readings[-2:]] == [("k", None), ("j", None)]


@pytest.mark.parametrize("text", ["% " + entry(), "%" + opened_with("article{k,"), f"@comment{{\n{entry()[1:]}}}\n"])
def test_an_entry_in_a_comment_gets_no_row(text):
    assert [one.key for one in read((FIRST + text).encode()).readings] == ["a"]


@pytest.mark.parametrize(
    ("text", "identifiers"),
    [
        (f"10.5555/a\n{entry(doi='10.5555/own')}doi:10.5555/b, arXiv:2203.00001", "10.5555/a 10.5555/b 2203.00001"),
        (f"{entry()}Please add https://doi.org/10.5555/a too.\n% 10.5555/comment", "10.5555/a"),
        ("".join(f"10.5555/{n}\n" for n in range(30)) + entry(), " ".join(f"10.5555/{n}" for n in range(30))),
        (f"{RIS}\n10.5555/a\n", "10.5555/a"),
    ],
)
def test_identifiers_pasted_beside_an_entry_are_looked_up(text, identifiers):
    pasted = split_pasted(text.replace("\n", "\r\n"))
    assert pasted.identifiers == identifiers.split()
    (reading,) = read(pasted.entries.encode()).readings
    assert reading.record and reading.line == read(text.encode()).readings[0].line


def test_prose_and_slips_among_identifiers_get_rows_of_their_own():
    text = "Here are my two new papers, thanks:\n10.5555/a\n1O.5555/b\nand see 10.5555/c."
    assert split_pasted(text) == ("", ["Here are my two new papers, thanks:", "10.5555/a", "1O.5555/b", "10.5555/c"])


def test_text_without_any_identifier_is_told_about_dois():
    assert "To look up DOIs" in read(split_pasted("1O.5555/b").entries.encode()).readings[0].messages[0]


def test_dois_between_the_entries_of_a_file_are_named(add_bibtex):
    report = add_bibtex(entry(doi="\n10.5555/own\n") + "10.5555/loose\n")
    assert "1 DOI outside any entry, such as 10.5555/loose" in report.notes[0]


def picture(kind):
    Image.effect_noise((40, 40), 50).save(data := io.BytesIO(), kind)
    return data.getvalue()


def word_file():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", "<w/>")
    return data.getvalue()


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"%PDF-1.7\n" + entry().encode(), "a PDF and not a bibliography"),
        (picture("PNG"), "binary file"),
        (picture("JPEG"), "binary file"),
        (gzip.compress(entry().encode(), mtime=0), "binary file"),
        (random.Random(1).randbytes(3000) + b"\n@x{y,\n", "binary file"),
        (word_file(), "zip archive or an Office file"),
    ],
    ids=range(6),
)
def test_a_binary_file_is_called_one(data, said):
    file = read(data)
    (reading,) = file.readings
    assert said in reading.messages[0] and not reading.text and not file.notes


def test_utf_16_in_another_script_is_no_binary_file():
    (reading,) = read(entry(title="Воздушные змеи " * 9).encode("utf-16")).readings
    assert str(reading.record.title).startswith("Воздушные")


@pytest.mark.parametrize("text", [entry() + RIS, RIS * 3 + entry()])
def test_records_of_a_second_format_are_named(add_bibtex, text):
    assert "mixes BibTeX and RIS, and 1 record went unread" in add_bibtex(text).notes[0]


@pytest.mark.parametrize("line", ["10,5555/b", "Smith, J. (2020). A plain citation."])
def test_other_text_beside_an_entry_is_named_if_it_was_pasted(add_bibtex, line):
    text = f"% A comment\n{entry()}{line}\n"
    assert not add_bibtex(text).notes
    assert add_bibtex(text, PASTED_TEXT).notes[0].endswith(f"such as line 7: {line}")
