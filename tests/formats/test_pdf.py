"""What is guessed from the first pages of a PDF."""

import zlib

import pytest

from catalog.formats.pdf import process
from catalog.formats.pdf.process import PdfProcess
from catalog.formats.pdf.reading import guess_paper
from tests.pdfs import ABSTRACT, PROSE, TITLE, Text, first_page, paper_pdf, paragraph, pdf, scan

WHOLE_ABSTRACT = " ".join(ABSTRACT).replace("how- ever", "however")


@pytest.fixture(scope="module")
def read():
    with PdfProcess() as shared:
        yield lambda *pages, **metadata: guess_paper(shared, pdf(*pages, **metadata)).record


def names(record):
    return [str(name) for name in record.authors]


def test_a_first_page_gives_title_authors_abstract_year_and_doi(read):
    foot = paragraph(["© 2021 Leeward Press", "https://doi.org/10.5555/kites.21"], 750, 8)
    record = read(first_page("Stable Kites in Gusty\nWind over Open Water^*^", more=foot), Title="paper-final.dvi")
    assert (record.title.as_plain(), record.abstract.as_plain()) == (TITLE, WHOLE_ABSTRACT)
    assert (names(record), record.doi, record.year) == (["Ilka Marsland", "Tobit Grünewald"], "10.5555/kites.21", 2021)


@pytest.mark.parametrize(
    ("printed", "stated", "title"),
    [
        ("Efﬁcient Kites for ﬂat Coasts", "", "Efficient Kites for flat Coasts"),
        ("Kites for the Caf´e on the Coast", "", "Kites for the Café on the Coast"),
        (
            "Kites That Are Self-\nSteering and Oscil-\nlation Proof",
            "",
            "Kites That Are Self-Steering and Oscillation Proof",
        ),
        ("KITES WITH LIDAR: A STUDY OF 3D WIND", "", "Kites with LiDAR: A Study of 3D Wind"),
        ("KITES OVER THE NORTH SEA", "Kites over the North sea", "Kites over the North sea"),
        ("Kites <b> & $5 Strings for All", "", "Kites <b> & $5 Strings for All"),
    ],
)
def test_a_title_is_as_its_author_typed_it(read, printed, stated, title):
    page = first_page(printed, prose=[*PROSE, "We measured the wind with a LiDAR on the beach."])
    assert read(page, Title=stated).title.as_plain() == title


@pytest.mark.parametrize(
    "banner",
    [
        [Text("Journal of Tethered Flight and Sailing", 50, 24)],
        [Text("RESEARCH ARTICLE", 88, 17, is_bold=True)],
        [Text("windcraft", 50, 30)],
        [Text("Wind Craft and Tethered Flight", 50, 22)],
        [Text("Wind Craft and Flight 12 (2021) 10-19", 30, 7), Text("Wind Craft and Flight", 84, 20)],
        [Text("arXiv:2103.00042v2 [cs.RO] 4 May 2021", 560, 20, 30, is_turned=True)],
    ],
)
def test_larger_type_is_not_always_the_title(read, banner):
    assert read(first_page(more=banner)).title.as_plain() == TITLE


