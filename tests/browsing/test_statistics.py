import pytest
from django.http import QueryDict

from catalog.browsing.list_page.listing import Listing
from catalog.browsing.stats_page.networks import coauthors
from catalog.browsing.stats_page.statistics import statistics
from tests.shelf import author, numbered_papers

pytestmark = pytest.mark.usefixtures("shelf")


def listing(url, subject=None):
    return Listing(QueryDict(url.partition("?")[2]), "/", subject)


def test_the_charts_of_the_whole_list():
    charts = statistics(listing("/"))
    assert [(span.label, total) for span, _, total in charts.years.table] == [
        ("2023", 1),
        ("2021", 2),
        ("2019", 1),
        ("2015", 1),
    ]
    assert charts.undated == 1
    assert {node.name: node.papers for node in charts.network.nodes} == {"Ilka Marsland": 4, "Benedek Okoro": 4}
    assert [edge.papers for edge in charts.network.edges] == [2]


@pytest.mark.parametrize(
    "url",
    [
        "/",
        "/?from=2021-04",
        "/?author=tobit-grunewald",
        "/?author=tobit-grunewald&author=benedek-okoro&author_match=all",
        "/?author=tobit-grunewald&author=benedek-okoro",
        "/?during_membership=true",
        "/?during_membership=true&author=ilka-marsland",
        "/?with_author=tobit-grunewald&during_membership=true",
        "/?q=kite+ropes&match=best",
    ],
)
def test_every_mark_links_to_as_many_papers_as_it_stands_for(url):
    charts = statistics(listing(url))
    marks = [*charts.years.bars, *charts.venues, *charts.network.nodes, *charts.network.edges]
    assert [listing(mark.url).total for mark in marks] == [mark.papers for mark in marks]


def test_an_author_is_ringed_by_co_authors():
    nodes = coauthors(author("Marsland")).nodes
    assert {node.label: node.papers for node in nodes} == {"T. Grünewald": 2, "B. Okoro": 2}


def test_the_undated_papers_have_a_link():
    assert [item.record.key for item in listing(statistics(listing("/")).undated_url).items] == ["notes"]


@pytest.mark.parametrize("url", ["/", "/?year=1951", "/?year=1951&year=2021", "/?year=2019&from=1952&to=2022"])
def test_the_bar_of_the_early_years_leads_to_its_papers_and_is_lit_if_it_holds_a_chosen_year(add_bibtex, url):
    add_bibtex(numbered_papers(4), "early.bib")
    early = listing(url).histogram.bars[0]
    assert early.label.startswith("≤")
    assert listing(early.url).total == early.papers > 1
    assert (early.style == "dimmed") == ("2019" in url)
