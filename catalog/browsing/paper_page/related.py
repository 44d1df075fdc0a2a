"""The other papers that a paper's page leads to: its other versions, and those that its reader may also want."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from catalog.bibliography.richtext import RichText
from catalog.models import Paper
from catalog.store.bulk import chunks
from catalog.store.search import related_to

MAX_RELATED = 5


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


def related_papers(paper: Paper, abstract: RichText, other_than: Collection[int]) -> list[Mention]:
    """Return the listed papers that rank highest for this one's title, abstract and authors."""
    ranked = related_to(paper.pk, paper.title_text, abstract.as_plain())
    return mentions_of((id_ for id_ in ranked if id_ not in other_than), MAX_RELATED)


def mentions_of(ranked_ids: Iterable[int], count: int) -> list[Mention]:
    """Return the first of these papers that are listed."""
    mentions: list[Mention] = []
    for ids in chunks(ranked_ids, 2 * count):
        listed = {mention.id: mention for mention in _mentions(Paper.objects.listed().filter(pk__in=ids))}
        mentions += [listed[id_] for id_ in ids if id_ in listed]
        if len(mentions) >= count:
            break
    return mentions[:count]


def _mentions(papers: QuerySet[Paper]) -> list[Mention]:
    return [Mention._make(row) for row in papers.values_list(*Mention._fields)]
