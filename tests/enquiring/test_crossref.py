import pytest
from django.urls import reverse

from catalog.curation.paper_merging import merge_papers
from catalog.curation.papers import delete_papers
from catalog.enquiring.crossref_matches import waiting_matches
from catalog.models import ChangeSet, Paper
from catalog.store.undoing import undo
from tests.catalogue_state import edit, everything
from tests.enquiring.aids import answer, apply, enquire, leave_out_first, page, preview, send, work
from tests.following.aids import entry, listed
from tests.services.mock_libraries import crossref_work, serve_crossref

DOUBTFUL = "found-at-crossref"
THAW, FROST = crossref_work("10.5555/thaw", "Thaw Sensors"), crossref_work("10.5555/frost", "Frost Maps", year=2023)
ARXIV = {"journal": "arXiv preprint arXiv:2203.01234"}


def dois():
    return dict(Paper.objects.values_list("key", "doi"))


@pytest.fixture
def found(server, add_bibtex, editor_client):
    """Thaw has a sure match, Frost a doubtful one, and Rime none."""
    add_bibtex(entry("thaw", "Thaw Sensors") + entry("frost", "Frost Maps") + entry("rime", "Rime on Rails"))
    serve_crossref(server, [crossref_work("10.5555/erratum", "Erratum: Thaw Sensors", score=99), THAW, FROST])
    enquire(editor_client, "crossref")


def test_sure_matches_are_accepted_after_a_preview_and_can_be_undone(found, editor_client, server):
    assert (server.requests[0].query["query.bibliographic"], server.requests[0].query["query.author"]) == (
        "Thaw Sensors",
        "Marsland",
    )
    before, job = everything(), preview(editor_client, "crossref")
    assert everything() == before
    change_set = apply(editor_client, job)
    assert dois() == {"thaw": "10.5555/thaw", "frost": "", "rime": ""}
    assert "Preview sure" not in page(editor_client)
    undo(change_set.pk)
    assert everything() == before and "Preview sure matches (1)" in page(editor_client)


def test_the_preview_offers_no_choice_that_a_match_would_ignore(found, editor_client):
    shown = editor_client.get(reverse("admin:import", args=[preview(editor_client, "crossref").pk])).text
    assert "Leave out, but keep the paper" in shown and "Different paper" not in shown


def test_a_doubtful_match_is_accepted_on_the_review_page(found, editor_client):
    card = editor_client.get(reverse("admin:review"), {"kind": DOUBTFUL}).text
    assert "https://doi.org/10.5555/frost" in card and "they differ in year" in card
    assert "At Crossref: Journal article · Seasonal Notes · 2023" in card
    before = everything()
    answer(editor_client, DOUBTFUL, "fix")
    assert dois() == {"thaw": "", "frost": "10.5555/frost", "rime": ""}
    undo(ChangeSet.objects.latest("id").pk)
    assert everything() == before


def test_a_no_outlasts_asking_again_and_a_merge(found, editor_client, add_bibtex):
    answer(editor_client, DOUBTFUL, "dismiss")
    leave_out_first(editor_client, preview(editor_client, "crossref"))
    add_bibtex(entry("maps", "Frost Maps", journal="Winds"), "other.bib")
    merge_papers(Paper.objects.get(key="maps"), Paper.objects.get(key="frost"), None)
    edit(Paper.objects.get(key="maps"), container="Seasonal Notes")
    enquire(editor_client, "crossref")
    assert (waiting_matches(), set(dois().values())) == ([], {""})


def test_a_doi_that_an_editor_took_away_is_not_offered_again(found):
    paper = Paper.objects.get(key="thaw")
    edit(paper, doi="10.5555/thaw")
    edit(paper, doi="")
    assert [match.record.doi for match in waiting_matches()] == ["10.5555/frost"]


