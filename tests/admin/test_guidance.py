"""The preview leads with advice, and one import is enough to get members, projects, topics and categories."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from catalog.admin.import_choices import _value_field_name
from catalog.bibliography.names import Name
from catalog.models import Author, Category, ChangeSet, Paper, Project, Source, Topic
from catalog.store.undoing import undo
from tests.admin.aids import Tab, act_on, preview_of
from tests.catalogue_state import everything
from tests.group_files import GROUP, PARENTS
from tests.shelf import words

TOBIT = f"new:{Name('Grünewald', 'Tobit').key}"


def upload(name, text):
    return SimpleUploadedFile(name, text.encode())


def value(field, key):
    return _value_field_name({"field": field}, {"key": key})


def names(objects):
    return sorted(map(str, objects))


def members():
    return names(Author.objects.filter(is_member=True))


@pytest.fixture
def preview(editor_client):
    return preview_of(editor_client, GROUP, "group.bib")


def test_missing_parents_are_added_to_the_same_preview_and_its_choices_stay(preview):
    assert "12 entries refer to 2 proceedings that are not here, such as WIND16, WIND17." in preview.text
    preview.send({"action-0": "leave-out"}, add="", files=upload("parents.bib", PARENTS))
    assert "not here" not in preview.text and "group.bib, parents.bib" in preview.text
    assert "2 entries are volumes that no member edited." in preview.text
    preview.send(new_members=[f"new:{Name('Marsland', 'Ilka').key}"]).send(leave_out="others-volume").apply()
    assert names(Paper.objects.filter(type="proceedings")) == ["Proceedings of Kite Days"]
    assert set(Paper.objects.filter(type="inproceedings").values_list("year", flat=True)) == {2016, 2017}
    assert Paper.objects.filter(type="inproceedings").count() == 11


def test_a_file_is_not_added_twice_or_unchosen(preview):
    assert "Choose the file first." in preview.send(add="").text
    assert "has a file called group.bib already" in preview.send(add="", files=upload("group.bib", GROUP)).text


def test_web_links_are_left_out_by_one_click_which_can_be_taken_back(preview):
    assert "3 entries have no author and look like web links." in preview.text
    assert "3 skipped" in preview.send(leave_out="no-author").text
    assert "skipped" not in preview.send(keep="no-author").text
    preview.send(leave_out="no-author").apply()
    assert not Paper.objects.filter(type="misc").exists()


def test_notes_are_grouped_by_kind(preview):
    kind = "Its crossref … is missing"
    assert f'<span class="quiet">12</span> {kind}' in preview.text
    assert preview.send(view=f"show={kind}").text.count('<li class="record') == 12


def test_ticked_authors_are_members_before_their_initials_are_linked(preview):
    preview.apply(new_members=[TOBIT])
    assert members() == ["Tobit Grünewald"]
    assert Paper.objects.get(key="alone").authorships.get().author.is_member


def test_sorted_values_become_members_projects_topics_and_categories(preview):
    assert "The field “pubs” of 13 entries looks like your own tags" in preview.text
    assert "Some keywords do not look like topics, such as" in preview.text
    preview.send(sort="pubs").send(sort="keywords")
    preview.apply({value("pubs", "gusts"): "topic"})
    assert members() == ["Benedek Okoro", "Ilka Marsland"]
    assert names(Project.objects.all()) == ["aloft"]
    assert names(Topic.objects.all()) == ["gusts", "kites"]
    assert {str(each): each.paper_count for each in Category.objects.all()} == {
        "Workshop paper": 12,
        "Master's thesis": 1,
    }
    assert Paper.objects.get(key="alone").authorships.get(role="credited").author.family == "Okoro"
    assert "Workshop paper 12" in words(preview.client.get("/"))


def test_the_values_are_remembered_and_only_new_ones_are_guessed(preview, add_bibtex):
    preview.send(sort="pubs").send(sort="keywords").apply({value("pubs", "gusts"): "nothing"})
    assert Source.objects.get().rules["values"]["pubs"]["imarsland"] == "member:ilka-marsland"
    before = everything()
    assert add_bibtex(GROUP, "group.bib").counts["unchanged"] == 16
    assert everything() == before

    more = GROUP + "@misc{n, title = {News}, author = {Una Vance}, pubs = {aloft, gusts, uvance}, keywords = {myown}}"
    assert preview_of(preview.client, more, "group.bib").text.count('<div class="guess">') == 1
    add_bibtex(more, "group.bib")  # Nobody sees a guess here, so none is made.
    new = Paper.objects.get(key="n")
    assert (names(new.projects.all()), names(new.topics.all()), "Una Vance" in members()) == (["aloft"], [], False)


def test_someone_taken_off_the_members_is_not_made_one_again(preview, add_bibtex):
    preview.send(sort="pubs").apply()
    Author.objects.filter(family="Okoro").update(is_member=False)
    add_bibtex(GROUP, "group.bib")
    assert members() == ["Ilka Marsland"]


def test_sorting_the_keywords_of_an_earlier_import_takes_the_wrong_topics_away(editor_client, add_bibtex):
    add_bibtex(GROUP, "group.bib")
    preview_of(editor_client, GROUP, "group.bib").send(sort="keywords").apply()
    assert names(Topic.objects.all()) == ["kites"]


def test_undo_takes_back_the_members_and_categories_too(preview):
    preview.send(sort="pubs").send(sort="keywords").apply()
    undo(ChangeSet.objects.get().pk)
    assert [model.objects.count() for model in (Paper, Author, Project, Category)] == [0, 0, 0, 0]


def test_a_stale_page_reverts_no_value_or_member(preview):
    preview.send(sort="pubs")
    other = Tab(preview.client, preview.address)
    preview.send({value("pubs", "gusts"): "nothing"}, new_members=[TOBIT])
    other.send({value("pubs", "aloft"): "topic"}).apply()
    assert (names(Project.objects.all()), "Tobit Grünewald" in members()) == ([], True)


def test_merged_and_hidden_projects_stay_so(preview, add_bibtex, client):
    preview.send(sort="pubs").apply()
    aloft, gusts = Project.objects.order_by("name")
    Tab(client, f"/admin/projects/merge/?id={aloft.pk}&id={gusts.pk}").send(keep=aloft.pk)
    add_bibtex(GROUP, "group.bib")
    assert names(Project.objects.all()) == ["aloft"]
    assert "12 papers" in words(client.get("/?project=gusts"))

    act_on(client, [aloft], "hide")
    add_bibtex(GROUP, "group.bib")
    paper = aloft.papers.first()
    for url in ("/", paper.get_absolute_url(), f"/api/v1/papers/{paper.slug}/"):
        assert "aloft" not in client.get(url).text
    assert client.get("/export.bib?project=aloft").status_code == 400


def test_the_merge_page_says_that_a_hidden_project_could_become_public(preview, client):
    preview.send(sort="pubs").apply()
    aloft, gusts = Project.objects.order_by("name")
    page = f"/admin/projects/merge/?id={aloft.pk}&id={gusts.pk}"
    assert "Some of these are hidden." not in client.get(page).text
    act_on(client, [aloft], "hide")
    assert "Some of these are hidden." in client.get(page).text


def test_a_few_papers_without_a_member_can_be_left_out(editor_client):
    text = GROUP.partition("@mastersthesis")[0] + "@book{cited, title = {Logic}, author = {Al Nightley}}"
    preview = preview_of(editor_client, text)
    assert "no member among" not in preview.text
    preview.send(new_members=[f"new:{Name('Marsland', 'Ilka').key}"])
    assert "1 entry has no member among its authors." in preview.text
    preview.send(leave_out="no-member").apply()
    assert set(Paper.objects.values_list("type", flat=True)) == {"inproceedings"}


def test_that_advice_outlasts_leaving_out_other_entries(editor_client):
    papers = GROUP[: GROUP.index("@inproceedings{p8")] + "@book{cited, title = {Logic}, author = {Al Nightley}}"
    preview = preview_of(editor_client, papers + GROUP[GROUP.index("@misc{site") :])
    preview.send(new_members=[f"new:{Name('Marsland', 'Ilka').key}"])
    preview.send(leave_out="no-author")
    assert "1 entry has no member among its authors." in preview.text


def test_links_by_path_ask_for_the_old_sites_address(editor_client):
    preview = preview_of(editor_client, "@misc{a, title = {Kites}, author = {Al Day}, pdf = {files/a.pdf}}")
    assert "1 entry links to a file by a path, such as files/a.pdf." in preview.text
    assert 'href="#id_base_url"' in preview.text and 'id="id_base_url"' in preview.text
    assert "by a path" not in preview.send(base_url="https://example.org/old/").text
