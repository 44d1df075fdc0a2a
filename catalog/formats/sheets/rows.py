"""From a sheet's rows to Readings, and from Records to rows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from catalog.bibliography.folding import tidy
from catalog.bibliography.links import MACHINE_KINDS, LinkKind, web_addresses
from catalog.bibliography.names import Byline
from catalog.bibliography.record import Record, Standing

from ..annex import annex_after, annex_lines, apply_annex, split_annex
from ..contract import Reading, failure, within_record_limit
from ..draft import Draft, read_record
from ..fields import Fields
from ..type_names import type_named
from .cells import read_cells
from .columns import (
    ANNEX,
    CONTINUED,
    LABELS,
    LINKS,
    STANDING_HEADERS,
    WRITTEN,
    WRITTEN_LAST,
    is_known,
    known_headers,
    label_of,
)

HEADER_SEARCH_ROWS = 50
NO_HEADER = "No header row was found. It needs a column named Title, and another such as Authors or Year."

_WRITTEN_LINKS = {kind: name for kind, name in LINKS.items() if kind not in MACHINE_KINDS}
HEADER = (
    *("Authors" if name == "authors" else headers.partition("|")[0] for name, headers in WRITTEN.items()),
    *(name.upper() if name in ("url", "pdf") else name.capitalize() for name in _WRITTEN_LINKS.values()),
    ANNEX,
    *STANDING_HEADERS,
    *(headers.partition("|")[0] for headers in WRITTEN_LAST.values()),
)
_STANDING_LABELS = tuple(map(label_of, STANDING_HEADERS))
_ANSWERS = {True: "yes", False: "no", None: "unknown"}
_HEADING = re.compile(r"\d{4}|(?:grand |sub)?total:?|sum(?:me)?:?", re.IGNORECASE)
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_DATE_IN_PLACE_OF_RANGE = re.compile(rf"\d{{4}}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{{4}}|\d\d?[-. ]+{_MONTH}|{_MONTH}-\d\d$")
_PUBMED_CITATION = re.compile(
    r"\. (?P<date>\d{4}[\w -]{0,20})(?:;(?P<volume>[^(:.]{0,30})(?:\((?P<number>[^()]{1,30})\))?)?"
    r"(?::(?P<pages>\S{1,60}?))?\.(?: |$)"
)
_TOO_WIDE = "It has more cells than the header. Put quotation marks round a value that holds a comma or semicolon."


@dataclass(frozen=True, slots=True)
class SheetRow:
    """One row's cells as text. `problem` is the message for a row that could not be split into cells."""

    line: int
    cells: Sequence[str]
    problem: str = ""


class Sheet:
    """A reader for the rows below one header row."""

    def __init__(self, header: Sequence[str]) -> None:
        self.header = [tidy(cell)[:100] or f"column {number}" for number, cell in enumerate(header, 1)]
        self.labels = [label_of(cell) or cell for cell in self.header]
        self.headers_by_label = dict(zip(self.labels, self.header, strict=True))
        # Programs put the family name first. People type "Ilka Marsland, Hugh Drummelow".
        self.is_typed = "itemtype" not in self.labels
        self.unused: dict[str, None] = {}
        title_columns = (self.labels.index(label) for label in LABELS["title"].split() if label in self.labels)
        self.title_column = next(title_columns, 0)
        if self.is_typed and self.labels[0] in ("no", "number"):
            self.labels[0] = "row-number"  # In the first column, it counts the rows.

    def is_ended_by(self, row: SheetRow) -> bool:
        """Tell whether the row is another header. A page break repeats it, and a second table may have its own."""
        in_place_of_title = "".join(row.cells[self.title_column : self.title_column + 1])
        return is_known(in_place_of_title) and known_headers(row.cells) > 1

    def fill(self, cells: Sequence[str], draft: Draft) -> None:
        fields = Fields(self._labelled(cells))
        annex, _ = split_annex(fields.take_lines(LABELS["annex"]))
        if ANNEX in self.header:
            fields.take(*_STANDING_LABELS)
        read_cells(fields, draft, is_typed=self.is_typed)
        if "journalbook" in self.labels:
            _read_pubmed_citation("".join(fields.peek("citation")), draft)
        self.unused |= dict.fromkeys(self.headers_by_label.get(label, self.header[0]) for label in fields)
        fields.keep_rest(draft, names=self.headers_by_label)
        apply_annex(draft, annex)

    def _labelled(self, cells: Sequence[str]) -> Iterator[tuple[str, str]]:
        values: list[list[str]] = []
        for label, header, cell in zip(self.labels, self.header, cells, strict=False):
            if header.endswith(CONTINUED) and values:
                values[-1].append(cell)
            else:
                values.append([label, cell])
        return ((label, "".join(pieces)) for label, *pieces in values)

    def read(self, row: SheetRow) -> Reading:
        text = "\n".join(f"{header}: {cell}" for header, cell in zip(self.header, row.cells, strict=False) if cell)
        if row.problem or any(row.cells[len(self.header) :]):
            return failure(row.problem or _TOO_WIDE, line=row.line, text=text)
        reading = read_record(partial(self.fill, row.cells), line=row.line, text=text)
        if reading.record and self.is_typed and _is_heading(reading.record):
            return failure(f"“{reading.record.title}” is a heading or a total, and no paper.", line=row.line, text=text)
        for name in ("pages", "number", "volume") if reading.record else ():
            if _DATE_IN_PLACE_OF_RANGE.match(value := getattr(reading.record, name).replace("–", "-")):
                reading.messages.append(f"The spreadsheet seems to have turned its {name} into a date: “{value}”.")
        return reading


