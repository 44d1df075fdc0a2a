"""The Records of a graph that uses SWRC, Dublin Core, FOAF, BIBO or dblp's schema."""

from collections.abc import Iterator
from functools import partial

from rdflib import Graph
from rdflib.term import Node

from catalog.bibliography import identifiers
from catalog.bibliography.keywords import split_keywords
from catalog.bibliography.links import LINK_FIELDS, LinkKind
from catalog.bibliography.record import PART_TYPES, TEXT_FIELDS, VOLUME_TYPES, PaperType, Status
from catalog.bibliography.richtext import RichText

from ..annex import PREFIX, apply_annex
from ..contract import Reading, within_record_limit
from ..dblp_keys import venue_name
from ..draft import Draft, read_record
from ..fields import Fields, joined_pages
from .creators import AUTHORS, EDITORS, byline_in
from .resources import TITLES, Resource
from .vocabulary import CLASSES, IDENTIFIER_LABELS, TEXT_PROPERTIES, term

# The more specific classes come first.
_TYPES = {name: type_ for type_, name in CLASSES.items() if type_ != PaperType.MISC} | {
    "bibtex:Article": PaperType.ARTICLE, "bibtex:Inproceedings": PaperType.INPROCEEDINGS,
    "bibtex:Incollection": PaperType.INCOLLECTION, "bibtex:Book": PaperType.BOOK,
    "bibtex:Proceedings": PaperType.PROCEEDINGS, "bibtex:Phdthesis": PaperType.PHDTHESIS,
    "bibtex:Mastersthesis": PaperType.MASTERSTHESIS, "dblp:Article": PaperType.ARTICLE,
    "dblp:Inproceedings": PaperType.INPROCEEDINGS, "dblp:Incollection": PaperType.INCOLLECTION,
    "dblp:Reference": PaperType.INCOLLECTION, "dblp:Book": PaperType.BOOK, "dblp:Editorship": PaperType.PROCEEDINGS,
    "dblp:Data": PaperType.DATASET, "swrc:Report": PaperType.TECHREPORT,
    "swrc:ProjectReport": PaperType.TECHREPORT, "bibo:AcademicArticle": PaperType.ARTICLE,
    "bibo:Article": PaperType.ARTICLE, "bibo:Chapter": PaperType.INCOLLECTION,
    "bibo:BookSection": PaperType.INCOLLECTION, "bibo:Book": PaperType.BOOK, "bibo:EditedBook": PaperType.BOOK,
    "bibo:Proceedings": PaperType.PROCEEDINGS, "bibo:Thesis": PaperType.THESIS, "bibo:Report": PaperType.TECHREPORT,
    "swrc:Misc": PaperType.MISC, "swrc:Publication": PaperType.MISC, "dblp:Publication": PaperType.MISC,
}  # fmt: skip
_VOLUMES = ("dcterms:partOf", "dcterms:isPartOf", "dblp:publishedAsPartOf")
_VENUES = ("swrc:journal", "swrc:series")
_CONTAINERS = "prism:publicationName swrc:booktitle dblp:publishedInJournal dblp:publishedInBook dblp:publishedIn"
_YEARS = ("dcterms:issued", "swrc:year", "dblp:yearOfPublication")
_DATES = ("prism:publicationDate", "dc:date", "dcterms:date", "swrc:date")
_LINKS = {
    "foaf:homepage": LinkKind.WEB, "foaf:page": LinkKind.WEB, "bibo:uri": LinkKind.WEB, "swrc:url": LinkKind.WEB,
    "dblp:primaryDocumentPage": LinkKind.WEB, "dblp:documentPage": LinkKind.WEB, "owl:sameAs": LinkKind.SAME_AS,
    "rdfs:seeAlso": LinkKind.SEE_ALSO, "dblp:listedOnTocPage": LinkKind.SEE_ALSO,
}  # fmt: skip
# These never become private fields, since they are read from the graph itself or repeat other properties.
_STRUCTURE = frozenset({
    *AUTHORS, *EDITORS, *_VOLUMES, *_VENUES, *_LINKS, "rdf:type", "dc:type", "rdfs:label", "swrc:hasExtraField",
    "foaf:isPrimaryTopicOf", "dblp:hasSignature", "dblp:bibtexType", "dblp:numberOfCreators", "dblp:createdBy",
    "datacite:hasIdentifier",
})  # fmt: skip
_IDENTIFIER_FIELDS = {label.lower(): name for name, label in IDENTIFIER_LABELS.items()} | {
    "dblp-record": "dblp_key", "pmid": "pmid", "isbn": "isbn", "issn": "issn",
}  # fmt: skip


