"""The triples of a Record: all that dblp's D2R server says of a paper, and the byline in order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import quote

from rdflib import Literal, URIRef

from catalog.bibliography import identifiers
from catalog.bibliography.keywords import split_keywords
from catalog.bibliography.limits import MAX_NAME_CHARS
from catalog.bibliography.links import Link, LinkKind, web_addresses
from catalog.bibliography.name_parsing import parse_name
from catalog.bibliography.names import Byline, Name
from catalog.bibliography.record import PART_TYPES, PaperType, Placement, Record
from catalog.bibliography.richtext import RichText

from ..annex import PREFIX, annex_of
from ..draft import Draft
from .reading import add_link
from .vocabulary import CLASSES, IDENTIFIER_LABELS, TEXT_PROPERTIES, term

Triple = tuple[URIRef, URIRef, URIRef | Literal]
_Statement = tuple[str, URIRef | Literal]

_WRITTEN = {name: choices.split()[0] for name, choices in TEXT_PROPERTIES.items()}
_WRITTEN["container"] = "prism:publicationName"
_LINK_PROPERTIES = {LinkKind.WEB: "foaf:homepage", LinkKind.SAME_AS: "owl:sameAs", LinkKind.SEE_ALSO: "rdfs:seeAlso"}
_DUBLIN_CORE_TYPES = {PaperType.SOFTWARE: "dcmitype:Software", PaperType.DATASET: "dcmitype:Dataset"}
_WEB_URL = re.compile(r"(https?://[\w.-]+(?::[0-9]*)?)([/?#].*)?", re.ASCII)
_NOT_IN_IRI = re.compile(r"[^\w!$&'()*+,./:;=?@~%-]|%(?![0-9A-Fa-f]{2})", re.ASCII)


@dataclass(frozen=True, slots=True)
class CatalogueIris:
    """The IRIs of a catalogue's resources and pages. `base` is its public URL, with the closing slash."""

    base: str

    def resource(self, kind: str, slug: str) -> URIRef:
        """Return the IRI of a paper, author or venue. `kind` is `papers`, `authors` or `venues`."""
        return URIRef(f"{self.base}resource/{kind}/{slug}")

    def page(self, kind: str, slug: str) -> URIRef:
        return URIRef(f"{self.base}{kind}/{slug}/")

    def bibtex(self, slug: str) -> URIRef:
        return URIRef(f"{self.base}papers/{slug}.bib")


def iri_of(url: str) -> URIRef | None:
    """Return a web URL as an IRI that strict parsers accept, or None if its host cannot be part of one."""
    found = _WEB_URL.fullmatch(url)
    if found is None:
        return None
    parts = (_NOT_IN_IRI.sub(lambda match: quote(match[0], safe=""), part) for part in (found[2] or "").split("#", 1))
    return URIRef(found[1] + "#".join(parts))


def triples_of(record: Record, iris: CatalogueIris) -> Iterator[Triple]:
    """Yield the triples of a record, which must have a placement.

    There are no blank nodes: what belongs to the paper is a fragment of its IRI. People and venues are only pointed
    to, and the caller adds their own triples.
    """
    placement = record.placement
    if placement is None:
        raise ValueError("Only a record that is placed in the catalogue has an IRI.")
    paper = iris.resource("papers", placement.paper)
    for statements in (
        _description(record),
        _identity(record, placement, iris),
        _people_and_venue(record, placement, iris),
    ):
        for name, value in statements:
            yield paper, term(name), value
    for role, byline, slugs in (
        ("author", record.authors, placement.authors),
        ("editor", record.editors, placement.editors),
    ):
        yield from _byline_list(paper, role, byline, [iris.resource("authors", slug) for slug in slugs])
    for number, (label, text) in enumerate(annex_of(record, _as_read_back(record)).items(), 1):
        extra = URIRef(f"{paper}#field-{number}")
        yield paper, term("swrc:hasExtraField"), extra
        yield extra, term("swrc:key"), _shared_literal(PREFIX + label)
        yield extra, term("swrc:value"), Literal(text)


@lru_cache(maxsize=16384)
def _shared_literal(text: str, datatype: str = "") -> Literal:
    """Return a cached Literal, since making one is slow, and names, years and venues often repeat."""
    return Literal(text, datatype=term(datatype) if datatype else None, normalize=False)


