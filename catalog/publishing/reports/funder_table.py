"""The table that funders ask for in one form or another: a row for each paper. It follows no funder's own template."""

from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _

from catalog.bibliography.record import Record
from catalog.browsing.kinds import kinds_of
from catalog.formats.sheets.csv_text import lines_of
from catalog.formats.sheets.xlsx import workbook_of
from catalog.models.papers import ACCESS_STATUSES, PAPER_TYPES, STATUSES
from catalog.store.reading.records import LoadedPaper

from .document import Table
from .scope import Scope

_WIDE, _MEDIUM, _NARROW = 50, 28, 15  # In characters.


def funder_table(loaded: Iterable[LoadedPaper], scope: Scope) -> Table:
    """Return the table of papers that have their standings. A paper's category is its heading in a report."""
    records = {paper.id: paper.record for paper in loaded}
    categories = {id_: str(kind.heading) for id_, kind in kinds_of(records).items()}
    header = [
        *(_("DOI"), _("Title"), _("Authors"), _("Published in"), _("Year"), _("Date"), _("Type"), _("Category")),
        *(_("Status"), _("Refereed"), _("Open access"), _("Kind of access"), _("Repository link"), _("Licence")),
        *(_("Projects"), _("Own members"), _("Publisher"), _("ISSN or ISBN"), _("Remark")),
    ]
    return Table(header, [_row(record, categories.get(id_, ""), scope) for id_, record in records.items()])


def _row(record: Record, category: str, scope: Scope) -> list[str]:
    standing = record.standing
    answers = {True: _("yes"), False: _("no"), None: _("unknown")}
    return [
        record.doi,
        record.title.as_plain(),
        "; ".join([*map(str, record.creators), *([_("et al.")] if record.creators.and_others else [])]),
        record.container or record.institution,
        str(record.year or ""),
        str(record.date or ""),
        str(PAPER_TYPES[record.type]),
        category,
        str(STATUSES[record.status]),
        answers[standing.is_refereed],
        answers[standing.is_open],
        str(ACCESS_STATUSES.get(record.open_access, "")),
        standing.open_copy,
        record.licence,
        "; ".join(standing.projects),
        "; ".join(standing.members),
        record.publisher,
        record.issn or record.isbn,
        _("Month unknown, so counted in July") if scope.is_placed_by_rule(record.date) else "",
    ]


def write(table: Table, format_name: str) -> Iterator[str | bytes]:
    """Yield the table as `csv` or `xlsx`."""
    if format_name == "csv":
        yield from lines_of([table.header, *table.rows])
        return
    widths = dict.fromkeys(table.header, _MEDIUM) | dict.fromkeys([_("Title"), _("Authors"), _("Published in")], _WIDE)
    widths |= dict.fromkeys([_("Year"), _("Date"), _("Status"), _("Refereed"), _("Open access"), _("Licence")], _NARROW)
    yield workbook_of(table.header, table.rows, _("Publications"), widths, numbers=_("Year"))
