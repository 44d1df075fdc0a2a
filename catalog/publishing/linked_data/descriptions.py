"""The RDF description of one paper, author or venue."""

from collections.abc import Iterator

from django.db.models import QuerySet
from rdflib import Literal, URIRef

from catalog.bibliography.record import PaperType
from catalog.formats.rdf.vocabulary import term
from catalog.formats.rdf.writing import CatalogueIris, Triple
from catalog.models import Author, Authorship, Paper, Venue
from catalog.store.reading.records import public_records

from .triples import author_triples, list_triples, venue_triples

_BY_ROLE = {
    Authorship.Role.AUTHOR: ("dc:creator", "foaf:maker"),
    Authorship.Role.EDITOR: ("swrc:editor",),
    Authorship.Role.CREDITED: ("dcterms:contributor",),
}
_IN_VENUE = ("swrc:series", "dcterms:partOf", "dcterms:isPartOf")


def describe(obj: Paper | Author | Venue, base: str) -> list[Triple]:
    """Return an object's own triples, those that point to it, and the names of its neighbours."""
    iris = CatalogueIris(base)
    if isinstance(obj, Paper):
        return list(list_triples(public_records(Paper.objects.public().filter(pk=obj.pk)), base))
    if isinstance(obj, Author):
        return [*author_triples(Author.objects.filter(pk=obj.pk), iris), *_written_by(obj, iris)]
    family = [obj, *filter(None, [obj.parent]), *obj.workshops.filter(has_public_paper=True).order_by("slug")]
    return [*venue_triples(family, iris), *_published_in(obj, iris)]


def _written_by(author: Author, iris: CatalogueIris) -> Iterator[Triple]:
    person = iris.resource("authors", author.slug)
    for role, properties in _BY_ROLE.items():
        papers = Paper.objects.public().filter(authorships__author=author, authorships__role=role)
        for slug, title, _ in _newest_first(papers):
            yield from _pointing(iris.resource("papers", slug), title, properties, person)


def _published_in(venue: Venue, iris: CatalogueIris) -> Iterator[Triple]:
    series = iris.resource("venues", venue.slug)
    for slug, title, type_ in _newest_first(Paper.objects.public().filter(venue=venue)):
        properties = (*_IN_VENUE, "swrc:journal") if type_ == PaperType.ARTICLE else _IN_VENUE
        yield from _pointing(iris.resource("papers", slug), title, properties, series)


def _newest_first(papers: QuerySet[Paper]) -> QuerySet[Paper, tuple[str, str, str]]:
    return papers.order_by("-sort_date", "title_key", "id").values_list("slug", "title_text", "type")


def _pointing(paper: URIRef, title: str, properties: tuple[str, ...], target: URIRef) -> Iterator[Triple]:
    yield paper, term("rdfs:label"), Literal(title)
    yield from ((paper, term(name), target) for name in properties)
