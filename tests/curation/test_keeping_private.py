"""What an editor has hidden or replaced stays out of sight through merges, undos and later imports."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from catalog.curation.authors import merge_authors, save_author
from catalog.curation.paper_merging import merge_papers
from catalog.curation.papers import delete_papers, set_hidden
from catalog.curation.splitting import split_author
from catalog.curation.tags import hide_tags, merge_tags
from catalog.models import Paper, Project
from catalog.store.undoing import CannotUndoError, undo
from tests.admin.aids import Tab, change_page
from tests.catalogue_state import entry
from tests.pdfs import import_pdfs
from tests.pictures import picture
from tests.shelf import author, body, change, paper

TWIN = {"year": 2022, "journal": "Other"}


def replace_name(family, new):
    person = author(family)
    person.family, person.replaces_printed_name = new, True
    save_author(person, None, rekey=True)
    return person


def test_a_replaced_name_stays_replaced_in_whichever_author_is_kept(add_bibtex, client):
    add_bibtex(entry("a", author="Oldname, Dana") + entry("b", title="Ropes at Sea", author="Newname, Dana M."))
    fuller = author("Newname")
    merge_authors(fuller, [replace_name("Oldname", "Newname")], None)
    assert "Oldname" not in body(client.get("/export.bib")) + body(client.get("/"))


def test_a_merge_takes_a_replaced_name_out_of_the_kept_author_s_address(add_bibtex):
    add_bibtex(entry("a", author="Oldname, Dana") + entry("b", title="Ropes at Sea", author="Birthname, Dana"))
    kept = author("Birthname")
    kept.family = "Newname"
    save_author(kept, None)
    merge_authors(kept, [replace_name("Oldname", "Newname")], None)
    assert author("Newname").slug.startswith("dana-newname")


def test_a_split_takes_back_the_replacing_of_names_that_a_merge_handed_on(add_bibtex):
    add_bibtex(entry("a", author="Oldname, Dana") + entry("b", title="Ropes at Sea", author="Newname, David"))
    david = change(author("Newname"), former_name="David Birthname")
    merge_authors(david, [replace_name("Oldname", "Newname")], None)
    dana = split_author(david, [paper("a").pk], None)
    david.refresh_from_db()
    assert (dana.replaces_printed_name, david.replaces_printed_name) == (True, False)
    assert david.former_name == "David Birthname"


def test_a_paper_comes_back_without_its_editor_s_replaced_name(add_bibtex, client):
    volume = {"editor": "Oldname, Dana", "journal": None, "booktitle": "Proc. Wind"}
    add_bibtex(entry("a", author="Oldname, Dana") + entry("b", "inproceedings", title="Ropes at Sea", **volume))
    deletion = delete_papers([paper("b").pk], None)
    replace_name("Oldname", "Newname")
    undo(deletion.pk)
    assert "editor = {Newname, Dana}" in body(client.get("/export.bib"))


@pytest.mark.parametrize(("is_kept_hidden", "funder"), [(False, ""), (True, "Quiet Trust")])
def test_only_a_hidden_project_takes_the_details_of_a_hidden_one(db, is_kept_hidden, funder):
    hidden = change(Project(slug="nightjar", name="Nightjar", is_hidden=True, funder="Quiet Trust"))
    merge_tags(change(Project(slug="sky", name="Open Sky", is_hidden=is_kept_hidden)), [hidden], None)
    assert Project.objects.get().funder == funder


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_an_entry_that_is_marked_as_hidden_gives_a_public_paper_only_what_a_citation_has(add_bibtex, order):
    add_bibtex(entry("a"), "public.bib")
    add_bibtex(entry("b", **TWIN, hidden="true"), "private.bib")
    merge_papers(*map(paper, order), None)
    later = entry("b", **TWIN, hidden="true", note="Rejected twice", url="https://example.org/draft", issn="2049-3630")
    (row,) = add_bibtex(later, "private.bib").records
    merged = Paper.objects.get()
    assert (merged.is_hidden, merged.note, merged.links.count(), merged.issn) == (False, "", 0, "2049-3630")
    assert "is marked as hidden, so the public paper does not take these: Note, Links." in " ".join(row["messages"])


def test_the_rules_of_a_hidden_entry_s_file_add_nothing_to_a_public_paper(add_bibtex):
    add_bibtex(entry("a"), "public.bib")
    rules = '[import]\nbase_url = "https://example.org/"\n[import.fields]\ntags = "topics"\nproj = "projects"\n'
    hidden = entry("b", hidden="true", tags="rejected", proj="Nightjar", pdf="draft.pdf")
    import_pdfs(("pubshelf.toml", rules), ("private.bib", hidden))
    public = Paper.objects.public().get()
    assert (public.topics.count(), public.projects.count(), public.links.count()) == (0, 0, 0)


def test_what_was_withheld_arrives_once_the_entry_is_no_longer_hidden(add_bibtex):
    add_bibtex(entry("a", hidden="true", note="Draft", url="https://example.org/1"))
    set_hidden([paper("a").pk], False, None)
    final = {"note": "Final", "url": "https://example.org/2"}
    add_bibtex(entry("a", hidden="true", **final))
    assert paper("a").note == "Draft"
    add_bibtex(entry("a", **final))
    assert (paper("a").note, paper("a").links.get().url) == ("Final", "https://example.org/2")


def test_a_merge_is_not_undone_once_its_project_has_been_hidden(db):
    kept, other = (change(Project(slug=name.lower(), name=name)) for name in ("NJ", "Nightjar"))
    merging = merge_tags(kept, [other], None)
    hide_tags([kept], None)
    with pytest.raises(CannotUndoError, match="hidden or made public since"):
        undo(merging.pk)


def test_a_merge_is_not_undone_once_its_paper_has_been_hidden(add_bibtex):
    add_bibtex(entry("a") + entry("b", **TWIN))
    merging = merge_papers(paper("a"), paper("b"), None)
    hiding = set_hidden([paper("a").pk], True, None)
    with pytest.raises(CannotUndoError, match=r"hidden or made public since\. First undo"):
        undo(merging.pk)
    undo(hiding.pk)
    undo(merging.pk)
    assert Paper.objects.public().count() == 2


def test_a_picture_that_was_set_by_hand_outlasts_a_merge_and_an_import(add_bibtex, editor_client):
    add_bibtex(entry("a", preview="p.png") + entry("b", **TWIN))
    Tab(editor_client, change_page(paper("b"))).send(picture=SimpleUploadedFile("mine.png", picture("red")))
    mine = paper("b").picture.name
    merge_papers(paper("a"), paper("b"), None)
    import_pdfs(("p.png", picture("blue")))
    assert mine and paper("a").picture.name == mine
