"""A Record's fields and values in the words that an editor reads."""

from collections.abc import Mapping, Sized

from .links import Link
from .names import Byline, Name, Order
from .richtext import RichText

_LABELS = {
    "container": "Journal or book title", "doi": "DOI", "arxiv": "arXiv id", "pmid": "PubMed id", "isbn": "ISBN",
    "issn": "ISSN", "dblp_key": "dblp key", "genre": "Label", "howpublished": "How published", "address": "Place",
    "keywords": "Topics", "extras": "Other fields", "organization": "Organisation", "credits": "Credited members",
    "synopsis": "One-sentence summary", "open_url": "Open copy",
}  # fmt: skip


def field_label(name: str) -> str:
    return _LABELS.get(name, name.replace("_", " ").capitalize())


def value_text(value: object) -> str:
    match value:
        case None | "":
            return ""
        case bool():
            return "yes" if value else "no"
        case RichText():
            return value.as_csl()
        case Byline():
            names = ", ".join(map(value_text, value)) + (" et al." if value.and_others else "")
            return names if value.order == Order.KNOWN else f"{names} (order {value.order})"
        case Name():
            identifiers = ", ".join(filter(None, (value.orcid, value.dblp_pid, value.homonym)))
            name_text = f"{value}*" if value.equal_contribution else str(value)
            return f"{name_text} [{identifiers}]" if identifiers else name_text
        case Link():
            return value.url
        case tuple():
            return "; ".join(map(value_text, value))
        case Mapping():
            return "; ".join(f"{name}: {text}" for name, text in sorted(value.items()))
    return str(value)


def counted(objects: Sized | int, noun: str) -> str:
    count = objects if isinstance(objects, int) else len(objects)
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
