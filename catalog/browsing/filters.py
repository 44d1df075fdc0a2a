"""The one FilterSet, behind every list, facet, export, feed, embed, chart and API call."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import django_filters
from django.core.exceptions import ValidationError
from django.db.models import Case, F, Q, QuerySet, TextField, Value, When
from django.db.models.functions import Coalesce, Lower, NullIf
from django.forms import Form
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from catalog.models import Author, Paper, Project, Topic, Venue
from catalog.models.papers import IS_REFEREED, PAPER_TYPES, STATUSES
from catalog.store import search

from . import conditions
from .conditions import any_of
from .parameters import AnyOfFilter, FlagFilter, OptionFilter, TextFilter, parse_flag, parse_month, parse_year, refusal
from .slugs import by_slug, public_topics

SORTS = {"relevance": _("Best match"), "date": _("Newest first"), "oldest": _("Oldest first"), "title": _("Title")}
GROUPS = {"year": _("By year"), "type": _("By type"), "venue": _("By venue"), "none": _("Ungrouped")}
_AMONG_EQUAL_MATCHES = "-sort_date"

# For each filter that goes by slug: the things that anyone may name, and those that a paper can make known.
_NAMED: dict[str, tuple[Callable[[], "QuerySet[Any]"], Callable[[], "QuerySet[Any]"]]] = {
    "author": (Author.objects.public, Author.objects.all),
    "venue": (Venue.objects.public, Venue.objects.all),
    "topic": (public_topics, lambda: Topic.objects.filter(is_hidden=False)),
    "project": (Project.objects.all, Project.objects.none),
}
_CONDITIONS: dict[str, Callable[[list[Any]], Q]] = {
    "q": lambda texts: any_of(map(search.matches, texts)),
    "year": conditions.in_years,
    "from": lambda dates: any_of(map(conditions.not_before, dates)),
    "to": lambda dates: any_of(map(conditions.not_after, dates)),
    "type": lambda types: Q(type__in=types),
    "author": conditions.by_authors,
    "venue": lambda venues: Q(venue__in=venues),
    "topic": conditions.on_topics,
    "project": conditions.of_projects,
    "status": lambda statuses: Q(status__in=statuses),
    "selected": lambda flags: Q(selected__in=flags),
    "refereed": lambda flags: _either(IS_REFEREED, flags),
}
NARROWING = (*_CONDITIONS, "during_membership")


class BadFilterError(ValueError):
    """The message names each parameter that is wrong, and why."""


class PaperFilter(django_filters.FilterSet):  # type: ignore[misc]
    """`qs` is filtered and ordered. With a bad value it is empty, and `errors` says why."""

    q = TextFilter(label=_("Search"), help_text='Words, "phrases", author:, title:, venue: and year:.')
    year = AnyOfFilter(label=_("Year"), parse=parse_year, help_text="A year, or `undated`.")
    locals()["from"] = TextFilter(label=_("From"), parse=parse_month, help_text="YYYY or YYYY-MM, inclusive.")
    to = TextFilter(label=_("To"), parse=parse_month, help_text="YYYY or YYYY-MM, inclusive.")
    type = AnyOfFilter(label=_("Type"), choices=[*PAPER_TYPES.items()])
    author = AnyOfFilter(label=_("Author"), help_text="An author's slug.")
    author_match = OptionFilter(label=_("Authors"), choices=[("any", _("Any of them")), ("all", _("Joint papers"))])
    venue = AnyOfFilter(label=_("Venue"), help_text="A venue's slug.")
    topic = AnyOfFilter(label=_("Topic"), help_text="A topic's slug.")
    project = AnyOfFilter(label=_("Project"), help_text="A project's slug.")
    status = AnyOfFilter(label=_("Status"), choices=[*STATUSES.items()])
    selected = FlagFilter(label=_("Selected"), parse=parse_flag)
    refereed = FlagFilter(label=_("Refereed"), parse=parse_flag)
    during_membership = FlagFilter(
        label=_("Written in the group"), parse=parse_flag, help_text="Written while an author was a member."
    )
    sort = OptionFilter(label=_("Sort"), choices=[*SORTS.items()])
    group = OptionFilter(label=_("Group"), choices=[*GROUPS.items()])

    class Meta:
        model = Paper
        fields: list[str] = []

    def __init__(
        self, data: QueryDict | None = None, *args: Any, subject: Author | Venue | None = None, **kwargs: Any
    ) -> None:
        self._subject = subject
        # Copying the filters that are not asked for, and making a form of them, would be a tenth of a page's time.
        self.base_filters = {name: one for name, one in self.declared_filters.items() if name in (data or ())}
        super().__init__(data, *args, **kwargs)

    @classmethod
    def label(cls, name: str) -> str:
        return str(cls.declared_filters[name].label)

    @cached_property
    def form(self) -> Form:
        form: Form = self.get_form_class()(self.data)
        form.full_clean()
        for name in _NAMED:
            if slugs := form.cleaned_data.get(name):
                try:
                    form.cleaned_data[name] = self._things(name, slugs)
                except ValidationError as error:
                    form.add_error(name, error)
        return form

    def _things(self, name: str, slugs: list[str]) -> list[Any]:
        """What is not public is unknown, unless the papers at hand show it, as those of a full export do."""
        public, others = _NAMED[name]
        subject = self._subject  # Its page has looked it up already.
        found: dict[str, Any] = {subject.slug: subject} if subject and subject._meta.model_name == name else {}
        if wanted := [slug for slug in slugs if slug not in found]:
            found |= by_slug(public(), wanted)
        for slug in slugs:
            if slug not in found:
                obj = by_slug(others(), [slug]).get(slug)
                if obj is None or not self.queryset.filter(_CONDITIONS[name]([obj])).exists():
                    raise refusal(str(_("The catalogue has no “%(value)s”.")), slug)
                found[slug] = obj
        return list(dict.fromkeys(found[slug] for slug in slugs))

    def is_valid(self) -> bool:
        return not self.errors

    @property
    def problems(self) -> list[str]:
        return [f"{name}: {message}" for name, messages in self.errors.items() for message in messages]

    @cached_property
    def chosen(self) -> dict[str, list[Any]]:
        """The values of each parameter that is there: years, dates, flags, authors and so on."""
        return {name: values for name, values in self.form.cleaned_data.items() if values}

    @property
    def is_joint(self) -> bool:
        return self.chosen.get("author_match", [])[-1:] == ["all"]

    @property
    def search_text(self) -> str:
        return " ".join(self.chosen.get("q", ()))

    @property
    def sorting(self) -> str:
        asked: str = self.chosen.get("sort", ["relevance"])[-1]
        return "date" if asked == "relevance" and not self.search_text else asked

    @property
    def grouping(self) -> str:
        asked: str = self.chosen.get("group", ["year" if self.sorting in ("date", "oldest") else "none"])[-1]
        return asked

    @property
    def is_ranked(self) -> bool:
        return self.sorting == "relevance" and self.grouping == "none"

    @cached_property
    def asked(self) -> dict[str, Q]:
        chosen, authors = self.chosen, self.chosen.get("author", [])
        asked = {name: condition(chosen[name]) for name, condition in _CONDITIONS.items() if name in chosen}
        if authors and self.is_joint:
            asked["author"] = conditions.by_authors(authors, jointly=True)
        if flags := chosen.get("during_membership"):
            asked["during_membership"] = _either(conditions.during_membership(authors), flags)
        return asked

    def without(self, *names: str) -> QuerySet[Paper]:
        """The papers that pass every other filter, in no order."""
        papers: QuerySet[Paper] = self.queryset.none() if self.errors else self.queryset
        return papers.filter(*(condition for name, condition in self.asked.items() if name not in names))

    def filter_queryset(self, queryset: QuerySet[Paper]) -> QuerySet[Paper]:
        return self.without().order_by(*self._order())

    def best_matches(self, count: int) -> list[int]:
        """The ids that `qs` starts with, where it `is_ranked`."""
        return search.best_matches(self.without().order_by(_AMONG_EQUAL_MATCHES, "id"), self.search_text, count)

    def _order(self) -> list[Any]:
        """It ends in the id, so that no paper changes pages between two requests."""
        sorts: dict[str, list[Any]] = {
            "date": ["-sort_date", "title_key"],
            "oldest": [F("year").asc(nulls_last=True), "sort_date", "title_key"],
            "title": ["title_key", "-sort_date"],
        }
        order = sorts.get(self.sorting) or [search.relevance(self.search_text).desc(), _AMONG_EQUAL_MATCHES]
        if self.grouping == "year" and self.sorting not in ("date", "oldest"):
            order.insert(0, F("year").desc(nulls_last=True))
        elif self.grouping == "type":
            order.insert(0, Case(*(When(type=type_, then=rank) for rank, type_ in enumerate(PAPER_TYPES))))
        elif self.grouping == "venue":
            label = Coalesce(NullIf("venue__short_name", Value(""), output_field=TextField()), "venue__name")
            order[:0] = [Lower(label).asc(nulls_last=True), "venue_id"]
        return [*order, "id"]


def _either(condition: Q, flags: list[bool]) -> Q:
    if len(flags) > 1:
        return Q()
    # A plain NOT would drop the papers for which the condition comes out as NULL.
    return condition if flags[0] else Q(Case(When(condition, then=False), default=True))


def valid_filter(params: QueryDict, within: QuerySet[Paper]) -> PaperFilter:
    paper_filter = PaperFilter(params, within)
    if paper_filter.problems:
        raise BadFilterError(" ".join(paper_filter.problems))
    return paper_filter
