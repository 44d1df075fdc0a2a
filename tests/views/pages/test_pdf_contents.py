"""Visitors can search a PDF's text and see its first page, but only while it is public."""

import io
from datetime import timedelta

import pytest
from django.utils import timezone
from PIL import Image

from catalog.curation.papers import set_hidden, set_pdfs_hidden
from catalog.models import Attachment, ChangeSet, Paper, SiteSettings
from catalog.store.search import rebuild_index
from catalog.store.writing import writing
from tests.pdfs import TITLE, import_pdfs, paper_pdf
from tests.shelf import author, body, change, shown, words

SEARCH = "/?q=albatrosses&match=best"


@pytest.fixture
def kites(add_bibtex):
    add_bibtex(f"@article{{kites, title = {{{TITLE}}}, author = {{Marsland, Ilka}}, year = 2021}}")
    change(SiteSettings.current(), lists_show_pictures=True)
    import_pdfs(paper_pdf(text="One <i> albatross ﬂew past. " * 3), pdfs_are_public=True)
    return Paper.objects.get()


def traces(client, paper):
    """The addresses that give away something of the PDF."""
    lists = [SEARCH, "/?q=albatross", "/?q=kites+albatross&match=best"]
    found = [path for path in lists if "flew past" in words(client.get(path))]
    data = [f"{start}?q=albatross&match=best" for start in ("/api/v1/papers/", "/export.bib", "/feed.atom")]
    found += [path for path in data if "Gusty" in body(client.get(path))]
    found += [path for path in ("/", paper.get_absolute_url()) if "picture.jpeg" in client.get(path).text]
    picture = f"{paper.get_absolute_url()}picture.jpeg"
    return found + ([picture] if client.get(picture).status_code == 200 else [])


def set_embargo(paper, day):
    with writing(ChangeSet.Kind.EDIT, "An embargo") as writer:
        writer.watch(Paper, [paper.pk])
        Attachment.objects.update(embargo_until=day)


def test_a_match_in_a_pdf_is_shown_and_ranks_below_titles_and_abstracts(client, kites, add_bibtex):
    long_abstract = "An albatross. " + "Other birds soar over distant cliffs. " * 40
    add_bibtex(
        f"@misc{{title, title = {{Albatross}}}} @misc{{abstract, title = {{Birds}}, abstract = {{{long_abstract}}}}}"
    )
    response = client.get(SEARCH)
    assert shown(response) == ["title", "abstract", "kites"]
    assert "In the PDF" in response.text and "&lt;i&gt; <mark>albatross</mark> flew" in response.text
    rebuild_index()
    assert shown(client.get("/?q=flew&match=best")) == ["kites"]
    assert "Gusty" not in body(client.get("/export.bib?q=albatross"))


def test_the_first_page_is_the_picture_of_a_paper_without_one(client, kites):
    response = client.get(f"{kites.get_absolute_url()}picture.jpeg")
    assert Image.open(io.BytesIO(response.getvalue())).size == (580, 750)
    assert 'alt="First page of the PDF"' in client.get(kites.get_absolute_url()).text
    change(kites, picture="pictures/own-10x10.png")
    assert not any("picture.jpeg" in client.get(path).text for path in ("/", kites.get_absolute_url()))


@pytest.mark.parametrize(
    "withdraw",
    [
        lambda paper: set_pdfs_hidden([paper.pk], True, None),
        lambda paper: set_hidden([paper.pk], True, None),
        lambda paper: set_embargo(paper, timezone.localdate() + timedelta(1)),
        lambda paper: change(author("Marsland"), family="Holm", replaces_printed_name=True),
    ],
    ids=["private file", "hidden paper", "embargo", "replaced name"],
)
def test_nothing_is_left_of_a_pdf_that_is_withdrawn(client, kites, withdraw):
    assert len(traces(client, kites)) == 9
    withdraw(kites)
    assert traces(client, kites) == []


def test_an_embargo_ends_without_any_change_to_the_catalogue(client, kites, monkeypatch):
    tomorrow = timezone.localdate() + timedelta(1)
    set_embargo(kites, tomorrow)
    assert traces(client, kites) == []
    monkeypatch.setattr(timezone, "localdate", lambda *arguments: tomorrow)
    assert len(traces(client, kites)) == 9
