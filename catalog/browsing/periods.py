"""What a report for a period cannot be sure of."""

from typing import NamedTuple

from .addresses import ListUrl
from .filters import PaperFilter


class Doubts(NamedTuple):
    undated: int  # Left out where a period or a year is asked for, and else listed last.
    undated_url: str
    are_undated_left_out: bool
    at_edge: int  # Known only by a year that the period covers in part. They are included.
    edge_years: list[int]


def doubts(chosen: PaperFilter, address: ListUrl) -> Doubts:
    starts, ends = chosen.chosen.get("from", []), chosen.chosen.get("to", [])
    years = {start.year for start in starts if (start.month or 1) > 1} | {
        end.year for end in ends if (end.month or 12) < 12
    }
    return Doubts(
        chosen.without("from", "to", "year").filter(year=None).count(),
        str(address.without("from", "to").setting("year", "undated")),
        bool(starts or ends) or None not in chosen.chosen.get("year", [None]),
        chosen.without().filter(year__in=years, month=None).count(),
        sorted(years),
    )