def test_a_page_full_of_digits_and_labels_is_no_obstacle(read):
    figure = [Text("1" * 60 + "x", 600, 4), Text("I" * 60 + "x", 150, 8)]
    figure += [Text("x", 610 + 3 * (number // 60), 2, 10 * (number % 60)) for number in range(3000)]
    assert read(first_page(more=figure)).title.as_plain() == TITLE


def test_a_table_of_contents_is_not_taken_for_garbled_text(read):
    contents = paragraph(["Kites" + " ." * 80] * 50, 100)
    assert read(first_page(), contents).title.as_plain() == TITLE


def test_the_metadata_adds_a_subtitle_only_if_the_page_prints_it(read):
    whole = f"{TITLE}: A field study"
    assert read(first_page(more=[Text("A field study", 132, 13)]), Title=whole).title.as_plain() == whole
    assert read(first_page(), Title=whole).title.as_plain() == TITLE


def test_a_cover_sheet_is_passed_over_but_gives_its_doi(read):
    cover = [
        Text("Leeward Open Archive of Scholarly Works", 80, 26),
        Text("Odile Vance", 120, 12),
        *paragraph([f"To cite this article: Marsland (2021) {TITLE},", "DOI: 10.5555/kites.21"], 300),
    ]
    record = read(cover, first_page())
    assert (record.title.as_plain(), names(record)[0], record.doi) == (TITLE, "Ilka Marsland", "10.5555/kites.21")
    assert record.abstract.as_plain() == WHOLE_ABSTRACT


@pytest.mark.parametrize(
    "lines",
    [
        [Text("Ilka Marsland^a,*^, Ren´e van Dam^b^, and B. Okoro^a^", 150, 12)],
        [Text("Ilka Marsland^1^ · René van Dam^2^ · B. Okoro^1^", 150, 12), Text("^1^Port Leeward", 164, 12)],
        [Text("Ilka Marsland, Senior Member, IEEE, René van Dam, and B. Okoro, Fellow, IEEE", 150, 11)],
        [Text("Ilka Marsland, PhD; René van Dam, MD, MSc; B. Okoro, MD", 150, 11)],
        paragraph(["Ilka Marsland, René", "van Dam & B. Okoro", "Leeward University", "Port Leeward"], 150, 12),
        paragraph(["ILKA MARSLAND, Sail Works, Norway", "RENÉ VAN DAM, Sail Works, Norway", "B. OKORO, Ropes"], 150),
        [Text("Ilka Marsland    René van Dam    B. Okoro", 150, 12)],
        [Text("Odile Vance", 135, 7, 10), Text("Ilka Marsland !, René van Dam #, B. Okoro", 150, 12)],
        [Text("Lessons Learned", 130, 13, is_bold=True), Text("Ilka Marsland^1^, René van Dam, B. Okoro", 155, 11)],
        [Text("Tether Trials", 130, 13), Text("Ilka Marsland, René van Dam, B. Okoro", 155, 11)],
        [
            *(Text(name, 150, 12, left) for name, left in (("Ilka Marsland", 72), ("René van Dam", 250))),
            *(Text("Port Leeward", 163, 10, left) for left in (72, 250)),
            Text("B. Okoro", 200, 12, 160),
        ],
    ],
)
def test_names_are_told_from_marks_degrees_places_and_subtitles(read, lines):
    page = [Text(TITLE, 110, 17), *lines, Text("Abstract", 240), *paragraph(PROSE, 256)]
    assert names(read(page)) == ["Ilka Marsland", "René van Dam", "B. Okoro"]


@pytest.mark.parametrize(
    "lines",
    [
        paragraph([f"Abstract—{ABSTRACT[0]}", *ABSTRACT[1:], "Index Terms—kites, wind"], 200, 9),
        [Text("Abstract", 186), *paragraph(ABSTRACT, 200, 9), *paragraph(["in the other column"] * 3, 200, 9, 394)],
        [*paragraph(ABSTRACT, 200, 9), Text("CCS Concepts: Kites", 240, 9)],
        [Text("Keywords: kites", 216, 8), Text("A B S T R A C T", 200, 10, 200), *paragraph(ABSTRACT, 216, 9, 200)],
    ],
)
def test_an_abstract_is_found_in_several_layouts(read, lines):
    page = [Text(TITLE, 110, 17), Text("Ilka Marsland", 150, 12), *lines, Text("1 Introduction", 300)]
    assert read([*page, *paragraph(PROSE, 320)]).abstract.as_plain() == WHOLE_ABSTRACT


@pytest.mark.parametrize(
    ("lines", "doi"),
    [
        ([Text("Wind Craft 12 (2021), doi:10.5555/kites.21", 30, 8)], "10.5555/kites.21"),
        ([Text("Digital Object Identifier 10.5555/KITES.2021.7", 650, 8)], "10.5555/KITES.2021.7"),
        (
            paragraph(["Citation: Marsland I (2021) Kites. https://doi.org/10.5555/", "kites.21"], 600, 8),
            "10.5555/kites.21",
        ),
        ([Text("https://doi.org/10.1145/nnnnnnn.nnnnnnn", 750, 8)], ""),
        ([Text("https://doi.org/10.1145/1122445.1122456", 750, 8)], ""),
        ([Text("Digital Object Identifier 10.1109/ACCESS.2017.DOI", 30, 8)], ""),
        ([Text("^1^https://doi.org/10.5555/cited.19", 750, 8)], ""),
        ([Text("as was shown by Okoro (doi:10.5555/cited.19) in a trial", 484)], ""),
        ([Text("https://doi.org/10.5555/cited.19", 484)], ""),
        ([Text("References", 600), *paragraph(["Okoro, B. (2019). Ropes.", "doi:10.5555/cited.19"], 620)], ""),
        ([Text("The original article can be found at https://doi.org/10.5555/cited.19", 750, 8)], ""),
        ([Text("DOI 10.5281/zenodo.1234", 750, 8)], ""),
    ],
)
def test_only_a_papers_own_doi_is_taken(read, lines, doi):
    assert read(first_page(more=lines)).doi == doi


def test_only_the_stamp_gives_an_arxiv_id(read):
    cited = Text("See also arXiv:1901.00007v1 for the proof.", 500)
    stamp = Text("arXiv:2103.00042v2 [cs.RO] 4 May 2022", 560, 20, 30, is_turned=True)
    record = read(first_page(more=[cited, stamp]))
    assert (record.arxiv, record.type, record.year) == ("2103.00042", "preprint", 2021)
    assert read(first_page(more=[cited])).arxiv == ""


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf(first_page(), is_encrypted=True), "password"),
        (scan(), "scan"),
        (pdf(paragraph(["!#$ %&a* +=b>? @[]"] * 20, 100)), "fonts"),
        (paper_pdf()[:200], "damaged"),
    ],
    ids=["encrypted", "scanned", "garbled", "cut short"],
)
def test_an_unreadable_pdf_has_its_cause_named(data, cause):
    with PdfProcess() as reader:
        guess = guess_paper(reader, data)
    assert guess.record is None and cause in guess.problem


@pytest.mark.parametrize(("limit", "value"), [("SECONDS", 0.3), ("MEMORY_MB", 150)])
def test_a_pdf_past_a_limit_fails_alone(monkeypatch, limit, value):
    drawing = zlib.compress(b"BT /F0 1 Tf (Kite) Tj ET\n" * 3_000_000)
    stream = b"<</Filter/FlateDecode/Length %d>>\nstream\n%b" % (len(drawing), drawing)
    heavy = pdf([]).replace(b"<</Length 0>>\nstream\n", stream)
    with PdfProcess() as reader:
        with monkeypatch.context() as patched:
            patched.setattr(process, limit, value)
            assert "could not be read within" in guess_paper(reader, heavy).problem
        assert guess_paper(reader, paper_pdf()).record.title.as_plain() == TITLE
