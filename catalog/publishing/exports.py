"""Exports papers as a file. The site, the admin and `pubshelf export` all use this module."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import cast
from urllib.parse import urljoin

from django.db.models import QuerySet
from django.http import QueryDict

from catalog.bibliography.record import Record
from catalog.browsing.filters.filterset import valid_filter
from catalog.formats.table import FORMATS, WRITABLE
from catalog.models import Paper, SiteSettings
from catalog.models.papers import PaperQuerySet
from catalog.store.reading.records import complete_papers, public_papers
from catalog.store.reading.standings import with_standings

from .linked_data.serialising import SYNTAXES, stream
from .linked_data.triples import list_triples
from .reports import funder_table
from .reports.options import ReportOptions
from .reports.presets import with_preset
from .reports.scope import Scope
from .site_url import base_url

_CHUNK_BYTES = 64 * 1024
_SHEETS = ("csv", "xlsx")


class Kind(Enum):
    RECORDS = auto()
    RDF = auto()
    REPORT = auto()


@dataclass(frozen=True, slots=True)
class ExportFormat:
    name: str
    label: str
    extension: str
    media_type: str
    kind: Kind

    @property
    def content_type(self) -> str:
        return self.media_type if "openxmlformats" in self.media_type else f"{self.media_type}; charset=utf-8"


_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_ALL = [
    *(
        ExportFormat(f.name, f.label, f.extension, f.media_type, Kind.RDF if f.name in SYNTAXES else Kind.RECORDS)
        for f in FORMATS
        if f.write or f.name in SYNTAXES
    ),
    ExportFormat("docx", "Word", "docx", _WORD, Kind.REPORT),
    ExportFormat("markdown", "Markdown", "md", "text/markdown", Kind.REPORT),
    ExportFormat("latex", "LaTeX", "tex", "application/x-tex", Kind.REPORT),
]
EXPORT_FORMATS = {format_.name: format_ for format_ in _ALL}
BY_EXTENSION = {format_.extension: format_ for format_ in reversed(_ALL)}


@dataclass(frozen=True, slots=True)
class Export:
    """An exported file, ready to be streamed."""

    chunks: Iterator[bytes]
    media_type: str  # With its charset, ready for a Content-Type header.
    file_name: str


def export_matching(
    params: QueryDict, format_name: str, *, everything: bool = False, base: str = "", unlimited: bool = False
) -> Export:
    """Export the papers that a query string selects. Raise `BadFilterError` or `BadOptionError` for a bad one."""
    params = with_preset(params)
    paper_filter = valid_filter(params, _exportable(format_name, everything))
    options, scope = ReportOptions.from_query(params), Scope.of(paper_filter)
    options = replace(options, max_papers=None) if unlimited else options
    return export(paper_filter.qs, format_name, everything=everything, options=options, scope=scope, base=base)


def _exportable(format_name: str, everything: bool) -> QuerySet[Paper]:
    """Return the papers that a format may hold. A report leaves out a preprint in favour of its published version."""
    if EXPORT_FORMATS[format_name].kind == Kind.REPORT:
        return Paper.objects.filter(published_version=None) if everything else Paper.objects.listed()
    return Paper.objects.all() if everything else Paper.objects.public()


def export(
    papers: QuerySet[Paper],
    format_name: str,
    *,
    everything: bool = False,
    options: ReportOptions | None = None,
    scope: Scope | None = None,
    base: str = "",
    name: str = "publications",
) -> Export:
    """Export papers in a format. Only `everything` includes hidden papers and private fields.

    `base` is the base URL of RDF identifiers. An impossible report raises `BadOptionError` before the first chunk.
    """
    format_ = EXPORT_FORMATS[format_name]
    papers = papers if everything else cast(PaperQuerySet, papers).public()
    options, scope = options or ReportOptions(), scope or Scope()
    origin = urljoin(base or base_url(), "/").removesuffix("/")
    if format_.kind == Kind.REPORT:
        chunks = _in_chunks([_report(papers, format_name, options, scope, origin, everything)])
    else:
        ids = papers.values_list("id", flat=True)
        loaded = complete_papers(ids) if everything else public_papers(ids, SiteSettings.current())
        is_funders = options.preset == "funder" and format_name in _SHEETS
        if format_name in _SHEETS:
            loaded = with_standings(loaded, origin, everything=everything, translated=is_funders)
        if is_funders:
            chunks = _in_chunks(funder_table.write(funder_table.funder_table(loaded, scope), format_name))
        else:
            chunks = written((paper.record for paper in loaded), format_name, everything=everything, base=base)
    name += f"-{options.preset}" if options.preset != "list" else ""
    name += f"-{options.part}" if options.part and format_.kind == Kind.REPORT else ""
    return Export(chunks, format_.content_type, f"{name}.{format_.extension}")


def _report(
    papers: QuerySet[Paper], format_name: str, options: ReportOptions, scope: Scope, origin: str, everything: bool
) -> bytes:
    # Word and CSL take a while to load, and few commands need them.
    from .reports import latex, markdown, word
    from .reports.making import ReportMaker

    maker = ReportMaker(papers, options, scope, origin, everything=everything)
    write = {"docx": word.write, "markdown": markdown.write, "latex": latex.write}[format_name]
    return write(maker.report(maker.lines_of_part()))


def written(
    records: Iterable[Record], format_name: str, *, everything: bool = False, base: str = ""
) -> Iterator[bytes]:
    """Yield the records in any format but a report's."""
    if EXPORT_FORMATS[format_name].kind == Kind.RDF:
        return _in_chunks(stream(list_triples(records, base or base_url()), format_name))
    writable = WRITABLE[format_name]
    write = (everything and writable.write_everything) or writable.write
    assert write is not None
    return _in_chunks(write(records))


def _in_chunks(pieces: Iterable[str | bytes]) -> Iterator[bytes]:
    """Join the pieces into large chunks, since a socket write for each record would cost more than making it."""
    waiting = bytearray()
    for piece in pieces:
        waiting += piece.encode() if isinstance(piece, str) else piece
        if len(waiting) >= _CHUNK_BYTES:
            yield bytes(waiting)
            waiting.clear()
    yield bytes(waiting)
