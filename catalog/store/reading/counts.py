"""How many papers each author, venue, topic or project has."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any, TypeVar

from django.db.models import Count, F, Model, Q, QuerySet

from catalog.models import Author, Authorship, Paper
from catalog.store.author_index import NAME_PARTS

M = TypeVar("M", bound=Model)

_BRIEF = {"slug", "name", "short_name", *NAME_PARTS, "is_member", "position", "paper_count", "translations"}


def most_frequent(model: type[M], among: Q, limit: int, rows: "QuerySet[Any]", column: str) -> dict[M, int]:
    """Return the objects that a column of the rows points to most often, with their counts, the largest first."""
    allowed = Q(value__in=model._base_manager.filter(among)) if among else Q(value__isnull=False)
    counted = rows.annotate(value=F(column)).filter(allowed).values_list("value").annotate(count=Count("*"))
    counts = dict(counted.order_by("-count", "value")[:limit])
    objects = _briefly(model).in_bulk(counts)
    return {objects[id_]: count for id_, count in counts.items() if id_ in objects}


def with_most_papers(model: type[M], among: Q, limit: int) -> dict[M, int]:
    """Return the objects with most listed papers in the whole catalogue, by the counts that the store keeps."""
    objects: QuerySet[Any] = _briefly(model).filter(among, paper_count__gt=0).order_by("-paper_count", "id")
    return {obj: obj.paper_count for obj in objects[:limit]}


def _briefly(model: type[M]) -> QuerySet[M]:
    """Return the model's objects with only the fields that it takes to name and link them."""
    return model._base_manager.only(*(field.name for field in model._meta.fields if field.name in _BRIEF))


def papers_by_author(papers: QuerySet[Paper], authors: Collection[Author]) -> dict[int, set[int]]:
    """Return the ids of each author's papers among these, by the author's id."""
    rows = Authorship.objects.filter(author__in=authors, paper__in=papers).values_list("author_id", "paper_id")
    ids = defaultdict(set)
    for author, paper in rows:
        ids[author].add(paper)
    return ids
