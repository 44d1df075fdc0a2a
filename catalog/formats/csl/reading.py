"""From CSL items, alone, in a list or in the envelope of Crossref's API, to Readings."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import takewhile

from msgspec.structs import replace

from catalog.bibliography.identifiers import doi_in_url, parse_orcid
from catalog.bibliography.keywords import split_keywords
from catalog.bibliography.leftovers import from_exporter
from catalog.bibliography.name_additions import without_additions
from catalog.bibliography.name_parsing import names_organisation, organisation, parse_name, person
from catalog.bibliography.names import Byline, Name, Order
from catalog.bibliography.record import PaperType, Status
from catalog.bibliography.richtext import decode_entities

from ..annex import apply_annex
from ..contract import Document, Reading, UnreadableFileError, failure, within_record_limit
from ..draft import Draft, read_record
from ..fields import ISSUED_BY_INSTITUTION, Fields, plain
from ..json_text import parse_json
from ..type_names import type_in, type_named

Item = Mapping[str, object]

ANNEX_KEY = "pubshelf"
# The first variable of each field is the one that is written.
TEXT_VARIABLES = {
    "series": "collection-title", "volume": "volume collection-number", "pages": "page article-number",
    "chapter": "chapter-number", "edition": "edition edition-number", "version": "version", "genre": "genre degree",
    "address": "publisher-place publisher-location", "language": "language", "doi": "DOI", "pmid": "PMID",
}  # fmt: skip

_TYPICAL_KEY = re.compile(r'"(?:title|DOI|issued|author|message-type)"\s*:')
# Crossref's `issued` is the earliest date. A paper that was online first is cited by the year of its printed issue.
_DATES = ("published-print", "issued", "published", "published-online", "posted", "approved")
# Crossref's own bookkeeping changes from day to day, and the works that a paper cites are not about it.
_BOOKKEEPING = frozenset(
    "indexed created deposited score member prefix reference reference-count references-count is-referenced-by-count "
    "content-domain update-policy link resource assertion isbn-type issn-type journal-issue".split()
)
_STRUCTURED = _BOOKKEEPING | {"author", "editor", "custom", *_DATES}
_SERIES = re.compile(
    r"lecture notes|communications in|advances in|studies in|series|ifip|proceedings in", re.IGNORECASE
)
_INVERTED_NAME = re.compile(r"(?!.* (?:and|&|of|for|LLC)\b)(?:[^\s,]+ ){0,2}[^\s,]+,(?: [^\s,]+){1,4}")
_RETRACTIONS = ("retraction", "withdrawal", "removal")
_ABSTRACT_HEADING = re.compile(r"<jats:title>\s*abstract[\s.:]*</jats:title>", re.IGNORECASE)
_OTHER_VARIABLES = {"title-short": "shorttitle", "shortTitle": "shorttitle", "note": "annote", "accessed": "urldate"}


def recognises(document: Document) -> bool:
    start = document.text.lstrip()
    is_json = re.match(r'(?:\[\s*)?\{\s*"', start) and _TYPICAL_KEY.search(start)
    return bool(is_json or re.fullmatch(r"\[\s*\]\s*", start))


def read(document: Document) -> list[Reading]:
    data = parse_json(document.text)
    for wrapper in ("message", "items", "references"):
        if isinstance(data, dict) and "title" not in data and isinstance(data.get(wrapper), dict | list):
            data = data[wrapper]
    items = within_record_limit(data if isinstance(data, list) else [data])
    if not items:
        raise UnreadableFileError("The JSON holds no publication.")
    return list(map(read_item, items))


def read_item(item: object) -> Reading:
    if not isinstance(item, dict):
        return failure("It is not a CSL item, which is an object with a title.", text=_json(item))
    text = _json({name: value for name, value in item.items() if name not in _BOOKKEEPING})
    return read_record(partial(fill, item), line=None, text=text)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False).encode(errors="replace").decode()  # JSON may hold a lone surrogate.


def fill(item: Item, draft: Draft) -> None:
    fields = Fields((name, text) for name, value in item.items() if name not in _STRUCTURED for text in _texts(value))
    custom = _mapping(item.get("custom"))
    key = fields.take_one("citation-key", "id")
    draft.key = "" if "://" in key or key.isdigit() else key
    draft.authors, draft.editors = _byline(item.get("author")), _byline(item.get("editor"))
    if custom.get("order-uncertain") is True:
        draft.authors = replace(draft.authors, order=Order.UNCERTAIN)
    title, subtitle = fields.take_one("title"), fields.take_one("subtitle")
    if subtitle.lower() not in title.lower():
        title = f"{title}{' ' if title.endswith(('?', '!', ':')) else ': '}{subtitle}"
    draft.title = from_exporter(title)
    draft.abstract = from_exporter(_ABSTRACT_HEADING.sub("", fields.take_one("abstract")))
    for name in _DATES:
        draft.set_date(_date(item.get(name)), came_as=name)
        if draft.date:
            break
    _set_type_and_venue(fields, draft)
    if draft.type == PaperType.INCOLLECTION:
        _set_conference(item, draft)
    fields.move(draft, TEXT_VARIABLES | {"number": "issue number"})
    for text in fields.take("ISBN", "ISSN"):
        draft.set_standard_number(text)
    draft.set_status(fields.take_one("status"))
    if any(_mapping(update).get("type") in _RETRACTIONS for update in _list(item.get("updated-by"))):
        draft.status = Status.RETRACTED
    for url in fields.take("URL"):
        if not doi_in_url(url) or doi_in_url(url).lower() != draft.values.get("doi", "").lower():
            draft.add_links(url)
    for text in fields.take("keyword"):
        draft.add_keywords(split_keywords(plain(text)))
    draft.add_keywords(map(plain, fields.take("categories")))
    for text in (*fields.peek("note"), draft.values.get("number", "")):
        draft.find_identifiers_in(text)
    if "paper" in custom:  # Pubshelf's `note` is for print, but Zotero's is its private Extra field.
        fields.move(draft, {"note": "note"})
    else:
        fields.put_back("custom", _texts(custom))
    fields.keep_rest(draft, "csl-", _OTHER_VARIABLES)
    apply_annex(
        draft, {label: text for label, text in _mapping(custom.get(ANNEX_KEY)).items() if isinstance(text, str)}
    )


def _set_type_and_venue(fields: Fields, draft: Draft) -> None:
    """Set the draft's type, its container title, and its publisher or institution."""
    containers = fields.take("container-title")
    if len(containers) > 1:  # Crossref gives a chapter's series and book, in either order.
        containers.sort(key=lambda title: not _SERIES.search(title))
        fields.put_back("collection-title", containers[:-1])
    container = containers[-1] if containers else ""
    name = fields.take_one("type")
    # To CSL, a bare "article" is one outside any journal.
    type_ = type_named(name) if name not in ("article", "") else type_in(container)
    if type_ is None:
        draft.keep("csl-type", name)
    draft.type = type_ or PaperType.MISC
    # CSL 1.0.1 has no type for software, so DataCite and older Zotero write a book with a version.
    if name == "book" and fields.peek("version") and not fields.peek("ISBN"):
        draft.type = PaperType.SOFTWARE
    if not container and draft.type == PaperType.INPROCEEDINGS:
        container = fields.take_one("event-title", "event")
    if not container and draft.type == PaperType.PREPRINT:
        container = fields.take_one("institution")
    draft.set("container", plain(container))
    if draft.type in ISSUED_BY_INSTITUTION:
        fields.move(draft, {"institution": "institution publisher"})
    fields.move(draft, {"publisher": "publisher"})


