from collections import defaultdict
from collections.abc import Iterable

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from catalog.bibliography.folding import tidy
from catalog.bibliography.record import PaperType, Record
from catalog.models import Author, Paper, Venue

from ..citations.spans import Span
from ..citations.styles import Style
from ..errors import BadOptionError
from . import latex, markdown, word
from .options import Report, ReportOptions, Section

_WRITERS = {"docx": word.write, "markdown": markdown.write, "latex": latex.write}
_TYPE_HEADINGS = {
    PaperType.ARTICLE: _("Journal articles"),
    PaperType.INPROCEEDINGS: _("Conference papers"),
    PaperType.PREPRINT: _("Preprints"),
    PaperType.BOOK: _("Books"),
    PaperType.INCOLLECTION: _("Book chapters"),
    PaperType.INBOOK: _("Book chapters"),
    PaperType.PROCEEDINGS: _("Edited proceedings"),
    PaperType.PHDTHESIS: _("PhD theses"),
    PaperType.MASTERSTHESIS: _("Student theses"),
    PaperType.THESIS: _("Theses"),
    PaperType.TECHREPORT: _("Reports"),
    PaperType.SOFTWARE: _("Software"),
    PaperType.DATASET: _("Data sets"),
    PaperType.PATENT: _("Patents"),
    PaperType.MANUAL: _("Manuals"),
    PaperType.BOOKLET: _("Booklets"),
    PaperType.UNPUBLISHED: _("Unpublished work"),
    PaperType.MISC: _("Other work"),
}


def make_report(papers: QuerySet[Paper], records: Iterable[Record], format_name: str, options: ReportOptions) -> bytes:
    """Return a report as a file. `records` are those of `papers`, and give the order of entries and groups."""
    style = Style(options.style)
    if options.max_papers is not None and (count := papers.count()) > options.max_papers:
        raise BadOptionError(
            f"A report may hold {options.max_papers:,} papers, and this list has {count:,}. "
            "Narrow the list, or ask an editor to run `pubshelf export`, which has no limit."
        )
    members = set(Author.objects.filter(is_member=True).values_list("slug", flat=True)) if options.bold_members else ()
    venues = {venue.slug: tidy(str(venue)) for venue in Venue.objects.all()} if options.group == "venue" else {}
    groups: dict[str, list[list[Span]]] = defaultdict(list)
    for record in records:
        groups[_heading(record, options.group, venues)].append(style.cite(record, bold=members).spans)
    sections, number = [], 1
    for heading, entries in groups.items():
        sections.append(Section(heading, number, entries))
        number += len(entries)
    return _WRITERS[format_name](Report(str(_("Publications")), sections, options.numbered))


def _heading(record: Record, group: str, venues: dict[str, str]) -> str:
    match group:
        case "year":
            return str(record.year or _("Undated"))
        case "type":
            return str(_TYPE_HEADINGS[record.type])
        case "venue":
            return venues.get((record.placement and record.placement.venue) or "", str(_("No venue")))
    return ""
