"""dblp's XML: a person's export, a single record, or an excerpt of the dump, which need not be a whole document."""

import re
from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element

from msgspec.structs import replace

from catalog.bibliography.identifiers import parse_orcid
from catalog.bibliography.limits import BadValueError
from catalog.bibliography.links import LinkKind
from catalog.bibliography.name_parsing import parse_name
from catalog.bibliography.names import Byline
from catalog.bibliography.record import VOLUME_TYPES, PaperType, Status
from catalog.bibliography.richtext import RichText, escape

from .contract import Document, Reading, UnreadableFileError, within_record_limit
from .draft import Draft, read_record
from .fields import Fields
from .type_names import type_named
from .xml_text import parse_xml, root_name, with_html_entities_resolved

_KINDS = "article inproceedings proceedings book incollection phdthesis mastersthesis data www".split()
_RECORD_START = re.compile(rf"<!--.*?(?:-->|\Z)|<({'|'.join(_KINDS)})(?=[\s>])[^<>]*+>", re.DOTALL)
_KEY = re.compile(r"""\bkey\s*=\s*["']([^"'<>]*)""")
_MARKUP = {"i": "i", "sub": "sub", "sup": "sup", "tt": "code"}
_TEXT_ELEMENTS = {
    "container": "journal booktitle", "series": "series", "volume": "volume", "number": "number", "pages": "pages",
    "chapter": "chapter", "publisher": "publisher", "institution": "school", "address": "address",
}  # fmt: skip


def recognises(document: Document) -> bool:
    root = root_name(document.text)
    if root in ("dblp", "dblpperson"):
        return True
    first = _RECORD_START.search(document.text, 0, 100_000) if root in (*_KINDS, "r") else None
    return bool(first and _KEY.search(first[0]))


def read(document: Document) -> list[Reading]:
    """Return a Reading for each record. Each is parsed alone, so that a broken one does not stop the rest."""
    records = within_record_limit(_records(document.text))
    if not records:
        raise UnreadableFileError("The dblp file holds no publication.")
    readings = [read_record(partial(_fill, text), line=line, text=text) for line, text in records]
    by_key = {reading.key: reading for reading in readings}
    for reading in readings:
        if reading.record and reading.record.crossref and (volume := by_key.get(reading.record.crossref)):
            _inherit(reading, volume)
    return readings


def _records(text: str) -> Iterator[tuple[int, str]]:
    starts = within_record_limit(start for start in _RECORD_START.finditer(text) if start[1])
    line, counted = 1, 0
    for start, limit in zip(starts, [*(following.start() for following in starts[1:]), len(text)], strict=False):
        line += text.count("\n", counted, start.start())
        counted = start.start()
        closing = f"</{start[1]}>"
        end = text.find(closing, start.end(), limit)
        yield line, text[start.start() : limit if end < 0 else end + len(closing)]


def _fill(text: str, draft: Draft) -> None:
    key = _KEY.search(text, 0, text.index(">"))
    draft.key = key[1] if key else ""
    try:
        element = parse_xml(with_html_entities_resolved(text))
    except UnreadableFileError as error:
        raise BadValueError(str(error)) from error
    if draft.key.startswith("homepages/"):
        raise BadValueError("It is a person's page in dblp, and no publication.")
    draft.has_added_full_stop = True
    draft.set("dblp_key", draft.key)
    draft.type = type_named(element.tag) or PaperType.MISC
    if (kind := element.get("publtype", "")) == "software":
        draft.type = PaperType.SOFTWARE
    elif kind == "withdrawn":
        draft.status = Status.RETRACTED
    else:
        draft.keep("publtype", kind)
    draft.authors, draft.editors = _byline(element, "author"), _byline(element, "editor")
    draft.title = RichText.normalised(" ".join(map(_markup, element.findall("title"))))
    fields = Fields((child.tag, "".join(child.itertext())) for child in element)
    fields.take("author", "editor", "title")
    draft.set_date(fields.take_one("year"), fields.take_one("month"))
    draft.crossref = fields.take_one("crossref")
    if draft.type in VOLUME_TYPES:
        draft.set("venue_abbreviation", fields.take_one("booktitle"))
    for name, tags in _TEXT_ELEMENTS.items():
        draft.set(name, fields.take_one(*tags.split()))
    for isbn in fields.take("isbn"):
        draft.set_standard_number(isbn)
    for url in fields.take("ee"):
        draft.add_links(url, LinkKind.SAME_AS if "wikidata.org/" in url else LinkKind.WEB, came_as="ee")
    for url in fields.take("url"):
        draft.add_links(f"https://dblp.org/{url}" if url.startswith("db/") else url, LinkKind.SEE_ALSO)
    fields.keep_rest(draft, "dblp-")


def _byline(record: Element, role: str) -> Byline:
    return Byline(
        tuple(
            replace(name, orcid=parse_orcid(element.get("orcid", "")), dblp_pid=element.get("pid", "").strip()[:100])
            for element in record.findall(role)
            if (name := parse_name("".join(element.itertext())))
        )
    )


def _markup(element: Element) -> str:
    inner = escape(element.text or "") + "".join(_markup(child) + escape(child.tail or "") for child in element)
    tag = _MARKUP.get(element.tag)
    return " ".join(f"<{tag}>{inner}</{tag}>".split("\n")) if tag else inner.replace("\n", " ")


def _inherit(part: Reading, volume: Reading) -> None:
    """Fill in what a paper lacks from its volume in the same file."""
    if part.record is None or volume.record is None or volume is part:
        return
    volume.is_container = not volume.record.authors
    inherited = {
        name: getattr(part.record, name) or getattr(volume.record, name)
        for name in ("editors", "publisher", "series", "volume", "isbn", "date")
    }
    container = part.record.container or volume.record.title.as_plain()
    part.record = replace(part.record, **inherited, container=container, crossref="")
