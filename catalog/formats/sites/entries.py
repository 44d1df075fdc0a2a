"""What the fields of a site's entry mean. They are turned into a sheet's cells, and read like those."""

import re
from dataclasses import dataclass, field

from catalog.bibliography.byline_parsing import parse_byline
from catalog.bibliography.folding import folded_words
from catalog.bibliography.record import PaperType
from catalog.bibliography.servers import preprint_server
from catalog.bibliography.statuses import status_named, status_opening

from ..contract import Reading
from ..draft import Draft, read_record
from ..fields import Fields
from ..sheets.cells import THESIS, read_cells
from ..sheets.columns import LABELS
from ..type_names import names_meeting, type_named
from .citations import lists_people, looks_like_names, parse_citation
from .flattening import cells_of
from .labels import AUTHORS, CONTAINERS, TITLES, site_label
from .markup import as_html, as_names, as_plain
from .names import Profiles, read_byline
from .trees import Node, Table, as_text
from .venues import MAX_LINE_CHARS, YEAR, Venue, is_conference_edition, parse_venue

MAX_SYNOPSIS_CHARS = 350

# Hugo Academic numbers its types. 0 is "Uncategorized".
_HUGO_TYPES = {
    "1": "inproceedings", "2": "article", "3": "preprint", "4": "techreport", "5": "book", "6": "incollection",
    "7": "thesis", "8": "patent",
}  # fmt: skip
_YES, _NO = ("true", "yes", "1"), ("false", "no", "0")
_SAMPLE_TITLE = re.compile(r"Paper Title Number \d|An example (?:conference paper|journal article|preprint)")
_SAMPLE_TEXT = re.compile(r"Lorem ipsum|This paper is about (?:the number|fixing template|a famous math)")
_SENTENCE_END = re.compile(r"(?<=\w\w)(?<!\bal)(?<!\bvs)[.!?] +[A-Z]|[。！？].")
_JOURNAL = re.compile(r"\b(?:Journal|Transactions|Letters|Magazine)\b")
_PREFIXED_ID = re.compile(r"(doi|arxiv|pmid|pubmed):(.+)", re.IGNORECASE)


