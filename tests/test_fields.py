"""Every field of a Record reaches the page, the form, the API and every export. A new field is checked by itself."""

import pytest
from msgspec.structs import asdict

from catalog.bibliography.dates import PartialDate
from catalog.bibliography.links import Link, LinkKind
from catalog.bibliography.names import Byline, Name
from catalog.bibliography.record import TEXT_FIELDS, PaperType, Record, Status
from catalog.bibliography.richtext import RichText
from catalog.curation.editing import PaperEdit, edit_paper
from catalog.models import ChangeSet, Paper, SiteSettings
from catalog.publishing.exports import EXPORT_FORMATS, Kind, export
from catalog.store.writing import writing
from tests.admin.aids import change_page
from tests.formats.reading_aids import records
from tests.shelf import body

TEXTS = {name: f"The {name.replace('_', ' ')}" for name in TEXT_FIELDS} | {
    "pages": "31–97",
    "doi": "10.5555/thaw",
    "arxiv": "2203.01234",
    "pmid": "31415926",
    "dblp_key": "conf/ice/Day20",
    "open_access": "hybrid",
    "open_url": "https://example.org/repository/thaw",
}
RECORD = Record(
    **TEXTS,
    key="day2020thaw",
    type=PaperType.INCOLLECTION,
    status=Status.ACCEPTED,
    title=RichText("Thaw Sensors"),
    abstract=RichText("Ice melts."),
    authors=Byline((Name("Dayworth", "Cy"),)),
    editors=Byline((Name("Nightley", "Al"),)),
    date=PartialDate(1987, 3, 4),
    links=(Link(LinkKind.CODE, "https://example.org/thaw"),),
    keywords=("permafrost",),
    selected=True,
    extras={"shelf": "Second from the top"},
)
# For each field, a text that only its value puts on a page.
SIGNS = TEXTS | {
    "key": "day2020thaw", "status": "accepted", "title": "Thaw Sensors", "abstract": "Ice melts.",
    "authors": "Dayworth", "editors": "Nightley", "date": "1987", "links": "https://example.org/thaw",
    "keywords": "permafrost", "extras": "Second from the top", "open_access": "ybrid",
}  # fmt: skip
# These have no text of their own to look for, or are the catalogue's own notes about a paper.
WITHOUT_SIGN = {"type", "selected", "hidden", "container_is_derived", "crossref", "placement"}


@pytest.fixture
def paper(db):
    SiteSettings(public_fields=["shelf"]).save()
    with writing(ChangeSet.Kind.EDIT, "Added a paper") as writer:
        edit_paper(writer, None, PaperEdit(RECORD))
    return Paper.objects.get()


def missing_from(text):
    return {name for name, sign in SIGNS.items() if sign not in text}


def test_every_field_is_checked():
    assert set(Record.__struct_fields__) == SIGNS.keys() | WITHOUT_SIGN


def test_the_page_shows_every_field(client, paper):
    # The page ends in the paper's BibTeX, which must not stand in for the page itself.
    page = body(client.get(paper.get_absolute_url())).partition("<article")[2]
    without_exports = page.partition('<section id="bibtex">')[0] + page.partition('<div class="margin">')[2]
    assert missing_from(without_exports) == set()


def test_the_form_holds_every_field(editor_client, paper):
    assert missing_from(body(editor_client.get(change_page(paper)))) == set()


def test_the_api_gives_every_field(client, paper):
    assert missing_from(body(client.get(f"/api/v1/papers/{paper.slug}/"))) == set()


@pytest.mark.parametrize("name", [name for name, format_ in EXPORT_FORMATS.items() if format_.kind != Kind.REPORT])
def test_an_export_gives_back_every_field(paper, name):
    data = b"".join(export(Paper.objects.all(), name, base="https://example.org/").chunks)
    assert [asdict(record) for record in records(data)] == [asdict(RECORD)]
