"""The order of a report: each paper's heading and label, and the counts. It needs no citation, and so is quick."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count, product
from string import ascii_uppercase
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from catalog.bibliography.folding import tidy
from catalog.bibliography.record import PaperType
from catalog.browsing.kinds import TYPE_KINDS, Kind, kinds_of
from catalog.models import Paper, Venue

from .document import Table

MAX_YEAR_COLUMNS = 6  # More would not fit a page.


class Line(NamedTuple):
    """A paper's place in the report."""

    id: int
    heading: str
    label: str


class _Row(NamedTuple):
    id: int
    year: int | None
    type: str
    venue_id: int | None


class Outline:
    def __init__(self, papers: QuerySet[Paper], group: str, numbering: str) -> None:
        self._rows = [_Row._make(values) for values in papers.values_list(*_Row._fields)]
        self._group, self._numbering = group, numbering

    @cached_property
    def lines(self) -> list[Line]:
        """Return the papers in their order. Those under one heading stand together."""
        groups = defaultdict(list)
        for row in self._rows:
            groups[self._heading(row)].append(row)
        ordered = [(heading, row) for heading, rows in groups.items() for row in rows]
        labels = self._labels([row for _heading, row in ordered])
        return [Line(row.id, heading, label) for (heading, row), label in zip(ordered, labels, strict=True)]

    def counts(self) -> Table:
        """Return the number of papers of each category in each year. Of many years, the earliest share a column."""
        years = sorted({row.year for row in self._rows if row.year})
        apart = years if len(years) <= MAX_YEAR_COLUMNS else years[1 - MAX_YEAR_COLUMNS :]
        columns: dict[int | None, str] = {
            year: str(year) if year in apart else _("Before %(year)d") % {"year": apart[0]} for year in years
        }
        if any(row.year is None for row in self._rows):
            columns[None] = _("Undated")
        by_kind = {str(kind.heading): Counter[str]() for kind in self._kinds.values()}
        for row in self._rows:
            by_kind[str(self._kind(row).heading)][columns[row.year]] += 1
        totals = (_("Total"), sum(by_kind.values(), Counter[str]()))
        names = list(dict.fromkeys(columns.values()))
        return Table(
            [_("Category"), *names, _("Total")],
            [
                [heading, *(str(numbers[name]) for name in names), str(numbers.total())]
                for heading, numbers in (*by_kind.items(), totals)
            ],
        )

    @cached_property
    def _kinds(self) -> dict[int, Kind]:
        return kinds_of(row.id for row in self._rows)

    def _kind(self, row: _Row) -> Kind:
        return self._kinds.get(row.id) or TYPE_KINDS[PaperType(row.type)]

    @cached_property
    def _venues(self) -> dict[int | None, str]:
        return {venue.pk: tidy(str(venue)) for venue in Venue.objects.all()}

    def _heading(self, row: _Row) -> str:
        match self._group:
            case "year":
                return str(row.year or _("Undated"))
            case "type":
                return str(TYPE_KINDS[PaperType(row.type)].heading)
            case "category":
                return str(self._kind(row).heading)
            case "venue":
                return self._venues.get(row.venue_id) or _("No venue")
        return ""

    def _labels(self, rows: list[_Row]) -> Iterator[str]:
        """Yield each row's label. Numbers run on through the groups, so that each entry can be referred to."""
        if self._numbering.startswith("kind"):
            # Under "Conference papers" by type, a workshop paper is a C like the others.
            kinds = [TYPE_KINDS[PaperType(row.type)] if self._group == "type" else self._kind(row) for row in rows]
            letters = _distinct_letters(kinds)
            prefixes = [letters[kind] for kind in kinds]
        else:
            prefixes = ["" for _row in rows]
        totals, seen = Counter(prefixes), Counter[str]()
        for prefix in prefixes:
            seen[prefix] += 1
            number = totals[prefix] + 1 - seen[prefix] if self._numbering.endswith("reverse") else seen[prefix]
            yield "" if self._numbering == "none" else f"{prefix}{number}"


def _distinct_letters(kinds: Iterable[Kind]) -> dict[Kind, str]:
    """Give each kind its own letter or, if an earlier one has that, its initials or more of its name."""
    letters: dict[Kind, str] = {}
    for kind in dict.fromkeys(kinds):
        words = ["".join(filter(str.isalpha, word)).upper() for word in str(kind.heading).split()]
        choices = [kind.letter, "".join(word[:1] for word in words)[:3], "".join(words)[:2], "".join(words)[:3]]
        free = (each for each in chain(choices, _made_up()) if each.isalpha() and each not in letters.values())
        letters[kind] = next(free)
    return letters


def _made_up() -> Iterator[str]:
    return ("X" + "".join(letters) for length in count(0) for letters in product(ascii_uppercase, repeat=length))
