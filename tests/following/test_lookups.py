"""Adding by identifier, and completing listed papers."""

import io
import json

import pytest
from django.core.management import call_command
from django.urls import reverse

from catalog.curation.papers import mark_manual
from catalog.importing import jobs
from catalog.importing.lookups import looked_up
from catalog.models import Author, ImportJob, Paper
from catalog.store.reading.records import stored_records
from catalog.store.undoing import undo
from tests.following.aids import entry, listed
from tests.services.mock_server import ORCID_ID, arxiv_entry, crossref_item


@pytest.fixture
def papers_online(server):
    server.serve_doi("10.5555/thaw", crossref_item("10.5555/thaw", "Thaw Sensors"))
    server.serve_arxiv({"2203.00001": arxiv_entry("2203.00001", "Frost Maps")})


def previewed():
    """The latest job, once the worker has been at it."""
    job = ImportJob.objects.latest("id")
    jobs.work_on(job.pk)
    job.refresh_from_db()
    return job


def apply(client, job):
    client.post(reverse("admin:import", args=[job.pk]), {"apply": ""})
    job.refresh_from_db()
    assert job.state == "applied"


def test_pasted_identifiers_are_looked_up_once_and_in_the_background(server, papers_online, editor_client):
    text = "https://doi.org/10.5555/thaw\r\narXiv:2203.00001v2, 10.5555/unknown"
    waiting = editor_client.post(reverse("admin:upload"), {"text": text}, follow=True)
    assert "3 identifiers" in waiting.text and "<progress" in waiting.text and server.requests == []
    job = previewed()
    assert (job.report["counts"]["new"], job.report["counts"]["failed"], listed()) == (2, 1, [])
    assert job.file_names() == "doi.org, arXiv"
    server.requests.clear()
    editor_client.post(reverse("admin:import", args=[job.pk]), {"topic": "Ice"})
    apply(editor_client, job)
    assert (listed(), server.requests) == (["Frost Maps", "Thaw Sensors"], [])


def test_progress_follows_the_look_ups(server):
    told = []
    looked_up([f"10.5555/{n}" for n in range(4)], lambda stage, done: told.append(done))
    assert told == [0, 0.25, 0.5, 0.75, 1]


def test_too_many_identifiers_are_refused_at_once(editor_client):
    text = " ".join(f"10.5555/{n}" for n in range(1001))
    assert "At most 1,000" in editor_client.post(reverse("admin:upload"), {"text": text}).text


def test_the_add_command(papers_online, capsys, monkeypatch):
    call_command("add", "--dry-run", "10.5555/thaw")
    assert "Dry run: 1 new" in capsys.readouterr().out and listed() == []
    monkeypatch.setattr("sys.stdin", io.StringIO("10.5555/thaw\nnonsense\n"))
    with pytest.raises(SystemExit, match="1"):
        call_command("add", "--json", "https://arxiv.org/abs/2203.00001", "-")
    assert [row["outcome"] for row in json.loads(capsys.readouterr().out)["records"]] == ["new", "new", "failed"]
    with pytest.raises(SystemExit, match="2"):
        call_command("add", "nonsense")
    assert "neither a DOI nor an arXiv id" in capsys.readouterr().out


def test_completing_fills_gaps_keeps_edits_and_can_be_undone(server, samples, editor_client):
    paper = Paper.objects.get(author_order="uncertain")
    before = stored_records([paper.pk])[paper.pk]
    names = [str(name) for name in reversed(before.authors.names)]
    more = {"type": "proceedings-article", "container-title": "International Conference on Parallel Processing"}
    item = crossref_item(paper.doi, paper.title_text, names, paper.year, abstract="It thaws.", publisher="IEEE", **more)
    item["author"][0]["ORCID"] = f"https://orcid.org/{ORCID_ID}"
    server.serve_doi(paper.doi, item)
    mark_manual([paper.pk], "publisher")
    editor_client.post(reverse("admin:catalog_paper_changelist"), {"action": "complete", "_selected_action": paper.pk})
    apply(editor_client, job := previewed())
    after = stored_records([paper.pk])[paper.pk]
    assert ([str(name) for name in after.authors], after.authors.order) == (names, "known")
    assert (str(after.abstract), after.container) == ("It thaws.", more["container-title"])
    assert (after.publisher, str(Author.objects.get(orcid=ORCID_ID))) == (before.publisher, names[0])
    undo(job.change_set_id)
    assert stored_records([paper.pk])[paper.pk] == before


def test_completing_all_adds_no_paper_for_a_wrong_doi(server, papers_online, add_bibtex, editor_client):
    add_bibtex(entry("a", "Quite Another Matter", doi="10.5555/thaw") + entry("b", "Rime", doi="10.5555/rime"))
    server.serve_doi("10.5555/rime", crossref_item("10.5555/rime", "Rime", volume="7"))
    editor_client.post(reverse("admin:complete-all"))
    apply(editor_client, job := previewed())
    assert "belongs to “Thaw Sensors”" in job.report["records"][0]["messages"][0]
    assert (listed(), Paper.objects.get(key="b").volume) == (["Quite Another Matter", "Rime"], "7")


def test_nothing_to_complete(add_bibtex, editor_client):
    add_bibtex(entry("a", "Rime"))
    assert "None of these papers has a DOI" in editor_client.post(reverse("admin:complete-all"), follow=True).text
