"""How many of a list's papers have each year, type, author and so on."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from anyascii import anyascii
from django.db.models import Count, F, Model, Q, QuerySet

from catalog.bibliography.folding import slug_of, tidy
from catalog.models import Author, Authorship, Paper, Project, Topic, Venue
from catalog.store.prepared import fetch, id_list
from catalog.store.shortlists import short_list_limit

from .filters import PaperFilter

MAX_FIND_WORDS = 6

Sql = tuple[str, Sequence[Any]]

_KINDS: dict[str, type[Model]] = {"author": Author, "venue": Venue, "topic": Topic, "project": Project}
_TIES: dict[str, type[Model]] = {"author": Authorship, "topic": Paper.topics.through, "project": Paper.projects.through}


class Cell(NamedTuple):
    year: int | None
    type: str
    status: str
    papers: int


class Tally:
    """Years, types and statuses, from one query. Each is counted without its own filter, whose values add up."""

    def __init__(self, chosen: PaperFilter) -> None:
        names = Cell._fields[:3]
        self._chosen = {names.index(name): chosen.chosen[name] for name in names if name in chosen.chosen}
        self._rows = list(chosen.without(*names).values_list(*names).annotate(papers=Count("*")))

    def _passing(self, ignoring: int | None = None) -> list[Any]:
        rows = self._rows
        for column, values in self._chosen.items():
            rows = rows if column == ignoring else [row for row in rows if row[column] in values]
        return rows

    def by(self, name: str) -> Counter[Any]:
        column, counts = Cell._fields.index(name), Counter[Any]()
        for row in self._passing(ignoring=column):
            counts[row[column]] += row[-1]
        return counts

    @property
    def cells(self) -> list[Cell]:
        return [Cell(*row) for row in self._passing()]

    @cached_property
    def total(self) -> int:
        return sum(row[-1] for row in self._passing())


class PaperSet:
    """Listed papers, to be counted by what they are tied to. None means all of them, whose counts are stored.

    Counting starts from the papers, except for the authors of a long list, where it starts from the busiest of them.
    In the SQL, `+ 0` keeps SQLite from also looking rows up by that column, for every pair of a paper and a thing.
    """

    def __init__(self, papers: QuerySet[Paper] | None, at_least: int = 0) -> None:
        self._papers, self._at_least = papers, at_least

    def most_frequent(self, name: str, limit: int, among: Q | None = None) -> list[tuple[Any, int]]:
        """Authors, venues, topics or projects, with their counts."""
        model = _KINDS[name]
        condition = (Q(is_hidden=False) if name == "topic" else Q()) & (among or Q())
        if self._papers is None:
            counts = dict(_busiest(name, condition, limit))
        elif name == "venue":
            counts = self._venues(model._base_manager.filter(among) if among else None, limit)
        elif self._is_counted_from_authors(name):
            counts = self._count_busiest(name, condition, limit)
        else:
            counts = self._count(name, _ids_of(model._base_manager.filter(condition)) if among else None, limit)
        sql = f"SELECT * FROM {model._meta.db_table} WHERE id IN ({id_list(counts)})"
        found = {thing.pk: thing for thing in model._base_manager.raw(sql)} if counts else {}
        return [(found[id_], count) for id_, count in counts.items() if id_ in found]

    def teams(self, authors: Collection[Author]) -> list[tuple[int, int]]:
        """The ids of each paper and each of these authors who is on it."""
        papers, params = self._sql
        ties = f"SELECT paper_id, author_id FROM {Authorship._meta.db_table}"
        ids = id_list(author.pk for author in authors)
        return fetch(f"{ties} WHERE author_id IN ({ids}) AND paper_id + 0 IN ({papers}) ORDER BY 2, 1", params)

    @cached_property
    def _queryset(self) -> QuerySet[Paper]:
        return Paper.objects.listed() if self._papers is None else self._papers

    @cached_property
    def _short_list(self) -> list[tuple[int, int | None]] | None:
        limit = short_list_limit()
        if self._at_least > limit:
            return None
        rows: list[Any] = list(self._queryset.values_list("id", "venue_id")[: limit + 1])
        return rows if len(rows) <= limit else None

    @cached_property
    def _sql(self) -> Sql:
        if self._short_list is None:
            return _ids_of(self._queryset)
        return id_list(row[0] for row in self._short_list) or "NULL", ()

    def _venues(self, among: "QuerySet[Any] | None", limit: int) -> dict[int, int]:
        counts: dict[Any, int]
        if self._short_list is None:
            counts = dict(self._queryset.values_list(F("venue_id") + 0).annotate(papers=Count("*")))
        else:
            counts = Counter(row[1] for row in self._short_list)
        ids = counts.keys() - {None} if among is None else counts.keys() & set(among.values_list("id", flat=True))
        return {id_: counts[id_] for id_ in sorted(ids, key=lambda id_: (-counts[id_], id_))[:limit]}

    def _is_counted_from_authors(self, name: str) -> bool:
        return name == "author" and self._short_list is None

    def _count_busiest(self, name: str, condition: Q, limit: int) -> dict[int, int]:
        """No one has more papers in a list than in the whole catalogue, so most need no counting."""
        enough = max(limit * 8, 60)
        busiest = _busiest(name, condition, enough)
        counts = self._count(name, (id_list(id_ for id_, _ in busiest), ()), limit) if busiest else {}
        least = min(counts.values()) if len(counts) == limit else 1
        if len(busiest) < enough or least > busiest[-1][1]:
            return counts
        return self._count(name, _ids_of(_KINDS[name]._base_manager.filter(condition, paper_count__gte=least)), limit)

    def _count(self, name: str, among: Sql | None, limit: int) -> dict[int, int]:
        paper, thing = (
            ("paper_id + 0", f"{name}_id") if self._is_counted_from_authors(name) else ("paper_id", f"{name}_id + 0")
        )
        papers, params = self._sql
        if among is not None:
            things, more_params = among
            wanted, params = f"IN ({things})", [*params, *more_params]
        else:
            wanted = (
                f"NOT IN (SELECT id FROM {Topic._meta.db_table} WHERE is_hidden)" if name == "topic" else "IS NOT NULL"
            )
        rows = fetch(
            f"SELECT {name}_id, COUNT(*) FROM {_TIES[name]._meta.db_table} WHERE {paper} IN ({papers}) "
            f"AND {thing} {wanted} GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT {limit:d}",
            params,
        )
        return dict(rows)


def _busiest(name: str, condition: Q, limit: int) -> list[tuple[int, int]]:
    """Ids and stored counts."""
    return fetch(*_busiest_sql(name, condition, limit))


@lru_cache(maxsize=64)
def _busiest_sql(name: str, condition: Q, limit: int) -> Sql:
    things = _KINDS[name]._base_manager.filter(condition, paper_count__gt=0).order_by("-paper_count", "id")
    return things.values_list("id", "paper_count")[:limit].query.sql_with_params()


def _ids_of(things: "QuerySet[Any]") -> Sql:
    return things.values_list("id").query.sql_with_params()


def named(name: str, text: str) -> Q:
    """The authors, venues, topics or projects whose name has each of these words, whatever its accents."""
    condition = Q()
    for word in tidy(text[:200]).replace(",", " ").split()[:MAX_FIND_WORDS]:
        if name == "author":
            also_known = Q(former_name__icontains=word, replaces_printed_name=False)
            condition &= Q(sort_name__contains=anyascii(word).lower() or word) | also_known
        else:
            in_name = Q(name__icontains=word) | Q(slug__contains=slug_of(word) or word)
            condition &= in_name | Q(short_name__icontains=word) if name == "venue" else in_name
    return condition


def with_ids(things: Collection[Model]) -> Q:
    return Q(pk__in=[thing.pk for thing in things])


class Counts:
    """A filtered list's counts, each worked out once."""

    def __init__(self, chosen: PaperFilter) -> None:
        self._filter = chosen
        self._sets: dict[str, PaperSet] = {}

    @cached_property
    def tally(self) -> Tally:
        return Tally(self._filter)

    def papers(self, ignoring: str = "") -> PaperSet:
        """The list as it would be without one of its filters."""
        ignoring = ignoring if ignoring in self._filter.asked else ""
        if ignoring not in self._sets:
            is_filtered = self._filter.asked.keys() - {ignoring}
            self._sets[ignoring] = PaperSet(self._filter.without(ignoring) if is_filtered else None, self.tally.total)
        return self._sets[ignoring]
