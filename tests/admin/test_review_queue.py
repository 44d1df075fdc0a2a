"""The review page as a queue, and editing many papers at once."""

import html
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection

from catalog.admin.review_cards import cards_of
from catalog.curation.papers import delete_papers
from catalog.models import ChangeSet, Paper
from catalog.store.undoing import undo
from tests.admin.aids import Form, Tab, act_on, change_page
from tests.catalogue_state import everything
from tests.group_files import GROUP
from tests.shelf import paper, words

PAGE = "/admin/review/?kind=missing-year"


@pytest.fixture(autouse=True)
def _papers(add_bibtex):
    add_bibtex(GROUP, "group.bib")


def cards(client, page=PAGE):
    """What each card's form would send."""
    return [Form(card).data for card in re.findall(r'class="finding".*?(<form.*?</form>)', client.get(page).text, re.S)]


def together(client, form, page=PAGE):
    text = client.get(page).text
    answered = re.findall(rf'form="{form}" name="answered" value="(.*?)"', text)
    return Form(re.search(rf'<form id="{form}".*?</form>', text, re.S)[0]).data | {
        "answered": [*map(html.unescape, answered)]
    }


def answer(client, data, **more):
    return client.post(PAGE, data | more, headers={"Accept": "application/json"}).json()


def years():
    return sorted(Paper.objects.exclude(year=None).values_list("year", flat=True))


def test_the_papers_of_one_volume_get_their_year_together(editor_client, add_bibtex):
    text = words(editor_client.get(PAGE))
    assert "No year 6" in text and "All 6 papers of WIND16" in text and "From the crossref WIND16." in text
    card = next(card for card in cards(editor_client) if card["value"] == ["2016"])
    assert answer(editor_client, card, fix="", value=" 2015 ")["summary"] == "Set the year of 6 papers"
    add_bibtex("@proceedings{WIND16, title = {Wind}, year = 2016}", "parents.bib")
    assert years() == [2015] * 6


@pytest.mark.parametrize(("typed", "refusal"), [("", "Type the year first."), ("16", "“16” is not a year.")])
def test_a_bad_year_is_refused(editor_client, typed, refusal):
    assert refusal in answer(editor_client, cards(editor_client)[0], fix="", value=typed)["refusal"]
    assert years() == []


def test_a_year_that_someone_else_gave_meanwhile_is_not_overwritten(editor_client):
    card = cards(editor_client)[0]
    answer(editor_client, card, fix="", value="2001")
    assert answer(editor_client, card, fix="")["is_stale"]
    assert set(years()) == {2001}


def test_the_sure_ones_are_accepted_as_one_change_which_one_undo_takes_back(editor_client):
    before = everything()
    done = answer(editor_client, together(editor_client, "sure"), fix="")
    assert years() == [2016] * 6 + [2017] * 6
    assert answer(editor_client, {"undo": done["id"]})["summary"].startswith("Undid")
    assert everything() == before


def test_the_rest_can_be_left_as_it_is(editor_client):
    editor_client.post(PAGE, together(editor_client, "rest") | {"dismiss": ""})
    assert years() == []
    assert "Nothing here needs a human." in words(editor_client.get(PAGE))


@pytest.mark.parametrize(("button", "summary"), [("fix", "Merged"), ("dismiss", "Dismissed"), ("link", "Linked")])
def test_a_single_answer_is_described_in_the_history(editor_client, add_bibtex, button, summary):
    for key, title in (("a", "Fog Horns"), ("b", "Tide Bells")):
        add_bibtex(f"@misc{{{key}, title = {{{title}}}, author = {{Al Day}}}}", key)
    Paper.objects.filter(key="b").update(possible_duplicate=paper("a"))
    (card,) = cards(editor_client, "/admin/review/?kind=duplicate-papers")
    done = answer(editor_client, card, **{button: ""})
    assert done["summary"].startswith(summary)
    assert ChangeSet.objects.get(pk=done["id"]).summary == done["summary"]


@pytest.mark.django_db(transaction=True)
def test_a_paper_may_go_while_the_page_is_made(editor_client, monkeypatch):
    def delete():
        with closing(connection):
            delete_papers([paper("alone").pk], None)

    def delete_first(*args):
        with ThreadPoolExecutor(1) as pool:
            pool.submit(delete).result()
        return cards_of(*args)

    monkeypatch.setattr("catalog.admin.review.cards_of", delete_first)
    assert "Calm" in editor_client.get(PAGE).text
    assert not Paper.objects.filter(key="alone").exists()


