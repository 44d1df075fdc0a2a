"""What a report for a period cannot be sure of."""

from typing import NamedTuple

from catalog.browsing.filters.filterset import PaperFilter
from catalog.browsing.urls import ListUrl


class Doubts(NamedTuple):
    undated: int  # They are left out where a period or a year is asked for, and else listed last.
    undated_url: str
    are_undated_left_out: bool
    at_edge: int  # They are included, but known only by a year that the period covers in part.
    edge_years: list[int]


def doubts(paper_filter: PaperFilter, url: ListUrl) -> Doubts:
    starts, ends = paper_filter.values.get("from", []), paper_filter.values.get("to", [])
    years = {start.year for start in starts if (start.month or 1) > 1} | {
        end.year for end in ends if (end.month or 12) < 12
    }
    return Doubts(
        paper_filter.without("from", "to", "year").filter(year=None).count(),
        str(url.without("from", "to").setting("year", "undated")),
        bool(starts or ends) or None not in paper_filter.values.get("year", [None]),
        paper_filter.without().filter(year__in=years, month=None).count(),
        sorted(years),
    )
