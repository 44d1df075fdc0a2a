import pytest
from django.http import QueryDict

from catalog.browsing.filters.filterset import BadFilterError, valid_filter
from catalog.curation.authors import credit, merge_authors
from catalog.curation.tags import hide_tags, merge_tags
from catalog.models import Paper, Topic
from tests.shelf import LISTED, author, paper

pytestmark = pytest.mark.usefixtures("shelf")

MATCHING = {
    "": LISTED,
    "q=&year=&author=&from=&sort=&utm_source=x": LISTED,
    "year=2021": {"kites", "sails"},
    "year=2019&year=undated": {"ropes", "notes"},
    "year=1900": set(),
    "from=2021": {"kites", "sails", "knots"},
    "from=2021-04": {"sails", "knots"},
    "from=2021-03&to=2021-03": {"kites", "sails"},
    "to=2021-02": {"sails", "ropes", "atlas"},
    "from=0000": LISTED - {"notes"},
    "from=2023&to=2019": set(),
    "type=book&type=misc": {"atlas", "notes"},
    "type=preprint": set(),
    "author=ilka-marsland": {"kites", "sails", "knots", "atlas"},
    "author=tobit-grunewald&author=benedek-okoro": LISTED - {"atlas"},
    "author=tobit-grunewald&author=benedek-okoro&author_match=all": {"knots"},
    "author=tobit-grunewald&author=tobit-grunewald&author_match=all": {"kites", "knots"},
    "venue=cwc&year=2019": {"ropes"},
    "topic=wind&topic=control": {"kites", "sails", "ropes"},
    "project=aloft": {"sails"},
    "status=submitted": {"knots"},
    "selected=true": {"kites"},
    "selected=0": LISTED - {"kites"},
    "refereed=1": {"kites", "sails", "ropes"},
    "refereed=false": {"knots", "atlas", "notes"},
    "refereed=true&refereed=false": LISTED,
    "during_membership=true": {"sails", "knots", "ropes"},
    "during_membership=true&author=benedek-okoro": {"ropes"},
    "during_membership=true&author=tobit-grunewald": {"knots"},
    "during_membership=false": {"kites", "atlas", "notes"},
    "q=knots&q=ropes": {"knots", "ropes"},
}
ORDERED = {
    "": "knots kites sails ropes atlas notes",
    "sort=oldest": "atlas ropes sails kites knots notes",
    "sort=title": "atlas knots notes ropes sails kites",
    "sort=title&group=year": "knots sails kites ropes atlas notes",
    "group=type": "knots kites sails ropes atlas notes",
    "group=type&sort=oldest": "kites knots ropes sails atlas notes",
    "group=venue": "sails ropes knots kites atlas notes",
    "q=wind": "kites sails ropes",
    "q=wind&sort=oldest": "ropes sails kites",
    "q=year:2021": "kites sails",
}
BAD = """year=soon year=soon&year=2021 year=99999 year=٢٠٢١ from=2021-13 to=21 type=poem status=lost selected=maybe
    sort=random group=colour author_match=some author=nobody venue=nowhere topic=nothing project=none
    author=zebedee-quillon venue=annals-of-concealment topic=dirigibles""".split()


def keys(query, within=None):
    papers = valid_filter(QueryDict(query), Paper.objects.listed() if within is None else within).qs
    return [one.key for one in papers]


def test_what_each_filter_matches():
    assert {query: sorted(keys(query)) for query in MATCHING} == {
        query: sorted(found) for query, found in MATCHING.items()
    }


def test_orders():
    assert {query: " ".join(keys(query)) for query in ORDERED} == ORDERED


def test_a_bad_value_is_refused_by_name():
    for query in [*BAD, "&".join(f"year={year}" for year in range(200))]:
        with pytest.raises(BadFilterError, match=f"^{query.partition('=')[0]}: "):
            keys(query)


def test_a_full_export_may_name_what_is_only_on_hidden_papers():
    assert keys("author=zebedee-quillon&topic=dirigibles", Paper.objects.all()) == ["secret"]


def test_a_hidden_topic_is_unknown():
    hide_tags([Topic.objects.get(name="wind")], None)
    with pytest.raises(BadFilterError):
        keys("topic=wind")


def test_earlier_slugs_still_work():
    merge_authors(author("Quillon"), [author("Grünewald")], None)
    merge_tags(Topic.objects.get(name="wind"), [Topic.objects.get(name="control")], None)
    assert keys("author=tobit-grunewald") == ["knots", "kites"]
    assert keys("topic=control") == ["kites", "sails", "ropes"]


def test_credit_counts_for_the_author_filter():
    credit(author("Marsland"), [paper("notes").pk], None)
    assert "notes" in keys("author=ilka-marsland")
