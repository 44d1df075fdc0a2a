"""The catalogue as a whole: all its public triples, and its description in VoID."""

from collections.abc import Iterator

from django.conf import settings
from rdflib import Literal, URIRef
from rdflib.namespace import VOID, Namespace

from catalog.formats.rdf.vocabulary import PREFIXES, term
from catalog.formats.rdf.writing import CatalogueIris, Triple, triples_of
from catalog.formats.table import READABLE
from catalog.models import Author, Catalogue, Paper, SiteSettings, Venue
from catalog.store.reading.records import public_records

from .serialising import SYNTAXES
from .triples import author_triples, text_literal, venue_triples

_SERVICE = Namespace("http://www.w3.org/ns/sparql-service-description#")
DESCRIPTION_PREFIXES = PREFIXES | {"void": str(VOID), "sd": str(_SERVICE)}


def public_triples(base: str) -> Iterator[Triple]:
    iris = CatalogueIris(base)
    for record in public_records(Paper.objects.public().order_by("id")):
        yield from triples_of(record, iris)
    yield from author_triples(Author.objects.public(), iris)
    yield from venue_triples(Venue.objects.public().select_related("parent"), iris)


def dataset_description(base: str) -> Iterator[Triple]:
    document, dataset = URIRef(f"{base}.well-known/void"), URIRef(f"{base}.well-known/void#dataset")
    yield document, term("rdf:type"), VOID.DatasetDescription
    yield document, term("foaf:primaryTopic"), dataset

    yield dataset, term("rdf:type"), VOID.Dataset
    group = SiteSettings.current().name
    yield dataset, term("dcterms:title"), text_literal(f"Publications of {group}" if group else "Publications")
    yield dataset, term("dcterms:modified"), Literal(Catalogue.current().changed_at.date())
    yield dataset, term("foaf:homepage"), URIRef(base)
    yield dataset, VOID.uriSpace, Literal(f"{base}resource/")
    for prefix in ("swrc", "dc", "dcterms", "foaf", "bibo", "prism"):
        yield dataset, VOID.vocabulary, URIRef(PREFIXES[prefix])
    for name, syntax in SYNTAXES.items():
        yield dataset, VOID.dataDump, URIRef(f"{base}export.{READABLE[name].extension}")
        yield dataset, VOID.feature, URIRef(syntax.iri)

    querysets = {"papers": Paper.objects.public(), "authors": Author.objects.public(), "venues": Venue.objects.public()}
    counts = {kind: queryset.count() for kind, queryset in querysets.items()}
    yield dataset, VOID.entities, Literal(sum(counts.values()))
    for kind, queryset in querysets.items():
        for slug in queryset.order_by("slug").values_list("slug", flat=True)[:1]:
            yield dataset, VOID.exampleResource, CatalogueIris(base).resource(kind, slug)
    for kind, count in counts.items():
        subset = URIRef(f"{document}#{kind}")
        yield dataset, VOID.subset, subset
        yield subset, VOID.uriSpace, Literal(f"{base}resource/{kind}/")
        yield subset, VOID.entities, Literal(count)

    if settings.SPARQL_ENABLED:
        endpoint, service = URIRef(f"{base}sparql"), URIRef(f"{base}sparql#service")
        yield dataset, VOID.sparqlEndpoint, endpoint
        yield service, term("rdf:type"), _SERVICE.Service
        yield service, _SERVICE.endpoint, endpoint
        yield service, _SERVICE.supportedLanguage, _SERVICE.SPARQL11Query
