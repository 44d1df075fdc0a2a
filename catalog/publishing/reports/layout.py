"""A report before it has a file format."""

from dataclasses import dataclass

from ..citations.spans import Span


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
