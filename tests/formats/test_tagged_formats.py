"""EndNote, RIS and MEDLINE."""

import pytest

from tests.formats.reading_aids import assert_reads, read, records

ENDNOTE = {
    "corporate author": (
        "%0 Report\n%T Thaw\n%A Frost,, Snow and Ice,\n%I Polar Lab\n%@ TR-7",
        {"authors": "{Frost, Snow and Ice}", "type": "techreport", "institution": "Polar Lab", "number": "TR-7"},
    ),
    "ACM": (
        "%0 Conference Paper\n%1 10.1145/1.2\n%A Ilka van Marsland\n%T Thaw\n%B Proc. Ice\n%R 10.1145/1.2",
        {"authors": "van Marsland, Ilka", "doi": "10.1145/1.2", "container": "Proc. Ice", "type": "inproceedings"},
    ),
    "paper in proceedings": ("%0 Conference Proceedings\n%A Day, Cy\n%T Thaw\n%B Ice", {"type": "inproceedings"}),
    "edited proceedings": ("%0 Conference Proceedings\n%E Day, Cy\n%T Ice", {"type": "proceedings"}),
    "edited book": (
        "%0 Edited Book\n%A Day, Cy\n%E Wu, Bo\n%T Ice",
        {"authors": "", "editors": "Day, Cy", "extras": {"series-editor": "Wu, Bo"}},
    ),
    "book with an editor": ("%0 Book\n%A Wu, Bo\n%Y Day, Cy\n%T Ice", {"authors": "Wu, Bo", "editors": "Day, Cy"}),
    "from PubMed": (
        "%0 Journal Article\n%T Thaw\n%7 2019/05/03\n%M 123\n%W NLM\n%@ 1759-8486 (Electronic)",
        {"edition": "", "pmid": "123", "issn": "1759-8486"},
    ),
    "ACM's only keyword": ("%0 Book\n%1 3034786\n%T Thaw\n%K sea ice", {"keywords": ("sea ice",)}),
    "no type": ("%T Thaw\n%B Ice Quarterly\n%D 2021\n%8 September  1, 2021", {"type": "article", "date": "2021-09-01"}),
    "refer": (
        "%Q Polar Lab\n%T Thaw in\nlong lines\n%J Ice\n%R TR-7\n%O in press",
        {"authors": "{Polar Lab}", "title": "Thaw in long lines", "number": "TR-7", "doi": "", "status": "accepted"},
    ),
    "thesis": ("%0 Thesis\n%T Thaw\n%9 Bachelor's thesis", {"type": "mastersthesis", "genre": "Bachelor's thesis"}),
    "keyword lines": ("%0 Book\n%T Thaw\n%K sea ice\nSmith, J.", {"keywords": ("sea ice", "Smith, J.")}),
    "BibSonomy tags": ("%0 Book\n%1 k\n%T Thaw\n%K ice dblp moss", {"keywords": ("ice", "moss"), "key": "k"}),
    "lost line breaks": ("%0 Book %A Day, Cy %T 30% Less Air %D 2020", {"title": "30% Less Air", "date": "2020"}),
    "wrapped anew": ("%0 Book %A Day,\nCy %T Less\nAir %D 2020", {"title": "Less Air", "authors": "Day, Cy"}),
    "double spaced": ("%0 Book\n\n%A Day, Cy\n\n%T Thaw\n\n%D 2020", {"title": "Thaw", "date": "2020"}),
    "tag within a value": ("%0 Book\n%T The %A Format", {"title": "The %A Format"}),
    "paragraphs": ("%0 Book\n%T Thaw\n%X One.\n\nTwo.\n\n%D 2020", {"abstract": "One.\n\nTwo.", "date": "2020"}),
    "unknown tags": (
        "%0 Map\n%T Thaw\n%Z mine\n%3 x",
        {"extras": {"endnote-type": "Map", "annote": "mine", "endnote-3": "x"}},
    ),
}

