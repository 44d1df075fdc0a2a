"""Script, formula, TeX and header-injection text in every field stays text in every page and export."""

import csv
import io
import json
import re
from html.parser import HTMLParser
from urllib.parse import urlencode

import docx
import openpyxl
import pytest
import rispy
from defusedxml import ElementTree
from django.core.files.base import ContentFile
from msgspec.structs import replace
from rdflib import Graph

from catalog.bibliography.dates import PartialDate
from catalog.bibliography.folding import tidy
from catalog.bibliography.links import Link, LinkKind, clean_web_url
from catalog.bibliography.names import Byline, Name
from catalog.bibliography.record import TEXT_FIELDS, PaperType, Record
from catalog.bibliography.richtext import RichText
from catalog.curation.papers import set_tag
from catalog.formats import csl
from catalog.formats.reading import InputFile
from catalog.importing.running import import_files
from catalog.models import Attachment, Author, Category, Paper, Project, SiteSettings, Topic, Venue
from catalog.publishing.exports import EXPORT_FORMATS
from tests.formats.reading_aids import read
from tests.pdfs import paper_pdf
from tests.public_urls import every_public_response
from tests.publishing.aids import change, needs, pdflatex, run

HOSTILE = (
    "=1+1 \"'></script></title><evil onclick=x>]]> {{7*7}} [a](javascript:x)"
    " }\\errmessage{evil}$^^5c%\r\nX-Evil: 1\r\n%0 Evil\nER  - \nTY  - EVIL\n@evil{x,"
)
LINE = tidy(HOSTILE)
IDENTIFIERS = ("doi", "arxiv", "pmid", "dblp_key", "isbn", "issn")
OF_FIXED_FORM = ("open_access", "open_url")
REPORTS_AND_PASSAGES = [
    "/?q=zebra&match=best",
    "/?group=category&category=c",
    *(
        f"{path}?{urlencode({'preset': preset, 'project': 'p', 'group': 'category', **title})}"
        for path in ("/report/", "/export.docx", "/export.md", "/export.tex")
        for preset, title in (("cv", {}), ("grant", {}), ("faculty", {"title": HOSTILE}))
    ),
]


def hostile_record():
    def name(mark):
        return Name(f"{LINE[:70]} {mark}", LINE[60:])

    url = clean_web_url(f"https://example.org/{LINE}")
    return Record(
        **{field: LINE for field in TEXT_FIELDS if field not in (*IDENTIFIERS, *OF_FIXED_FORM)},
        doi='10.5555/"><evil>}\\errmessage{evil}%',
        key=HOSTILE,
        type=PaperType.INPROCEEDINGS,
        title=RichText.from_plain(LINE),
        abstract=RichText.from_plain(HOSTILE.replace("\r", "\n")),
        date=PartialDate(2020),
        authors=Byline((name("One"), Name(LINE, is_organisation=True))),
        editors=Byline((name("Two"),)),
        keywords=(LINE[:90],),
        links=tuple(Link(kind, url) for kind in LinkKind),
        extras={"remark": LINE, "collaboration": r"\errmessage{evil}"},
    )


@pytest.fixture
def endpoints(db, client):
    """What an import can bring, and then what an editor can type or paste, line breaks and all."""
    tame = replace(hostile_record(), key="tame", doi="10.5555/tame", title=RichText("Tame"), type=PaperType.ARTICLE)
    import_files([InputFile("a.json", "".join(csl.write([hostile_record(), tame])).encode())])
    paper = Paper.objects.exclude(key="tame").get()
    assert paper.title_text == paper.container == paper.note == LINE
    change(paper, **{field: LINE for field in IDENTIFIERS if field != "doi"})
    change(SiteSettings.current(), name=HOSTILE, introduction=HOSTILE, public_fields=["remark"])
    change(
        Author.objects.order_by("id")[0], is_member=True, role=HOSTILE[:100], former_name=HOSTILE, dblp_pid=LINE[:100]
    )
    for venue in Venue.objects.all():
        change(venue, name=HOSTILE, short_name=HOSTILE)
    project = change(Project(slug="p", name=HOSTILE, funder=HOSTILE, grant_number=HOSTILE[:100]))
    for tag in (project, change(Topic(slug="t", name=HOSTILE))):
        set_tag([paper.pk], tag, True, None)
    change(paper, category=change(Category(slug="c", name=HOSTILE)))
    pdf = ContentFile(paper_pdf(text="zebra <evil onclick=x> zebra"), "a.pdf")
    change(Attachment(paper=paper, name="a", label=HOSTILE[:100], file=pdf))
    responses = every_public_response(client, "group=venue&topic=t&project=p&q=errmessage")
    for url in REPORTS_AND_PASSAGES:
        responses[url] = response = client.get(url)
        assert response.status_code == 200, url
        response.data = response.getvalue()
    assert b"&lt;evil onclick" in responses["/?q=zebra&match=best"].data
    return responses