def _read_pubmed_citation(citation: str, draft: Draft) -> None:
    """Take the date, volume, issue and pages from `J Shed Med. 2020 Mar;12(3):101-9.`, their only place in the row."""
    if found := _PUBMED_CITATION.search(citation):
        draft.set_date(found["date"])
        for name in ("volume", "number", "pages"):
            draft.set(name, found[name] or "")


def _is_heading(record: Record) -> bool:
    title = record.title.as_plain()
    is_bare = not (record.creators or record.container or record.doi)
    return is_bare and bool(_HEADING.fullmatch(title) or type_named(title.removesuffix("s")))


def header_among(rows: Sequence[SheetRow]) -> tuple[int, int]:
    """Return the number of known headers in the header row, and its index, or (0, 0) if there is no such row."""
    counts = [known_headers(row.cells) for row in rows[:HEADER_SEARCH_ROWS]]
    index = next((index for index, count in enumerate(counts) if count > 1), None)
    return (0, 0) if index is None else (counts[index], index)


def read_rows(rows: Sequence[SheetRow]) -> list[Reading]:
    """Return a Reading for each row but the headers. The first row must be a header."""
    sheets, readings = [Sheet(rows[0].cells)], []
    for row in rows[1:]:
        if sheets[-1].is_ended_by(row):
            sheets.append(Sheet(row.cells))
        else:
            readings.append(sheets[-1].read(row))
    unused = dict.fromkeys(header for sheet in sheets for header in sheet.header if header in sheet.unused)
    if names := ", ".join(unused):
        readings[0].messages.append(f"These columns were not used, and are kept as private fields: {names}.")
    return readings


def filled_rows(rows: Iterable[SheetRow]) -> list[SheetRow]:
    return within_record_limit(row for row in rows if row.problem or any(map(str.strip, row.cells)))


def rows_of(records: Iterable[Record]) -> Iterator[list[str]]:
    """Yield each record's cells, in the order of HEADER."""
    sheet = Sheet(HEADER)
    for record in records:
        special = {
            "authors": _names(record.authors),
            "editors": _names(record.editors),
            "title": record.title.as_plain(),
            "abstract": record.abstract.as_plain(),
            "keywords": "; ".join(record.keywords),
        }
        cells = [special[name] if name in special else str(getattr(record, name) or "") for name in WRITTEN]
        urls = {kind: [link.url for link in record.links if link.kind == kind] for kind in _WRITTEN_LINKS}
        cells += map(" ".join, (urls | {LinkKind.WEB: web_addresses(record.links)}).values())
        last = [*_standing_cells(record.standing), *(getattr(record, name) for name in WRITTEN_LAST)]
        annex = annex_after(record, partial(sheet.fill, [*cells, "", *last]))
        yield [*cells, "\n".join(annex_lines(annex)), *last]


def _standing_cells(standing: Standing) -> list[str]:
    """Return the cells under STANDING_HEADERS."""
    projects, members = "; ".join(standing.projects), "; ".join(standing.members)
    return [projects, members, _ANSWERS[standing.is_refereed], standing.category, _ANSWERS[standing.is_open]]


def _names(byline: Byline) -> str:
    names = [f"{{{name}}}" if name.is_organisation else name.inverted for name in byline]
    return "; ".join([*names, "others"] if byline.and_others else names)