def test_several_merges_are_one_change(editor_client, add_bibtex):
    for title in ("Fog Horns", "Tide Bells"):
        for name in "ab":
            add_bibtex(f"@misc{{{name}{title[0]}, title = {{{name} {title}}}, author = {{Al Day}}}}", name + title)
        Paper.objects.filter(key=f"b{title[0]}").update(possible_duplicate=paper(f"a{title[0]}"))
        same = paper(f"a{title[0]}")
        Paper.objects.filter(key=f"b{title[0]}").update(title=same.title, title_key=same.title_key)
    before, page = everything(), "/admin/review/?kind=duplicate-papers"
    done = answer(editor_client, together(editor_client, "sure", page), fix="")
    assert (done["summary"], Paper.objects.count()) == ("Accepted 2 findings: likely duplicate papers", 18)
    undo(done["id"])
    assert everything() == before


@pytest.mark.parametrize(("button", "left"), [("fix", 1), ("dismiss", 0)])
def test_a_doi_is_typed_beside_its_paper(editor_client, add_bibtex, button, left):
    add_bibtex(
        "".join(f"@article{{{key}, title = {{{key}}}, journal = {{Gusts}}, year = 2020}}" for key in ("Fog", "Ice"))
    )
    (card,) = cards(editor_client, "/admin/review/?kind=missing-doi")
    answer(editor_client, card | {f"value-{paper('Fog').pk}": "https://doi.org/10.5555/fog", button: ""})
    assert len(cards(editor_client, "/admin/review/?kind=missing-doi")) == left
    assert (paper("Fog").doi, paper("Ice").doi) == ("10.5555/fog", "")


def editing_all(client, query):
    tab = Tab(client, f"/admin/catalog/paper/?{query}")
    tab.data = {}
    return tab.send(action="edit_many", select_across="1", _selected_action=paper("p0").pk)


def test_all_filtered_papers_are_edited_after_a_preview_and_with_one_undo(editor_client, add_bibtex):
    before = everything()
    tab = editing_all(editor_client, "type__exact=inproceedings").send(year="2019", type="article", refereed="no")
    assert "12 of 12 papers will change" in tab.text and "Year becomes “2019” for 12." in tab.text
    assert everything() == before
    tab.apply()
    change = ChangeSet.objects.latest("id")
    add_bibtex(GROUP, "group.bib")
    assert Paper.objects.filter(year=2019, type="article", refereed=False).count() == 12
    assert paper("alone").year is None
    undo(ChangeSet.objects.latest("id").pk)
    undo(change.pk)
    assert everything() == before


def test_values_changed_after_the_preview_are_shown_first(editor_client):
    tab = editing_all(editor_client, "type__exact=inproceedings").send(year="2019").apply(year="2020")
    assert "nothing has been applied yet" in tab.text and years() == []
    tab.apply()
    assert set(years()) == {2020}


def test_the_checklist_goes_away_when_done(editor_client):
    def open_steps():
        return re.findall(r'name="step" value="(\w+)"', editor_client.get("/admin/").text)

    assert open_steps() == ["members", "review", "identity", "publish"]
    Tab(editor_client, "/admin/settings/").send(name="Tide Lab")
    for step in ("members", "review"):
        editor_client.post("/admin/checklist/", {"step": step})
    assert open_steps() == ["publish"]
    editor_client.post("/admin/checklist/", {"step": "publish"})
    assert "Getting started" not in editor_client.get("/admin/").text


def test_a_finished_checklist_stays_away_when_new_findings_come(editor_client, add_bibtex):
    for step in ("members", "identity", "publish"):
        editor_client.post("/admin/checklist/", {"step": step})
    delete_papers(list(Paper.objects.exclude(key="site").values_list("id", flat=True)), None)
    answer(editor_client, cards(editor_client)[0], dismiss="")
    assert "Getting started" not in editor_client.get("/admin/").text
    add_bibtex("@misc{late, title = {Undated}, author = {Al Day}}")
    assert cards(editor_client) and "Getting started" not in editor_client.get("/admin/").text


def test_the_number_of_ticked_papers_is_no_badge_in_the_header(editor_client):
    assert 'class="badge">16<' not in act_on(editor_client, list(Paper.objects.all()), "edit_many")


@pytest.mark.parametrize("date", ["2026-13", "2026-02-31", "31 February 2026"])
def test_a_date_that_does_not_exist_is_refused(editor_client, date):
    assert "There is no such date." in Tab(editor_client, change_page(paper("alone"))).send(date=date).text
    assert paper("alone").year is None


def test_only_an_editor_gets_edit_links_and_a_visitor_no_cookie(editor_client):
    one = paper("p0")
    for url in ("/", one.get_absolute_url(), one.authorships.first().author.get_absolute_url()):
        assert "/change/" in editor_client.get(url).text
        visit = type(editor_client)().get(url)
        assert "/change/" not in visit.text and not visit.cookies and "Cookie" not in visit.get("Vary", "")