RIS = {
    "Web of Science": (
        "JOUR\nPY  - 2010\nDA  - SEP 22\nC7  - e12\nSN  - 1932-6203\nPU  - PLOS",
        {"date": "2010-09-22", "pages": "e12", "issn": "1932-6203", "publisher": "PLOS"},
    ),
    "Zotero conference": (
        "CONF\nAU  - Day, Cy\nT2  - ICE\nC3  - Proc. ICE\nDA  - 2024/03//\nL1  - files/7/a.pdf",
        {
            "container": "Proc. ICE",
            "date": "2024-03",
            "links": [],
            "extras": {"ris-t2": "ICE", "file": "files/7/a.pdf"},
        },
    ),
    "Scopus": (
        "CONF\nSN  - 03029743 (ISSN); 978-303012345-6 (ISBN)\nC2  - 123\nDB  - Scopus",
        {"issn": "0302-9743", "isbn": "978-303012345-6", "pmid": "123"},
    ),
    "IEEE": ("CONF\nPY  - 2011\nY1  - 13-16 Sept. 2011", {"date": "2011-09-13", "extras": {}}),
    "PubMed through EndNote": (
        "JOUR\nET  - 2019/05/03\nAN  - 123\nDP  - NLM",
        {"edition": "", "pmid": "123", "extras": {"epub-date": "2019/05/03", "database-provider": "NLM"}},
    ),
    "Zotero book": (
        "BOOK\nA2  - Wu, Bo\nA3  - Day, Cy\nET  - 2\nSN  - 0-306-40615-2 978-0-306-40615-7",
        {"editors": "Day, Cy", "edition": "2", "isbn": "0-306-40615-2, 978-0-306-40615-7"},
    ),
    "edited book": ("EDBOOK\nAU  - Day, Cy", {"authors": "", "editors": "Day, Cy"}),
    "edited book with plain tags": ("EDBOOK\nA2  - Day, Cy", {"editors": "Day, Cy"}),
    "old tags": (
        "JOUR\nA1  - Day,Cy\nJF  - Ice Notes\nY1  - 1999///\nSP  - 3-9\nN2  - Cold.",
        {"authors": "Day, Cy", "container": "Ice Notes", "date": "1999", "pages": "3–9", "abstract": "Cold."},
    ),
    "names": (
        "JOUR\nAU  - Arrieta Valdemoro, Nuria\nAU  - Dyke, Abel, Jr.\nAU  - Polar Lab,\nAU  - et al.",
        {"authors": "Arrieta Valdemoro, Nuria; Dyke, Abel, Jr.; {Polar Lab}; others"},
    ),
    "names on one line": ("JOUR\nAU  - Day, Cy; Wu, Bo", {"authors": "Day, Cy; Wu, Bo"}),
    "entities and dollars": (
        "JOUR\nT2  - Pipes &amp; People\nAB  - From $40 to $4, <i>in situ</i>",
        {"container": "Pipes & People", "abstract": "From $40 to $4, <i>in situ</i>"},
    ),
    "wrapped": (
        "JOUR\nAB  - Found in\nUK - based labs\nKW  - sea ice\nmoss",
        {"abstract": "Found in UK - based labs", "keywords": ("sea ice", "moss")},
    ),
    "semicolon in a URL": (
        "JOUR\nUR  - https://example.org/a;b\nUR  - javascript:x",
        {"links": ["web https://example.org/a;b"]},
    ),
    "in press": ("JOUR\nM3  - Article in Press", {"status": "accepted", "date": None}),
    "DOI as work type": ("JOUR\nM3  - doi: 10.5555/a", {"doi": "10.5555/a"}),
    "private notes": (
        "JOUR\nN1  - arXiv:2203.01234\nT2  - Ice",
        {"arxiv": "2203.01234", "note": "", "type": "article"},
    ),
    "record number": ("BOOK\nID  - 889\nT2  - Cold Series", {"key": "", "series": "Cold Series", "container": ""}),
}

