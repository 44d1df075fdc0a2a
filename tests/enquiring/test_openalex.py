import re
from datetime import timedelta

import pytest
from django.utils import timezone

from catalog import tasks
from catalog.curation.papers import delete_papers
from catalog.curation.review import KINDS
from catalog.enquiring.openalex_facts import waiting_batch
from catalog.models import Catalogue, ChangeSet, CitationCount, Enquiry, Paper, Project, SiteSettings
from catalog.store.undoing import undo
from catalog.store.writing import writing
from tests.catalogue_state import edit, everything
from tests.enquiring.aids import answer, apply, enquire, leave_out_first, preview, work
from tests.following.aids import entry
from tests.services.mock_libraries import openalex_work, serve_openalex

GRANTS = "acknowledged-grants"
COPY = "https://repo.example.org/thaw.pdf"


def thaw(**more):
    return openalex_work(1, "Thaw sensors", "10.5555/thaw", **more)


def show_counts():
    with writing(ChangeSet.Kind.EDIT, "") as writer:
        writer.save(SiteSettings(shows_citation_counts=True))


@pytest.fixture
def paper(server, add_bibtex):
    add_bibtex(entry("thaw", "Thaw Sensors", doi="10.5555/Thaw"))
    return Paper.objects.get()


@pytest.fixture
def accept(server, editor_client):
    def ask_and_apply(*works):
        serve_openalex(server, works)
        enquire(editor_client, "openalex")
        return apply(editor_client, preview(editor_client, "openalex"))

    return ask_and_apply


def test_a_paper_gains_its_abstract_and_open_access_until_that_is_undone(paper, accept):
    before = everything()
    change_set = accept(thaw(abstract="We thaw ice.", status="green", copy=COPY, licence="cc-by"))
    gained = Paper.objects.values_list("title_text", "doi", "abstract", "open_access", "open_url", "licence").get()
    assert gained == ("Thaw Sensors", "10.5555/Thaw", "We thaw ice.", "green", COPY, "CC BY")
    assert waiting_batch().readings == []
    undo(change_set.pk)
    assert everything() == before and len(waiting_batch().readings) == 1


def test_a_paper_that_opens_or_is_retracted_later_is_offered_again(paper, accept):
    edit(paper, licence="Ask us")
    accept(thaw())
    accept(thaw(status="gold", copy=COPY, licence="cc-by", is_retracted=True) | {"title": "RETRACTED: Thaw sensors"})
    assert Paper.objects.values_list("open_access", "licence", "status").get() == ("gold", "Ask us", "retracted")


@pytest.mark.parametrize(
    "fields",
    [
        {"title": "A Chapter on Rime"},
        {"pdf": "https://lab.example.org/thaw.pdf", "abstract": "Ours.", "note": "in press"},
    ],
    ids=["the book's DOI", "nothing new"],
)
def test_nothing_is_offered_that_does_not_fit_or_add(server, add_bibtex, editor_client, fields):
    add_bibtex(entry("thaw", **{"title": "Thaw Sensors", "doi": "10.5555/thaw"} | fields))
    serve_openalex(server, [thaw(abstract="Theirs.")])
    enquire(editor_client, "openalex")
    assert waiting_batch().readings == []


def test_what_an_editor_leaves_out_stays_out(paper, server, editor_client):
    serve_openalex(server, [thaw(abstract="Advertisement.")])
    enquire(editor_client, "openalex")
    leave_out_first(editor_client, preview(editor_client, "openalex"))
    enquire(editor_client, "openalex")
    assert (waiting_batch().readings, Paper.objects.get().abstract) == ([], "")


def test_dois_go_in_batches_of_a_hundred(server, add_bibtex, editor_client):
    add_bibtex("".join(entry(f"k{n}", f"Paper {n}", doi=f"10.5555/{n}") for n in range(130)))
    serve_openalex(server, [openalex_work(n, f"Paper {n}", f"10.5555/{n}") for n in range(130)])
    enquire(editor_client, "openalex")
    assert (len(server.requests), CitationCount.objects.count()) == (2, 130)


