"""The other papers that a paper's page leads to: its other versions, and those that its reader may also want."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from catalog.bibliography.folding import folded_words
from catalog.bibliography.richtext import RichText
from catalog.models import Authorship, Paper, Topic

MAX_RELATED = 5
MAX_CANDIDATES = 12
MAX_COMPARED = 30  # Of thousands of authors, the members and the first others will do.


class Mention(NamedTuple):
    """Another paper, in brief."""

    id: int
    slug: str
    title: str
    title_text: str
    year: int | None
    venue__short_name: str | None
    venue__name: str | None

    @property
    def url(self) -> str:
        return reverse("paper", args=[self.slug])

    @property
    def title_html(self) -> SafeString:
        return mark_safe(RichText(self.title).as_html())

    @property
    def source(self) -> str:
        return ", ".join(filter(None, [self.venue__short_name or self.venue__name, str(self.year or "")]))


def other_versions(paper: Paper) -> list[Mention]:
    published = paper.published_version_id or paper.pk
    versions = Paper.objects.public().filter(Q(pk=published) | Q(published_version=published))
    return _mentions(versions.exclude(pk=paper.pk).order_by("id"))


def related_papers(paper: Paper, topics: Sequence[Topic], other_than: Collection[int]) -> list[Mention]:
    """Return the papers that share most authors, topics and title words with this one."""
    people = paper.authorships.filter(author__isnull=False).order_by("-author__is_member", "role", "position")
    shared = _most_often_in(Authorship.objects.filter(author__in=people.values("author")[:MAX_COMPARED]))
    shared += _most_often_in(Paper.topics.through.objects.filter(topic__in=topics[:MAX_COMPARED]))
    words = _telling_words(paper.title_text)

    def closeness(other: Mention) -> tuple[int, int, int]:
        in_common = min(shared[other.id], 4) + len(words & _telling_words(other.title_text))
        return in_common, -abs((other.year or 0) - (paper.year or 0)), other.id

    candidates = _mentions(Paper.objects.listed().filter(pk__in=shared.keys() - {paper.pk, *other_than}))
    return sorted(candidates, key=closeness, reverse=True)[:MAX_RELATED]


def _most_often_in(rows: "QuerySet[Any]") -> Counter[int]:
    counts = rows.values_list("paper_id").annotate(shared=Count("*")).order_by("-shared", "-paper_id")
    return Counter(dict(counts[:MAX_CANDIDATES]))


def _mentions(papers: QuerySet[Paper]) -> list[Mention]:
    return [Mention._make(row) for row in papers.values_list(*Mention._fields)]


def _telling_words(title: str) -> set[str]:
    return {word[:6] for word in folded_words(title) if len(word) > 4}
