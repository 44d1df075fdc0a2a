"""The other papers that a paper's page leads to: its other versions, and those that its reader may also want."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet
from django.utils.safestring import SafeString, mark_safe

from catalog.bibliography.folding import folded_words
from catalog.bibliography.richtext import RichText
from catalog.models import Authorship, Paper
from catalog.store.prepared import IDS, prepared

from .addresses import url_pattern

MAX_RELATED = 5
MAX_CANDIDATES = 12
MAX_TIES = 30  # Of thousands of authors, the first will do.

_BRIEF = ("id", "slug", "title", "title_text", "year", "venue__short_name", "venue__name")


class Mention(NamedTuple):
    id: int
    url: str
    title: SafeString
    source: str


def _sharing(ties: "QuerySet[Any]") -> "QuerySet[Any, Any]":
    counted: QuerySet[Any, Any] = ties.values_list("paper_id").annotate(ties=Count("*"))
    return counted.order_by("-ties", "-paper_id")[:MAX_CANDIDATES]


_sharing_authors = prepared(lambda: _sharing(Authorship.objects.filter(author__in=IDS)))
_sharing_topics = prepared(lambda: _sharing(Paper.topics.through.objects.filter(topic__in=IDS)))
_listed = prepared(lambda: Paper.objects.listed().filter(pk__in=IDS).values_list(*_BRIEF))
_versions = prepared(
    lambda: Paper.objects.public().filter(Q(pk__in=IDS) | Q(published_version__in=IDS)).values_list(*_BRIEF)
)


def other_versions(paper: Paper) -> list[Mention]:
    return [_mention(*row) for row in sorted(_versions([paper.published_version_id or paper.pk])) if row[0] != paper.pk]


def related_papers(
    paper: Paper, author_ids: Sequence[int], topic_ids: Sequence[int], other_than: Collection[int]
) -> list[Mention]:
    """Among those that share authors or topics with it, by how many, and by the words that their titles share."""
    shared = Counter[int](dict(_sharing_authors(author_ids[:MAX_TIES])))
    shared.update(dict(_sharing_topics(topic_ids[:MAX_TIES])))
    words = _telling_words(paper.title_text)

    def closeness(row: tuple[Any, ...]) -> tuple[int, int, int]:
        id_, _, _, title, year, *_ = row
        return min(shared[id_], 4) + len(words & _telling_words(title)), -abs((year or 0) - (paper.year or 0)), id_

    candidates = _listed(shared.keys() - {paper.pk, *other_than})
    return [_mention(*row) for row in sorted(candidates, key=closeness, reverse=True)[:MAX_RELATED]]


def _telling_words(title: str) -> set[str]:
    return {word[:6] for word in folded_words(title) if len(word) > 4}


def _mention(id_: int, slug: str, title: str, _text: str, year: int | None, short_name: str, name: str) -> Mention:
    source = ", ".join(filter(None, [short_name or name, str(year or "")]))
    return Mention(id_, url_pattern("paper").format(slug), mark_safe(RichText(title).as_html()), source)