@pytest.mark.parametrize(
    ("ours", "theirs", "is_sure"),
    [
        ("676541", "Grant No. 676541", True),
        ("KO 2428/13-1, 99", "KO2428/13–1", True),
        ("CCF-1637458", "NSF 1541613,1637458", True),
        ("4711", "4711", False),
        ("676541", "1676541", None),
        ("KO 2428/13-1", "KO 2428/13-2", None),
        ("2020", "Horizon 2020", None),
    ],
)
def test_a_project_is_suggested_by_its_grant_number(paper, server, editor_client, ours, theirs, is_sure):
    Project.objects.create(slug="ice", name="Ice", grant_number=ours)
    serve_openalex(server, [thaw(grants=[theirs, theirs])])
    enquire(editor_client, "openalex")
    assert [lead.is_sure for lead in KINDS[GRANTS].first(None)] == ([] if is_sure is None else [is_sure])


@pytest.mark.parametrize(("button", "projects"), [("fix", ["Ice"]), ("dismiss", [])])
def test_either_answer_on_a_project_lasts(paper, server, editor_client, button, projects):
    Project.objects.create(slug="ice", name="Ice", grant_number="676541")
    serve_openalex(server, [thaw(grants=["676541"])])
    enquire(editor_client, "openalex")
    assert "Frost Fund" in editor_client.get("/admin/review/").text
    answer(editor_client, GRANTS, button)
    enquire(editor_client, "openalex")
    assert (list(map(str, paper.projects.all())), KINDS[GRANTS].first(None)) == (projects, [])


@pytest.fixture
def counted(paper, server, add_bibtex, editor_client):
    add_bibtex(entry("frost", "Frost Maps", year=2023, doi="10.5555/frost") + entry("rime", "Rime", year=2024), "b.bib")
    serve_openalex(
        server, [thaw(cited_by_count=1234), openalex_work(2, "Frost Maps", "10.5555/frost", cited_by_count=1)]
    )
    history, state = ChangeSet.objects.count(), Catalogue.current().state
    enquire(editor_client, "openalex")
    assert (ChangeSet.objects.count(), Catalogue.current().state) == (history, state)
    editor_client.logout()


def by_citations(client):
    return re.findall(r'class="title"[^>]*>([^<]*)', client.get("/", {"sort": "citations"}).text)


def test_counts_are_shown_and_sorted_by_only_if_the_group_turns_them_on(counted, paper, client):
    for text in (client.get("/").text, client.get(paper.get_absolute_url()).text):
        assert "1,234" not in text and "Most cited" not in text
    assert by_citations(client) == ["Rime", "Frost Maps", "Thaw Sensors"]
    show_counts()
    assert by_citations(client) == ["Thaw Sensors", "Frost Maps", "Rime"]
    text = client.get("/").text
    assert "1,234 citations" in text and ">1 citation<" in text and "Most cited" in text
    assert f"1,234 (OpenAlex, {timezone.localdate():%-d %b %Y})" in client.get(paper.get_absolute_url()).text


def test_a_count_follows_the_doi_and_outlasts_an_undone_deletion(counted, paper, client):
    show_counts()
    undo(delete_papers([paper.pk], None).pk)
    assert "1,234" in client.get("/").text
    edit(paper, doi="10.5555/corrected")
    assert "1,234" not in client.get("/").text and by_citations(client)[0] == "Frost Maps"


def test_shown_counts_are_renewed_weekly_outside_the_history(counted, server, client):
    show_counts()
    serve_openalex(server, [thaw(cited_by_count=1300)])
    history, state = ChangeSet.objects.count(), Catalogue.current().state
    for days, shown in ((6, "1,234"), (8, "1,300")):
        Enquiry.objects.update(updated_at=timezone.now() - timedelta(days=days))
        tasks.refresh_citation_counts.call()
        work()
        assert f"{shown} citations" in client.get("/").text
    assert ChangeSet.objects.count() == history and Catalogue.current().state != state
