"""Excel workbooks. Every sheet that has a header is read.

openpyxl is imported where it is used: it is slow to load, and most commands never meet a workbook.
"""

import io
import math
import warnings
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from itertools import islice
from typing import Any

from catalog.bibliography.limits import MAX_EXPANDED_CHARS
from catalog.bibliography.record import Record

from ..contract import Document, Reading, UnreadableFileError
from .columns import CONTINUED
from .rows import HEADER, NO_HEADER, SheetRow, filled_rows, header_among, read_rows, rows_of

_MAX_CELL_CHARS = 32_767  # Excel's limits.
_MAX_ROWS = 1_048_576
_MAX_COLUMNS = 500
_WIDTHS = {"Citation key": 24, "Authors": 45, "Title": 70, "Published in": 40, "DOI": 30}
# openpyxl has no error of its own for a damaged workbook: it lets through whatever its parts raise.
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, EOFError, OSError, SyntaxError, LookupError, ValueError, TypeError, AttributeError,
    ArithmeticError, RuntimeError,
)  # fmt: skip


def recognises(document: Document) -> bool:
    return document.data.startswith(b"PK") and not document.text and b"xl/" in document.data


def read(document: Document) -> list[Reading]:
    try:
        sheets = _sheets(document.data)
    except _DAMAGE as error:
        raise UnreadableFileError("The workbook is damaged, or is not xlsx. Save it again as xlsx or CSV.") from error
    readings: list[Reading] = []
    unread = []
    for name, rows in sheets.items():
        count, index = header_among(rows)
        if count:
            readings += read_rows(rows[index:])
        elif rows:
            unread.append(name)
    if not readings:
        raise UnreadableFileError(NO_HEADER if unread else "The workbook has no rows below a header.")
    if unread:
        readings[0].messages.append(f"These sheets have no Title column, and were not read: {', '.join(unread)}.")
    return readings


def _sheets(data: bytes) -> dict[str, list[SheetRow]]:
    from openpyxl import load_workbook

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_EXPANDED_CHARS:
            raise UnreadableFileError(f"The workbook unpacks to more than {MAX_EXPANDED_CHARS // 2**20} MB.")
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # About styles and the like.
        workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        return {sheet.title: _padded(filled_rows(_rows(sheet))) for sheet in workbook.worksheets}


def _rows(sheet: Any) -> Iterator[SheetRow]:
    sheet.reset_dimensions()  # Some programs state a size that cuts the sheet short.
    for number, values in enumerate(islice(sheet.iter_rows(values_only=True), _MAX_ROWS), 1):
        if values:
            yield SheetRow(number, [_text(value) for value in values[:_MAX_COLUMNS]])


def _padded(rows: list[SheetRow]) -> list[SheetRow]:
    """Pad the rows to the same width, so that a column without a header is kept too."""
    width = max((len(row.cells) for row in rows), default=0)
    return [SheetRow(row.line, [*row.cells, *[""] * (width - len(row.cells))]) for row in rows]


def _text(value: object) -> str:
    if isinstance(value, datetime):
        return value.date().isoformat()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    # openpyxl leaves in the escape for the carriage return that a pasted line break brings along.
    return "" if value is None else str(value).replace("_x000D_", "")


def write(records: Iterable[Record]) -> Iterator[bytes]:
    yield workbook_of(HEADER, list(rows_of(records)), "Publications", _WIDTHS, numbers="Year")


def workbook_of(
    names: Sequence[str], rows: Sequence[Sequence[str]], title: str, widths: Mapping[str, int], *, numbers: str
) -> bytes:
    """Return a workbook of one sheet, whose cells are text but for those of the column that `numbers` names.

    A value too long for a cell, such as a collaboration's authors, goes on in more columns.
    """
    from openpyxl import Workbook
    from openpyxl.cell import Cell, WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    longest = [max((len(row[column]) for row in rows), default=0) for column in range(len(names))]
    spans = [max(math.ceil(length / _MAX_CELL_CHARS), 1) for length in longest]
    header: list[str] = []
    for name, span in zip(names, spans, strict=True):
        header += [name + CONTINUED if part else name for part in range(span)]
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet(title)

    def cell(text: str, *, bold: bool = False) -> Cell:
        made = WriteOnlyCell(sheet, text)
        made.data_type = "s"  # openpyxl would take a leading "=" for a formula.
        if bold:
            made.font = Font(bold=True)
        return made

    sheet.freeze_panes = "A2"
    for number, name in enumerate(header, 1):
        sheet.column_dimensions[get_column_letter(number)].width = widths.get(name, 14)
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{len(rows) + 1}"
    sheet.append([cell(name, bold=True) for name in header])
    for row in rows:
        cells: list[Cell | int | None] = []
        for name, text in zip(header, _pieces(row, spans), strict=True):
            cells.append(None if not text else int(text) if name == numbers else cell(text))
        sheet.append(cells)
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def _pieces(row: Sequence[str], spans: Sequence[int]) -> Iterator[str]:
    for text, span in zip(row, spans, strict=True):
        for part in range(span):
            yield text[part * _MAX_CELL_CHARS : (part + 1) * _MAX_CELL_CHARS]
