"""A form that comes back keeps everything, overwrites nothing unseen, and acts once."""

import io

import pytest
from django.contrib.auth.models import Group
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

from catalog.curation.papers import delete_papers, set_hidden
from catalog.models import Attachment, Author, ChangeSet, ImportJob, Paper, SiteSettings, Subscription, User
from catalog.operations import links
from tests.admin.aids import Tab, change_page, preview_of
from tests.catalogue_state import entry, outcomes, person, records

ADD = "/admin/catalog/paper/add/"
BAD_LINK = {"links-TOTAL_FORMS": "1", "links-0-kind": "web", "links-0-url": "example.org"}


def pdfs(*contents, first=0):
    rows = {f"attachments-{n}-file": SimpleUploadedFile("draft.pdf", data) for n, data in enumerate(contents, first)}
    return rows | {"attachments-TOTAL_FORMS": first + len(contents)}


def picture(name="me.png"):
    Image.new("RGB", (8, 8), "red").save(data := io.BytesIO(), "PNG")
    return SimpleUploadedFile(name, data.getvalue())


@pytest.fixture
def paper_with_pdf(add_bibtex, editor_client):
    add_bibtex(entry(url="https://example.org/a", code="https://example.org/b"))
    Tab(editor_client, change_page(Paper.objects.get())).send(pdfs(b"%PDF-1"), **{"attachments-0-name": "paper"})
    return Paper.objects.get()


def test_a_pdf_outlasts_a_mistake_and_the_duplicate_warning(add_bibtex, editor_client):
    add_bibtex(entry())
    tab = Tab(editor_client, ADD).send(
        BAD_LINK | pdfs(b"%PDF-1"), typed_title="Kites as Weather Stations", authors="Marsland, I."
    )
    assert "must start with http" in tab.text and "Use draft.pdf" in tab.text
    tab.send().send({"links-0-url": "https://example.org"})
    assert Attachment.objects.get().file.read() == b"%PDF-1"


def test_a_refused_file_is_not_kept_and_a_kept_one_can_be_replaced(editor_client):
    tab = Tab(editor_client, ADD).send(pdfs(b"%PDF-1", b"<html>"), typed_title="Fog")
    assert "attachments-0-file-kept" in tab.data and "attachments-1-file-kept" not in tab.data
    tab.send(pdfs(b"%PDF-2", b"%PDF-3"))
    assert {one.name: one.file.read() for one in Attachment.objects.all()} == {"paper": b"%PDF-2", "paper-2": b"%PDF-3"}


def test_a_further_pdf_gets_a_free_name(paper_with_pdf, editor_client):
    tab = Tab(editor_client, change_page(paper_with_pdf))
    tab.send(pdfs(b"%PDF-2", first=1), **{"attachments-1-name": tab.data["attachments-__prefix__-name"]})
    assert sorted(Attachment.objects.values_list("name", flat=True)) == ["paper", "paper-2"]


def test_ticked_deletions_outlast_a_mistake(paper_with_pdf, editor_client):
    tab = Tab(editor_client, change_page(paper_with_pdf))
    tab.send({"links-0-DELETE": "on", "attachments-0-DELETE": "on"}, date="soon").send(date="2020")
    assert (paper_with_pdf.links.count(), Attachment.objects.count()) == (1, 0)


def test_a_photo_and_its_removal_outlast_a_mistake(add_bibtex, editor_client):
    add_bibtex(entry())
    address = change_page(person("Ilka", "Marsland"))
    Tab(editor_client, address).send(photo=picture(), orcid="12").send(orcid="")
    assert Author.objects.get().photo
    Tab(editor_client, address).send({"photo-clear": "on"}, orcid="12").send(orcid="")
    assert not Author.objects.get().photo


def test_a_logo_and_an_imports_files_outlast_a_mistake(editor_client):
    Tab(editor_client, "/admin/settings/").send(logo=picture(), home_url="no address").send(home_url="")
    assert SiteSettings.current().logo
    files = [SimpleUploadedFile(name, entry().encode()) for name in ("a.bib", "b.bib")]
    Tab(editor_client, "/admin/import/").send(files=files, encoding="klingon").send(encoding="")
    assert ImportJob.objects.get().file_names() == "a.bib, b.bib"