def read_graph(graph: Graph) -> Iterator[Reading]:
    root = Resource(graph, term("rdf:nil"), {})
    subjects = dict.fromkeys(subject for subject, _, _ in graph)
    referred_to = {node for name in (*_VOLUMES, *_VENUES) for node in graph.objects(None, term(name))}
    publications = (resource for resource in map(root.other, subjects) if _is_publication(resource, referred_to))
    for resource in within_record_limit(publications):
        is_container = resource.node in referred_to and not resource.all(*AUTHORS)
        yield read_record(partial(_fill, resource, is_container), line=None, text=_as_text(resource))


def _is_publication(resource: Resource, referred_to: set[Node]) -> bool:
    if any(name in _TYPES for name in resource.classes):
        # A bare class is all that some files say of a paper that they only point to.
        return len(resource.properties) > 1
    has_other_class = resource.classes and not {"foaf:Document", "bibo:Document"} & {*resource.classes}
    is_described = resource.first(*TITLES) and resource.first(*AUTHORS, *_YEARS, *_DATES)
    return bool(is_described) and not has_other_class and resource.node not in referred_to


def _as_text(resource: Resource) -> str:
    return "\n".join(
        f"{name} <{value.iri}>" if value.iri else f"{name} {value.label}"
        for name, values in resource.properties.items()
        for value in values
        if value.iri or value.label
    )


def _fill(paper: Resource, is_container: bool, draft: Draft) -> None:
    fields = Fields(
        (name, value.label or value.iri)
        for name, values in paper.properties.items()
        if name not in _STRUCTURE
        for value in values
    )
    draft.is_container = is_container
    draft.type = next((type_ for name, type_ in _TYPES.items() if name in paper.classes), PaperType.MISC)
    if "dblp:Withdrawn" in paper.classes:
        draft.status = Status.RETRACTED
    _set_identifiers(paper, fields, draft)
    dblp_key = draft.values.get("dblp_key", "")
    is_from_pubshelf = "/resource/papers/" in paper.iri and "foaf:isPrimaryTopicOf" in paper.properties
    draft.has_added_full_stop = bool(dblp_key) and not is_from_pubshelf
    draft.title = RichText.from_plain(fields.take_one(*TITLES) or paper.text("rdfs:label"))
    draft.abstract = RichText.from_plain(fields.take_one("swrc:abstract", "dcterms:abstract", "bibo:abstract"))
    draft.authors = byline_in(paper, AUTHORS, dblp_key)
    draft.editors = byline_in(paper, EDITORS, "")
    month = fields.take_one("swrc:month", "dblp:monthOfPublication")
    draft.set_date(fields.take_one(*_YEARS) or fields.take_one(*_DATES), month)
    if draft.date and any(date.startswith(str(draft.date.year)) for name in _DATES for date in fields.peek(name)):
        draft.set_date(fields.take_one(*_DATES))
    for name, choices in (TEXT_PROPERTIES | {"container": _CONTAINERS}).items():
        draft.set(name, fields.take_one(*choices.split()))
    first_page = fields.take_one("bibo:pageStart", "prism:startingPage")
    draft.set("pages", joined_pages(first_page, fields.take_one("bibo:pageEnd", "prism:endingPage")))
    if not is_from_pubshelf:
        _set_container(paper, draft)
    for text in fields.take("swrc:keywords"):
        draft.add_keywords(split_keywords(text, by_space="/uri/bibtex/" in paper.iri))  # That path marks BibSonomy.
    draft.add_keywords(fields.take("dc:subject", "dcterms:subject"))
    _add_links(paper, draft)
    if is_from_pubshelf:
        fields.take("dcterms:bibliographicCitation", "dcterms:contributor")
    annex = _extra_fields(paper, draft)
    fields.keep_rest(draft, names={"dcterms:bibliographicCitation": "biburl"})
    apply_annex(draft, annex)