def _set_conference(item: Item, draft: Draft) -> None:
    """Make a chapter a conference paper if the item names a conference, as Springer does in Crossref's assertions."""
    assertions = map(_mapping, _list(item.get("assertion")))
    asserted = {str(each.get("name")): plain(str(each.get("value") or "")) for each in assertions}
    if item.get("event") or item.get("event-title") or "conference_name" in asserted:
        draft.type = PaperType.INPROCEEDINGS
        draft.set("venue_abbreviation", asserted.get("conference_acronym", ""))
        draft.keep("eventtitle", asserted.get("conference_name", ""))


def _mapping(value: object) -> Item:
    return value if isinstance(value, dict) else {}


def _list(value: object) -> list[object]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _texts(value: object) -> Iterator[str]:
    """Yield any JSON value as texts. Crossref wraps titles in lists, and names in objects."""
    for element in _list(value):
        if isinstance(element, dict):
            if any(element.values()):
                yield plain(str(element.get("name") or element.get("URL") or "")) or _date(element) or _json(element)
        elif element is not None:
            yield element if isinstance(element, str) else _json(element)


def _date(value: object) -> str:
    if not isinstance(value, dict):
        return value if isinstance(value, str) else ""
    ranges = _list(value.get("date-parts"))
    parts = _list(ranges[0]) if ranges and isinstance(ranges[0], list) else ranges
    numbers = "-".join(str(part).removesuffix(".0") for part in takewhile(bool, parts[:3]))
    return numbers or str(value.get("raw") or value.get("literal") or value.get("edtf") or "")


def _byline(value: object) -> Byline:
    entries = _list(value)
    and_others = bool(entries) and entries[-1] in ({"literal": "others"}, {"family": "others"}, {"literal": "et al."})
    names = tuple(filter(None, map(_name, entries[:-1] if and_others else entries)))
    return Byline(names, and_others and bool(names))


def _name(entry: object) -> Name | None:
    if isinstance(entry, str):
        return parse_name(decode_entities(entry))
    parts = {part: decode_entities(text) for part, text in _mapping(entry).items() if isinstance(text, str)}
    family = " ".join(filter(None, map(parts.get, ("dropping-particle", "non-dropping-particle", "family"))))
    whole = parts.get("literal") or parts.get("name", "")
    is_institution = _mapping(entry).get("isInstitution") in (True, "true", "1")
    if is_institution or (not parts.get("given") and names_organisation(family or whole)):
        name = organisation(whole or family)
    elif family or parts.get("given"):
        name = person(without_additions(family), without_additions(parts.get("given", "")), parts.get("suffix", ""))
    else:  # DataCite gives people as one string too.
        name = parse_name(whole) if _INVERTED_NAME.fullmatch(whole) else organisation(whole)
    return replace(name, orcid=parse_orcid(parts["ORCID"])) if name and "ORCID" in parts else name
