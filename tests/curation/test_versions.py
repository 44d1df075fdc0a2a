"""A published version takes its preprint's place in the list, and so in its projects and on its members' pages."""

import pytest

from catalog.browsing.group_pages.overview import selection_of
from catalog.curation.authors import credit
from catalog.curation.editing import current_edit, edit_paper
from catalog.curation.papers import link_versions, set_hidden
from catalog.models import ChangeSet, Paper, Project
from catalog.store.projects_and_credits import add_projects
from catalog.store.undoing import undo
from catalog.store.writing import writing
from tests.catalogue_state import entry, everything
from tests.following.aids import add_member
from tests.shelf import author, change, paper

BY = {"author": "Drum, Otto"}


@pytest.fixture
def preprint(add_bibtex):
    add_bibtex(entry("early", "misc", journal=None, eprint="2101.00009", archiveprefix="arXiv", **BY))
    project = change(Project(slug="thaw", name="Thaw"))
    with writing(ChangeSet.Kind.EDIT, "Into a project") as writer:
        add_projects(writer, [(paper("early").pk, project.pk)])
    credit(add_member(), [paper("early").pk], None)
    return paper("early")


def listed_for_project_and_member():
    papers = Paper.objects.listed().filter(projects__slug="thaw", authorships__author__family="Marsland")
    return [each.key for each in papers]


def test_an_import_hands_them_on_and_says_so(preprint, add_bibtex):
    before = everything()
    report = add_bibtex(entry("final", volume=12, **BY), "later.bib")
    assert listed_for_project_and_member() == ["final"]
    assert "takes the projects and credited members of its preprint" in " ".join(report.notes)
    undo(report.id)
    assert everything() == before


def test_an_editor_s_link_hands_them_on(preprint, add_bibtex):
    add_bibtex(entry("final", title="Another Title Altogether", **BY), "later.bib")
    linking = link_versions([(preprint.pk, paper("final").pk)], None)
    assert listed_for_project_and_member() == ["final"]
    undo(linking.pk)
    edit = current_edit(preprint)
    edit.published_version = paper("final").pk
    with writing(ChangeSet.Kind.EDIT, "") as writer:
        edit_paper(writer, preprint.pk, edit)
    assert listed_for_project_and_member() == ["final"]


def test_a_hidden_preprint_hands_nothing_on(preprint, add_bibtex):
    set_hidden([preprint.pk], True, None)
    report = add_bibtex(entry("final", volume=12, **BY), "later.bib")
    assert paper("early").published_version == paper("final")
    assert not paper("final").projects.exists() and "takes the projects" not in " ".join(report.notes)


def test_a_member_s_selection_shows_the_published_version(preprint, add_bibtex):
    member = change(author("Marsland"), selection=[preprint.slug])
    assert [item.id for item in selection_of(member)] == [preprint.pk]
    add_bibtex(entry("final", volume=12, **BY), "later.bib")
    assert [item.id for item in selection_of(member)] == [paper("final").pk]
