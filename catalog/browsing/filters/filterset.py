"""The one FilterSet, behind every list, facet, export, feed, embed, chart and API call."""

from dataclasses import replace
from typing import Any

import django_filters
from django.core.exceptions import ValidationError
from django.db.models import Case, F, OuterRef, Q, QuerySet, Subquery, TextField, Value, When
from django.db.models.functions import Coalesce, Lower, NullIf
from django.forms import Form
from django.http import QueryDict
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from catalog.browsing.kinds import KIND_ORDER
from catalog.browsing.lookups import by_slug
from catalog.models import CitationCount, Paper, SiteSettings
from catalog.models.papers import PAPER_TYPES
from catalog.store.search import Match, Search

from .table import FILTERS, PARAMETERS, Parameter
from .values import ValuesField, one_of, refusal

_AMONG_EQUAL_MATCHES = "-sort_date"


class BadFilterError(ValueError):
    """A query string that cannot be used. The message names each parameter that is wrong, and why."""


class _ValuesFilter(django_filters.Filter):  # type: ignore[misc]
    field_class = ValuesField


class PaperFilter(django_filters.FilterSet):  # type: ignore[misc]
    """The papers that a query string asks for. `qs` has them in order. With a bad value it is empty."""

    def __init__(self, params: QueryDict, papers: QuerySet[Paper], default_match: Match = Match.ALL) -> None:
        super().__init__(params, papers)
        self._default_match = default_match

    @classmethod
    def get_filters(cls) -> dict[str, django_filters.Filter]:
        return {
            name: _ValuesFilter(name, label=each.label, parse=one_of(each.choices) if each.choices else each.parse)
            for name, each in PARAMETERS.items()
        }

    @cached_property
    def form(self) -> Form:
        """Return the cleaned form, with a Search for each text of `q`, and the object for each slug."""
        form: Form = super().form
        form.full_clean()
        match = Match((form.cleaned_data.get("match") or [self._default_match])[-1])
        form.cleaned_data["q"] = [Search(text, match) for text in form.cleaned_data.get("q", ())]
        for name, parameter in PARAMETERS.items():
            if parameter.model and (slugs := form.cleaned_data.get(name)):
                try:
                    form.cleaned_data[name] = self._objects(parameter, parameter.model.objects, slugs)
                except ValidationError as error:
                    form.add_error(name, error)
        return form

    def _objects(self, parameter: Parameter, manager: Any, slugs: list[str]) -> list[Any]:
        """Return the objects with these slugs. One that is not public is unknown, unless the papers at hand have it."""
        found = by_slug(manager.public(), slugs)
        for slug in (slug for slug in slugs if slug not in found):
            obj = by_slug(manager.filter(parameter.visible), [slug]).get(slug)
            if obj is None or not self.queryset.filter(parameter.condition_for({parameter.name: [obj]})).exists():
                raise refusal(_("The catalogue has no “%(value)s”."), slug)
            found[slug] = obj
        return list(dict.fromkeys(found[slug] for slug in slugs))

    @property
    def problems(self) -> list[str]:
        return [f"{name}: {message}" for name, messages in self.errors.items() for message in messages]

    @cached_property
    def values(self) -> dict[str, list[Any]]:
        """Return the cleaned values of each parameter that was given: years, dates, flags, authors and so on."""
        return {name: values for name, values in self.form.cleaned_data.items() if values}

    @property
    def is_joint(self) -> bool:
        return self.values.get("author_match", [])[-1:] == ["all"]

    @cached_property
    def search(self) -> Search:
        """Return the search that orders the papers and marks their matches. It has the words of every `q`."""
        searches: list[Search] = self.values.get("q", [])
        if len(searches) == 1:
            return searches[0]
        return replace(searches[0], text=" ".join(map(str, searches))) if searches else Search("")

    @property
    def search_text(self) -> str:
        return self.search.text

    @cached_property
    def sorting(self) -> str:
        asked: str = self.values.get("sort", ["relevance"])[-1]
        if asked == "citations" and not SiteSettings.current().shows_citation_counts:
            return "date"
        return "date" if asked == "relevance" and not self.search_text else asked

    @property
    def grouping(self) -> str:
        asked: str = self.values.get("group", ["year" if self.sorting in ("date", "oldest") else "none"])[-1]
        return asked

    @property
    def is_ranked(self) -> bool:
        return self.sorting == "relevance" and self.grouping == "none"

    @cached_property
    def conditions(self) -> dict[str, Q]:
        return {name: each.condition_for(self.values) for name, each in FILTERS.items() if name in self.values}

    def without(self, *names: str) -> QuerySet[Paper]:
        """Return the papers that pass every filter but these, in no order. With no names, every filter applies."""
        papers: QuerySet[Paper] = self.queryset.none() if self.errors else self.queryset
        return papers.filter(*(condition for name, condition in self.conditions.items() if name not in names))

    def filter_queryset(self, queryset: QuerySet[Paper]) -> QuerySet[Paper]:
        return self.without().order_by(*self._order())

    def best_matches(self, count: int) -> list[int]:
        """Return the ids that `qs` starts with, if it `is_ranked`."""
        return self.search.first(self.without().order_by(_AMONG_EQUAL_MATCHES, "id"), count)

    def _order(self) -> list[Any]:
        """Return the ordering. It ends in the id, so that no paper changes pages between two requests."""
        sorts: dict[str, list[Any]] = {
            "date": ["-sort_date", "title_key"],
            "oldest": [F("year").asc(nulls_last=True), "sort_date", "title_key"],
            "title": ["title_key", "-sort_date"],
        }
        if self.sorting == "citations":
            counts = CitationCount.objects.filter(paper=OuterRef("pk"), doi=Lower(OuterRef("doi")))
            sorts["citations"] = [Subquery(counts.values("count")).desc(nulls_last=True), *sorts["date"]]
        order = sorts.get(self.sorting) or [self.search.relevance.desc(), _AMONG_EQUAL_MATCHES]
        if self.grouping == "year" and self.sorting not in ("date", "oldest"):
            order.insert(0, F("year").desc(nulls_last=True))
        elif self.grouping == "type":
            order.insert(0, Case(*(When(type=type_, then=rank) for rank, type_ in enumerate(PAPER_TYPES))))
        elif self.grouping == "category":
            order[:0] = KIND_ORDER
        elif self.grouping == "venue":
            label = Coalesce(NullIf("venue__short_name", Value(""), output_field=TextField()), "venue__name")
            order[:0] = [Lower(label).asc(nulls_last=True), "venue_id"]
        return [*order, "id"]


def valid_filter(params: QueryDict, within: QuerySet[Paper]) -> PaperFilter:
    """Return the filter of a query string, or raise BadFilterError."""
    paper_filter = PaperFilter(params, within)
    if paper_filter.problems:
        raise BadFilterError(" ".join(paper_filter.problems))
    return paper_filter
