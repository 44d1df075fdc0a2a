"""PDFs in the preview of an import, and in the list of papers."""

import io
import zipfile

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import TestCase

from catalog.curation.papers import remove_examples, set_pdfs_hidden
from catalog.formats.pdf.files import digest_of
from catalog.importing import jobs
from catalog.models import Attachment, ChangeSet, ImportJob, Paper
from catalog.store.undoing import undo
from tests.admin.aids import Tab, act_on, change_page
from tests.catalogue_state import entry
from tests.following.aids import server
from tests.pdfs import TITLE, import_pdfs, paper_pdf, scan
from tests.services.mock_server import crossref_item

__all__ = ["server"]

ROPES = "@article{ropes, title = {Ropes That Hold}, author = {Okoro, Benedek}, year = 2019}"


@pytest.fixture
def preview(editor_client):
    def upload(*files, name="file.pdf"):
        uploads = [SimpleUploadedFile(f"{number}-{name}", data) for number, data in enumerate(files)]
        return Tab(editor_client, "/admin/import/").send(files=uploads)

    return upload


@pytest.mark.parametrize("tick", [None, "on"])
def test_pdfs_are_private_unless_the_editor_ticks_the_box(preview, tick):
    with zipfile.ZipFile(zipped := io.BytesIO(), "w") as archive:
        archive.writestr("papers/kites.pdf", paper_pdf())
    tab = preview(zipped.getvalue(), name="papers.zip")
    assert TITLE in tab.text and "guessed from the PDF" in tab.text and not Paper.objects.exists()
    tab.apply(pdfs_are_public=tick)
    assert (Attachment.objects.count(), Attachment.objects.public().count()) == (1, int(bool(tick)))


def test_an_editor_names_the_paper_of_a_scan(preview, add_bibtex):
    add_bibtex(ROPES)
    tab, field = preview(data := scan()), f"paper-{digest_of(data)}"
    assert "probably a scan" in tab.text and field in tab.data
    assert "No single paper has" in tab.send({field: "sails"}).text
    assert "1 updated" in tab.send({field: " ropes that hold "}).text
    tab.apply()
    assert Attachment.objects.get().paper.key == "ropes"


def test_a_scan_can_become_a_paper_under_its_name(preview):
    preview(scan(), name="Early_Kites.pdf").send({"action-0": "include"}).apply()
    assert Attachment.objects.get().paper.title == "0-Early Kites"


def test_the_look_up_is_offered_and_replaces_the_guesses(preview, server, editor_client):
    server.serve_doi("10.5555/kites.21", crossref_item("10.5555/kites.21", f"{TITLE}: A Field Study"))
    tab = preview(
        paper_pdf(doi="10.5555/kites.21"), paper_pdf("Ropes That Hold in Any Weather", doi="10.5555/unknown.21")
    )
    assert "Look them up" in tab.text and server.requests == []
    tab.send(look_up="")
    jobs.work_on(ImportJob.objects.get().pk)
    tab = Tab(editor_client, tab.address)
    assert "2 new, 1 repeated, 1 failed" in tab.text and "Look it up" not in tab.text
    tab.apply()
    paper = Paper.objects.get(doi="10.5555/kites.21")
    assert paper.title.endswith("A Field Study") and paper.attachments.count() == 1


def test_to_discard_a_preview_removes_only_the_files_that_nothing_else_has(preview, editor_client):
    kept, dropped = paper_pdf(), paper_pdf("Ropes That Hold in Any Weather")
    import_pdfs(kept)
    preview(kept, dropped)
    with TestCase.captureOnCommitCallbacks(execute=True):
        jobs.discard(ImportJob.objects.latest("id").pk)
    assert [default_storage.exists(f"pdfs/{digest_of(data)}.pdf") for data in (kept, dropped)] == [True, False]


def test_a_file_that_was_uploaded_on_a_papers_form_is_not_attached_again(editor_client, add_bibtex):
    add_bibtex(ROPES)
    upload = {"attachments-TOTAL_FORMS": 1, "attachments-0-file": SimpleUploadedFile("a.pdf", paper_pdf())}
    Tab(editor_client, change_page(Paper.objects.get())).send(upload)
    assert import_pdfs(paper_pdf()).counts["unchanged"] == 1 and Attachment.objects.count() == 1


def test_a_file_that_was_removed_on_a_papers_form_does_not_come_back_unasked(editor_client, add_bibtex):
    add_bibtex(ROPES)
    import_pdfs(data := paper_pdf())
    Tab(editor_client, change_page(Paper.objects.get(title=TITLE))).send({"attachments-0-DELETE": "on"})
    removal = ChangeSet.objects.latest("id")
    assert import_pdfs(data, pdfs_are_public=True).counts["skipped"] == 1 and not Attachment.objects.exists()
    redo = undo(removal.pk)
    assert import_pdfs(data).counts["unchanged"] == 1
    undo(redo.pk)
    import_pdfs(data, papers_of_pdfs={digest_of(data): "ropes"})
    assert Attachment.objects.get().paper.key == "ropes"


def test_the_list_finds_private_pdfs_and_makes_them_public(editor_client, add_bibtex):
    add_bibtex(ROPES)
    import_pdfs(paper_pdf())

    def listed(value):
        return [
            paper.title for paper in editor_client.get(f"/admin/catalog/paper/?pdf={value}").context["cl"].result_list
        ]

    assert [listed(value) for value in ("private", "guessed", "public", "none")] == [
        [TITLE],
        [TITLE],
        [],
        ["Ropes That Hold"],
    ]
    assert "Made the PDFs of" in act_on(editor_client, Paper.objects.all(), "publish_pdfs")
    assert (listed("public"), listed("private")) == ([TITLE], [])
    undo(ChangeSet.objects.latest("id").pk)
    assert "Nothing was changed" in act_on(editor_client, Paper.objects.all(), "hide_pdfs")
    assert listed("embargoed") == []
    Attachment.objects.update(is_hidden=False, embargo_until="2999-01-01")
    assert (listed("embargoed"), listed("public")) == ([TITLE], [])


def test_a_papers_form_and_sources_mark_the_guesses(editor_client):
    import_pdfs(paper_pdf())
    paper = Paper.objects.get()
    tab = Tab(editor_client, change_page(paper))
    assert "guessed from a PDF" in tab.text
    assert "Guessed from a PDF" in editor_client.get(f"/admin/papers/{paper.pk}/sources/").text
    tab.send(typed_title="Steady Kites")
    paper.refresh_from_db()
    assert (paper.origins["title"], paper.origins["authors"]) == ("manual", "guessed")


def test_a_tick_on_a_pdf_outlasts_an_undo_that_came_while_the_form_was_open(editor_client):
    import_pdfs(paper_pdf(), pdfs_are_public=True)
    tab = Tab(editor_client, change_page(paper := Paper.objects.get()))
    undo(set_pdfs_hidden([paper.pk], True, None).pk)
    tab.send({"attachments-0-is_hidden": "on"}).send()
    assert paper.attachments.get().is_hidden


def test_an_example_with_a_pdf_is_not_removed(editor_client):
    import_pdfs(("examples.bib", ROPES + entry("other", title="Knots in Cold Water")))
    ImportJob.objects.update(is_examples=True)
    upload = {"attachments-TOTAL_FORMS": 1, "attachments-0-file": SimpleUploadedFile("a.pdf", paper_pdf())}
    Tab(editor_client, change_page(Paper.objects.get(key="other"))).send(upload)
    remove_examples(None)
    assert Paper.objects.get().key == "other"
