"""What the report page shows: the preview and the checklist, and the addresses that its buttons lead to."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from django.http import QueryDict
from django.urls import reverse
from django.utils.functional import cached_property
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from catalog.browsing.filters.table import PARAMETERS
from catalog.browsing.list_page.listing import Listing
from catalog.browsing.urls import ListUrl
from catalog.models import SiteSettings
from catalog.store.reading.records import public_papers
from catalog.store.reading.standings import with_standings

from ..errors import BadOptionError
from .checklist import Gap, gaps
from .citing import students_by_role
from .document import Report, Table
from .funder_table import funder_table
from .making import ReportMaker
from .options import OPTION_NAMES, ReportOptions
from .outline import Line
from .presets import with_preset
from .scope import Scope

PREVIEW_ENTRIES = 20  # Each takes citeproc-py some milliseconds.
_LAYOUT = ("numbered", "numbering", "bold", "show", "group", "year_only", "part")  # A preset sets these anew.


class PreviewSection(NamedTuple):
    heading: str
    entries: list[tuple[str, SafeString]]
    left_out: int


class ReportPage:
    """The report that a query string asks for. With `problems` there is only the form."""

    def __init__(self, params: QueryDict, origin: str) -> None:
        self.params, self._origin = with_preset(params), origin
        self.params.setdefault("group", "category")
        self.params.setdefault("style", SiteSettings.current().citation_style)
        self.params["versions"] = "latest"  # A data format would otherwise hold the preprints as well.
        self.listing = Listing(self.params, reverse("papers"))
        self.options, self.scope = ReportOptions(), Scope()
        self.problems: list[str] = list(self.listing.filter.problems)
        self.sections: list[PreviewSection] = []
        try:
            self.options = replace(ReportOptions.from_query(self.params), part=None)
            self.scope = Scope.of(self.listing.filter)
            self._maker = ReportMaker(self.listing.filter.qs, self.options, self.scope, origin)
        except BadOptionError as error:
            self.problems.append(str(error))

    @cached_property
    def url(self) -> ListUrl:
        """Return the page's address with every choice spelled out. Each download has the same query string."""
        names = [name for name in (*PARAMETERS, *OPTION_NAMES) if name in self.params and name != "part"]
        params = {name: tuple(dict.fromkeys(filter(None, self.params.getlist(name)))) for name in names}
        url = ListUrl(reverse("report"), params)
        if "student" in params and self.options.students == students_by_role():
            url = url.without("student")  # A saved report is to go by the roles of the day on which it is opened.
        elif "student" in params and not params["student"]:
            url = url.setting("student", "")  # This says that nobody is a student, whatever their roles.
        if len(params.get("show", ())) > 1:
            url = url.setting("show", *(name for name in params["show"] if name != "none"))
        return url.setting("match", self.listing.filter.search.match) if self.listing.filter.search_text else url

    def url_for_preset(self, preset: str) -> ListUrl:
        return self.url.without(*_LAYOUT).setting("preset", preset)

    def url_for_period(self, period: str) -> ListUrl:
        start, _slash, end = period.partition("/")
        return self.url.without("year").setting("from", start).setting("to", end)

    def prepare(self, refusal: str = "") -> None:
        """Format the preview, since a style may fail on one of its papers. `refusal` is why an export has failed."""
        if not self.problems and self.options.preset != "funder":
            try:
                self.sections = list(self._sections())
            except BadOptionError as error:
                self.problems.append(str(error))
        if refusal and not self.problems and not self.parts:  # The links to the parts say it better.
            self.problems.append(refusal)

    @cached_property
    def preview(self) -> Report:
        """Return the report with the first entries under each heading."""
        lines = self._maker.outline.lines
        each = max(PREVIEW_ENTRIES // len({line.heading for line in lines} or {""}), 1)
        seen, shown = Counter[str](), list[Line]()
        for line in lines:
            seen[line.heading] += 1
            if seen[line.heading] <= each or len(lines) <= PREVIEW_ENTRIES:
                shown.append(line)
        return self._maker.report(shown[:PREVIEW_ENTRIES])

    def _sections(self) -> Iterator[PreviewSection]:
        totals = Counter(line.heading for line in self._maker.outline.lines)
        for heading, entries in self.preview.sections:
            cited = [(label, mark_safe("".join(span.html for span in spans))) for label, spans in entries]
            yield PreviewSection(heading, cited, totals[heading] - len(cited))

    @property
    def left_out(self) -> int:
        """Return the number of papers that the preview has under none of its headings, or in none of its rows."""
        if self.options.preset == "funder":
            return self.listing.total - len(self.table.rows)
        return self.listing.total - sum(len(section.entries) + section.left_out for section in self.sections)

    @cached_property
    def table(self) -> Table:
        loaded = public_papers([line.id for line in self._maker.outline.lines[:PREVIEW_ENTRIES]], SiteSettings())
        return funder_table(with_standings(loaded, self._origin, translated=True), self.scope)

    @property
    def parts(self) -> range:
        """Return the numbers of the parts of a list that is too long for one file of citations, or else none."""
        return range(1, self._maker.part_count + 1) if self._maker.part_count > 1 else range(0)

    @property
    def gaps(self) -> list[Gap]:
        return list(gaps(self.listing.filter, self.scope))

    @property
    def hint(self) -> str:
        """Return what the preset still needs to be told."""
        if self.options.bold == "owner" and not self.scope.people:
            return _("Choose a person, whose name is then in bold.")
        if self.options.preset == "grant" and not self.scope.projects:
            return _("Choose a project, whose funder and grant number then stand in the heading.")
        if self.options.preset == "grant" and not all(project.grant_number for project in self.scope.projects):
            return _("The project has no grant number yet. An editor can add it.")
        return ""
