"""From a list of papers to a report."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from catalog.bibliography.folding import tidy
from catalog.models import Paper, SiteSettings
from catalog.runtime.abandoning import stop_if_abandoned
from catalog.store.reading.records import complete_papers, public_papers
from catalog.store.reading.standings import with_standings

from ..errors import BadOptionError
from .citing import Citer
from .document import Entry, Report, Section
from .options import ReportOptions
from .outline import Line, Outline
from .scope import Scope


class ReportMaker:
    """The maker of the report on some papers. `origin` goes before the path of an attachment."""

    def __init__(
        self, papers: QuerySet[Paper], options: ReportOptions, scope: Scope, origin: str, *, everything: bool = False
    ) -> None:
        self._papers, self._options, self._scope = papers, options, scope
        self._origin, self._everything = origin, everything
        self._citer = Citer(options, scope)
        self.outline = Outline(papers, scope.group, options.numbering)

    @property
    def part_count(self) -> int:
        limit = self._options.max_papers
        return max(math.ceil(len(self.outline.lines) / limit), 1) if limit else 1

    def lines_of_part(self) -> list[Line]:
        """Return the lines of the part that the options ask for, or raise BadOptionError if they must and do not."""
        lines, part = self.outline.lines, self._options.part
        size = self._options.max_papers or len(lines)
        if part is None and self.part_count > 1:
            message = _(
                "A report may hold %(limit)d papers, and this list has %(count)d. Narrow the list, or take it in "
                "parts, from part=1 to part=%(parts)d."
            )
            raise BadOptionError(message % {"limit": size, "count": len(lines), "parts": self.part_count})
        if part and part > self.part_count:
            raise BadOptionError("part: " + _("The last part is number %(parts)d.") % {"parts": self.part_count})
        start = ((part or 1) - 1) * size
        return lines[start : start + size]

    def report(self, lines: Sequence[Line]) -> Report:
        """Return the report with the entries of these lines, which are loaded and formatted in batches."""
        options = self._options
        title = options.title or self._scope.title(options.preset)
        details = self._scope.details(options.preset, title)
        if options.part and self.part_count > 1:
            details.append(_("Part %(part)d of %(parts)d") % {"part": options.part, "parts": self.part_count})
        return Report(
            title=tidy(title),  # A line break in a name would end a heading.
            details=[tidy(detail) for detail in details],
            counts=self.outline.counts() if "counts" in options.shown and (options.part or 1) == 1 else None,
            notes=list(self._notes()),
            sections=self._sections(lines),
            numbering=options.numbering,
            first_number=self.outline.lines.index(lines[0]) + 1 if lines else 1,
        )

    def _notes(self) -> Iterator[str]:
        if self._papers.filter(authorships__author__slug__in=self._citer.students).exists():
            yield _("Students are marked with an asterisk (*).")
        if self._scope.counts_once and self._papers.filter(year__in=self._scope.split_years, month=None).exists():
            yield _(
                "A paper that is known only by its year is counted in July of that year, so that it falls into one "
                "period only. Those that this rule placed here are marked “month unknown”."
            )

    def _sections(self, lines: Sequence[Line]) -> Iterator[Section]:
        for heading, group in groupby(lines, attrgetter("heading")):
            yield Section(tidy(heading), self._entries(list(group)))

    def _entries(self, lines: Sequence[Line]) -> Iterator[Entry]:
        labels = {line.id: line.label for line in lines}
        loaded = complete_papers(labels) if self._everything else public_papers(labels, SiteSettings())
        for paper in with_standings(loaded, self._origin, everything=self._everything):
            stop_if_abandoned()
            yield Entry(labels[paper.id], self._citer.spans(paper.record))
