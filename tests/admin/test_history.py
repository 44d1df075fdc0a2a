"""Undo and removal take only what they name, and messages say only what happened."""

import pytest

from catalog.curation.authors import credit, make_members, merge_authors
from catalog.curation.papers import remove_examples
from catalog.formats.reading import InputFile
from catalog.importing.running import import_files
from catalog.models import ChangeSet, Paper, Project, Topic, User
from catalog.store.undoing import CannotUndoError, undo
from tests.admin.aids import Tab, act_on, change_page, preview_of
from tests.catalogue_state import edit, entry, everything, person
from tests.conftest import EXAMPLES

A, B, C, D = (entry(key, title=f"Notes on {key * 9}") for key in "abcd")


@pytest.mark.parametrize("later", [A + B + C + D, A + B])
def test_an_undo_does_not_take_what_a_later_import_also_gave(add_bibtex, later):
    first, second = add_bibtex(A + B + C), add_bibtex(later)
    with pytest.raises(CannotUndoError, match=f"also gave . of its papers. First undo: #{second.id} "):
        undo(first.id)
    undo(second.id)
    undo(first.id)
    assert not Paper.objects.exists()


@pytest.mark.django_db
def test_removing_the_examples_leaves_those_that_were_imported_under_the_same_names():
    files = [InputFile(path.name, path.read_bytes()) for path in EXAMPLES]
    import_files(files, is_examples=True)
    own = import_files(files[:2]).counts["unchanged"]
    remove_examples(None)
    assert Paper.objects.count() == own > 0


def test_undo_asks_with_the_counts_and_can_be_redone(add_bibtex, editor_client):
    add_bibtex(A)
    id_ = add_bibtex(A.replace("2020", "2020}, volume = {7") + B + C).id
    before, page = everything(), f"/admin/catalog/changeset/{id_}/change/"
    assert f'<form action="/admin/history/{id_}/undo/">' in Tab(editor_client, page).text
    tab = Tab(editor_client, f"/admin/history/{id_}/undo/")
    assert "This removes 2 papers" in tab.text and "This changes 1 paper" in tab.text and everything() == before
    redo = f"/admin/history/{id_ + 1}/undo/"
    assert f'<form action="{redo}"><button class="button default">Redo' in tab.send().text
    assert Paper.objects.count() == 1
    tab = Tab(editor_client, redo)
    assert "This brings back 2 papers" in tab.text
    assert f"Redid #{id_}" in tab.send().text and everything() == before
    undo(id_)
    assert Paper.objects.count() == 1


def test_a_redo_is_refused_where_it_would_double_or_overwrite(add_bibtex):
    undone = undo(add_bibtex(A).id)
    again = add_bibtex(A)
    with pytest.raises(CannotUndoError, match=f"First undo: #{again.id} "):
        undo(undone.pk)
    undone = undo(edit(Paper.objects.get(), volume="1").pk)
    edit(Paper.objects.get(), volume="2")
    with pytest.raises(CannotUndoError, match="has changed since"):
        undo(undone.pk)


def test_a_redo_is_refused_once_its_paper_has_been_undone(add_bibtex):
    imported = add_bibtex(A)
    undone = undo(edit(Paper.objects.get(), volume="1").pk)
    undo(imported.id)
    with pytest.raises(CannotUndoError, match="is gone"):
        undo(undone.pk)


def test_a_history_page_counts_only_what_it_shows(add_bibtex, editor_client):
    text = "".join(entry(f"k{n}", title=f"Paper {n}") for n in range(60))
    add_bibtex(text)
    id_ = add_bibtex(text + entry("k0", title="Paper 0", volume=7), "copy.bib").id
    text = Tab(editor_client, f"/admin/catalog/changeset/{id_}/change/").text
    assert "Page 1 of" not in text and text.count('class="change"') == 1


def test_a_deleted_editors_changes_stay_theirs(admin_client, editor):
    admin_client.force_login(editor, "django.contrib.auth.backends.ModelBackend")
    preview_of(admin_client, A).apply()
    admin_client.force_login(User.objects.get(is_superuser=True), "django.contrib.auth.backends.ModelBackend")
    editor.delete()
    for address in ("/admin/", "/admin/catalog/changeset/", change_page(ChangeSet.objects.get())):
        assert "editor (account deleted)" in Tab(admin_client, address).text


@pytest.mark.parametrize("right", ["is_superuser", "is_staff", "is_active"])
def test_the_only_administrator_keeps_her_rights(admin_client, admin_user, right):
    assert "Make someone else an administrator" in Tab(admin_client, change_page(admin_user)).send({right: None}).text
    User.objects.create_superuser("second")
    admin_client.post(
        change_page(admin_user),
        {k: v for k, v in Tab(admin_client, change_page(admin_user)).data.items() if k != right},
    )
    assert User.objects.filter(**{right: True}).get().username == "second"


def test_the_only_administrator_cannot_be_deleted(admin_client, admin_user):
    admin_client.post(f"/admin/catalog/user/{admin_user.pk}/delete/", {"post": "yes"})
    assert "Make someone else" in act_on(admin_client, [admin_user], "delete_selected", post="yes")
    assert User.objects.exists()


def test_actions_count_only_what_they_changed(add_bibtex, editor_client):
    add_bibtex(entry(keywords="moss") + entry("b", title="Signal Boxes", author="Hugh Drum"))
    make_members([member := person("Ilka", "Marsland")], None)
    papers, topic = list(Paper.objects.order_by("id")), Topic.objects.get()
    project, before = Project.objects.create(name="Fog", slug="fog"), ChangeSet.objects.count()
    for objects, action, chosen in (
        (papers[:1], "credit", member),
        (papers[:1], "add_topic", topic),
        (papers, "remove_project", project),
        (papers, "publish", topic),
        ([member], "make_members", topic),
    ):
        assert "Nothing was changed" in act_on(editor_client, objects, action, asked="", chosen=chosen.pk)
    assert ChangeSet.objects.count() == before
    assert "Credited Ilka Marsland with 1 paper." in act_on(editor_client, papers, "credit", asked="", chosen=member.pk)
    assert "Added “Signal Boxes” to moss" in act_on(editor_client, papers, "add_topic", asked="", chosen=topic.pk)


def test_a_redo_is_refused_before_it_is_offered_if_the_paper_was_imported_since(add_bibtex, editor_client):
    undone = undo(add_bibtex(A).id)
    add_bibtex(A.replace("@article{a", "@article{z").replace("2020", "2021"))
    assert "cannot be redone" in Tab(editor_client, f"/admin/history/{undone.pk}/undo/").text


def test_a_merge_that_made_a_credit_needless_can_be_redone(add_bibtex):
    add_bibtex(A + entry(author="Hugh Drum"))
    credit(hugh := person("Hugh", "Drum"), [Paper.objects.get(key="a").pk], None)
    merging = merge_authors(hugh, [person("Ilka", "Marsland")], None)
    merged = everything()
    undo(undo(merging.pk).pk)
    assert everything() == merged


@pytest.mark.django_db
def test_removing_the_examples_leaves_one_that_was_edited():
    import_files([InputFile(path.name, path.read_bytes()) for path in EXAMPLES], is_examples=True)
    edit(Paper.objects.first(), note="Ours")
    remove_examples(None)
    assert Paper.objects.get().note == "Ours"
