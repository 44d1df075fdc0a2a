"""How many of a list's papers have each year, type and status, and which papers they are."""

from collections import Counter
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Count, Q

from catalog.store.aggregates import Joined, ids_in

from .filters import PaperFilter
from .ties import PaperSet

_TALLIED = ("year", "type", "status")


class Cell(NamedTuple):
    year: int | None
    type: str
    status: str
    papers: int


class Counts:
    """A filtered list's counts. A facet is counted without its own filter, whose values add up."""

    def __init__(self, chosen: PaperFilter) -> None:
        self._filter = chosen
        self._sets: dict[str, PaperSet] = {}

    @cached_property
    def total(self) -> int:
        return sum(row[3] for row in self._passing())

    @property
    def cells(self) -> list[Cell]:
        return [Cell(*row[:4]) for row in self._passing()]

    def by(self, name: str) -> Counter[Any]:
        """Year, type or status."""
        column, counts = _TALLIED.index(name), Counter[Any]()
        for row in self._passing(ignoring=name):
            counts[row[column]] += row[3]
        return counts

    def papers(self, ignoring: str = "") -> PaperSet:
        """The list as it would be without one of its filters."""
        ignoring = ignoring if ignoring in self._filter.asked else ""
        if ignoring not in self._sets:
            self._sets[ignoring] = self._papers(ignoring)
        return self._sets[ignoring]

    def _papers(self, ignoring: str) -> PaperSet:
        if not self._filter.asked.keys() - {ignoring}:
            return PaperSet()
        if ignoring:
            return PaperSet.of(self._filter.without(ignoring))
        return PaperSet(ids_in(*(row[4] for row in self._rows)), ids_in(*(row[5] for row in self._rows)))

    @cached_property
    def _rows(self) -> list[tuple[Any, ...]]:
        """Cells, each with the ids and venues of its papers in the list, so that the filters are applied only once."""
        asked = self._filter.asked
        rows = self._filter.without(*_TALLIED).values_list(*_TALLIED).annotate(papers=Count("*"))
        if asked:
            listed = Q(*(asked[name] for name in _TALLIED if name in asked))
            rows = rows.annotate(ids=Joined("id", only=listed), venues=Joined("venue", only=listed))
        return list(rows)

    def _passing(self, ignoring: str = "") -> list[tuple[Any, ...]]:
        rows = self._rows
        for column, name in enumerate(_TALLIED):
            if name != ignoring and (values := self._filter.chosen.get(name)):
                rows = [row for row in rows if row[column] in values]
        return rows
