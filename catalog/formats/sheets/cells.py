"""What the labelled values of a sheet's row mean. The entries of a site's list are read in the same way."""

import re
from datetime import date, timedelta

from catalog.bibliography.byline_parsing import parse_byline
from catalog.bibliography.keywords import split_keywords
from catalog.bibliography.leftovers import from_exporter
from catalog.bibliography.names import Byline
from catalog.bibliography.record import TEXT_FIELDS, PaperType
from catalog.bibliography.richtext import decode_entities

from ..draft import Draft
from ..fields import ISSUED_BY_INSTITUTION, Fields, joined_pages, set_year_and_date
from ..type_names import thesis_type, type_in, type_named
from .columns import LABELS, LINK_LABELS

_TEXT_LABELS = {name: labels for name, labels in LABELS.items() if name in TEXT_FIELDS}
_SCOPUS_NOISE = re.compile(r" \(\d{5,}\)|^\[No \w+(?: name)? available\]$")
THESIS = re.compile(r"\bthesis|dissertation|(?:master|bachelor|diplom|doktor)arbeit", re.IGNORECASE)


def read_cells(fields: Fields, draft: Draft, *, is_typed: bool) -> None:
    """Move the values whose labels `columns` knows into the draft. `is_typed` says that a person wrote them."""

    def take(name: str) -> str:
        return fields.take_one(*LABELS[name].split())

    def byline(name: str) -> Byline:
        return parse_byline(decode_entities(_SCOPUS_NOISE.sub("", take(name))), typed=is_typed, note=draft.note)

    draft.key = take("key")
    draft.title = from_exporter(take("title"))
    draft.abstract = from_exporter(_SCOPUS_NOISE.sub("", take("abstract")))
    if "authorfullnames" in fields:
        fields.take("authors")
    draft.authors, draft.editors = byline("authors"), byline("editors")
    set_year_and_date(draft, _unformatted(take("year")), _from_serial(take("date")) or take("month"))
    draft.set_status(re.sub(r"^Article |^Final$", "", take("status")))  # Scopus adds these words.
    _set_type(take("type"), fields, draft)
    if not is_typed and draft.type in ISSUED_BY_INSTITUTION:
        fields.move(draft, {"institution": "institution publisher"})
    draft.set("arxiv", _with_lost_zeros(take("arxiv")))
    for name in ("volume", "pmid"):
        draft.set(name, _unformatted(take(name)))
    fields.move(draft, _TEXT_LABELS)
    for name in draft.values.keys() & {"number", "pages"}:
        draft.values[name] = re.sub(r"^(\d+)\.0$", r"\1", draft.values[name])
    if "pages" not in draft.values:
        draft.set("pages", joined_pages(take("first_page"), take("last_page")) or take("article_number"))
    for label, kind in LINK_LABELS.items():
        for text in fields.take(label):
            draft.add_links(text, kind, came_as=label)
    draft.add_keywords(split_keywords(decode_entities(take("keywords"))))
    for text in fields.peek("extra"):
        draft.find_identifiers_in(text)


def _from_serial(text: str) -> str:
    """Convert a serial number to its date: a date cell that has lost its format counts days from the end of 1899."""
    return str(date(1899, 12, 30) + timedelta(int(text))) if re.fullmatch(r"[2-6][0-9]{4}", text) else text


def _unformatted(number: str) -> str:
    """Return a whole number without what a cell's format adds: `2,020` and `2020.0` are 2020."""
    found = re.fullmatch(r"(\d+(?:[,. '’\xa0\u202f]\d{3})*?)(?:[.,]0{1,2})?", number)
    return re.sub(r"\D", "", found[1]) if found else number


def _with_lost_zeros(arxiv_id: str) -> str:
    """Restore the zeros of an arXiv id taken for a number: four digits, a point, then four or, since 2015, five."""
    found = re.fullmatch(r"([0-9]{3,4})[.,]([0-9]{1,5})", arxiv_id)
    return f"{found[1]:0>4}.{found[2].ljust(5 if int(found[1]) > 1500 else 4, '0')}" if found else arxiv_id


def _set_type(name: str, fields: Fields, draft: Draft) -> None:
    named = type_named(name)
    if named in (None, PaperType.THESIS) and THESIS.search(name):  # The cell may name the degree in any words.
        named = thesis_type(PaperType.THESIS, name)
    if named is None:
        draft.keep("type-as-written", name)
        container = next((text for label in LABELS["container"].split() for text in fields.peek(label)), "")
        named = type_in(container)
        if "journal" not in fields and ("conference" in fields or "proceedings" in fields):
            named = PaperType.INPROCEEDINGS
    elif named == PaperType.MASTERSTHESIS and name[0] in "BbDd":  # A bachelor's thesis keeps its own label.
        fields.put_back("genre", [name])
    draft.type = named
