"""The type of a record whose other values show more than the type that its exporter gave it."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from catalog.bibliography.identifiers import find_arxiv_id
from catalog.bibliography.record import TEXT_FIELDS, THESIS_TYPES, PaperType, Record
from catalog.bibliography.servers import preprint_server, server_of_doi

from .type_names import thesis_type, type_named

Values = Mapping[str, str]  # A record's text fields and private fields, by name.

_UNPLACED = (PaperType.ARTICLE, PaperType.MISC, PaperType.UNPUBLISHED, PaperType.PREPRINT)
_CHAPTERS = (PaperType.INCOLLECTION, PaperType.INBOOK)
# Scopus and Web of Science give their own type in BibTeX's `document_type` or `type`, and in RIS's M3.
_STATED_TYPE_FIELDS = ("document_type", "genre", "work-type")
# These series print the proceedings of conferences, and now and then a collection of chapters.
_PROCEEDINGS_SERIES = re.compile(
    r"\b(?:(?-i:LN(?:CS|AI|BI|BIP|EE|NS|ICST|ME|CE|DECT|I)|CCIS|AISC|AICT|LIPIcs|OASIcs)\b"
    r"|lect(?:ure|\.)? notes (?:in |on |of the )?(?:comput|artif|bioinf|bus|electr|netw|inst|mech|civ|data|informat"
    r"|econ|oper)|commun(?:ications|\.)? (?:in )?comput(?:er|\.)? (?:and )?inf|ifip adv|smart innovation, systems"
    r"|advances in intelligent (?:systems|and soft)|springer proceedings|ifmbe proceedings|ceur workshop"
    r"|leibniz international proceedings|frontiers in artificial intelligence and applications)",
    re.IGNORECASE,
)
_SPRINGER_BOOK = re.compile(r"10\.1007/(?:978-|[013]-\d|\d{8}_|BFb)", re.IGNORECASE)
_MEETING = re.compile(r"\b(?:conferences?|symposium|workshops?|congress|colloquium|proceedings)\b", re.IGNORECASE)
_NUMBERED_MEETING = re.compile(
    r"\b(?:\d+(?:st|nd|rd|th)|international|european|annual) (?:[\w-]+ ){0,3}"
    r"(?:conference|symposium|workshop|congress)\b",
    re.IGNORECASE,
)
_REPOSITORY = re.compile(r"(?:zenodo|figshare)(?: \(.*\))?", re.IGNORECASE)
_REPOSITORY_DOI = re.compile(r"10\.(?:5281/zenodo|6084/m9\.figshare)\.", re.IGNORECASE)
# "ESWC 2015", "Euro-Par 2014", "ECML-94", "PPSN XII"
_ACRONYM_AND_EDITION = re.compile(r"\b[A-Z][a-z-]{0,12}[A-Z][A-Za-z-]{0,12}[ ’'-]{0,2}(?:(?:19|20)?\d\d|[IVX]{1,5})\b")


def server_of(values: Values) -> str:
    """Return the preprint server at which the values place a work, or an empty string if it is in none or a journal."""
    container, doi = values.get("container", ""), values.get("doi", "")
    if container:
        # Some exporters give the publisher of bioRxiv and medRxiv for the journal.
        is_publisher = container.lower() in ("cold spring harbor laboratory", "openrxiv", "preprint", "preprints")
        return server_of_doi(doi) if is_publisher else preprint_server(container)
    if values.get("arxiv") and (not doi or find_arxiv_id(doi)):
        return "arXiv"
    return preprint_server(values.get("howpublished") or values.get("publisher", "")) or server_of_doi(doi)


def _is_stated(type_: PaperType) -> Callable[[Values], bool]:
    return lambda values: any(type_named(values[name]) == type_ for name in _STATED_TYPE_FIELDS if values.get(name))


def _has_series_as_journal(values: Values) -> bool:
    return bool(_PROCEEDINGS_SERIES.match(values.get("container", "")))


def _is_only_in_a_repository(values: Values) -> bool:
    if container := values.get("container"):  # Some small journals take their DOIs from Zenodo.
        return bool(_REPOSITORY.fullmatch(container))
    return bool(_REPOSITORY_DOI.match(values.get("doi", "")))


def _is_in_proceedings(values: Values) -> bool:
    book = values.get("container", "")
    if _PROCEEDINGS_SERIES.search(f"{values.get('series', '')} {book}"):
        return bool(_MEETING.search(f"{book} {values.get('series', '')}") or _ACRONYM_AND_EDITION.search(book))
    return bool(_SPRINGER_BOOK.match(values.get("doi", "")) and _NUMBERED_MEETING.search(book))


class _Rule(NamedTuple):
    given: Collection[PaperType]
    applies: Callable[[Values], object]
    type: PaperType


# The first rule that applies decides.
_RULES = (
    # Most formats have no type for a preprint.
    _Rule(_UNPLACED, server_of, PaperType.PREPRINT),
    # Scopus exports whatever is in a serial as an article, and says in another field what it is.
    _Rule((PaperType.ARTICLE, *_CHAPTERS), _is_stated(PaperType.INPROCEEDINGS), PaperType.INPROCEEDINGS),
    _Rule((PaperType.ARTICLE,), _is_stated(PaperType.INCOLLECTION), PaperType.INCOLLECTION),
    # Whoever uploads to Zenodo may call it an article, and exporters then give Zenodo as the journal.
    _Rule((PaperType.ARTICLE,), _is_only_in_a_repository, PaperType.MISC),
    # Lecture Notes in Computer Science and its like are no journals.
    _Rule((PaperType.ARTICLE,), _has_series_as_journal, PaperType.INPROCEEDINGS),
    # Springer and Crossref call every part of a book a chapter. The book's title shows whether it is a conference's.
    _Rule(_CHAPTERS, _is_in_proceedings, PaperType.INPROCEEDINGS),
)


def type_shown(given: PaperType, values: Values) -> PaperType:
    """Return the type that a record's values show, or else the given one."""
    if given in THESIS_TYPES:
        return thesis_type(given, values.get("genre", ""))
    return next((rule.type for rule in _RULES if given in rule.given and rule.applies(values)), given)


def would_change_type(record: Record) -> bool:
    """Tell whether these rules would give the record another type, as they may where an editor chose it."""
    values = {**record.extras, **{name: getattr(record, name) for name in TEXT_FIELDS}}
    return type_shown(record.type, values) != record.type