def _description(record: Record) -> Iterator[_Statement]:
    title = Literal(record.title.as_plain())
    yield from (("rdf:type", term(CLASSES[record.type])), ("rdf:type", term("foaf:Document")))
    yield "dc:type", term(_DUBLIN_CORE_TYPES.get(record.type, "dcmitype:Text"))
    yield from (("dc:title", title), ("rdfs:label", title))
    if date := record.date:
        yield "dcterms:issued", _shared_literal(f"{date.year:04}", "xsd:gYear")
        if date.month:
            yield "prism:publicationDate", _shared_literal(str(date), "xsd:date" if date.day else "xsd:gYearMonth")
    for name, property_ in _WRITTEN.items():
        if value := getattr(record, name):
            yield property_, _shared_literal(_with_hyphen(value) if name == "pages" else value)
    if record.container and record.type in PART_TYPES:
        yield "swrc:booktitle", _shared_literal(record.container)
    if record.abstract:
        yield "swrc:abstract", Literal(record.abstract.as_plain())
    if record.keywords:
        yield "swrc:keywords", Literal("; ".join(record.keywords))
        yield from (("dc:subject", _shared_literal(keyword)) for keyword in record.keywords)


def _with_hyphen(pages: str) -> str:
    """Return a page range with a hyphen, as D2R writes it, unless its ends have hyphens of their own."""
    return pages if "-" in pages else pages.replace("–", "-")


def _identity(record: Record, placement: Placement, iris: CatalogueIris) -> Iterator[_Statement]:
    for name, label in IDENTIFIER_LABELS.items():
        if value := getattr(record, name):
            yield "dc:identifier", Literal(f"{label} {value}")
    page = iris.page("papers", placement.paper)
    yield from (("foaf:isPrimaryTopicOf", page), ("foaf:homepage", page), ("rdfs:seeAlso", page))
    yield "dcterms:bibliographicCitation", iris.bibtex(placement.paper)
    links = [Link(LinkKind.WEB, url) for url in web_addresses(record.links)]
    links += [link for link in record.links if link.kind in _LINK_PROPERTIES]
    if record.doi:
        links += [Link(kind, identifiers.doi_url(record.doi)) for kind in (LinkKind.WEB, LinkKind.SAME_AS)]
    if record.dblp_key:
        links.append(Link(LinkKind.SAME_AS, identifiers.dblp_url(record.dblp_key)))
    for link in dict.fromkeys(links):
        if iri := iri_of(link.url):
            yield _LINK_PROPERTIES[link.kind], iri


def _people_and_venue(record: Record, placement: Placement, iris: CatalogueIris) -> Iterator[_Statement]:
    for slug in placement.authors:
        author = iris.resource("authors", slug)
        yield from (("dc:creator", author), ("foaf:maker", author))
    yield from (("swrc:editor", iris.resource("authors", slug)) for slug in placement.editors)
    yield from (("dcterms:contributor", iris.resource("authors", slug)) for slug in placement.credited)
    if placement.venue:
        venue = iris.resource("venues", placement.venue)
        yield from (("swrc:series", venue), ("dcterms:partOf", venue), ("dcterms:isPartOf", venue))
        if record.type == PaperType.ARTICLE:
            yield "swrc:journal", venue


def _byline_list(paper: URIRef, role: str, byline: Byline, people: list[URIRef]) -> Iterator[Triple]:
    """Yield an rdf:List of people, in which each cell is labelled with the name as printed."""
    previous, predicate = paper, term(f"bibo:{role}List")
    for position, name in enumerate(byline, 1):
        cell, printed = URIRef(f"{paper}#{role}-{position}"), _shared_literal(str(name))
        yield previous, predicate, cell
        yield cell, term("rdfs:label"), printed
        # The editors of the volume that a paper appears in are not people of the catalogue, and are only named.
        yield cell, term("rdf:first"), people[position - 1] if len(people) == len(byline) else printed
        previous, predicate = cell, term("rdf:rest")
    if byline:
        yield previous, predicate, term("rdf:nil")


def _as_read_back(record: Record) -> Record:
    """Return the Record that `reading` would make of the triples above, without building a graph."""
    draft = Draft(
        key=record.key or record.dblp_key,
        type=record.type,
        title=RichText.from_plain(record.title.as_plain()),
        abstract=RichText.from_plain(record.abstract.as_plain()),
        authors=Byline(tuple(filter(None, map(_name_read_back, record.authors)))),
        editors=Byline(tuple(filter(None, map(_name_read_back, record.editors)))),
        date=record.date,
        values={name: value for name in (*_WRITTEN, "dblp_key", "arxiv") if (value := getattr(record, name))},
        keywords=[*split_keywords("; ".join(record.keywords)), *record.keywords] if record.keywords else [],
    )
    draft.set("pages", _with_hyphen(draft.values.pop("pages", "")))
    for link in sorted(record.links, key=lambda link: link.url):
        if link.kind in _LINK_PROPERTIES and (iri := iri_of(link.url)):
            add_link(draft, str(iri), link.kind)
    return draft.record()


@lru_cache(maxsize=65536)
def _name_read_back(name: Name) -> Name | None:
    return parse_name(str(name)[:MAX_NAME_CHARS])
