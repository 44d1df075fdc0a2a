import re
from typing import Any

from django.db.models import QuerySet
from django_filters import BooleanFilter, Filter, MultipleChoiceFilter
from rest_framework.exceptions import ParseError
from rest_framework.filters import BaseFilterBackend
from rest_framework.request import Request

from catalog.browsing.filters import NARROWING, BadFilterError, PaperFilter, valid_filter
from catalog.browsing.parameters import MAX_VALUES, UNDATED
from catalog.models import Author, Authorship, Paper

# An empty value is as good as none, since that is what a form sends.
_MONTH = "^([0-9]{4}(-(0?[1-9]|1[0-2]))?)?$"
_PATTERNS = {"year": f"^([0-9]{{1,4}}|{UNDATED})?$", "from": _MONTH, "to": _MONTH}


class PaperFilters(BaseFilterBackend):
    """The site's own filters. Authors and venues are narrowed to those of the papers that match."""

    def filter_queryset(self, request: Request, queryset: QuerySet[Any], view: Any) -> QuerySet[Any]:
        try:
            chosen = valid_filter(request.query_params, Paper.objects.public())
        except BadFilterError as error:
            raise ParseError(str(error)) from error
        for name, pattern in _PATTERNS.items():  # The filters forgive stray characters, which the schema does not.
            if not all(re.fullmatch(pattern, value) for value in request.query_params.getlist(name)):
                raise ParseError(f"{name}: the value has a space or an invisible character in it.")
        if queryset.model is Paper:
            papers: QuerySet[Paper] = chosen.qs
            return papers
        if not chosen.chosen.keys() & set(NARROWING):
            return queryset
        if queryset.model is Author:
            return queryset.filter(pk__in=Authorship.objects.filter(paper__in=chosen.without()).values("author"))
        return queryset.filter(pk__in=chosen.without().values("venue"))

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        """drf-spectacular would look for each filter's type among the model's fields, which most of them are not."""
        return [
            {
                "name": name,
                "in": "query",
                "allowEmptyValue": True,
                "description": _description(each),
                "schema": _schema(name, each),
            }
            for name, each in PaperFilter.get_filters().items()
        ]


def _description(filter_: Filter) -> str:
    return str(filter_.extra.get("help_text") or f"{filter_.label}.")


def _schema(name: str, filter_: Filter) -> dict[str, Any]:
    value: dict[str, Any] = {"type": "boolean" if isinstance(filter_, BooleanFilter) else "string"}
    if choices := filter_.extra.get("choices"):
        value["enum"] = [choice for choice, _ in choices]
    if name in _PATTERNS:
        value["pattern"] = _PATTERNS[name]
    return (
        {"type": "array", "items": value, "maxItems": MAX_VALUES}
        if isinstance(filter_, MultipleChoiceFilter)
        else value
    )
