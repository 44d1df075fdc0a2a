"""From Records to items that are valid against the schema of CSL 1.0.2."""

import json
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from catalog.bibliography.identifiers import arxiv_url
from catalog.bibliography.names import Byline, Name, Order
from catalog.bibliography.record import PaperType, Placement, Record, Status

from ..annex import annex_after
from ..fields import ISSUED_BY_INSTITUTION
from .reading import ANNEX_KEY, TEXT_VARIABLES, fill

_TYPES = {
    PaperType.ARTICLE: "article-journal",
    PaperType.INPROCEEDINGS: "paper-conference",
    PaperType.PREPRINT: "article",
    PaperType.BOOK: "book",
    PaperType.INCOLLECTION: "chapter",
    PaperType.INBOOK: "chapter",
    PaperType.PROCEEDINGS: "book",
    PaperType.PHDTHESIS: "thesis",
    PaperType.MASTERSTHESIS: "thesis",
    PaperType.THESIS: "thesis",
    PaperType.TECHREPORT: "report",
    PaperType.SOFTWARE: "software",
    PaperType.DATASET: "dataset",
    PaperType.PATENT: "patent",
    PaperType.MANUAL: "report",
    PaperType.BOOKLET: "pamphlet",
    PaperType.UNPUBLISHED: "manuscript",
    PaperType.MISC: "document",
}
_GENRES = {PaperType.PHDTHESIS: "PhD thesis", PaperType.MASTERSTHESIS: "Master's thesis", PaperType.THESIS: "Thesis"}
_VARIABLES = {name: choices.split()[0] for name, choices in TEXT_VARIABLES.items()} | {
    "container": "container-title", "isbn": "ISBN", "issn": "ISSN", "note": "note",
}  # fmt: skip
_IN_ISSUES = (PaperType.ARTICLE, PaperType.INPROCEEDINGS)


def item_of(record: Record) -> dict[str, Any]:
    """Return the record as an item for a citation processor. Titles hold CSL's own markup, and nothing is escaped."""
    placement = record.placement or Placement("")
    issuer = record.institution if record.type in ISSUED_BY_INSTITUTION else ""
    item = {
        "id": record.key or placement.paper or "item",
        "type": _TYPES[record.type],
        "title": record.title.as_csl(),
        "author": _names(record.authors),
        "editor": _names(record.editors),
        "issued": record.date and {"date-parts": [list(record.date.parts)]},
        **{variable: getattr(record, name) for name, variable in _VARIABLES.items()},
        "page": record.pages if "-" in record.pages else record.pages.replace("–", "-"),
        "issue" if record.type in _IN_ISSUES else "number": record.number,
        "publisher": issuer or record.publisher,
        "genre": record.genre or _GENRES.get(record.type),
        "status": record.status.value if record.status != Status.PUBLISHED else "",
        "URL": record.url() or (arxiv_url(record.arxiv) if record.arxiv and not record.doi else ""),
        "keyword": ("; " if any("," in keyword for keyword in record.keywords) else ", ").join(record.keywords),
        "abstract": record.abstract.as_csl(),
        "custom": {
            "paper": placement.paper or None,
            "authors": list(placement.authors),
            "venue": placement.venue,
            "order-uncertain": record.authors.order == Order.UNCERTAIN,
        },
    }
    return {variable: value for variable, value in item.items() if value}


def _names(byline: Byline) -> list[dict[str, str]]:
    return [*map(_name, byline), *([{"literal": "others"}] if byline.and_others else [])]


def _name(name: Name) -> dict[str, str]:
    if name.is_organisation:
        return {"literal": name.family}
    parts = {"family": name.family, "given": name.given, "non-dropping-particle": name.particle, "suffix": name.suffix}
    return {part: text for part, text in parts.items() if text}


def write(records: Iterable[Record]) -> Iterator[str]:
    """Yield a JSON list with one item on each line."""
    yield "["
    for index, record in enumerate(records):
        item = item_of(record)
        if annex := annex_after(record, partial(fill, item)):
            item["custom"][ANNEX_KEY] = annex
        yield (",\n" if index else "\n") + json.dumps(item, ensure_ascii=False)
    yield "\n]\n"
