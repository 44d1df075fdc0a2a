import pytest
from django.http import QueryDict

from catalog.browsing.list_page.listing import Listing
from catalog.curation.tags import hide_tags
from catalog.models import Topic
from tests.shelf import author, numbered_papers

pytestmark = pytest.mark.usefixtures("shelf")


def listing(query="", subject=None):
    return Listing(QueryDict(query), "/", subject)


def counts(query="", subject=None):
    facets = listing(query, subject).facets
    return {facet.name: {choice.label: choice.papers for choice in facet.choices + facet.folded} for facet in facets}


def behind(url, subject=None):
    return listing(url.partition("?")[2], subject)


def test_the_whole_list_counts_neither_hidden_papers_nor_linked_preprints():
    expected = {
        "year": {"2023": 1, "2021": 2, "2019": 1, "2015": 1, "Undated": 1},
        "type": {"Journal article": 2, "Conference paper": 2, "Book": 1, "Other": 1},
        "author": {"Ilka Marsland": 4, "Benedek Okoro": 4, "Tobit Grünewald": 2},
        "venue": {"Journal of Tethered Flight": 2, "CWC": 2},
        "topic": {"wind": 2, "control": 2},
        "project": {"Aloft": 1},
        "status": {"Published": 5, "Submitted": 1},
    }
    assert {name: counts()[name] for name in expected} == expected


def test_every_count_is_that_of_the_list_with_that_value_alone():
    checked = 0
    for query in [
        *("year=2021", "author=benedek-okoro&type=article", "q=kites", "topic=wind&venue=cwc", "refereed=1"),
        *("during_membership=true", "during_membership=false", "during_membership=true&author=benedek-okoro"),
        "author=benedek-okoro&author_match=all",
    ]:
        current = listing(query)
        for facet in current.facets:
            for choice in facet.choices:
                alone = current.url.setting(facet.name, choice.id.partition("-")[2])
                assert behind(str(alone)).filter.qs.count() == choice.papers, (query, choice)
                checked += 1
    assert checked > 40


def test_the_leaders_of_a_list_may_be_the_least_busy_in_the_catalogue(add_bibtex):
    crowd = " and ".join(f"Busy{letter}{other}, Ann" for letter in "bcdfghjklm" for other in "aeiouyxzw")
    add_bibtex(
        "".join(f"@misc{{c{n}, title = {{Crowd {n}}}, year = {1990 + n}, author = {{{crowd}}}}}" for n in range(3)),
        "a.bib",
    )
    add_bibtex(
        "".join(f"@misc{{r{n}, title = {{Rare {n}}}, year = 1990, author = {{Rare, Una}}}}" for n in "xy"), "b.bib"
    )
    assert next(iter(counts("year=1990")["author"].items())) == ("Una Rare", 2)


def test_a_member_counts_by_their_own_time_in_the_group():
    assert counts("during_membership=true")["author"] == {"Ilka Marsland": 2, "Benedek Okoro": 1, "Tobit Grünewald": 1}
    assert counts("during_membership=false")["author"] == {"Benedek Okoro": 3, "Ilka Marsland": 2, "Tobit Grünewald": 1}
    assert counts("during_membership=true", author("Okoro"))["author"] == {"Ilka Marsland": 2}


def test_hidden_things_stay_out_of_facets():
    hide_tags([Topic.objects.get(name="wind")], None)
    assert counts()["topic"] == counts("from=2000")["topic"] == {"control": 2}
    assert counts("find_author=quillon")["author"] == counts("find_author=quillon&from=2000")["author"] == {}


def test_a_chosen_value_stays_with_no_papers_and_its_link_removes_it():
    (facet,) = [facet for facet in listing("year=2015&author=benedek-okoro").facets if facet.name == "author"]
    (chosen,) = [choice for choice in facet.choices if choice.is_chosen]
    assert (chosen.label, chosen.papers, chosen.url) == ("Benedek Okoro", 0, "/?year=2015")


def test_a_long_facet_can_be_lengthened_and_searched(add_bibtex):
    add_bibtex(numbered_papers(12), "more.bib")
    assert len(counts()["author"]) == 6
    assert len(counts("more=author")["author"]) == 15
    assert counts("find_author=GRUNE+tob&from=2022")["author"] == {"Tobit Grünewald": 1}
    assert counts("find_venue=craft&from=2000")["venue"] == {"CWC": 2}


def test_an_authors_page_offers_co_authors_and_exports_joint_papers():
    marsland = author("Marsland")
    assert counts("", marsland)["author"] == {"Tobit Grünewald": 2, "Benedek Okoro": 2}
    joint = listing("author=benedek-okoro", marsland)
    assert [chip.value for chip in joint.chips] == ["Benedek Okoro"]
    assert behind(str(joint.full_url)).total == joint.total == 2


def test_the_histogram_gathers_early_years_and_each_bar_leads_to_its_papers(add_bibtex):
    add_bibtex(numbered_papers(5), "old.bib")
    bars = listing("type=article").histogram.bars
    assert [(bar.label, bar.papers) for bar in bars] == [("≤\u20092020", 5), ("2021", 1), ("2023", 1)]
    assert [behind(bar.url).total for bar in bars] == [5, 1, 1]


def test_an_empty_list_names_the_filters_that_are_in_the_way():
    ways = listing("year=2015&type=article&status=published").ways_out
    assert [(way.label, way.papers) for way in ways] == [("Year: 2015", 1), ("Type: Journal article", 1)]
