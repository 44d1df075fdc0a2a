"""Every parameter of a list. The filter, the facets and their counts, the chips and the API all go by this table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from catalog.models import Author, Category, Paper, Project, Topic, Venue
from catalog.models.papers import IS_REFEREED, PAPER_TYPES, STATUSES, has_open_access
from catalog.store.search import Match

from . import conditions
from .conditions import any_of, holds_or_not
from .values import UNDATED, parse_flag, parse_month, parse_year

Values = Mapping[str, list[Any]]  # The cleaned values of a query string, by parameter.

SORTS = {
    "relevance": _("Best match"),
    "date": _("Newest first"),
    "oldest": _("Oldest first"),
    "title": _("Title"),
    "citations": _("Most cited"),
}
GROUPS = {
    "year": _("By year"), "type": _("By type"), "category": _("By category"), "venue": _("By venue"),
    "none": _("Ungrouped"),
}  # fmt: skip
YEAR_ONLY_RULES = {"any": _("Counted in every month"), "july": _("Counted once, in July")}
MATCHES = {Match.ALL.value: _("As typed"), Match.FORMS.value: _("Every word"), Match.BEST.value: _("Some words")}
_MONTH = "[0-9]{4}(-(0?[1-9]|1[0-2]))?"


@dataclass(frozen=True)
class Parameter:
    """One parameter of a list's URL. With a `column` it is a facet, whose values the page lists and counts."""

    name: str
    label: StrOrPromise
    help_text: StrOrPromise = ""  # This is shown in the API's documentation.
    column: str = ""  # The path from Paper to the value.
    expression: Callable[[], Q] | None = None  # What the column is worked out from, if Paper does not have it.
    # The default is that the column has one of the values. Without a column and a condition, it filters nothing.
    condition: Callable[[Values], Q] | None = None

    # A value is one of the choices, or the slug of an object of the model, or else whatever `parse` takes.
    choices: Mapping[str, StrOrPromise] = field(default_factory=dict)
    model: type[Author | Venue | Topic | Project | Category] | None = None
    visible: Q = field(default_factory=Q)  # The other objects of the model are never counted or named.
    parse: Callable[[str], object] = str
    labels: Mapping[object, StrOrPromise] = field(default_factory=dict)  # For values that are not choices.
    pattern: str = ""  # The API accepts only values that match.

    # A flag is offered under "Only" if this says that it can make a difference in the catalogue.
    is_useful: Callable[[], bool] = lambda: True

    def condition_for(self, values: Values) -> Q:
        return self.condition(values) if self.condition else Q(**{f"{self.column}__in": values[self.name]})

    def label_of(self, value: Any) -> str:
        """Return one of the parameter's values as a visitor reads it."""
        if self.labels:
            return str(self.labels[value])
        if isinstance(value, bool):
            return str(_("yes") if value else _("no"))
        if isinstance(value, Venue):
            return value.label
        if isinstance(value, Category | Project | Topic):
            return value.translated.name
        return str(_("Undated") if value is None else self.choices.get(value, value))


def assumed_month(values: Values) -> int | None:
    """Return the month in which a paper with only a year counts. July is in the period with most of that year."""
    return 7 if values.get("year_only", [])[-1:] == ["july"] else None


def _by_authors(values: Values) -> Q:
    return conditions.by_authors(values["author"], jointly=values.get("author_match", [])[-1:] == ["all"])


def _during_membership(values: Values) -> Q:
    return holds_or_not(conditions.during_membership(values.get("author", [])), values["during_membership"])


