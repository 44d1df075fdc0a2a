"""How many of some papers each author, venue, topic or project has."""

import heapq
from collections import Counter
from collections.abc import Callable, Collection
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

from anyascii import anyascii
from django.db.models import F, Model, Q, QuerySet, Value

from catalog.bibliography.folding import slug_of, tidy
from catalog.models import Author, Authorship, Paper, Project, Topic, Venue
from catalog.store.aggregates import Joined, ids_in
from catalog.store.author_index import NAME_PARTS
from catalog.store.prepared import IDS, Rows, fetch, prepared, prepared_things
from catalog.store.shortlists import short_list_limit

MAX_FIND_WORDS = 6


class _Ties(NamedTuple):
    of_papers: Callable[[Collection[int]], Rows]  # One row, with a thing's id for each of its papers among these.
    papers_of: Callable[[Collection[int]], Rows]  # For each of these things, its id and its papers' ids.


def _ties(rows: Callable[[], Any], column: str) -> _Ties:
    def joined(these: dict[str, object], group: object, ids: str) -> Any:
        return rows().filter(**these).values(group=group).annotate(ids=Joined(ids)).values_list("group", "ids")

    return _Ties(
        prepared(lambda: joined({"paper__in": IDS}, Value(0), column)),
        prepared(lambda: joined({f"{column}__in": IDS}, F(column), "paper")),
    )


_TIES = {
    "author": _ties(Authorship.objects.all, "author"),
    "topic": _ties(lambda: Paper.topics.through.objects.exclude(topic__in=_hidden_topics()), "topic"),
    "project": _ties(Paper.projects.through.objects.all, "project"),
}
_KINDS: dict[str, type[Model]] = {"author": Author, "venue": Venue, "topic": Topic, "project": Project}
_THINGS: dict[str, Callable[..., list[Any]]] = {
    "author": prepared_things(lambda: Author.objects.filter(pk__in=IDS), "slug", "is_member", *NAME_PARTS),
    "venue": prepared_things(lambda: Venue.objects.filter(pk__in=IDS), "slug", "name", "short_name"),
    "topic": prepared_things(lambda: Topic.objects.filter(pk__in=IDS), "slug", "name"),
    "project": prepared_things(lambda: Project.objects.filter(pk__in=IDS), "slug", "name"),
}
_unlisted = prepared(lambda: Paper.objects.filter(is_listed=False).values_list("id"))


def _hidden_topics() -> QuerySet[Topic]:
    return Topic.objects.filter(is_hidden=True)


class PaperSet:
    """Listed papers by their ids. None means all of them, whose counts are stored."""

    def __init__(self, ids: list[int] | None = None, venue_ids: Collection[int] = ()) -> None:
        self._ids = ids
        self._counted = {"venue": Counter(venue_ids)}

    @classmethod
    def of(cls, papers: QuerySet[Paper]) -> Self:
        found = papers.aggregate(ids=Joined("id"), venues=Joined("venue"))
        return cls(ids_in(found["ids"]), ids_in(found["venues"]))

    def most_frequent(self, name: str, limit: int, among: Q | None = None) -> list[tuple[Any, int]]:
        """Authors, venues, topics or projects, with their counts."""
        condition = (Q(is_hidden=False) if name == "topic" else Q()) & (among or Q())
        leaders: list[tuple[int, int]] | None
        if self._ids is None:
            leaders = _busiest(name, condition, limit)
        elif (leaders := self._among_busiest(name, condition, limit)) is None:
            counts: dict[int, int] = self._counts(name)
            if among:
                allowed = _KINDS[name]._base_manager.filter(among).values_list("id", flat=True)
                counts = {id_: counts[id_] for id_ in allowed if id_ in counts}
            leaders = _leaders(counts, limit)
        objects = {obj.pk: obj for obj in _THINGS[name]([id_ for id_, _ in leaders])}
        return [(objects[id_], count) for id_, count in leaders if id_ in objects]

    def by(self, authors: Collection[Author]) -> dict[int, set[int]]:
        """By author's id, the ids of their papers."""
        rows = _TIES["author"].papers_of([author.pk for author in authors])
        if self._ids is None:
            unlisted = {id_ for (id_,) in _unlisted()}
            return {author: set(ids_in(papers)) - unlisted for author, papers in rows}
        return {author: self._id_set.intersection(ids_in(papers)) for author, papers in rows}

    @cached_property
    def _id_set(self) -> set[int]:
        return set(self._ids or ())

    @cached_property
    def _is_long(self) -> bool:
        return len(self._ids or ()) > short_list_limit()

    def _counts(self, name: str) -> Counter[int]:
        if name not in self._counted:
            self._counted[name] = Counter(ids_in(*(ids for _, ids in _TIES[name].of_papers(self._ids or ()))))
        return self._counted[name]

    def _among_busiest(self, name: str, condition: Q, limit: int) -> list[tuple[int, int]] | None:
        """Nobody has more papers in a list than in the whole catalogue, so a long list's leaders are mostly these."""
        if name in self._counted or not self._is_long:
            return None
        enough = max(limit * 8, 60)
        busiest = _busiest(name, condition, enough)
        rows = _TIES[name].papers_of([id_ for id_, _ in busiest])
        leaders = _leaders({id_: len(self._id_set.intersection(ids_in(papers))) for id_, papers in rows}, limit)
        is_certain = len(busiest) < enough or (len(leaders) == limit and leaders[-1][1] > busiest[-1][1])
        return leaders if is_certain else None


def _leaders(counts: dict[int, int], limit: int) -> list[tuple[int, int]]:
    least = max(1, min(heapq.nlargest(limit, counts.values()), default=1))
    ranked = sorted([(-count, id_) for id_, count in counts.items() if count >= least])
    return [(id_, -count) for count, id_ in ranked[:limit]]


def _busiest(name: str, condition: Q, limit: int) -> list[tuple[int, int]]:
    """Ids and stored counts."""
    return fetch(*_busiest_sql(name, condition, limit))


@lru_cache(maxsize=64)
def _busiest_sql(name: str, condition: Q, limit: int) -> tuple[str, tuple[Any, ...]]:
    objects = _KINDS[name]._base_manager.filter(condition, paper_count__gt=0).order_by("-paper_count", "id")
    return objects.values_list("id", "paper_count")[:limit].query.sql_with_params()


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


def with_ids(objects: Collection[Model]) -> Q:
    return Q(pk__in=[obj.pk for obj in objects])
