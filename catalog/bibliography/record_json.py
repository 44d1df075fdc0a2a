"""A Record as the JSON that the catalogue stores. Later releases must go on reading every VERSION."""

import hashlib
import json
from dataclasses import fields
from operator import attrgetter
from typing import Any

from .dates import PartialDate
from .links import Link, LinkKind
from .names import Byline, Name, Order
from .record import TEXT_FIELDS, PaperType, Record, Status
from .richtext import RichText

VERSION = 1

_AS_THEY_ARE = (*TEXT_FIELDS, "key", "container_is_derived", "selected", "hidden", "crossref", "extras")
_NAME_PARTS = tuple(part.name for part in fields(Name))
_record_values, _name_values = attrgetter(*_AS_THEY_ARE), attrgetter(*_NAME_PARTS)
_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":"))


def record_to_json(record: Record) -> str:
    data: dict[str, Any] = dict(zip(_AS_THEY_ARE, _record_values(record), strict=True))
    data |= {
        "v": VERSION,
        "type": record.type,
        "status": record.status,
        "title": record.title.markup,
        "abstract": record.abstract.markup,
        "authors": _byline_data(record.authors),
        "editors": _byline_data(record.editors),
        "date": record.date and record.date.parts,
        "links": [(link.kind, link.url) for link in record.links],
        "keywords": record.keywords,
        "extras": dict(sorted(record.extras.items())),  # The order of a file's fields is no news.
    }
    filled = {name: value for name, value in data.items() if value}
    return _ENCODER.encode(filled)


def record_from_json(text: str) -> Record:
    data = json.loads(text)
    return Record(
        **{name: data[name] for name in _AS_THEY_ARE if name in data},
        type=PaperType(data["type"]),
        status=Status(data["status"]),
        title=RichText(data.get("title", "")),
        abstract=RichText(data.get("abstract", "")),
        authors=_byline(data.get("authors")),
        editors=_byline(data.get("editors")),
        date=PartialDate(*data["date"]) if "date" in data else None,
        links=tuple(Link(LinkKind(kind), url) for kind, url in data.get("links", ())),
        keywords=tuple(data.get("keywords", ())),
    )


def fingerprint(record_json: str) -> str:
    """Of the values and not the source text, so that reformatting a file changes nothing."""
    return hashlib.blake2b(record_json.encode(), digest_size=16).hexdigest()


def _byline_data(byline: Byline) -> dict[str, Any] | None:
    if not byline:
        return None
    return {"names": [*map(_name_data, byline.names)], "and_others": byline.and_others, "order": byline.order}


def _name_data(name: Name) -> dict[str, Any]:
    family, given, *rare = _name_values(name)
    if not any(rare):
        return {"family": family, "given": given}
    return {part: value for part, value in zip(_NAME_PARTS, (family, given, *rare), strict=True) if value}


def _byline(data: dict[str, Any] | None) -> Byline:
    if data is None:
        return Byline()
    return Byline(tuple(Name(**name) for name in data["names"]), data["and_others"], Order(data["order"]))
