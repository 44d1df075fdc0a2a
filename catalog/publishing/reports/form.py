"""The controls of the report page, as its address fills them."""

from collections.abc import Mapping
from typing import NamedTuple

from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from catalog.browsing.filters.table import FLAGS, GROUPS, PARAMETERS, SORTS, YEAR_ONLY_RULES
from catalog.browsing.list_page.facets import Chip, chips
from catalog.models import Author, Project

from ..citations.styles import COMMON_STYLES
from .citing import student_slugs
from .options import ADDITIONS, BOLD_NAMES, NUMBERINGS
from .page import ReportPage
from .presets import PRESETS

MAX_PEOPLE = 200
_ORDERS = ("date", "oldest", "title")  # Another one is offered only if the list came with it.
# The form has a control for each of these. It carries any other filter along unseen.
_CONTROLLED = ("author", "project", "from", "to", "year_only", "group", "sort", "versions")


class Option(NamedTuple):
    value: str
    label: str
    is_chosen: bool


class ReportForm:
    def __init__(self, page: ReportPage) -> None:
        self._page = page

    @property
    def presets(self) -> list[tuple[Option, object]]:
        chosen = self._page.params.get("preset") or "list"
        return [(Option(name, str(each.label), name == chosen), each.summary) for name, each in PRESETS.items()]

    @property
    def typed(self) -> dict[str, str]:
        """Return the texts of the boxes, as they were typed even where they cannot be used."""
        return {name: self._page.params.get(name, "") for name in ("preset", "title")}

    @property
    def period(self) -> dict[str, str]:
        return {name: self._page.params.get(name, "") for name in ("from", "to")}

    @cached_property
    def switches(self) -> list[Option]:
        """Return the filters that a tick narrows the report by. One that is set to false has no box."""
        values = self._page.listing.filter.values
        offered = {name: flag.label for name, flag in FLAGS.items() if name in values or flag.is_useful()}
        offered["open_access"] = _("Open access")
        return [
            Option(name, str(label), name in values)
            for name, label in offered.items()
            if False not in values.get(name, ())
        ]

    @property
    def _controlled(self) -> list[str]:
        return [*_CONTROLLED, *(switch.value for switch in self.switches)]

    @property
    def carried(self) -> list[tuple[str, str]]:
        return list(self._page.listing.export_url.without(*self._controlled).pairs)

    @property
    def other_filters(self) -> list[Chip]:
        """Return the filters that came along from a list and have no control here."""
        controlled = {str(PARAMETERS[name].label) for name in self._controlled}
        return [chip for chip in chips(self._page.listing.filter, self._page.url) if chip.label not in controlled]

    @cached_property
    def people(self) -> list[list[Option]]:
        """Return a picker for each chosen person, or else one. It offers the members, or else the busiest authors."""
        offered = list(Author.objects.members()) or sorted(
            Author.objects.filter(paper_count__gt=0).order_by("-paper_count", "id")[:MAX_PEOPLE],
            key=lambda author: author.sort_name,
        )
        return self._pickers("author", offered)

    @cached_property
    def projects(self) -> list[list[Option]]:
        offered = list(Project.objects.public().order_by("name"))
        return self._pickers("project", offered) if offered else []

    def _pickers(self, name: str, offered: list[Author] | list[Project]) -> list[list[Option]]:
        chosen = self._page.listing.filter.values.get(name, [])
        everyone = list(dict.fromkeys([*offered, *chosen]))
        return [[Option(each.slug, str(each.translated), each == one) for each in everyone] for one in chosen or [None]]

    @property
    def periods(self) -> dict[str, str]:
        """Return the periods that are asked for most, each under its two ends."""
        today = timezone.localdate()
        year, autumn = today.year, today.year if today.month > 9 else today.year - 1
        return {
            f"{year - 1}/{year - 1}": str(year - 1),
            f"{year}/{year}": str(year),
            f"{autumn - 1}-10/{autumn}-09": _("October to September"),
            f"{year - 4}/{year}": _("Five years"),
        }

    @property
    def menus(self) -> dict[str, list[Option]]:
        """Return the options of each of the form's plain menus, by its parameter."""
        style, paper_filter = self._page.params.get("style", ""), self._page.listing.filter
        sorts = {name: label for name, label in SORTS.items() if name in (*_ORDERS, paper_filter.sorting)}
        menus: dict[str, tuple[Mapping[str, object], str]] = {
            "style": (COMMON_STYLES | {style: COMMON_STYLES.get(style, style)}, style),
            "group": (GROUPS, paper_filter.grouping),
            "sort": (sorts, paper_filter.sorting),
            "numbering": (NUMBERINGS, self._page.options.numbering),
            "bold": (BOLD_NAMES, self._page.options.bold),
            "year_only": (YEAR_ONLY_RULES, paper_filter.values.get("year_only", ["any"])[-1]),
        }
        return {
            name: [Option(value, str(label), value == chosen) for value, label in labels.items()]
            for name, (labels, chosen) in menus.items()
        }

    @property
    def additions(self) -> list[Option]:
        return [Option(name, str(label), name in self._page.options.shown) for name, label in ADDITIONS.items()]

    @property
    def students(self) -> list[Option]:
        chosen = student_slugs(self._page.options)
        people = Author.objects.members() | Author.objects.public().filter(slug__in=chosen)
        return [Option(person.slug, str(person), person.slug in chosen) for person in people]
