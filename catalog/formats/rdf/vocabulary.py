"""The namespaces and classes that reading and writing share."""

from functools import lru_cache

from rdflib import URIRef

from catalog.bibliography.record import PaperType

# The prefixes that Pubshelf writes.
PREFIXES = {
    "bibo": "http://purl.org/ontology/bibo/",
    "dc": "http://purl.org/dc/elements/1.1/",
    "dcmitype": "http://purl.org/dc/dcmitype/",
    "dcterms": "http://purl.org/dc/terms/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "owl": "http://www.w3.org/2002/07/owl#",
    "prism": "http://prismstandard.org/namespaces/basic/3.0/",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "swrc": "http://swrc.ontoware.org/ontology#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
}
KNOWN_PREFIXES = PREFIXES | {
    "bibtex": "http://purl.org/net/nknouf/ns/bibtex#",
    "datacite": "http://purl.org/spar/datacite/",
    "dblp": "https://dblp.org/rdf/schema#",
    "litre": "http://purl.org/spar/literal/",
}
_PREFIX_OF = {namespace: prefix for prefix, namespace in KNOWN_PREFIXES.items()} | {
    "http://prismstandard.org/namespaces/1.2/basic/": "prism",
    "http://prismstandard.org/namespaces/basic/2.0/": "prism",
    "http://prismstandard.org/namespaces/basic/2.1/": "prism",
    "https://dblp.org/rdf/schema-2020-07-01#": "dblp",
    "http://dblp.org/rdf/schema-2017-04-18#": "dblp",
}

CLASSES = {
    PaperType.ARTICLE: "swrc:Article",
    PaperType.INPROCEEDINGS: "swrc:InProceedings",
    PaperType.BOOK: "swrc:Book",
    PaperType.INCOLLECTION: "swrc:InCollection",
    PaperType.INBOOK: "swrc:InBook",
    PaperType.PROCEEDINGS: "swrc:Proceedings",
    PaperType.PHDTHESIS: "swrc:PhDThesis",
    PaperType.MASTERSTHESIS: "swrc:MasterThesis",
    PaperType.THESIS: "swrc:Thesis",
    PaperType.TECHREPORT: "swrc:TechnicalReport",
    PaperType.MANUAL: "swrc:Manual",
    PaperType.BOOKLET: "swrc:Booklet",
    PaperType.UNPUBLISHED: "swrc:Unpublished",
    PaperType.MISC: "swrc:Misc",
    # SWRC has no class for these.
    PaperType.PREPRINT: "bibo:Manuscript",
    PaperType.SOFTWARE: "dcmitype:Software",
    PaperType.DATASET: "dcmitype:Dataset",
    PaperType.PATENT: "bibo:Patent",
}

# For each of Record's text fields, its properties in order of preference. The first is the one that is written.
TEXT_PROPERTIES = {
    "series": "prism:seriesTitle dblp:publishedInSeries",
    "volume": "swrc:volume bibo:volume prism:volume dblp:publishedInJournalVolume dblp:publishedInSeriesVolume",
    "number": "swrc:number bibo:issue bibo:number prism:number dblp:publishedInJournalVolumeIssue",
    "pages": "swrc:pages bibo:pages prism:pageRange dblp:pagination dblp:pageNumbers",
    "chapter": "swrc:chapter bibo:chapter dblp:publishedInBookChapter",
    "edition": "swrc:edition bibo:edition",
    "version": "prism:versionIdentifier",
    "publisher": "dc:publisher dcterms:publisher swrc:publisher dblp:publishedBy",
    "institution": "swrc:institution swrc:school dblp:thesisAcceptedBySchool",
    "organization": "swrc:organization",
    "address": "swrc:address dblp:publishersAddress",
    "genre": "swrc:type",
    "howpublished": "swrc:howpublished",
    "language": "dc:language dcterms:language",
    "note": "swrc:note dblp:publicationNote",
    "doi": "bibo:doi prism:doi",
    "pmid": "bibo:pmid",
    "isbn": "swrc:isbn bibo:isbn bibo:isbn13 bibo:isbn10 prism:isbn",
    "issn": "bibo:issn prism:issn",
}

# The words that open a `dc:identifier`, as in D2R's `DOI 10.1109/ICPP.2011.71`.
IDENTIFIER_LABELS = {"dblp_key": "DBLP", "doi": "DOI", "arxiv": "arXiv", "key": "BibTeX"}


@lru_cache(maxsize=1024)
def term(name: str) -> URIRef:
    """Return the IRI of a prefixed name such as `swrc:pages`."""
    prefix, _, local = name.partition(":")
    return URIRef(KNOWN_PREFIXES[prefix] + local)


@lru_cache(maxsize=1024)
def prefixed(iri: str) -> str:
    """Return the IRI's prefixed name or, if its namespace is not known, its local name alone."""
    cut = max(iri.rfind("#"), iri.rfind("/")) + 1
    prefix = _PREFIX_OF.get(iri[:cut])
    return f"{prefix}:{iri[cut:]}" if prefix else iri[cut:]
