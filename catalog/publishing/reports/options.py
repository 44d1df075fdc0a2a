"""A report's options, as a query string gives them, and the structure that its writers take."""

from dataclasses import dataclass
from typing import Self

from django.core.exceptions import ValidationError
from django.http import QueryDict

from catalog.browsing.filters.values import parse_flag

from ..citations.spans import Span
from ..errors import BadOptionError

DEFAULT_STYLE = "apa"
MAX_REPORT_PAPERS = 2000  # citeproc-py is slow, and anyone may ask.


@dataclass(frozen=True, slots=True, kw_only=True)
class ReportOptions:
    style: str = DEFAULT_STYLE
    group: str = "none"  # One of the filter's GROUPS.
    numbered: bool = True
    bold_members: bool = True
    max_papers: int | None = MAX_REPORT_PAPERS

    @classmethod
    def from_query(cls, params: QueryDict, group: str = "none") -> Self:
        return cls(
            style=params.get("style", "").strip() or DEFAULT_STYLE,
            group=group,
            numbered=_switch(params, "numbered"),
            bold_members=_switch(params, "bold"),
        )


def _switch(params: QueryDict, name: str) -> bool:
    """Return a flag, which is on by default. The last value counts, so that a checkbox can follow a hidden field."""
    try:
        return parse_flag(params.get(name, "").strip() or "true")
    except ValidationError as error:
        raise BadOptionError(f"{name}: {error.message}") from None


@dataclass(frozen=True, slots=True)
class Section:
    heading: str  # Empty where the list is not grouped.
    first_number: int  # Numbers run on through the sections, so that each entry can be referred to.
    entries: list[list[Span]]


@dataclass(frozen=True, slots=True)
class Report:
    title: str
    sections: list[Section]
    numbered: bool
