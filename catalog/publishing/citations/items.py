"""A Record as the item that a CSL style expects, where that differs from the item of an export."""

import re
from typing import Any

from django.utils.translation import gettext_lazy as _

from catalog.bibliography.record import PART_TYPES, VOLUME_TYPES, PaperType, Record, Status
from catalog.bibliography.servers import preprint_server
from catalog.formats.csl.writing import item_of

from .casing import is_english

# Styles print a status as it is given, so these are the words that style guides use.
STATUS_WORDS = {
    Status.ACCEPTED: _("In press"),
    Status.SUBMITTED: _("Submitted"),
    Status.UNPUBLISHED: _("Unpublished"),
    Status.RETRACTED: _("Retracted"),
}
_THESIS_LABELS = {
    PaperType.PHDTHESIS: _("PhD thesis"),
    PaperType.MASTERSTHESIS: _("Master's thesis"),
    PaperType.THESIS: _("Thesis"),
}
_ORDINALS = {
    word: number
    for words in (
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
        "erste zweite dritte vierte fünfte sechste siebte achte neunte zehnte elfte zwölfte",
    )
    for number, word in enumerate(words.split(), 1)
}
_EDITION = re.compile(r"(\d+|[^\W\d]+)(?:st|nd|rd|th|\.)?(?:,? (?:edn?\.?|edition|aufl\.?|auflage))?", re.IGNORECASE)
_DESCRIBES_EDITION = re.compile(r".*\b(?:\w{3,}ed|rev\.|new|international|student|paperback)", re.IGNORECASE)


def cited_item(record: Record) -> dict[str, Any]:
    """Return a record's CSL item. Styles expect a preprint's server, or who issued a talk or manual, in `publisher`."""
    repeats_url = record.url() and record.url() in record.howpublished
    item = {"publisher": ("" if repeats_url else record.howpublished) or record.organization} | item_of(record)
    item["language"] = "en" if is_english(record.title.as_plain(), record.language) else record.language or "und"
    item["edition"] = _edition(record.edition)
    item["status"] = str(STATUS_WORDS.get(record.status, ""))
    item["genre"] = record.genre or str(_THESIS_LABELS.get(record.type, ""))
    if _is_numbered_in_series(record):
        item |= {"collection-number": record.number, "issue": "", "number": ""}
    if record.type != PaperType.PREPRINT:
        return item
    server = preprint_server(record.container) or record.container or item["publisher"]
    server, number = ("arXiv", f"arXiv:{record.arxiv}") if record.arxiv else (server, record.number or record.volume)
    return item | {"publisher": server, "number": number, "container-title": "", "volume": ""}


def _edition(text: str) -> str:
    """Return an edition as a number where it is one, since only then do styles add "ed." in their own way."""
    if found := _EDITION.fullmatch(text):
        word = found[1].lower()
        if word.isdecimal() or word in _ORDINALS:
            return str(_ORDINALS.get(word, word))
    return f"{text} ed." if _DESCRIBES_EDITION.fullmatch(text) else text


def _is_numbered_in_series(record: Record) -> bool:
    """Tell whether `number` counts the books of a series. Proceedings with a volume too appear as a journal does."""
    is_book = record.type in PART_TYPES | VOLUME_TYPES
    return bool(is_book and record.number and (record.series or not record.volume))
