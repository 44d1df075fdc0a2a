"""CSV with commas, semicolons, tabs or bars between the cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from catalog.bibliography.limits import MAX_IMPORT_BYTES
from catalog.bibliography.record import Record

from ..contract import Document, Reading, UnreadableFileError
from ..fields import found_before_bibtex
from .rows import HEADER, HEADER_SEARCH_ROWS, NO_HEADER, SheetRow, filled_rows, header_among, read_rows, rows_of

# A cell that is too long should fail only its record. At its default limit, `csv` would lose its place in the file.
csv.field_size_limit(MAX_IMPORT_BYTES)

_MAX_BROKEN_ROWS = 100
_HEAD_CHARS = 50_000
# A spreadsheet shows a cell that opens with an apostrophe as text, and does not run it.
_FORMULA = re.compile(r"'*[=+@-]")


def recognises(document: Document) -> bool:
    """Tell whether the text has a CSV header row. A BibTeX value that lists "title, year" does not count."""
    return bool(found_before_bibtex(re.compile(r"[,;\t|]"), document.text) and _delimiter(document.text))


def _delimiter(text: str) -> str:
    """Return the delimiter that gives the most known columns, or an empty string if none gives a header."""
    head = text[:_HEAD_CHARS]
    counts = {}
    for delimiter in ",;\t|":
        counts[delimiter], _ = header_among(filled_rows(islice(_rows(head, delimiter), HEADER_SEARCH_ROWS)))
    return max(counts, key=counts.__getitem__) if any(counts.values()) else ""


def read(document: Document) -> list[Reading]:
    delimiter = _delimiter(document.text)
    if not delimiter:
        raise UnreadableFileError(NO_HEADER)
    rows = filled_rows(_rows(document.text, delimiter))
    _, header_index = header_among(rows)
    if readings := read_rows(rows[header_index:]):
        return readings
    raise UnreadableFileError("The sheet has a header, but no rows below it.")


def _rows(text: str, delimiter: str) -> Iterator[SheetRow]:
    """Yield the rows. A stray quotation mark fails its own row, and does not swallow those that follow."""
    lines = io.StringIO(text).readlines()
    start = 0
    for _ in range(_MAX_BROKEN_ROWS):
        offset = start
        reader = csv.reader(islice(lines, offset, None), delimiter=delimiter, strict=True, skipinitialspace=True)
        try:
            for cells in reader:
                unescaped = [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in cells]
                yield SheetRow(start + 1, unescaped)
                start = offset + reader.line_num
        except csv.Error:
            problem = "A quotation mark in this row is not closed, or stands inside a value without being doubled."
            yield SheetRow(start + 1, [lines[start].strip()], problem)
            start += 1
        else:
            return
    yield SheetRow(start + 1, [], f"After {_MAX_BROKEN_ROWS} rows with stray quotation marks, the rest was not read.")


def write(records: Iterable[Record]) -> Iterator[str]:
    return lines_of(chain([HEADER], rows_of(records)))


def lines_of(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """Yield the rows as a CSV file that is safe to open in a spreadsheet."""
    yield "\ufeff"  # Without it, Excel does not read UTF-8.
    for cells in rows:
        line = io.StringIO()
        csv.writer(line).writerow(f"'{cell}" if _FORMULA.match(cell) else cell for cell in cells)
        yield line.getvalue()
