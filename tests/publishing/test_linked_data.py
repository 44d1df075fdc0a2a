import re
from urllib.parse import unquote

import pytest
from rdflib import Graph, Literal, URIRef
from rdflib.collection import Collection
from rdflib.namespace import VOID

from catalog.formats.rdf.vocabulary import term
from catalog.models import Alias, Author, Paper, Venue
from tests.processes import EXAMPLES
from tests.publishing.aids import download
from tests.shelf import change

BASE = "http://testserver/"
SYNTAXES = {
    "text/turtle": "turtle",
    "application/rdf+xml": "xml",
    "application/n-triples": "nt",
    "application/ld+json": "json-ld",
}


def graph_at(client, url, media_type="text/turtle"):
    return Graph().parse(data=download(client, url, accept=media_type), format=SYNTAXES[media_type])


def identifier(kind, obj):
    return URIRef(f"{BASE}resource/{kind}/{obj.slug}")


def test_an_identifier_leads_on_by_accept(samples, client):
    page, data = f"{BASE}authors/stanimire-tomov/", f"{BASE}data/authors/stanimire-tomov"
    targets = {
        "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8": page,
        "*/*": page,
        "text/turtle;charset=utf-8": data,
        'application/ld+json; profile="http://www.w3.org/ns/json-ld#compacted"': data,
        "text/html;q=0.2, application/rdf+xml": data,
        "text/turtle, */*": data,
        "text/html;q=0, application/xhtml+xml;q=0, */*": data,
        "image/png": None,
    }
    for accept, target in targets.items():
        response = client.get("/resource/authors/stanimire-tomov", headers={"accept": accept})
        assert (response.status_code, response.get("Location")) == (303 if target else 406, target), accept
        assert "Accept" in response["Vary"].split(", ")


def test_an_earlier_slug_still_works_and_an_unknown_one_does_not(samples, client):
    Author.objects.get(slug="stanimire-tomov").aliases.create(kind=Alias.Kind.SLUG, value="stan")
    for view in ("resource", "data", "page"):
        response = client.get(f"/{view}/authors/stan")
        assert (response.status_code, response["Location"]) == (301, f"/{view}/authors/stanimire-tomov")
        assert client.get(f"/{view}/papers/stan").status_code == 404


def test_each_syntax_gives_the_same_triples_and_all_are_in_the_dump(samples, client):
    dump = set(graph_at(client, "/export.ttl"))
    for kind, obj in (("papers", Paper), ("authors", Author), ("venues", Venue)):
        url = f"/data/{kind}/{obj.objects.public().first().slug}"
        first, *others = (set(graph_at(client, url, media_type)) for media_type in SYNTAXES)
        assert first and first <= dump and others == [first] * 3
    assert client.get(url, headers={"accept": "image/png"}).status_code == 406
    assert client.get(f"{url}?format=rdfxml")["Content-Type"].startswith("application/rdf+xml")
    assert client.get(f"{url}?format=yaml").status_code == 400


@pytest.mark.parametrize(
    "sample", [path for path in EXAMPLES if path.name.startswith("d2r")], ids=lambda path: path.stem
)
def test_every_row_of_a_d2r_page_has_its_counterpart(samples, client, sample):
    rows = re.findall(r"(?m)^(\w+:\w+)\s+(.+?)\s*$", sample.read_text())
    assert len(rows) == len(sample.read_text().strip().splitlines()) - 3
    paper = Paper.objects.get(dblp_key=re.search(r"DBLP (\S+)", sample.read_text())[1])
    graph, subject = graph_at(client, f"/data/papers/{paper.slug}"), identifier("papers", paper)

    def counterpart(name, value):
        if literal := re.fullmatch(r"(.*) \((xsd:\w+)\)", value):
            text = re.sub(r"^DOI (doi\.org/)?", "DOI ", unquote(literal[1])).removesuffix(".")
            return Literal(text, datatype=term("xsd:gYear") if literal[2] == "xsd:gYear" else None)
        address = value.strip("<>")
        if person := re.search(r"/resource/authors/(.+?)(_\d{4})?$", address):
            return graph.value(None, term("foaf:name"), Literal(unquote(person[1]).replace("_", " ")))
        if name in ("dcterms:partOf", "swrc:series"):
            return identifier("venues", paper.venue)
        if name == "dcterms:bibliographicCitation":
            return URIRef(f"{BASE}papers/{paper.slug}.bib")
        if name == "foaf:homepage" and unquote(address).endswith(paper.doi):  # By way of an older resolver.
            return URIRef(f"https://doi.org/{paper.doi}")
        return URIRef(address) if value.startswith("<") else term(value)

    for name, value in rows:
        assert counterpart(name, value) in set(graph.objects(subject, term(name))), (name, value)


def test_the_byline_is_a_list_in_order(samples, client):
    paper = Paper.objects.get(year=2020)
    graph = graph_at(client, f"/data/papers/{paper.slug}")
    people = Collection(graph, graph.value(identifier("papers", paper), term("bibo:authorList")))
    families = [str(graph.value(person, term("foaf:familyName"))) for person in people]
    assert families == ["Remmelg", "Hagedorn", "Li", "Steuwer", "Gorlatch", "Dubach"]


def test_an_author_links_to_dblp_and_orcid(samples, client):
    tomov = Author.objects.get(slug="stanimire-tomov")
    url, subject = "/data/authors/stanimire-tomov", identifier("authors", tomov)
    assert (
        str(graph_at(client, url).value(subject, term("rdfs:seeAlso")))
        == "https://dblp.org/search/author?q=Stanimire+Tomov"
    )
    change(tomov, orcid="0000-0002-1825-0097", dblp_pid="12/3456")
    same = set(map(str, graph_at(client, url).objects(subject, term("owl:sameAs"))))
    assert same == {"https://orcid.org/0000-0002-1825-0097", "https://dblp.org/pid/12/3456"}


def test_the_table_has_reverse_rows_and_its_links_work(samples, client):
    paper = Paper.objects.get(year=2020)
    assert re.search(r"is <a [^>]+>foaf:maker</a> of", download(client, "/page/authors/toomas-remmelg").decode())
    page = download(client, f"/page/papers/{paper.slug}").decode()
    assert '2020 <span class="quiet">(xsd:gYear)</span>' in page
    links = set(re.findall(rf'href="({BASE}[^"]+)"', page))
    assert f"{BASE}page/authors/toomas-remmelg" in links
    for link in links:
        address, _, fragment = link.partition("#")
        assert f'id="{fragment}"' in page if fragment else client.get(address, follow=True).status_code == 200


def test_void_describes_the_data_set_and_its_links_work(samples, client):
    graph = graph_at(client, "/.well-known/void")
    dataset = graph.value(None, term("rdf:type"), VOID.Dataset)
    assert graph.value(URIRef(f"{BASE}.well-known/void#papers"), VOID.entities).value == 5
    assert str(graph.value(dataset, VOID.sparqlEndpoint)) == f"{BASE}sparql"
    links = [*graph.objects(dataset, VOID.dataDump), *graph.objects(dataset, VOID.exampleResource)]
    assert [client.get(str(link), follow=True).status_code for link in links] == [200] * 7
