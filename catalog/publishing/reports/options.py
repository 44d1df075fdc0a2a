"""What a query string may say of a report, beside its filters."""

from dataclasses import dataclass
from typing import Self

from django.http import QueryDict

DEFAULT_STYLE = "apa"
MAX_REPORT_PAPERS = 2000  # citeproc-py is slow, and anyone may ask.
_SWITCHES = dict.fromkeys(["1", "true", "yes", "on"], True) | dict.fromkeys(["0", "false", "no", "off"], False)


class ReportError(Exception):
    """The message says what to change."""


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
    """On unless it is turned off. The last value counts, so that a checkbox can follow a hidden field."""
    value = params.get(name, "").strip().lower() or "1"
    if value not in _SWITCHES:
        raise ReportError(f"{name}: write 1 or 0.")
    return _SWITCHES[value]
