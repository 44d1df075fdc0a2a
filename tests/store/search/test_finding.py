"""The same expectations hold on both databases."""

import pytest

from catalog.curation.authors import merge_authors, save_author
from catalog.curation.papers import delete_papers, set_hidden
from catalog.curation.tags import hide_tags
from catalog.models import Paper, Topic
from catalog.store import search
from catalog.store.search import finding
from catalog.store.undoing import undo
from tests.shelf import author, change, fill, paper

CHINESE = "@article{wang, author = {王伟}, title = {大规模并行计算的性能分析}, year = 2018}"
FOUND = {
    "KITES": {"kites", "knots"},
    "wind stab": {"kites"},
    "grunewald": {"kites", "knots"},
    "GRÜNEWALD": {"kites", "knots"},
    "gruenewald": {"kites", "knots"},
    '"gusty wind"': {"kites"},
    "“gusty wind”": {"kites"},
    '"wind gusty"': set(),
    '"gusty wi"': set(),
    '"gusty wi': {"kites"},
    '"marsland tobit"': set(),
    '"wind journal"': set(),
    'author:"ilka marsland" title:knots': {"knots"},
    "author:kites": set(),
    "title:wind": {"kites"},
    "venue:wind": {"sails", "ropes"},
    "Venue: cwc year:2019": {"ropes"},
    "year:2019-2021": {"kites", "sails", "ropes"},
    "year:2021- year:2015": {"kites", "sails", "knots", "atlas"},
    "year:201": {"ropes", "atlas", "wang"},
    "year:soon": set(),
    "okoro 2019": {"ropes"},
    "C++": {"ropes"},
    "c#": {"ropes"},
    "F#": set(),
    "并行": {"wang"},
    "行并": set(),
    "author:王伟": {"wang"},
    "oscillation": {"kites"},
    "control": {"kites", "ropes"},
    "atlas": {"atlas"},
    "10.5555/kites.21": {"kites"},
    "https://doi.org/10.5555/Kites.21": {"kites"},
    "arXiv:2011.00042v2": {"kites"},
    "kites-early": {"kites"},
    "vance": set(),
    "zeppelin": set(),
    "*": set(),
}


@pytest.fixture(autouse=True)
def _shelf(add_bibtex):
    fill(add_bibtex)


def found(text, papers=None):
    return set(
        search.matching(Paper.objects.listed() if papers is None else papers, text).values_list("key", flat=True)
    )


@pytest.mark.parametrize("few", [100, 0], ids=["few matches", "many matches"])
def test_what_a_query_finds(add_bibtex, monkeypatch, few):
    monkeypatch.setattr(finding, "FEW_MATCHES", few)
    add_bibtex(CHINESE, "chinese.bib")
    assert {text: found(text) for text in FOUND} == FOUND


def test_operators_and_stray_signs_are_only_text():
    for text in [
        '"',
        "AND",
        "a OR",
        "(",
        "\\",
        "NEAR(",
        "%s",
        "'; --",
        "x" * 9000,
        "\x00",
        "#",
        "{title}:",
        "!a <-> :*",
        "year:",
    ]:
        assert found(f"{text} zzz") == set()
        assert search.respelled(Paper.objects.listed(), f"{text} zzz") == ""
        for match in search.Match:
            asked = search.Search(f"{text} zzz", match)
            assert len(Paper.objects.order_by(asked.relevance.desc())) == 8
            assert not Paper.objects.filter(asked.condition)


def test_titles_rank_above_names_and_both_above_abstracts(add_bibtex):
    add_bibtex(
        """@misc{abstract, title = {One}, abstract = {On tide pools.}, year = 2024}
        @misc{prefix, title = {Tidewater Poolside}, year = 2023}
        @misc{apart, title = {Pools at Low Tide}, year = 2022}
        @misc{phrase, title = {Life in Tide Pools}, year = 2021}
        @misc{exact, title = {Tide Pools}, year = 2020}""",
        "tides.bib",
    )
    ranked = search.matching(Paper.objects.all(), "tide pools").order_by(search.Search("tide pools").relevance.desc())
    assert [one.key for one in ranked] == ["exact", "phrase", "apart", "prefix", "abstract"]


def test_the_last_of_thousands_of_authors_is_found(add_bibtex):
    names = " and ".join(f"Müller{n}x, Anna Bea" for n in range(2500))
    add_bibtex(f"@misc{{crowd, title = {{Crowd}}, author = {{{names} and Zuletzt, Omega}}}}", "crowd.bib")
    assert found("author:zuletzt") == {"crowd"}


def test_editors_find_hidden_papers():
    assert found("zeppelin", Paper.objects.all()) == {"secret"}


def test_a_hidden_preprint_lends_no_identifiers():
    set_hidden([paper("kites-early").pk], True, None)
    assert found("2011.00042") == set()


def test_the_index_follows_edits_merges_and_undo():
    change(paper("ropes").venue, short_name="Breezy")
    assert found("venue:breezy") == {"sails", "ropes"}
    deletion = delete_papers([paper("ropes").pk], None)
    assert found("ropes", Paper.objects.all()) == set()
    undo(deletion.pk)
    assert found("ropes") == {"ropes"}
    merge = merge_authors(author("Quillon"), [author("Okoro")], None)
    assert found("author:quillon title:loose") == found("author:okoro title:loose") == {"notes"}
    undo(merge.pk)
    assert found("author:quillon") == set()


def test_a_hidden_topic_finds_nothing():
    hide_tags([Topic.objects.get(name="control")], None)
    assert found("control") == set()


def test_a_replaced_name_finds_nothing_even_in_a_key(add_bibtex):
    add_bibtex("@misc{Grunewald2001, author = {Grünewald, Tobit}, title = {Early Work}}", "early.bib")
    person = author("Grünewald")
    person.family, person.given, person.replaces_printed_name = "Lindqvist", "Tova", True
    save_author(person, None)
    assert found("grunewald") == found("tobit") == set()
    assert found("tova lindq") == {"kites", "knots", "Grunewald2001"}


def test_respelling():
    listed = Paper.objects.listed()
    suggestions = {"marslnad kites": "marsland kites", "title:Stabel": "title:stable", "okots": "", "nkots": "knots"}
    assert {text: search.respelled(listed, text) for text in suggestions} == suggestions
    assert search.respelled(listed.filter(year=2019), "stabel") == ""
    assert search.respelled(listed, "zepelin") == ""
    assert search.respelled(Paper.objects.all(), "zepelin") == "zeppelin"