def test_only_editors_open_a_hidden_paper_and_its_stored_pdf(paper_with_pdf, editor_client):
    set_hidden([paper_with_pdf.pk], True, None)
    file = Attachment.objects.get().get_absolute_url()
    assert f'href="{file}"' in Tab(editor_client, change_page(paper_with_pdf)).text
    assert "Only editors see this page" in editor_client.get(paper_with_pdf.get_absolute_url()).text
    for address in (paper_with_pdf.get_absolute_url(), file):
        assert "no-store" in editor_client.get(address)["Cache-Control"]
        refused = Client().get(address)
        assert refused.status_code == 404 and "Cookie" not in refused.get("Vary", "")


@pytest.mark.parametrize("was_saved_before", [False, True])
def test_site_settings_do_not_lose_a_concurrent_save(editor_client, was_saved_before):
    if was_saved_before:
        Tab(editor_client, "/admin/settings/").send(name="Old Lab")
    mine = Tab(editor_client, "/admin/settings/")
    Tab(editor_client, "/admin/settings/").send(name="Tide Lab")
    assert "Name is now “Tide Lab”" in mine.send(introduction="Hello").text
    mine.send()
    assert SiteSettings.objects.values_list("name", "introduction").get() == ("Tide Lab", "Hello")


def test_nor_do_accounts_roles_and_followed_sources(admin_client, editor):
    source = Subscription.objects.create(kind="file", name="example.org/a.bib", address="https://example.org/a.bib")
    for address, change in (
        (change_page(editor), {"email": "new@example.org"}),
        (f"/admin/auth/group/{Group.objects.get().pk}/change/", {"name": "Keepers"}),
        (change_page(source), {"is_trusted": "on"}),
    ):
        mine = Tab(admin_client, address)
        assert "changed successfully" in Tab(admin_client, address).send(change).text
        assert "changed while you were editing" in mine.send().text
        assert "changed successfully" in mine.send(change).text


@pytest.mark.parametrize(
    ("typed", "families"),
    [
        ("García Márquez, Gabriel José", ["García Márquez"]),
        ("Ilka Marsland, Hugh Drum", ["Marsland", "Drum"]),
        ("A. Quill, B. Wu", ["Quill", "Wu"]),
        ("Alice Quill, Bo Wu and Cy Day", ["Quill", "Wu", "Day"]),
    ],
)
def test_a_row_with_one_comma_is_one_person_unless_both_halves_are_people(add_bibtex, editor_client, typed, families):
    add_bibtex(entry(author="Ilka Marsland and Hugh Drum"))
    tab = Tab(editor_client, ADD).send(typed_title="Fog", authors=typed)
    assert [name.family for name in records()[1].authors] == families
    assert ("was taken for one person" in tab.text) == (len(families) == 1)


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("~30% less", "~30% less"),
        ("Up (~2x) at 3~5 K", "Up (~2x) at 3~5 K"),
        (r"See Fig.~3 in Espa\~na", "See Fig. 3 in España"),
    ],
)
def test_a_tilde_stays_unless_it_is_texs(editor_client, typed, stored):
    Tab(editor_client, ADD).send(typed_title=typed, typed_abstract=typed)
    assert Paper.objects.values_list("title_text", "abstract").get() == (stored, stored)


def test_a_venue_stands_in_for_a_missing_book_title_and_that_is_no_news(add_bibtex, editor_client):
    add_bibtex(entry(entry_type="inproceedings", journal=None, booktitle="Conference on Tides"))
    Tab(editor_client, ADD).send(typed_title="Fog", type="inproceedings", venue=Paper.objects.get().venue_id)
    export = b"".join(editor_client.get("/export.bib").streaming_content).decode()
    assert export.count("booktitle") == 2
    assert outcomes(add_bibtex(export, "export.bib")) == ["unchanged", "unchanged"]