@dataclass(slots=True)
class Entry:
    """One paper of a site. `implied` has what its place says, such as the year that it is listed under, by label."""

    table: Table
    implied: dict[str, str] = field(default_factory=dict)
    profiles: Profiles = field(default_factory=dict)
    _owner_position: int | None = None

    def read(self, line: int, text: str) -> Reading:
        reading = read_record(self._fill, line=line, text=text)
        reading.owner_position = self._owner_position
        return reading

    def _fill(self, draft: Draft) -> None:
        draft.key = self.implied.get("citationkey", "")
        nodes = {site_label(key): node for key, node in self.table.items() if node}
        people = (*AUTHORS, "editors", "editor")
        cells = list(cells_of(Table({key: node for key, node in self.table.items() if site_label(key) not in people})))
        fields = Fields((site_label(name), text) for name, text in cells)
        authors = next((nodes[label] for label in AUTHORS if label in nodes), "")
        byline, self._owner_position = read_byline(authors, self.profiles, draft.note)
        editors, _ = read_byline(nodes.get("editors") or nodes.get("editor", ""), self.profiles, draft.note)
        _read_switches(nodes, fields, draft)
        _read_id(fields)
        _replace(fields, "title", as_html(fields.take_one(*TITLES, "name")))
        abstract = fields.take_one("abstract") or self.implied.get("abstract", "")
        _replace(fields, "abstract", "" if _SAMPLE_TEXT.match(abstract) else as_html(abstract))
        _replace(fields, "award", as_plain("; ".join(fields.take("award"))))
        _replace(fields, "abbr", parse_venue(fields.take_one("abbr")).container)
        if (date := fields.take_one("date")) or "year" not in fields:
            _replace(fields, "date", _without_filler(date))
        container_label = _read_container(fields, draft)
        _find_citation_in_summary(fields)
        found_authors = self._read_citations(fields, draft, has_authors=bool(authors))
        if not (authors or found_authors):
            found_authors = self._authors_elsewhere(fields, draft)
        self._add_implied(fields)
        if not any(label in fields for label in LABELS["type"].split()):
            _replace(fields, "type", self._type_shown(fields, container_label))
        _read_synopsis(fields, draft)
        fields.put_back("keywords", filter(None, ["; ".join(fields.take("keywords", "tags", "topics"))]))
        read_cells(fields, draft, is_typed=True)
        draft.authors, draft.editors = byline or parse_byline(found_authors, typed=True), editors
        fields.keep_rest(draft, names={site_label(name): name for name, _ in reversed(cells)} | {"preview": "preview"})
        if _SAMPLE_TITLE.match(draft.title.as_plain()):
            draft.note("It looks like a sample that came with the site's theme.")

    def _read_citations(self, fields: Fields, draft: Draft, *, has_authors: bool) -> str:
        """Fill the gaps among the fields from citation strings, say what that took, and return the authors' text."""
        authors = ""
        for text in fields.peek("citation") or filter(None, [self.implied.get("citation", "")]):
            if text.isdigit() or text.startswith("@"):  # A count of citations, or BibTeX.
                continue
            citation = parse_citation(text, as_plain("".join(fields.peek("title"))), has_authors=has_authors)
            draft.find_identifiers_in(as_plain(text).rstrip("."))
            taken = _fill_gaps(fields, citation.venue, text)
            if citation.title and "title" not in fields:
                fields.put_back("title", [citation.title])
                taken.insert(0, "title")
            if citation.authors and not has_authors:
                authors, has_authors = citation.authors, True
                taken.insert(0, "authors")
            if taken:
                draft.note(f"Taken from its citation: {', '.join(taken)}.")
            if unclear := " … ".join(filter(None, ("" if has_authors else citation.unclear, citation.venue.rest))):
                draft.note(f"This part of its citation was not understood: “{unclear[:200]}”.")
        return authors

    def _authors_elsewhere(self, fields: Fields, draft: Draft) -> str:
        """Return the authors from the summary or the page's body, where people put them if the theme has no field."""
        for text in (*fields.peek("synopsis"), self.implied.get("authors", "")):
            if len(text) < MAX_LINE_CHARS and lists_people(names := as_names(text).rstrip(".")):
                fields.drop_value(text, "synopsis")
                draft.note(f"“{names[:80]}” was read as its authors.")
                return names
        if "citation" in fields:
            draft.note("No authors were found in its citation.")
        return ""

    def _add_implied(self, fields: Fields) -> None:
        """Add the key, picture, date and venue that the entry does not state, where something else shows them."""
        pictures = sorted(fields.take("preview"), key=lambda address: "://" in address)  # A file can be imported.
        fields.put_back("preview", pictures[:1])
        fields.put_back("other-preview", pictures[1:])
        for label in ("citationkey", "preview"):
            if label not in fields:
                _replace(fields, label, self.implied.get(label, ""))
        if not _has_year(fields):
            _replace(fields, "year", _without_filler(self.implied.get("year", "")))
        if not any(label in fields for label in CONTAINERS):
            _replace(fields, "venue", "".join(fields.peek("abbr")))

    def _type_shown(self, fields: Fields, container_label: str) -> str:
        """Return the name of the type that Hugo's fields, a heading or the venue show, or else an empty string."""
        container = next((text for label in CONTAINERS for text in fields.peek(label)), "")
        stated = fields.take_one("publicationtypes").partition(";")[0]
        if stated == "article" and not container:  # This is CSL's word for a preprint.
            stated = "preprint"
        # academicpages files journal articles under `manuscripts`.
        category = "".join(fields.peek("category")).replace("manuscripts", "")
        hints = (_HUGO_TYPES.get(stated, stated), category, self.implied.get("type", ""))
        named = next(filter(None, map(type_of_section, hints)), None)
        if container.lower() == "preprint" or preprint_server(container):
            return PaperType.PREPRINT
        if named in (None, PaperType.THESIS) and THESIS.search(container):
            return container
        if not named and _JOURNAL.search(container) and not names_meeting(container):
            return PaperType.ARTICLE  # Some themes call every venue `conference`.
        is_conference = container_label == "booktitle" or is_conference_edition(container)
        return named or (PaperType.INPROCEEDINGS if is_conference and container_label != "journal" else "")


def type_of_section(name: str) -> PaperType | None:
    """Return the type that a heading such as `Journal articles` names, or None."""
    singular = name.removesuffix("s")
    return type_named(name) or type_named("conference" if singular == "conf" else singular)


def _replace(fields: Fields, label: str, value: str) -> None:
    """Make a value, unless it is empty, the first under its label."""
    fields.put_back(label, filter(None, [value, *fields.take(label)]))


def _has_year(fields: Fields) -> bool:
    return bool(re.search(r"\d{4}", " ".join(text for label in ("year", "date") for text in fields.peek(label))))


