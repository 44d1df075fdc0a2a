"""The triples of people and venues, and of a list of papers with all that it points to."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from urllib.parse import urlencode

from django.db.models import QuerySet
from rdflib import Literal, URIRef

from catalog.bibliography.folding import tidy
from catalog.bibliography.record import Record
from catalog.bibliography.series import VenueKind
from catalog.formats.rdf.vocabulary import term
from catalog.formats.rdf.writing import CatalogueIris, Triple, iri_of, triples_of
from catalog.models import Author, Authorship, Paper, Venue
from catalog.store.bulk import chunks

_Row = tuple[str, URIRef | Literal | None]

_AUTHOR_COLUMNS = "slug family given particle suffix is_organisation orcid dblp_pid homepage".split()
_VENUE_CLASSES = {
    VenueKind.JOURNAL: "swrc:Journal",
    VenueKind.CONFERENCE: "swrc:Conference",
    VenueKind.WORKSHOP: "swrc:Workshop",
    VenueKind.PREPRINT_SERVER: "bibo:Website",
    VenueKind.BOOK: "bibo:Collection",
}


def list_triples(records: Iterable[Record], base: str) -> Iterator[Triple]:
    """Yield the triples of each paper, and then those of the people and venues that the papers point to."""
    iris = CatalogueIris(base)
    people: set[str] = set()
    venues: set[str | None] = set()
    for record in records:
        yield from triples_of(record, iris)
        if placement := record.placement:
            people.update(placement.authors, placement.editors, placement.credited)
            venues.add(placement.venue)
    for slugs in chunks(sorted(people)):
        yield from author_triples(Author.objects.filter(slug__in=slugs), iris)
    unwritten = set(filter(None, venues))
    while unwritten:
        found = [venue for slugs in chunks(sorted(unwritten)) for venue in _venues(slugs)]
        yield from venue_triples(found, iris)
        unwritten = {venue.parent.slug for venue in found if venue.parent} - venues
        venues |= unwritten


def _venues(slugs: list[str]) -> QuerySet[Venue]:
    return Venue.objects.filter(slug__in=slugs).select_related("parent").order_by("slug")


def author_triples(authors: QuerySet[Author], iris: CatalogueIris) -> Iterator[Triple]:
    from_dblp = Paper.objects.public().filter(dblp_key__gt="")
    in_dblp = set(Authorship.objects.filter(paper__in=from_dblp, author__in=authors).values_list("author", flat=True))
    for author in authors.only(*_AUTHOR_COLUMNS).order_by("slug").iterator(500):
        rows = [*_person(author), *_external_links(author, is_in_dblp=author.pk in in_dblp)]
        yield from _about("authors", author, rows, iris)


def _person(author: Author) -> Iterator[_Row]:
    yield "rdf:type", term("foaf:Organization" if author.is_organisation else "foaf:Person")
    yield "rdf:type", term("foaf:Agent")
    name = text_literal(str(author.name))
    yield from (("foaf:name", name), ("rdfs:label", name))
    if not author.is_organisation:
        yield from (
            ("foaf:givenName", text_literal(author.given)),
            ("foaf:familyName", text_literal(author.name.full_family)),
        )


def _external_links(author: Author, *, is_in_dblp: bool) -> Iterator[_Row]:
    if author.orcid:
        yield "owl:sameAs", iri_of(f"https://orcid.org/{author.orcid}")
    if author.dblp_pid:
        yield "owl:sameAs", iri_of(f"https://dblp.org/pid/{author.dblp_pid}")
    elif is_in_dblp:  # Without a pid, the name is all that leads there.
        yield "rdfs:seeAlso", iri_of("https://dblp.org/search/author?" + urlencode({"q": str(author.name)}))


def venue_triples(venues: Iterable[Venue], iris: CatalogueIris) -> Iterator[Triple]:
    for venue in venues:
        name = text_literal(venue.name)
        rows: list[_Row] = [
            ("rdf:type", term(_VENUE_CLASSES[VenueKind(venue.kind)])),
            ("dc:title", name),
            ("rdfs:label", name),
            ("bibo:shortTitle", text_literal(venue.short_name)),
            ("dcterms:isPartOf", iris.resource("venues", venue.parent.slug) if venue.parent else None),
        ]
        yield from _about("venues", venue, rows, iris)


def _about(kind: str, obj: Author | Venue, rows: list[_Row], iris: CatalogueIris) -> Iterator[Triple]:
    subject = iris.resource(kind, obj.slug)
    pages = [("foaf:homepage", iri_of(obj.homepage)), ("foaf:isPrimaryTopicOf", iris.page(kind, obj.slug))]
    return ((subject, term(name), value) for name, value in (*rows, *pages) if value is not None and str(value))


@lru_cache(maxsize=16384)  # Making a Literal is slow, and parts of names come again and again.
def text_literal(text: str) -> Literal:
    """Return text as a Literal without control characters, which the admin may let in but XML cannot hold."""
    return Literal(tidy(text))
