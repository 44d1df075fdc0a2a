"""Whom and what a report is about, from its filter, and how its heading says so."""

from dataclasses import dataclass
from datetime import date
from typing import Self

from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from catalog.bibliography.dates import PartialDate
from catalog.bibliography.folding import tidy
from catalog.browsing.filters.filterset import PaperFilter
from catalog.browsing.filters.table import assumed_month
from catalog.models import Author, Project, SiteSettings

from ..errors import BadOptionError


@dataclass(frozen=True, slots=True, kw_only=True)
class Scope:
    group: str = "none"  # One of the filter's GROUPS.
    people: tuple[Author, ...] = ()
    projects: tuple[Project, ...] = ()
    start: PartialDate | None = None
    end: PartialDate | None = None
    years: tuple[int, ...] = ()  # They are those of `year`, which is another way to give a period.
    counts_once: bool = False  # A paper with only a year is taken to be from its July.

    @classmethod
    def of(cls, paper_filter: PaperFilter) -> Self:
        """Return the scope of a filter, or raise BadOptionError if its period ends before it starts."""
        values = paper_filter.values
        start = min(values.get("from", ()), key=_first_month, default=None)
        end = max(values.get("to", ()), key=_last_month, default=None)
        if start and end and _first_month(start) > _last_month(end):
            message = _("The period ends (%(end)s) before it starts (%(start)s). Swap the two.")
            raise BadOptionError("from, to: " + message % {"start": start, "end": end})
        return cls(
            group=paper_filter.grouping,
            people=tuple(values.get("author", ())),
            projects=tuple(project.translated for project in values.get("project", ())),
            start=start,
            end=end,
            years=tuple(sorted(filter(None, values.get("year", ())))),
            counts_once=assumed_month(values) is not None,
        )

    @property
    def split_years(self) -> list[int]:
        """Return the years of which the period has only some months."""
        first = [self.start.year] if self.start and (self.start.month or 1) > 1 else []
        last = [self.end.year] if self.end and (self.end.month or 12) < 12 else []
        return sorted({*first, *last})

    def is_placed_by_rule(self, when: PartialDate | None) -> bool:
        return self.counts_once and when is not None and when.month is None and when.year in self.split_years

    def title(self, preset: str) -> str:
        """Return the title of a report that was given none."""
        subjects = self.people if preset == "cv" else self.projects or self.people
        names = ", ".join(map(str, subjects)) or (
            "" if preset in ("list", "cv") else SiteSettings.current().translated.name
        )
        if preset == "list" or not names:
            return _("Publications")
        # Some languages would have to decline the name of a group or a project, but not that of a person.
        is_personal = bool(subjects) and subjects is self.people
        title = _("Publications of %(name)s") if is_personal else pgettext("group", "Publications of %(name)s")
        return tidy(title % {"name": names})

    def details(self, preset: str, title: str) -> list[str]:
        """Return the lines below the title. A plain list has only its period."""
        lines = []
        for project in self.projects if preset != "list" else ():
            is_named = len(self.projects) == 1 and str(project) in title
            lines += [] if is_named else [_("Project: %(name)s") % {"name": project}]
            lines += [_("Funder: %(name)s") % {"name": project.funder}] if project.funder else []
            lines += [_("Grant number: %(number)s") % {"number": project.grant_number}] if project.grant_number else []
            if project.first_year and project.last_year:
                years = {"first": project.first_year, "last": project.last_year}
                lines.append(_("Duration: %(first)d to %(last)d") % years)
        if preset not in ("list", "cv") and self.projects and self.people:  # The title names only the projects.
            lines.append(_("Only papers of %(name)s") % {"name": ", ".join(map(str, self.people))})
        if period := self._period() or (preset != "list" and ", ".join(map(str, self.years))):
            lines.append(_("Period: %(period)s") % {"period": period})
        return [*map(tidy, lines)]

    def _period(self) -> str:
        ends = {"start": _in_words(self.start), "end": _in_words(self.end)}
        if self.start == self.end:
            return ends["start"]
        if self.start and self.end:
            return _("%(start)s to %(end)s") % ends
        return (_("from %(start)s") if self.start else _("until %(end)s")) % ends


def _first_month(when: PartialDate) -> tuple[int, int]:
    return when.year, when.month or 1


def _last_month(when: PartialDate) -> tuple[int, int]:
    return when.year, when.month or 12


def _in_words(when: PartialDate | None) -> str:
    if when is None:
        return ""
    return date_format(date(when.year, when.month, 1), "F Y") if when.month and when.year else str(when.year)
