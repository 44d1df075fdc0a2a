import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django_tasks_db.models import DBTaskResult

from catalog.admin import imports
from catalog.importing import jobs
from catalog.models import ChangeSet, ImportJob, Paper
from tests.catalogue_state import entry


@pytest.fixture
def preview(editor_client):
    def upload(text, name="papers.bib"):
        return editor_client.post("/admin/import/", {"files": [SimpleUploadedFile(name, text.encode())]}).url

    return upload


def test_a_preview_writes_nothing_and_a_double_click_applies_once(editor_client, preview):
    address = preview(entry() + "@misc{bad,\n title = {Open\n")
    page = editor_client.get(address).text
    assert "1 new, 1 failed" in page and "title = {Open" in page and "never closed" in page
    assert not Paper.objects.exists() and not ChangeSet.objects.exists()
    for _ in range(2):
        editor_client.post(address, {"apply": ""})
    assert (Paper.objects.count(), ChangeSet.objects.get().user.username) == (1, "editor")


def test_a_changed_catalogue_is_planned_again_and_the_editor_is_told(editor_client, preview, add_bibtex):
    address = preview(entry(pages="3-9"))
    add_bibtex(entry(), "other.bib")
    page = editor_client.post(address, {"apply": ""}, follow=True).text
    assert "has changed since the preview" in page and "1 updated" in page
    assert Paper.objects.get().pages == ""
    editor_client.post(address, {"apply": ""})
    assert Paper.objects.get().pages == "3–9"


def test_choices_outlast_a_change_of_tab(editor_client, preview):
    address = preview(entry(area="fog") + entry("b", title="Signal Boxes"))
    page = editor_client.post(
        address, {"action-1": "leave-out", "map-area": "topics", "view": "show=skipped"}, follow=True
    )
    assert [row["key"] for row in page.context["page"]] == ["b"]
    editor_client.post(address, {"apply": "", "map-area": "topics"})
    assert Paper.objects.get().topics.get().name == "fog"


def test_a_large_import_goes_to_the_worker(editor_client, preview, monkeypatch, django_capture_on_commit_callbacks):
    monkeypatch.setattr(imports, "MAX_BYTES_IN_REQUEST", 10)
    with django_capture_on_commit_callbacks(execute=True):
        address = preview(entry())
    assert "<progress" in editor_client.get(address).text
    jobs.work_on(*DBTaskResult.objects.get().args_kwargs["args"])
    assert "1 new" in editor_client.get(address).text


def test_a_file_that_is_no_bibliography_is_told_what_can_be_read(editor_client, preview):
    assert "Pubshelf reads:" in editor_client.get(preview("Dear colleague,", "letter.bib")).text


def test_the_history_has_the_file_and_undoes_the_import(editor_client, preview):
    editor_client.post(preview(entry()), {"apply": ""})
    job = ImportJob.objects.get()
    download = f"/admin/import/file/{job.files.get().pk}/"
    assert download in editor_client.get(f"/admin/catalog/changeset/{job.change_set_id}/change/").text
    assert b"".join(editor_client.get(download).streaming_content) == entry().encode()
    editor_client.post(f"/admin/history/{job.change_set_id}/undo/")
    assert not Paper.objects.exists()


def test_different_paper_is_offered_only_where_it_makes_one(editor_client, preview):
    address = preview(entry() + entry("twin"))
    assert editor_client.get(address).text.count("Different paper") == 1
    editor_client.post(address, {"apply": ""})
    page = editor_client.get(preview(entry() + entry("twin"))).text
    assert "1 unchanged, 1 repeated" in page and "Different paper" not in page


def test_the_rules_fold_away_while_the_editor_goes_through_the_records(editor_client, preview):
    address = preview(entry())
    assert '<details class="card" open>' in editor_client.post(address, {"topic": "Fog"}, follow=True).text
    page = editor_client.post(address, {"topic": "Fog", "view": "show=new"}, follow=True).text
    assert 'value="Fog"' in page and '<details class="card" open>' not in page


def test_a_new_search_starts_on_its_first_page(editor_client, preview):
    address = preview(entry())
    assert editor_client.post(f"{address}?show=new&page=2", {"q": "fog"}).url == f"{address}?show=new&q=fog"
    assert "page=2" in editor_client.post(f"{address}?q=fog", {"q": "fog", "view": "show=new&page=2"}).url


def test_the_rules_for_one_pasted_text_do_not_reach_the_next(editor_client):
    for text, rules in ((entry(), {"topic": "Fog"}), (entry("b", title="Signal Boxes"), {})):
        address = editor_client.post("/admin/import/", {"text": text}).url
        assert not editor_client.get(address).context["form"]["topic"].value()
        editor_client.post(address, {"apply": "", **rules})
    assert Paper.objects.get(topics__name="Fog").key == "k"
