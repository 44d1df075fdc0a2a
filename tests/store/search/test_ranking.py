"""The same rankings hold on both databases."""

import pytest
from django.db import connection

from catalog.curation.authors import merge_authors, save_author
from catalog.curation.papers import delete_papers, set_hidden
from catalog.curation.tags import hide_tags
from catalog.models import Author, Paper, Project
from catalog.store import search
from catalog.store.search import Match, Search, finding
from catalog.store.undoing import undo
from tests.shelf import author, change, fill, paper

TIDES = """
@article{pools, author = {Brandvold, Sunniva}, title = {Tide Pools}, year = 2001, isbn = {978-3-16-148410-0}}
@article{levels, author = {Achterberg, Joost}, title = {Multilevel Modelling of Tide Pools and of Pooled Tides},
  year = 2020, doi = {10.5555/levels}}
@article{gauges, author = {Brandvold, Sunniva and Achterberg, Joost}, title = {Optimal I/O Strategies for Gauges},
  journal = {Harbour Letters}, year = 2015, abstract = {Gauges record the tide in harbours.}}
@article{crabs, author = {O'Dwyer, Niamh}, title = {The Behaviour of Crabs}, year = 2018,
  abstract = {Crabs are counted with gauges.}}
"""


@pytest.fixture(autouse=True)
def _shelf(add_bibtex):
    fill(add_bibtex)
    add_bibtex(TIDES, "tides.bib")


def ranked(text, match=Match.BEST):
    asked = Search(text, match)
    papers = Paper.objects.listed().filter(asked.condition).order_by(asked.relevance.desc(), "id")
    return [one.key for one in papers]


def related(key):
    one, keys = paper(key), dict(Paper.objects.values_list("id", "key"))
    return [keys[id_] for id_ in search.related_to(one.pk, one.title_text, one.abstract)]


def named(text):
    return {person.family for person in Author.objects.filter(search.is_named(text))}


@pytest.mark.parametrize("few", [100, 0], ids=["few matches", "many matches"])
def test_a_ranking_has_every_paper_with_some_of_the_words(monkeypatch, few):
    monkeypatch.setattr(finding, "FEW_MATCHES", few)
    expected = {
        "what is known about a gauge": ["gauges", "crabs"],
        "crab tides zeppelin": ["crabs", "levels", "pools", "gauges"],
        "tide pools": ["pools", "levels", "gauges"],
        "Crab behavior. doi:10.5555/levels": ["levels", "crabs"],
        "Brandvold, S., & Achterberg, J. (2015). Optimum IO strategy. Harbor Letters, 3, 1-9.": [
            *("gauges", "pools", "levels", "atlas")
        ],
        "author:brandvold tides crabs": ["pools", "gauges"],
        "tides year:2010-": ["levels", "gauges"],
        "crabs 10.5555/levels.": ["levels", "crabs"],
        "crabs 978-3-16-148410-0": ["pools", "crabs"],
        "year:2018": ["crabs"],
        "multilev": ["levels"],
        "multi level": ["levels"],
        "kites-early": ["kites", "knots"],
        "zeppelin plans": [],
        "?": [],
    }
    assert {text: ranked(text) for text in expected} == expected


def test_forms_of_a_word_count_unless_it_is_in_quotes_or_a_name():
    expected = {
        "optimum strategy": ["gauges"],
        "modeling multi-level": ["levels"],
        "IO": ["gauges"],
        "papers about crab behaviors": ["crabs"],
        "Brandvold et al. 2015": ["gauges"],
        "title:gauging": ["gauges"],
        "gauging": ["gauges", "crabs"],
    }
    assert {text: ranked(text, Match.FORMS) for text in expected} == expected
    assert [text for text in expected if ranked(text, Match.ALL)] == []
    assert ranked('"crab behavior"', Match.FORMS) == ranked("author:brandvolds", Match.FORMS) == []


def test_a_project_is_searched_until_it_is_hidden():
    assert ranked("aloft") == ranked("aloft", Match.ALL) == ["sails"]
    project = change(Project.objects.get(), name="Skyward", grant_number="WT-4711")
    assert (ranked("aloft"), ranked("skyward"), ranked("WT-4711", Match.ALL)) == ([], ["sails"], ["sails"])
    hide_tags([project], None)
    assert ranked("skyward") == ranked("skyward", Match.ALL) == []


def test_related_papers_share_a_subject_before_an_author():
    assert related("pools") == ["levels", "gauges"]
    assert related("crabs") == ["gauges"]
    assert related("notes")[0] in {"sails", "ropes", "knots"}
    assert "secret" not in related("atlas")


def test_edits_leave_the_index_as_a_rebuild_makes_it():
    def tables():
        with connection.cursor() as cursor:
            cursor.execute("SELECT stem FROM catalog_stem")
            stems = [stem for (stem,) in cursor.fetchall()]
            cursor.execute("SELECT * FROM catalog_name_search")
            return search.postings.postings_of(stems), search.postings.paper_counts(stems), set(cursor.fetchall())

    change(paper("crabs"), abstract="Lobsters instead.")
    set_hidden([paper("pools").pk], True, None)
    set_hidden([paper("secret").pk], False, None)
    undo(delete_papers([paper("levels").pk], None).pk)
    delete_papers([paper("gauges").pk], None)
    merge_authors(author("Okoro"), [author("O'Dwyer")], None)
    edited = tables()
    search.rebuild_index()
    assert tables() == edited
    assert (ranked("lobster"), ranked("gauge"), ranked("zeppelin")) == (["crabs"], [], ["secret"])


def test_people_are_found_as_their_papers_are(add_bibtex):
    add_bibtex("@misc{wang, author = {王伟}, title = {Notes on Fog}}", "fog.bib")
    for text in ("T. Grünewald", "Grunewald, T.", "gruenew", "TOBIT"):
        assert named(text) == {"Grünewald"}, text
    assert named("odwyer") == named("O’Dwyer, N") == {"O'Dwyer"}
    assert len(named("王伟")) == 1
    assert named("X. Grünewald") == named("%") == named("_") == set()


def test_a_former_name_finds_a_person_unless_it_was_replaced(add_bibtex):
    add_bibtex("@misc{brandvold1999, author = {Brandvold, Sunniva}, title = {Early Work}}", "early.bib")
    assert ranked("brandvold1999") == ["brandvold1999"]
    person = author("Brandvold")
    person.family, person.former_name = "Lindqvist", "Sunniva Brandvold"
    save_author(person, None)
    assert named("brandvold") == named("lindqvist") == {"Lindqvist"}
    person.replaces_printed_name = True
    save_author(person, None)
    assert named("brandvold") == set()
    assert ranked("brandvold") == ranked("brandvold1999") == []


def test_a_name_that_is_a_stop_word_still_decides_the_order(add_bibtex):
    add_bibtex("@misc{will, author = {Will Brandvold}, title = {Limpets}, year = 1970}", "will.bib")
    assert ranked("Will Brandvold", Match.FORMS)[0] == "will"


def test_a_possessive_finds_its_owner():
    found = Paper.objects.filter(Search("Brandvold’s papers", Match.FORMS).condition)
    assert {each.key for each in found} == {"pools", "gauges"}