MEDLINE = """PMID- 123
IS  - 1759-8486 (Electronic)
DP  - 2018 Apr-May
TI  - Thaw in the 
      long winter.
PG  - 335-9
LID - S01 [pii]
LID - 10.5555/a [doi]
FAU - van Dyke, Abel
AU  - van Dyke A
AUID- ORCID: 0000-0002-1825-0097
AU  - Arrieta Valdemoro NM
CN  - Polar Study Group
FIR - Wu, Bo
AUID- ORCID: 0000-0002-1694-233X
PT  - Retracted Publication
JT  - Ice Notes
OT  - *sea ice
MH  - Aged
"""  # noqa: W291 - PubMed leaves that space.


@pytest.mark.parametrize(("text", "expected"), ENDNOTE.values(), ids=ENDNOTE)
def test_endnote(text, expected):
    assert_reads(text, "endnote", expected)


@pytest.mark.parametrize(("text", "expected"), RIS.values(), ids=RIS)
def test_ris(text, expected):
    assert_reads(f"TY  - {text}\nTI  - Thaw\nER  - \n", "ris", expected)


@pytest.mark.parametrize("text", [MEDLINE, MEDLINE.replace(" ", "\xa0"), MEDLINE.replace("\n", "\r\n")])
def test_medline(text):
    expected = {
        "title": "Thaw in the long winter",
        "authors": "van Dyke, Abel; Arrieta Valdemoro, N. M.; {Polar Study Group}",
        "date": "2018-04",
        "pages": "335–339",
        "doi": "10.5555/a",
        "pmid": "123",
        "issn": "1759-8486",
        "status": "retracted",
        "keywords": ("sea ice",),
    }
    assert_reads(text, "medline", expected)
    assert [name.orcid for name in records(text)[0].authors] == ["0000-0002-1825-0097", "", ""]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("%0 Book\n%T One\n%0 Book\n%T Two", [1, 3]),
        ("%T One\n%0 Book\n\n\n%T Two\n%D 2020", [1, 5]),
        ("%0 Book %T One %0 Book %T Two", [1, 1]),
        ("Result 1\n\nTY - JOUR\nTI - One\nER -\nResult 2\nTY - JOUR\nTI - Two\nER -", [3, 7]),
        ("TY  - JOUR\nTI  - One\nTY  - JOUR\nTI  - Two", [1, 3]),
        ("TY  - JOUR\nTI  - One\nER  - TY  - JOUR\nTI  - Two\nER  - ", [1, 3]),
        ("\ufeffTY  - JOUR\nTI  - One\nER  - \n\ufeffTY  - JOUR\nTI  - Two\nER  - ", [1, 4]),
        ("```ris\nTY  - JOUR\nTI  - One\nER  - \nTY  - JOUR\nTI  - Two\n```", [2, 5]),
        ("PMID- 1\nTI  - One.\n\nPMID- 2\nTI  - Two.", [1, 4]),
    ],
)
def test_where_records_begin(text, lines):
    found = [(reading.line, str(reading.record.title)) for reading in read(text).readings]
    assert found == list(zip(lines, ["One", "Two"], strict=True))


def test_a_missing_end_is_reported():
    assert "cut off" in read("TY  - JOUR\nTI  - Tha").readings[0].messages[0]


def test_a_bad_record_fails_alone():
    untitled, too_long, good = read(f"%0 Book\n%D 2020\n\n%0 Book\n%T {'x' * 2**20}x\n\n%0 Book\n%T Thaw").readings
    assert (untitled.messages, untitled.line) == (["It has no title."], 1)
    assert "1 MB" in too_long.messages[0] and good.record


@pytest.mark.parametrize("pasted", ["TY  - JOUR", "%0 Journal Article\n%T Other", "PMID- 1", "a, title, year, b"])
def test_another_format_within_a_bibtex_note_does_not_mislead(pasted):
    assert_reads(f"@misc{{k, title = {{Thaw}}, annote = {{\n{pasted}\n}}}}", "bibtex", {"title": "Thaw"})