def _set_identifiers(paper: Resource, fields: Fields, draft: Draft) -> None:
    texts = fields.take("dc:identifier", "dcterms:identifier")
    for identifier in paper.all("datacite:hasIdentifier"):
        scheme = identifier.text("datacite:usesIdentifierScheme").rpartition("/")[2]
        texts.append(f"{scheme} {identifier.text('litre:hasLiteralValue')}")
    for text in texts:
        label, _, value = text.partition(" ")
        name = _IDENTIFIER_FIELDS.get(label.lower().rstrip(":"))
        if name == "key":
            draft.key = value
        elif name:
            draft.set(name, value)
        elif identifiers.find_doi(text):
            draft.set("doi", text)
        else:
            draft.keep("identifier", text)
    for doi in fields.take("dblp:doi"):
        draft.set("doi", doi)
    for isbn in fields.take("dblp:isbn"):
        draft.set("isbn", isbn.removeprefix("urn:isbn:"))
    draft.set("dblp_key", _dblp_key(paper))
    draft.key = draft.key or draft.values.get("dblp_key", "")


def _dblp_key(resource: Resource) -> str:
    d2r_key = identifiers.parse_dblp_key(resource.path_after("/resource/publications/"))
    return d2r_key or identifiers.dblp_key_in_url(resource.iri)


def _set_container(paper: Resource, draft: Draft) -> None:
    """Set the journal or volume, and what the paper takes from it. D2R gives only its IRI, so a name is derived."""
    volume, journal, series = paper.first(*_VOLUMES), paper.first("swrc:journal"), paper.first("swrc:series")
    if series and series.is_literal:
        draft.set("series", series.label)
        series = None
    if volume and "bibo:Issue" in volume.classes:  # In BIBO, the issue stands between an article and its journal.
        for name in ("volume", "number"):
            draft.set(name, volume.text(*TEXT_PROPERTIES[name].split()))
        draft.set_date(volume.text(*_YEARS, *_DATES))
        volume = volume.first(*_VOLUMES)
    if volume and draft.type in PART_TYPES:
        draft.editors = draft.editors or byline_in(volume, EDITORS, "")
        for name in ("publisher", "series", "isbn"):
            if name not in draft.values and (value := volume.first(*TEXT_PROPERTIES[name].split())):
                draft.set(name, value.label)
    if volume and not volume.label:
        draft.crossref = _dblp_key(volume)
    places = list(filter(None, (journal, volume, series)))
    if "container" not in draft.values and draft.type not in VOLUME_TYPES:
        draft.set("container", next(filter(None, (place.label for place in places)), ""))
    if "container" not in draft.values and draft.type not in VOLUME_TYPES:
        keys = filter(None, [*map(_venue_key, places), draft.values.get("dblp_key", "").rpartition("/")[0]])
        key = next(keys, "")
        if key.startswith(("conf/", "journals/")):
            draft.set("container", venue_name(key, draft.date.year if draft.date else None))
            draft.container_is_derived = "container" in draft.values


def _venue_key(place: Resource) -> str:
    if slug := place.path_after("/resource/conferences/"):
        return f"conf/{slug}"
    if slug := place.path_after("/resource/journals/"):
        return f"journals/{slug}"
    return _dblp_key(place)


def _add_links(paper: Resource, draft: Draft) -> None:
    """Add the paper's links, sorted, since a graph has no order and every syntax should give the same Record."""
    own_pages = {page.iri for page in paper.all("foaf:isPrimaryTopicOf")}
    for name, kind in _LINKS.items():
        for url in sorted({value.iri or value.label for value in paper.all(name)} - own_pages):
            add_link(draft, url, kind)


def add_link(draft: Draft, url: str, kind: LinkKind) -> None:
    """Add a link, unless it is only the URL of the paper's DOI or dblp key, which the writer adds for every paper."""
    doi = identifiers.doi_in_url(url) if kind != LinkKind.SEE_ALSO else ""
    is_the_doi = doi and draft.values.setdefault("doi", doi).lower() == doi.lower()
    if not is_the_doi and url != identifiers.dblp_url(draft.values.get("dblp_key", "")):
        draft.add_links(url, kind)


def _extra_fields(paper: Resource, draft: Draft) -> dict[str, str]:
    """Read `swrc:hasExtraField`, BibSonomy's way to give fields that SWRC lacks, and return the annex among them."""
    annex = {}
    for extra in paper.all("swrc:hasExtraField"):
        name, value = extra.text("swrc:key"), extra.text("swrc:value")
        if name.startswith(PREFIX):
            annex[name.removeprefix(PREFIX)] = value
        elif name.lower() in TEXT_FIELDS:
            draft.set(name.lower(), value)
        elif name.lower() in LINK_FIELDS:
            draft.add_links(value, LINK_FIELDS[name.lower()], came_as=name)
        else:
            draft.keep(name, value)
    return annex