# Facets and chips are shown in this order.
_TABLE = (
    Parameter(
        "q", _("Search"), _('Words, "phrases", author:, title:, venue: and year:.'),
        condition=lambda values: any_of(search.condition for search in values["q"]),
    ),
    Parameter(
        "match", _("Match"),
        _("Whether `q` needs `all` its words, all in any of their `forms`, or some, with the `best` papers first."),
        choices=MATCHES,
    ),
    Parameter(
        "year", _("Year"), _("A year, or `undated`."), column="year", parse=parse_year,
        pattern=f"[0-9]{{1,4}}|{UNDATED}", condition=lambda values: conditions.in_years(values["year"]),
    ),
    Parameter(
        "from", _("From"), _("YYYY or YYYY-MM, inclusive."), parse=parse_month, pattern=_MONTH,
        condition=lambda values: any_of(conditions.not_before(when, assumed_month(values)) for when in values["from"]),
    ),
    Parameter(
        "to", _("To"), _("YYYY or YYYY-MM, inclusive."), parse=parse_month, pattern=_MONTH,
        condition=lambda values: any_of(conditions.not_after(when, assumed_month(values)) for when in values["to"]),
    ),
    Parameter(
        "year_only", _("Papers without a month"),
        _("With `july`, `from` and `to` count a paper that has only a year in its July, and so in one period only."),
        choices=YEAR_ONLY_RULES,
    ),
    Parameter("type", _("Type"), column="type", choices=PAPER_TYPES),
    Parameter("category", _("Category"), _("A category's slug."), column="filed_under", model=Category),
    Parameter(
        "author", _("Author"), _("An author's slug."), column="authorships__author", model=Author, condition=_by_authors
    ),
    Parameter("author_match", _("Authors"), choices={"any": _("Any of them"), "all": _("Joint papers")}),
    Parameter(
        "with_author", _("With"), _("The slug of an author whom every paper must have as well."), model=Author,
        condition=lambda values: conditions.by_authors(values["with_author"], jointly=True),
    ),
    Parameter("venue", _("Venue"), _("A venue's slug."), column="venue", model=Venue),
    Parameter(
        "topic", _("Topic"), _("A topic's slug."), column="topics", model=Topic, visible=Q(is_hidden=False),
        condition=lambda values: conditions.on_topics(values["topic"]),
    ),
    Parameter(
        "project", _("Project"), _("A project's slug."), column="projects", model=Project, visible=Q(is_hidden=False),
        condition=lambda values: conditions.of_projects(values["project"]),
    ),
    Parameter("status", _("Status"), column="status", choices=STATUSES),
    Parameter(
        "open_access", _("Access"), _("Whether a paper is known to be open access, or to have an open copy."),
        column="is_open_today", expression=has_open_access, parse=parse_flag,
        labels={True: _("Open access"), False: _("Closed or unknown")},
        condition=lambda values: holds_or_not(has_open_access(), values["open_access"]),
    ),
    Parameter(
        "selected", _("Selected"), parse=parse_flag, condition=lambda values: Q(selected__in=values["selected"]),
        is_useful=lambda: Paper.objects.public().filter(selected=True).exists(),
    ),
    Parameter(
        "refereed", _("Refereed"), parse=parse_flag,
        condition=lambda values: holds_or_not(IS_REFEREED, values["refereed"]),
    ),
    Parameter(
        "during_membership", _("Written in the group"), _("Written while an author was a member."), parse=parse_flag,
        condition=_during_membership,
        is_useful=lambda: Author.objects.filter(is_member=True).exclude(joined=None, left=None).exists(),
    ),
    Parameter(
        "versions", _("Versions"),
        _("`latest` leaves out a preprint that has a published version, as pages always do."),
        choices={"latest": _("Latest only")}, condition=lambda values: Q(is_listed=True),
    ),
    Parameter("sort", _("Sort"), _("`citations` means `date` unless the site shows citation counts."), choices=SORTS),
    Parameter("group", _("Group"), choices=GROUPS),
)  # fmt: skip

PARAMETERS = {parameter.name: parameter for parameter in _TABLE}
FILTERS = {name: parameter for name, parameter in PARAMETERS.items() if parameter.column or parameter.condition}
FACETS = {name: parameter for name, parameter in PARAMETERS.items() if parameter.column}
FLAGS = {name: parameter for name, parameter in FILTERS.items() if parameter.parse is parse_flag and name not in FACETS}


def with_facet_columns(papers: QuerySet[Paper]) -> QuerySet[Paper]:
    """Return the papers with the facets' columns that are worked out."""
    worked_out = {facet.column: facet.expression() for facet in FACETS.values() if facet.expression}
    return papers.annotate(**{name: ExpressionWrapper(each, BooleanField()) for name, each in worked_out.items()})
