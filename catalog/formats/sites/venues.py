"""Where a paper appeared, as people write it in one line: `In *Tides*, 12(3), 45–67 (2020)`."""

import re
from dataclasses import dataclass

from catalog.bibliography.dates import MAX_YEAR
from catalog.bibliography.identifiers import find_arxiv_id
from catalog.bibliography.statuses import without_status

from .markup import as_html, as_plain

MAX_LINE_CHARS = 10_000  # A longer text is no citation, and is not searched.
YEAR = r"(?<![\w/.–-])(?:19[5-9]\d|20\d\d)(?![\d/–-]|\.\d)"
IDENTIFIER = re.compile(r"(?:\b(?:doi|url|available(?: at)?):? *)?(?:https?://|\b10\.\d{4,9}/)\S+", re.IGNORECASE)

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|June?|July?|Aug|Sept?|Oct|Nov|Dec)(?:[a-z]{0,6}(?:ary|ch|il|ust|ber))?\b\.?"
_DATE = rf"(?:(?:\d\d? )?{_MONTH}(?: \d\d?(?:[-–]\d\d?)?)?,? )?{YEAR}[a-z]?(?:,? {_MONTH}(?: \d\d?\b)?)?"
_PAGES = r"[A-Za-z]{0,6}\d+(?: ?[-–—]+ ?[A-Za-z]?\d+)?"
_OPENING = re.compile(
    r"(?:(?:published|appeared|presented) (?:in|at)|in):? "
    r"(?!(?:press|prep\w*|review|revision|submission|print|vivo|vitro|silico)\b)",
    re.IGNORECASE,
)
_ITALIC_NAME = re.compile(r"(?:[Ii]n:? )?<(i|em)>(.+?)</\1>(?=\s*(?:$|[,.;:(\d]|vol|pp))")
_DETAILS = re.compile(
    rf"[,.;:(] ?{_DATE}(?=$|[,.;:)]| \()| {_DATE}(?=$|[,.;:]| \()"
    r"|[ (](?:[Vv]ol(?:ume|\.)?|pp?\.|pp|[Pp]ages|[Nn]o\.) ?\d"
    rf"| (?!{YEAR})\d{{1,5}}(?:\.\d+)?(?: ?\([\w –-]{{1,12}}\)|[,:] ?{_PAGES}\b|, no\b)"
    r"|, \(?\d+\)?(?=$|[,.])|,? \(?arXiv: ?\d"
)
_LABELLED = {
    "volume": re.compile(r"\bvol(?:ume|\.)? ?(\d+)", re.IGNORECASE),
    "number": re.compile(r"\b(?:no\.?|number|issue) ?(\d+)", re.IGNORECASE),
    "pages": re.compile(rf"\b(?:pp?\.?|pages?) ?(?=[A-Z]?\d)({_PAGES})", re.IGNORECASE),
}
_UNLABELLED = re.compile(
    rf"(?:(?P<volume>\d+)(?![\d–-])(?: ?\((?P<number>[\w –-]{{1,12}})\)|\.(?P<dotted>\d+))?|\((?P<only_number>\d+)\))?"
    rf"[ ,:;]*(?P<pages>{_PAGES})?"
)
# "CVPR 2025", "EuroSys '27" and "ACL'24" are editions of a conference.
_EDITION = re.compile(r"\b[A-Z][a-z]*[A-Z][A-Za-z&-]* ?(?:(?:19|20)\d\d|['’](?P<short>\d\d))\b")
_NO_VENUE = re.compile(r"tb[ad]|n/?a|none|link|pdf|paper|here|(?:full ?text|download|read|view)\b.{0,12}|\W*", re.I)


@dataclass(slots=True)
class Venue:
    """The clear parts of such a line, and in `rest` the words that were not understood."""

    container: str = ""
    year: str = ""
    volume: str = ""
    number: str = ""
    pages: str = ""
    rest: str = ""


def parse_venue(text: str) -> Venue:
    if len(text) > MAX_LINE_CHARS:
        return Venue(rest=text)
    html = as_html(text)
    whole = as_plain(IDENTIFIER.sub("", as_plain(html))).strip(" ,;:")
    if italic := _ITALIC_NAME.match(html):
        name = as_plain(italic[2])
        container, inside = _split(name)
        details = inside + whole.partition(name)[2]
    else:
        container, details = _split(whole)
    venue = Venue(year=_year(details, container))
    container = container[opening.end() :] if (opening := _OPENING.match(container)) else container
    container = (without_status(container) or container).strip(" ,;:(")
    if container.endswith(".") and not re.search(r"\w\. ", container):  # The last word of `Sci. Rep.` keeps its stop.
        container = container[:-1]
    venue.container = "" if _NO_VENUE.fullmatch(container) or re.fullmatch(rf"\(?{_DATE}\)?", container) else container
    _read_details(details, venue)
    return venue


def is_conference_edition(container: str) -> bool:
    return bool(_EDITION.search(container))


def _split(text: str) -> tuple[str, str]:
    """Return the name, and the numbers that follow it."""
    if find_arxiv_id(text) and text.lower().startswith("arxiv"):
        return "arXiv", " ".join(re.findall(YEAR, text))
    for found in _DETAILS.finditer(text):
        is_edition = any(edition.start() < found.start() < edition.end() for edition in _EDITION.finditer(text))
        if not is_edition or re.match(r" \d{4}[;:]", text[found.start() :]):
            end = found.start() + found[0].startswith(".")
            return text[:end], text[end:]
    return text, ""


def _year(details: str, container: str) -> str:
    """Return the year if only one is named. One in brackets outranks a page or volume that looks like a year."""
    for years in (re.findall(rf"\(({YEAR})\)", details), re.findall(YEAR, details), re.findall(YEAR, container)):
        if len(possible := {year for year in years if int(year) <= MAX_YEAR}) == 1:
            return str(possible.pop())
    edition = _EDITION.search(container)
    short = edition["short"] if edition else ""
    return ("19" if short >= "70" else "20") + short if short else ""


def _read_details(details: str, venue: Venue) -> None:
    for name, pattern in _LABELLED.items():
        if found := pattern.search(details):
            setattr(venue, name, found[1])
            details = details.replace(found[0], "", 1)
    details = re.sub(_DATE, lambda date: "" if venue.year and venue.year in date[0] else date[0], details)
    details = re.sub(r"\( ?\)|arXiv: ?\S+", "", details).strip(" ,.;:")
    if not venue.pages and re.fullmatch(_PAGES if venue.volume else r"\d{5,}", details):  # Or an article's number.
        venue.pages, details = details, ""
    found = _UNLABELLED.match(details)
    if found and not venue.volume and not details[found.end() : found.end() + 1].isalnum():
        venue.volume = found["volume"] or ""
        venue.number = venue.number or found["number"] or found["dotted"] or found["only_number"] or ""
        venue.pages = venue.pages or found["pages"] or ""
        details = details[found.end() :]
    venue.rest = details.strip(" ,.;:") if re.search(r"\w", details) else ""