def twice(tab, **data):
    first, second = (tab.client.post(tab.address, tab.data | data) for _ in range(2))
    assert (second.status_code, second.get("Location")) == (302, first.url)
    return Tab(tab.client, second.url)


def test_a_double_click_acts_once(editor_client):
    twice(Tab(editor_client, ADD), typed_title="Fog")
    twice(Tab(editor_client, change_page(Paper.objects.get())), volume="7")
    twice(Tab(editor_client, "/admin/import/"), text=entry())
    assert (ChangeSet.objects.count(), ImportJob.objects.count()) == (2, 1)
    undone = twice(Tab(editor_client, f"/admin/history/{ChangeSet.objects.latest('id').pk}/undo/"))
    assert 'class="error"' not in undone.text and Paper.objects.get().volume == ""


def test_the_same_thing_can_be_done_again_from_a_fresh_page(editor_client):
    for _ in range(2):
        preview_of(editor_client, entry())
    assert ImportJob.objects.count() == 2


@pytest.mark.django_db
def test_a_double_click_on_a_one_time_link_logs_in_but_the_link_alone_does_not():
    password = "a long enough password"
    first = links.first_administrator_link("http://testserver/")
    fields = {"username": "ada", "password1": password, "password2": password}
    assert [Client().post(first, fields).status_code for _ in range(2)] == [302, 302]
    again = links.new_password_link("http://testserver/", User.objects.get())
    renewed = {"new_password1": password[::-1], "new_password2": password[::-1]}
    assert [Client().post(again, renewed).status_code for _ in range(2)] == [302, 302]
    assert Client().post(first, fields).status_code == 403
    assert Client().post(again, dict.fromkeys(renewed, password)).status_code == 403


def test_the_second_save_keeps_the_other_editors_values_where_this_one_changed_nothing(paper_with_pdf, editor_client):
    mine, theirs = (Tab(editor_client, change_page(paper_with_pdf)) for _ in range(2))
    links = {"links-0-url": "https://example.org/moved", "attachments-0-is_hidden": "on"}
    theirs.send(links, is_hidden="on", typed_abstract="Long. " * 99, volume="1", authors="Drum, Hugh")
    assert "while you were editing" in mine.send(date="2021", volume="2").text
    assert "changed successfully" in mine.send().text
    (record,) = records()
    assert (record.hidden, len(str(record.abstract)), str(record.authors)) == (True, 593, "Hugh Drum")
    assert (record.year, record.volume, Attachment.objects.get().is_hidden) == (2021, "2", True)
    assert sorted(link.url for link in record.links) == ["https://example.org/b", "https://example.org/moved"]


def test_two_editors_each_add_a_pdf_while_one_deletes_another(paper_with_pdf, editor_client):
    mine, theirs = (Tab(editor_client, change_page(paper_with_pdf)) for _ in range(2))
    theirs.send(pdfs(b"%PDF-2", first=1) | {"attachments-0-DELETE": "on"})
    assert "changed successfully" in mine.send(pdfs(b"%PDF-3", first=1)).send().text
    assert {one.name: one.file.read() for one in Attachment.objects.all()} == {"paper-2": b"%PDF-2", "paper": b"%PDF-3"}


def test_a_blank_row_of_a_pdf_is_passed_over(paper_with_pdf, editor_client):
    tab = Tab(editor_client, change_page(paper_with_pdf))
    row = {name.replace("__prefix__", "1"): value for name, value in tab.data.items() if "attachments-__" in name}
    assert "changed successfully" in tab.send(row | {"attachments-TOTAL_FORMS": 2}).text


def test_what_was_typed_is_shown_if_its_paper_has_gone(paper_with_pdf, editor_client):
    tab = Tab(editor_client, change_page(paper_with_pdf))
    delete_papers([paper_with_pdf.pk], None)
    text = tab.send(typed_abstract="An hour's work").text
    assert "An hour's work" in text and str(ChangeSet.objects.latest("id")) in text
