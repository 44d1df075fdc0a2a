"""The site's own filters, for the API and its schema."""

import re
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.filters import BaseFilterBackend
from rest_framework.request import Request

from catalog.browsing.filters.filterset import BadFilterError, valid_filter
from catalog.browsing.filters.table import PARAMETERS, Parameter
from catalog.browsing.filters.values import MAX_VALUES, parse_flag
from catalog.browsing.lookups import name_matches
from catalog.models import Author, Authorship, Paper


class PaperFilters(BaseFilterBackend):
    """A backend that filters papers, and narrows authors and venues to those of the papers that match."""

    def filter_queryset(self, request: Request, queryset: QuerySet[Any], view: Any) -> QuerySet[Any]:
        try:
            paper_filter = valid_filter(request.query_params, Paper.objects.public())
        except BadFilterError as error:
            raise ParseError(str(error)) from error
        for name, parameter in PARAMETERS.items():  # The filters forgive stray characters, which the schema does not.
            values = filter(None, request.query_params.getlist(name))
            if parameter.pattern and not all(re.fullmatch(parameter.pattern, value) for value in values):
                raise ParseError(f"{name}: the value has a space or an invisible character in it.")
        if queryset.model is Paper:
            papers: QuerySet[Paper] = paper_filter.qs
            return papers
        if not paper_filter.conditions:
            return queryset
        if queryset.model is Author:
            return queryset.filter(pk__in=Authorship.objects.filter(paper__in=paper_filter.without()).values("author"))
        return queryset.filter(pk__in=paper_filter.without().values("venue"))

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        return [
            {
                "name": name,
                "in": "query",
                "allowEmptyValue": True,
                "description": parameter.help_text or f"{parameter.label}.",
                "schema": _schema(parameter),
            }
            for name, parameter in PARAMETERS.items()
        ]


class NameFilter(BaseFilterBackend):
    """A backend that finds authors or venues by name, as the boxes on the site do."""

    def filter_queryset(self, request: Request, queryset: QuerySet[Any], view: Any) -> QuerySet[Any]:
        return queryset.filter(name_matches(queryset.model, request.query_params.get("name", "")))

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        description = _("Words of a name in any order, or their starts.")
        schema = {"type": "string"}
        return [{"name": "name", "in": "query", "allowEmptyValue": True, "description": description, "schema": schema}]


def _schema(parameter: Parameter) -> dict[str, Any]:
    value: dict[str, Any] = {"type": "boolean" if parameter.parse is parse_flag else "string"}
    if parameter.choices:
        value["enum"] = list(parameter.choices)
    if parameter.pattern:
        value["pattern"] = f"^({parameter.pattern})?$"  # An empty value is as good as none, since forms send one.
    takes_several = (parameter.column or parameter.model) and parameter.parse is not parse_flag
    return {"type": "array", "items": value, "maxItems": MAX_VALUES} if takes_several else value
