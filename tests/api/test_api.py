import pytest
import schemathesis
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from hypothesis import HealthCheck, given, settings
from schemathesis.specs.openapi.checks import positive_data_acceptance

from catalog.models import Alias, Paper
from tests.publishing.awkward import AWKWARD
from tests.shelf import change

PLAIN = {"Accept-Encoding": "identity"}  # Over WSGI, schemathesis asks for gzip and cannot unpack it.


def test_a_paper(add_bibtex, client):
    add_bibtex(AWKWARD)
    (paper,) = client.get("/api/v1/papers/?q=escherichia").json()["results"]
    assert client.get(paper["url"]).json() == paper
    assert paper["title"] == "Is Escherichia coli in Rn Bayesian at 100% H2O?"
    assert paper["title_html"].startswith("Is <i>Escherichia coli</i>")
    assert (paper["key"], paper["year"], paper["month"], paper["day"], paper["refereed"]) == (
        "signs",
        2021,
        3,
        None,
        True,
    )
    assert (paper["authors"][0]["slug"], paper["authors"][0]["name"]) == ("ji-hoon-kim", "Ji-hoon Kim")
    assert client.get(f"/api/v1/venues/{paper['venue']['slug']}/").json()["paper_count"] == 1
    assert all(client.get(paper[name], follow=True).status_code == 200 for name in ("html_url", "rdf_url"))


def test_pages_hold_each_paper_once(samples, client):
    url, slugs = "/api/v1/papers/?page_size=2&sort=title", []
    while url:
        page = client.get(url).json()
        url, slugs = page["next"], slugs + [paper["slug"] for paper in page["results"]]
    assert slugs == list(Paper.objects.order_by("title_key").values_list("slug", flat=True))


def test_addresses_follow_the_base_url(samples, client, settings):
    settings.BASE_URL = "https://example.edu/"
    page = client.get("/api/v1/papers/?page_size=1&page=2").json()
    assert page["next"] == "https://example.edu/api/v1/papers/?page=3&page_size=1"
    assert page["results"][0]["rdf_url"].startswith("https://example.edu/resource/papers/")


def test_filters_narrow_papers_authors_and_venues(samples, client):
    counts = [client.get(f"/api/v1/{kind}/?year=2020").json()["count"] for kind in ("papers", "authors", "venues")]
    assert counts == [1, 6, 1]
    assert client.get("/api/v1/authors/").json()["count"] == 32


@pytest.mark.parametrize("query", ["year=soon", "to=%C2%84", "page=0", "page=last", "page_size=501", "author=nobody"])
def test_a_bad_value_is_named(db, client, query):
    response = client.get(f"/api/v1/papers/?{query}")
    assert response.status_code == 400 and response.json()["detail"].startswith(query.partition("=")[0])


def test_it_is_read_only_and_open_to_any_origin(samples, editor_client):
    paper = change(Paper.objects.get(year=2020), is_hidden=True)
    for method in ("post", "put", "patch", "delete"):
        assert getattr(editor_client, method)(f"/api/v1/papers/{paper.slug}/").status_code == 405
    response = editor_client.get(f"/api/v1/papers/{paper.slug}/")
    assert (response.status_code, response["Access-Control-Allow-Origin"]) == (404, "*")


def test_an_earlier_slug_works(samples, client):
    paper = Paper.objects.get(year=2020)
    paper.aliases.create(kind=Alias.Kind.SLUG, value="old")
    assert client.get("/api/v1/papers/old/").json()["slug"] == paper.slug


def test_more_papers_take_no_more_queries(samples, client, django_assert_max_num_queries):
    with django_assert_max_num_queries(15):
        assert len(client.get("/api/v1/papers/").json()["results"]) == 5


def test_the_schema_is_valid_and_its_page_names_everything(db, client, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    page = client.get("/api/v1/").text
    assert all(
        f"<code>{name}</code>" in page for name in ("during_membership", "page_size", "title_html", "inproceedings")
    )


@pytest.mark.parametrize("kind", ["papers", "authors", "venues"])
def test_schemathesis_finds_no_fault(add_bibtex, transactional_db, client, kind):
    add_bibtex(AWKWARD)
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", get_wsgi_application())
    listing, single = schema[f"/api/v1/{kind}/"]["GET"], schema[f"/api/v1/{kind}/{{slug}}/"]["GET"]

    @settings(max_examples=25, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
    @given(listing.as_strategy() | single.as_strategy())
    def fuzz(case):
        response = case.call(headers=PLAIN)
        # No schema can say which slugs there are.
        is_unknown_slug = response.status_code == 400 and "The catalogue has no" in response.text
        case.validate_response(response, excluded_checks=[positive_data_acceptance] if is_unknown_slug else [])

    fuzz()
    listing.Case().call_and_validate(headers=PLAIN)
    for obj in client.get(f"/api/v1/{kind}/").json()["results"]:
        single.Case(path_parameters={"slug": obj["slug"]}).call_and_validate(headers=PLAIN)
