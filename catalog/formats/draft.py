"""A record in the making. Every reader fills a Draft, so that values are cleaned in one way for all formats."""

import re
from collections.abc import Callable, Iterable

from msgspec import Struct, field

from catalog.bibliography import identifiers
from catalog.bibliography.access import licence_named, parse_acceptance_rate, parse_access
from catalog.bibliography.dates import PartialDate, date_of, is_ambiguous, month_and_day, parse_date
from catalog.bibliography.folding import slug_of, tidy
from catalog.bibliography.keywords import MAX_KEYWORD_CHARS, topics_among
from catalog.bibliography.limits import MAX_VALUE_CHARS, BadValueError
from catalog.bibliography.links import Link, LinkKind, clean_web_url, web_urls_in
from catalog.bibliography.names import Byline
from catalog.bibliography.pages import normalise_pages, run_backwards
from catalog.bibliography.record import VOLUME_TYPES, PaperType, Record, Status
from catalog.bibliography.richtext import RichText
from catalog.bibliography.statuses import status_named, status_opening

from .contract import Reading, failure
from .type_rules import server_of, type_shown

# The fields whose values must have a certain form, each with its parser and its name in a message.
_PARSED: dict[str, tuple[Callable[[str], str], str]] = {
    "doi": (identifiers.find_doi, "a DOI"),
    "arxiv": (identifiers.parse_arxiv_id, "an arXiv id"),
    "pmid": (identifiers.parse_pmid, "a PubMed id"),
    "dblp_key": (identifiers.parse_dblp_key, "a dblp key"),
    "open_access": (parse_access, "an open-access status"),
    "open_url": (clean_web_url, "a web address"),
}
_NAMED_IDENTIFIERS = {"doi": identifiers.doi_in_text, "arxiv": identifiers.find_arxiv_id, "pmid": identifiers.find_pmid}
# A value that says something else stays a private field, as a `rights` with a publisher's copyright does.
ACCESS_FIELDS: dict[str, tuple[str, Callable[[str], str]]] = {
    label: (name, parse)
    for name, parse, labels in (
        ("open_access", parse_access, "openaccess open-access oa oa_status oa-status is_oa access ris-oa"),
        ("open_url", clean_web_url, "oa_url oa-url oaurl open-url openaccessurl open_access_url"),
        ("licence", licence_named, "license rights copyright csl-license csl-rights"),
        ("acceptance_rate", parse_acceptance_rate, "acceptancerate acceptance-rate acceptrate"),
    )
    for label in labels.split()
}
_MAX_MESSAGES = 100
_LIKELY_YEARS = range(1200, 2100)  # Others have most likely lost a digit, or have two swapped.
_LINK_ORDER = list(LinkKind)
_IDENTIFIER_NAME = re.compile("doi|arxiv|pmid|pubmed")
_NO_DATE = re.compile(r"n\.? ?d\.?|s\.? ?d\.?|undated|unknown|n/?a|0+|[-?/]+", re.IGNORECASE)


def checked(value: str) -> str:
    """Return the value, or raise BadValueError if it is too long."""
    if len(value) > MAX_VALUE_CHARS:
        raise BadValueError("One of its values is longer than 1 MB.")
    return value


