"""A Record as the JSON that the catalogue stores. Later releases must go on reading every VERSION."""

import hashlib

import msgspec
from msgspec.structs import astuple

from .dates import PartialDate
from .links import Link, LinkKind
from .names import Byline
from .record import PaperType, Record, Status
from .richtext import RichText

VERSION = 1


def record_to_json(record: Record) -> str:
    """Return the record as JSON. Empty fields are left out, so that a field added later changes no fingerprint."""
    data = {name: value for name, value in zip(Record.__struct_fields__, astuple(record), strict=True) if value}
    data.pop("placement", None)
    data["v"], data["title"] = VERSION, record.title.markup
    if record.abstract:
        data["abstract"] = record.abstract.markup
    if record.date:
        data["date"] = record.date.parts
    if record.links:
        data["links"] = [(link.kind, link.url) for link in record.links]
    if record.extras:
        data["extras"] = dict(sorted(record.extras.items()))  # Reordered fields must not change the fingerprint.
    return msgspec.json.encode(data).decode()


def record_from_json(text: str) -> Record:
    data = msgspec.json.decode(text)
    del data["v"]
    converted = {
        "type": PaperType(data["type"]),
        "status": Status(data["status"]),
        "title": RichText(data["title"]),
        "abstract": RichText(data.get("abstract", "")),
        "authors": msgspec.convert(data.get("authors", {}), Byline),
        "editors": msgspec.convert(data.get("editors", {}), Byline),
        "date": PartialDate(*data["date"]) if "date" in data else None,
        "links": tuple(Link(LinkKind(kind), url) for kind, url in data.get("links", ())),
        "keywords": tuple(data.get("keywords", ())),
    }
    return Record(**data | converted)


def fingerprint(record_json: str) -> str:
    """Return a hash of a record's JSON. Unlike a hash of the source text, it survives reformatting of the file."""
    return hashlib.blake2b(record_json.encode(), digest_size=16).hexdigest()
