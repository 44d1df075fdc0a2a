"""A report as its writers and its preview take it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ..citations.spans import Span


class Entry(NamedTuple):
    label: str  # Such as "12" or "J3". It is empty in a list without numbers.
    spans: list[Span]


class Section(NamedTuple):
    heading: str  # Empty where the list is not grouped.
    entries: Iterable[Entry]  # They are formatted as they are read, and can be read once.


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    title: str
    details: list[str]  # The lines below the title, such as the grant number and the period.
    counts: Table | None  # Its last row holds the totals.
    notes: list[str]  # They explain the marks on the entries.
    sections: Iterable[Section]
    numbering: str  # One of NUMBERINGS.
    first_number: int  # It is not 1 in a later part of a long report.

    @property
    def counts_up(self) -> bool:
        """Tell whether the labels are 1, 2, 3 and so on, which a format's own numbered list can give."""
        return self.numbering == "running"