class Draft(Struct):
    """A Record being read. Set the attributes that the format states outright, and pass all else to the methods."""

    key: str = ""
    type: PaperType = PaperType.MISC
    title: RichText = RichText()
    abstract: RichText = RichText()
    authors: Byline = Byline()
    editors: Byline = Byline()
    date: PartialDate | None = None
    status: Status | None = None
    container_is_derived: bool = False
    selected: bool = False
    hidden: bool = False
    crossref: str = ""
    has_added_full_stop: bool = False  # dblp, like PubMed, ends every title with a full stop.
    has_fixed_type: bool = False  # The record says that its type stands, whatever its other values show.
    is_container: bool = False
    is_settled: bool = False
    values: dict[str, str] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    extras: dict[str, str] = field(default_factory=dict)
    messages: list[str] = field(default_factory=list)

    def note(self, message: str) -> None:
        """Tell the editor what was assumed or left unused."""
        if len(self.messages) < _MAX_MESSAGES and message not in self.messages:
            self.messages.append(message)

    def set(self, name: str, value: str, *, came_as: str = "") -> None:
        """Clean and set one of TEXT_FIELDS. A second, different value becomes a private field named `came_as`."""
        value = clean = tidy(checked(value))
        if name == "pages":
            clean = normalise_pages(value)
        elif name == "licence":
            clean = licence_named(value) or value
        elif name == "acceptance_rate":
            clean = parse_acceptance_rate(value)
        elif name in _PARSED and value:
            parse, label = _PARSED[name]
            if not (clean := parse(value)):
                self.note(f"“{value[:80]}” is not {label}. It is kept as a private field.")
                self.keep(came_as or name, value)
        if clean and (first := self.values.setdefault(name, clean)) is not clean and first.lower() != clean.lower():
            self.keep(came_as or f"other-{name}", value)

    def set_date(self, text: str, month: str = "", day: str = "", *, came_as: str = "year") -> None:
        """Set the date from a date or year in any spelling. A later call can only add a month or day to that year."""
        text = tidy(checked(text))
        date = parse_date(text)
        status = None if text.isdigit() else status_opening(text)
        self.status = self.status or status
        if date is None:
            if text and not status and not _NO_DATE.fullmatch(text):
                self.note(f"No year was found in “{text[:80]}”. It is kept as a private field.")
                self.keep(came_as, text)
            self.keep("month", month)
            return
        if len(text) > 4 and is_ambiguous(text):
            self.note(f"“{text[:80]}” could have the day or the month first, so only its year was taken.")
            self.keep("date-as-written", text)
        if month and not date.month:
            number, day_in_month = month_and_day(month)
            date = date_of(date.year, number, int(day) if re.fullmatch(r"[0-9]{1,2}", day) else day_in_month) or date
            if number is None:
                self.keep("month", month)
        if self.date is None or (self.date.parts == date.parts[: len(self.date.parts)]):
            self.date = date

    def set_status(self, text: str, *, came_as: str = "status") -> None:
        text = tidy(text)
        named = status_named(text)
        self.status = named or self.status
        if text and named is None:
            self.note(f"“{text[:80]}” is no status that Pubshelf knows, so by itself it counts as published.")
            self.keep(came_as, text)

    def set_standard_number(self, text: str) -> None:
        """Add the text to the ISSNs if it holds one, and otherwise to the ISBNs."""
        name = "issn" if identifiers.find_issns(text) else "isbn"
        _append(self.values, name, ", ", tidy(checked(text)))

    def set_access(self, label: str, text: str) -> bool:
        """Set what one of ACCESS_FIELDS says, and tell whether it said something new."""
        name, parse = ACCESS_FIELDS[label]
        if name in self.values or not (value := parse(tidy(checked(text)))):
            return False
        self.values[name] = value
        return True

    def find_identifiers_in(self, text: str) -> None:
        """Fill in a missing DOI, arXiv id or PubMed id from text such as a note, where it must be labelled."""
        for name, find in _NAMED_IDENTIFIERS.items() if _IDENTIFIER_NAME.search(text.lower()) else ():
            if value := find(text):
                self.values.setdefault(name, value)

    def add_links(self, text: str, kind: LinkKind = LinkKind.WEB, *, came_as: str = "url") -> None:
        """Add a link for each http or https URL. Text with none, such as a local path, is kept as a private field."""
        urls = web_urls_in(tidy(checked(text)))
        self.links += [Link(kind, url) for url in urls]
        if not urls:
            self.keep(came_as, text)

    def add_keywords(self, keywords: Iterable[str]) -> None:
        for keyword in keywords:
            if len(keyword) > MAX_KEYWORD_CHARS:
                self.keep("long-keywords", keyword)
            else:
                self.keywords.append(keyword)

    def keep(self, name: str, value: str) -> None:
        """Keep a value that Pubshelf has no place for as a private field. Values under one name are joined."""
        if value := tidy(checked(value)):
            _append(self.extras, field_name(name), "; ", value)

    def settle(self) -> None:
        """Work out, once, what depends on all the values: identifiers, type, title, status and links."""
        if self.is_settled:
            return
        self.is_settled = True
        checked(self.title.markup)
        checked(self.abstract.markup)
        self._find_identifiers()
        self._find_access()
        self._settle_type()
        self.title = self.title.on_one_line()
        if self.has_added_full_stop:
            self.title = self.title.without_full_stop()
        if self.type in VOLUME_TYPES and self.values.get("container") == self.title.as_plain():
            del self.values["container"]
        self._settle_status()
        self.links = [link.as_shown_by_url() for link in self.links]
        if run_backwards(pages := self.values.get("pages", "")):
            self.note(f"Its pages, {pages}, run backwards. They were kept as they are.")
        if self.date and self.date.year not in _LIKELY_YEARS:
            self.note(f"Its year, {self.date.year}, looks like a typing error. It was kept as it is.")

    def record(self) -> Record:
        self.settle()
        if not self.title:
            raise BadValueError("It has no title.")
        return Record(
            **self.values,  # type: ignore[arg-type]
            key=tidy(self.key),
            type=self.type,
            title=self.title,
            abstract=self.abstract,
            authors=self.authors,
            editors=self.editors,
            date=self.date,
            status=self.status or Status.PUBLISHED,
            container_is_derived=self.container_is_derived,
            selected=self.selected,
            hidden=self.hidden,
            crossref=self.crossref,
            links=tuple(sorted(dict.fromkeys(self.links), key=lambda link: _LINK_ORDER.index(link.kind))),
            keywords=topics_among(self.keywords),
            extras=self.extras,
        )

    def _find_identifiers(self) -> None:
        values = self.values
        found = []
        for link in self.links:
            found.append(("dblp_key", identifiers.dblp_key_in_url(link.url)))
            # The DOI of the paper's data or code is not the paper's.
            if link.kind in (LinkKind.WEB, LinkKind.PDF, LinkKind.SEE_ALSO):
                found.append(("doi", identifiers.doi_in_url(link.url)))
                found += [("arxiv", identifiers.find_arxiv_id(link.url)), ("pmid", identifiers.find_pmid(link.url))]
        if values.get("volume", "").startswith("abs/"):
            found.append(("arxiv", identifiers.parse_arxiv_id(values["volume"])))
        for name, value in found:
            if value:
                values.setdefault(name, value)
        for name in ("note", "howpublished", "container", "pages", "doi"):
            if text := values.get(name):
                self.find_identifiers_in(text)

    def _find_access(self) -> None:
        """Take the open access, licence and acceptance rate from the other fields in which exporters give them."""
        for label in [label for label in self.extras if label in ACCESS_FIELDS]:
            if self.set_access(label, self.extras[label]):
                del self.extras[label]

    def _settle_type(self) -> None:
        if not self.has_fixed_type:
            self.type = type_shown(self.type, {**self.extras, **self.values} if self.extras else self.values)
        if self.type == PaperType.PREPRINT and (server := server_of(self.values)):
            self.values.setdefault("container", server)

    def _settle_status(self) -> None:
        """Take the status from fields that state it. Drop one that says only that, so that it cannot go stale."""
        status = self.status
        for name in ("note", "container", "volume", "pages", "howpublished"):
            text = self.values.get(name, "")
            if len(text) > 6 and (said := status_opening(text)):
                status = status or said
                if status_named(text) == status:
                    del self.values[name]
        self.status = status or (Status.UNPUBLISHED if self.type == PaperType.UNPUBLISHED else None)


def _append(texts: dict[str, str], name: str, separator: str, value: str) -> None:
    text = texts.pop(name, "")  # Out of the dict, a string grows in place, and thousands of values take linear time.
    text += separator + value if text and value else value
    texts[name] = checked(text)


def field_name(label: str) -> str:
    """Return the label as a name that BibTeX accepts for a field."""
    name = label.strip().lower()
    if not re.fullmatch(r"[a-z][\w:+.-]{0,79}", name, re.ASCII):
        name = slug_of(name)
    return name if name[:1].isalpha() else f"field-{name}".rstrip("-")


def read_record(fill: Callable[[Draft], None], *, line: int | None, text: str) -> Reading:
    """Let `fill` fill a new Draft, and return the Reading. A bad value fails that record alone."""
    draft = Draft()
    try:
        fill(draft)
        return Reading(draft.record(), line, tidy(draft.key), text, draft.messages, draft.is_container)
    except BadValueError as error:
        failed = failure(str(error), line=line, key=tidy(draft.key), text=text)
        failed.messages += draft.messages
        return failed