class Page(HTMLParser):
    in_script = False

    def handle_starttag(self, tag, attributes):
        self.in_script = tag == "script"
        assert tag != "evil"
        for name, value in attributes:
            assert not name.startswith("on") and re.fullmatch(r"[a-z0-9:-]+", name)
            assert name not in ("href", "src") or not value.strip().startswith("javascript")

    def handle_data(self, data):
        if self.in_script and data.strip():
            json.loads(data)

    def handle_endtag(self, tag):
        self.in_script = False


def check_xml(data):
    for element in ElementTree.fromstring(data).iter():
        assert not element.tag.endswith("evil")
        if element.get("type") == "html":
            Page().feed(element.text)


def check_cells(cells):
    assert any(LINE in cell for cell in cells)
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@", "\t", "\r"))]


def check_workbook(data):
    cells = [cell for row in openpyxl.load_workbook(io.BytesIO(data)).active for cell in row]
    assert LINE in [cell.value for cell in cells] and "f" not in {cell.data_type for cell in cells}


def check_document(data):
    assert any(LINE in paragraph.text for paragraph in docx.Document(io.BytesIO(data)).paragraphs)


def check_tags(data):
    assert not re.search(rb"(?mi)^(%0 Evil|TY  - EVIL|@evil|X-Evil)", data)


def check_tex(data):
    check_tags(data)
    assert b"\\errmessage" not in data and b"^^" not in data


def check_markdown(data):
    check_tags(data)
    assert b"<evil" not in data and not re.search(rb"(?<!\\)\]\(javascript", data)


CHECKS = {
    "text/html": lambda data: Page().feed(data.decode()),
    "text/plain": check_tags,
    "text/csv": lambda data: check_cells([cell for row in csv.reader(io.StringIO(data.decode())) for cell in row]),
    "text/markdown": check_markdown,
    "text/turtle": lambda data: Graph().parse(data=data, format="turtle"),
    "n-triples": lambda data: Graph().parse(data=data, format="nt"),
    "x-bibtex": check_tex,
    "x-tex": check_tex,
    "refer": check_tags,
    "research-info-systems": check_tags,
    "sheet": check_workbook,
    "document": check_document,
    "json": json.loads,
    "xml": check_xml,
}


def test_it_stays_text_everywhere(endpoints, subtests):
    tame = Paper.objects.get(key="tame").slug
    for url, response in endpoints.items():
        with subtests.test(url=url):
            assert "X-Evil" not in response and "<evil" not in str(response.headers)
            media_type = response["Content-Type"].partition(";")[0]
            (check,) = (check for ending, check in CHECKS.items() if media_type.endswith(ending))
            if not url.startswith(f"/papers/{tame}."):
                check(response.data)
    for name in ("bibtex", "endnote", "ris", "csl-json", "csv", "xlsx", "turtle", "rdfxml"):
        read_back = read(endpoints[f"/export.{EXPORT_FORMATS[name].extension}"].data, name).readings
        assert sorted(str(each.record.title) for each in read_back) == [LINE, "Tame"], name
    assert len(rispy.loads(endpoints["/export.ris"].data.decode())) == 2


def test_the_groups_translations_stay_text(endpoints, bilingual, client):
    for model in (SiteSettings, Author, Project, Topic, Category):
        for obj in model.objects.all():
            change(obj, translations={"de": dict.fromkeys(model.TRANSLATED, f"Zebra {HOSTILE}")})
    pages = [url for url, response in endpoints.items() if response["Content-Type"].startswith("text/html")]
    texts = [client.get(f"/de{url}").text for url in pages if url.endswith("/") and not url.startswith("/api/")]
    assert sum("Zebra" in text for text in texts) > 10
    for text in texts:
        Page().feed(text)


@needs("bibtex", "pdflatex", "pdftotext")
def test_tex_prints_it(endpoints, tmp_path):
    (tmp_path / "report.tex").write_bytes(endpoints["/export.tex"].data)
    (tmp_path / "papers.bib").write_bytes(endpoints["/export.bib"].data)
    (tmp_path / "paper.aux").write_text("\\citation{*}\n\\bibstyle{plain}\n\\bibdata{papers}\n")
    (tmp_path / "paper.tex").write_text(r"\documentclass{article}\begin{document}\bibliography{papers}\end{document}")
    run(tmp_path, "bibtex", "paper")
    for name in ("paper", "report"):
        pdflatex(tmp_path, name)
        assert "\\errmessage{evil}" in run(tmp_path, "pdftotext", f"{name}.pdf", "-")
