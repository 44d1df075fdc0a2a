"""How many of a list's papers have each value. A facet's own filter is left out, since its values add to each other."""

from collections import Counter
from collections.abc import Collection
from typing import Any, NamedTuple

from anyascii import anyascii
from django.db.models import Count, Model, Q, QuerySet

from catalog.bibliography.folding import slug_of, tidy
from catalog.models import Author, Authorship, Paper, Project, Topic, Venue

from .filters import PaperFilter

MAX_FIND_WORDS = 6

_KINDS: dict[str, type[Model]] = {"author": Author, "venue": Venue, "topic": Topic, "project": Project}
_TIES: dict[str, type[Model]] = {"author": Authorship, "topic": Paper.topics.through, "project": Paper.projects.through}


class Cell(NamedTuple):
    year: int | None
    type: str
    status: str
    papers: int


class Tally:
    """Years, types and statuses, from one query."""

    def __init__(self, chosen: PaperFilter) -> None:
        names = Cell._fields[:3]
        self._chosen = {name: chosen.chosen[name] for name in names if name in chosen.chosen}
        self._cells = [Cell(*row) for row in chosen.without(*names).values_list(*names).annotate(papers=Count("*"))]

    def cells(self, ignoring: str = "") -> list[Cell]:
        cells = self._cells
        for name, values in self._chosen.items():
            cells = cells if name == ignoring else [cell for cell in cells if getattr(cell, name) in values]
        return cells

    def by(self, name: str) -> Counter[Any]:
        counts: Counter[Any] = Counter()
        for cell in self.cells(ignoring=name):
            counts[getattr(cell, name)] += cell.papers
        return counts

    @property
    def total(self) -> int:
        return sum(cell.papers for cell in self.cells())


def most_frequent(
    name: str, papers: QuerySet[Paper] | None, limit: int, among: Q | None = None
) -> list[tuple[Any, int]]:
    """Authors, venues, topics or projects with their counts. None means all listed papers: those are stored."""
    things: QuerySet[Any] = _KINDS[name]._base_manager.filter(among or Q(), paper_count__gt=0)
    things = things.filter(is_hidden=False) if name == "topic" else things
    if papers is None:
        return [(thing, thing.paper_count) for thing in things.order_by("-paper_count", "id")[:limit]]
    if name in ("topic", "project") and not things.exists():
        return []
    ties: QuerySet[Any] = papers if name == "venue" else _TIES[name]._base_manager.filter(paper__in=papers.values("pk"))
    if among:
        ties = ties.filter(**{f"{name}__in": things})
    elif name == "topic":
        ties = ties.exclude(topic__in=Topic.objects.filter(is_hidden=True))
    column = f"{name}_id"
    counted = ties.values_list(column).annotate(among=Count(column)).order_by("-among", column)
    counts = {id_: count for id_, count in counted[:limit] if count}
    found = things.in_bulk(counts)
    return [(found[id_], count) for id_, count in counts.items() if id_ in found]


def named(name: str, text: str) -> Q:
    """The authors, venues, topics or projects whose name has each of these words, whatever its accents."""
    condition = Q()
    for word in tidy(text[:200]).replace(",", " ").split()[:MAX_FIND_WORDS]:
        if name == "author":
            condition &= Q(sort_name__contains=anyascii(word).lower()) | Q(
                former_name__icontains=word, replaces_printed_name=False
            )
        else:
            in_name = Q(name__icontains=word) | Q(slug__contains=slug_of(word) or word)
            condition &= in_name | Q(short_name__icontains=word) if name == "venue" else in_name
    return condition


def with_ids(things: Collection[Model]) -> Q:
    return Q(pk__in=[thing.pk for thing in things])
