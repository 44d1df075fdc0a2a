"""Papers that a reader of one may also want."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from django.db.models import Count, QuerySet

from catalog.bibliography.folding import folded_words
from catalog.models import Authorship, Paper

MAX_RELATED = 5
MAX_CANDIDATES = 30
MAX_TIES = 30  # Of thousands of authors, the first will do.

BRIEF = ("id", "slug", "title", "title_text", "year", "venue__name", "venue__short_name")


def related_papers(
    paper: Paper, author_ids: Sequence[int], topic_ids: Sequence[int], other_than: Collection[int]
) -> list[dict[str, Any]]:
    """Among those that share authors or topics with it, by how many, and by the words that their titles share."""
    shared: Counter[int] = Counter()
    if author_ids:
        shared.update(_sharing(Authorship.objects.filter(author__in=author_ids[:MAX_TIES])))
    if topic_ids:
        shared.update(_sharing(Paper.topics.through.objects.filter(topic__in=topic_ids[:MAX_TIES])))
    ids = shared.keys() - {paper.pk, *other_than}
    if not ids:
        return []
    words = _telling_words(paper.title_text)

    def closeness(row: dict[str, Any]) -> tuple[int, int, int]:
        distance = abs((row["year"] or 0) - (paper.year or 0))
        return min(shared[row["id"]], 4) + len(words & _telling_words(row["title_text"])), -distance, row["id"]

    return sorted(Paper.objects.listed().filter(pk__in=ids).values(*BRIEF), key=closeness, reverse=True)[:MAX_RELATED]


def _sharing(ties: "QuerySet[Any]") -> dict[int, int]:
    return dict(ties.values_list("paper_id").annotate(ties=Count("*")).order_by("-ties", "-paper_id")[:MAX_CANDIDATES])


def _telling_words(title: str) -> set[str]:
    return {word[:6] for word in folded_words(title) if len(word) > 4}