def _without_filler(date: str) -> str:
    """Return a date without its time, and only the year of 1 January, which themes need where no day is known."""
    date = re.sub(r"^(\d{4}-\d\d?-\d\d?)[T ].*", r"\1", re.sub(r"^(\d{4})(0\d|1[012])$", r"\1-\2", date))
    return re.sub(r"^(\d{4})-0?1-0?1$", r"\1", date)


def _read_switches(nodes: dict[str, Node], fields: Fields, draft: Draft) -> None:
    def said(label: str) -> str:
        return as_text(nodes.get(label, "")).lower()

    # Hugo's `highlight = true` colours source code, while the lab themes' `highlight: 1` picks out a paper.
    is_highlighted = said("highlight") in _YES and "publicationtypes" not in nodes
    draft.selected = said("selected") in _YES or is_highlighted
    draft.hidden = said("draft") in _YES or said("hidden") in _YES or said("published") == "false"
    if draft.hidden:
        draft.note("The site does not show it, so it is hidden.")
    for label in ("selected", "highlight", "hidden", "published", "award"):
        if said(label) in _NO or (said(label) in _YES and label != "award"):
            fields.take(label)


def _read_id(fields: Fields) -> None:
    """Take `id` for the citation key, or for an identifier where it has Manubot's form, as in `doi:10.1000/xyz`."""
    given = "".join(fields.peek("id")[:1])
    if found := _PREFIXED_ID.fullmatch(given):
        _replace(fields, found[1].lower().replace("pubmed", "pmid"), found[2])
        if not any(label in fields for label in CONTAINERS):  # Such lists give the journal as the publisher.
            _replace(fields, "venue", fields.take_one("publisher"))
        fields.take("id")
    elif re.fullmatch(r"(?=.*[A-Za-z])\S+", given) and "citationkey" not in fields:
        fields.put_back("citationkey", fields.take("id"))
    fields.drop_value("".join(fields.peek("citationkey")), "id")


def _read_container(fields: Fields, draft: Draft) -> str:
    """Split the venue's field into a name and numbers, and return that field's label."""
    label = next((label for label in CONTAINERS if label in fields), "")
    if not label:
        return ""
    written = fields.take_one(label)
    venue = parse_venue(written)
    draft.find_identifiers_in(as_plain(written))
    if venue.container and not status_named(venue.container):
        _replace(fields, label, venue.container)
    venue.container = ""
    _fill_gaps(fields, venue, written)
    if venue.rest:
        draft.keep("venue-as-written", written)
        draft.note(f"This part of its venue was not understood: “{venue.rest[:200]}”.")
    return label


def _fill_gaps(fields: Fields, venue: Venue, written: str) -> list[str]:
    """Add the parts of a venue's line that no field states, and return their names."""
    taken = []
    if "status" not in fields and (status := status_opening(as_plain(written[:MAX_LINE_CHARS]))):
        fields.put_back("status", [status])
    if venue.year and not _has_year(fields):
        _replace(fields, "year", venue.year)
        taken.append("year")
    for name, label in (("container", "venue"), ("volume", "volume"), ("number", "issue"), ("pages", "pages")):
        value = getattr(venue, name)
        if value and not status_named(value) and not any(other in fields for other in LABELS[name].split()):
            fields.put_back(label, [value])
            taken.append(label)
    return taken


def _find_citation_in_summary(fields: Fields) -> None:
    """Take a summary that has the title and a year for the citation, which is where some themes show it."""
    title = " ".join(folded_words(as_plain("".join(fields.peek("title")))))
    for text in fields.peek("synopsis") if title.count(" ") > 2 and "citation" not in fields else ():
        if re.search(YEAR, text) and f" {title}" in " ".join(folded_words(as_plain(text))):
            fields.drop_value(text, "synopsis")
            fields.put_back("citation", [text])


def _read_synopsis(fields: Fields, draft: Draft) -> None:
    """Take a summary that is a sentence or two about the paper. Any other stays a private field."""
    title = " ".join(folded_words(as_plain("".join(fields.peek("title")))))
    for written in fields.take("synopsis"):
        text = as_plain(written)
        if _SAMPLE_TEXT.match(text):
            continue
        is_sentence = (text.endswith((".", "!", "?")) and text.count(" ") > 3) or text.count(" ") > 6 or "。" in text
        is_short = len(text) <= MAX_SYNOPSIS_CHARS and len(_SENTENCE_END.findall(text)) < 2
        is_other_text = text.endswith(("...", "…")) or (title.count(" ") > 2 and title in " ".join(folded_words(text)))
        if is_sentence and is_short and not (is_other_text or looks_like_names(text) or "synopsis" in draft.values):
            draft.set("synopsis", text)
        else:
            draft.keep("summary", text)