def test_a_paper_that_is_deleted_before_apply_is_not_made_again(found, editor_client):
    job = preview(editor_client, "crossref")
    delete_papers([Paper.objects.get(key="thaw").pk], None)
    send(editor_client, job)
    assert "has changed since the preview" in job.message
    apply(editor_client, job)
    assert listed() == ["Frost Maps", "Rime on Rails"]


def test_a_match_is_judged_against_the_paper_as_it_is_now(found):
    edit(Paper.objects.get(key="thaw"), container="Winds")
    assert all(match.doubt for match in waiting_matches())


def test_one_doi_is_sure_for_no_second_paper(server, add_bibtex, editor_client):
    add_bibtex(entry("thaw", "Thaw Sensors") + entry("other", "Spring Gauges", doi="10.5555/THAW"))
    serve_crossref(server, [THAW])
    enquire(editor_client, "crossref")
    assert [match.doubt for match in waiting_matches()] == ["another listed paper has or fits this DOI"]


def test_two_duplicates_can_each_be_given_their_doi(server, add_bibtex, editor_client):
    add_bibtex(entry("a", "Thaw Sensors", year=2021) + entry("b", "Thaw Sensors", year=2023))
    serve_crossref(server, [THAW])
    enquire(editor_client, "crossref")
    for _ in range(2):
        answer(editor_client, DOUBTFUL, "fix")
    assert dois() == {"a": "10.5555/thaw", "b": "10.5555/thaw"}


def test_an_accepted_paper_gets_its_year_and_pages_and_keeps_them(server, add_bibtex, editor_client):
    file = entry("frost", "Frost Maps", note="to appear")
    add_bibtex(file)
    serve_crossref(server, [FROST | {"volume": "4", "page": "7-19"}])
    enquire(editor_client, "crossref")
    apply(editor_client, preview(editor_client, "crossref"))
    add_bibtex(file)
    assert list(Paper.objects.values_list("status", "year", "pages", "doi")) == [
        ("published", 2023, "7–19", "10.5555/frost")
    ]


@pytest.mark.parametrize(
    ("fields", "title"),
    [
        (ARXIV, "Frost Maps"),
        (ARXIV | {"published-doi": "10.5555/frost"}, "Charting the Cold"),
        ({"journal": "bioRxiv", "doi": "10.1101/123456"}, "Charting the Cold"),
    ],
)
def test_a_published_version_takes_its_preprints_place(server, add_bibtex, editor_client, fields, title):
    add_bibtex(entry("early", title, **fields))
    relation = {"is-preprint-of": [{"id-type": "doi", "id": "10.5555/frost", "asserted-by": "subject"}]}
    own = crossref_work("10.1101/123456", "Charting the Cold", container="", type="posted-content", relation=relation)
    others = [crossref_work(f"10.5555/{n}", f"Charting the Sea {n}") for n in range(5)]
    serve_crossref(server, [FROST, own, *others])
    enquire(editor_client, "crossref")
    change_set = apply(editor_client, preview(editor_client, "crossref"))
    assert (listed(), Paper.objects.get(key="early").published_version.doi) == (["Frost Maps"], "10.5555/frost")
    assert waiting_matches() == []
    undo(change_set.pk)
    assert listed() == [title]


def test_only_papers_with_an_open_question_are_sent_and_hidden_ones_when_ticked(server, add_bibtex, editor_client):
    add_bibtex(
        entry("known", "Known", doi="10.5555/k")
        + entry("secret", "Secret")
        + entry("none", "None")
        + "@software{s, title={Tool}}"
    )
    edit(Paper.objects.get(key="secret"), hidden=True)
    answer(editor_client, "missing-doi", "dismiss")
    serve_crossref(server, [])
    enquire(editor_client, "crossref")
    assert server.requests == []
    ticked = {"action": "find_by_title", "_selected_action": list(Paper.objects.values_list("id", flat=True))}
    editor_client.post(reverse("admin:catalog_paper_changelist"), ticked)
    work()
    assert [request.query["query.bibliographic"] for request in server.requests] == ["Secret"]
    assert "Nothing is waiting" in page(editor_client)
