"""What /overview/ shows. Where the group has chosen nothing, each part falls back on what the papers say."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import Count, Max, Min, Q, QuerySet
from django.utils.functional import cached_property

from catalog.bibliography.record import PaperType, Status
from catalog.browsing.list_page.items import ItemMaker, ListItem
from catalog.browsing.lookups import by_slug
from catalog.models import Author, Paper, Project, Topic, Venue
from catalog.store.search import Query

from .themes import NO_TYPING_SLIP, Theme, ThemeCard, cards_of

MAX_THEMES, MAX_SELECTED, MAX_RECENT, MAX_AWARDED, MAX_VENUES, MAX_PEOPLE = 6, 9, 6, 5, 6, 24
MIN_PAPERS_OF_A_THEME = 3

# A repository or a draft may be the newest entry, but it is not what a visitor should meet first.
_SHOWN_FIRST = Q(type__in=(PaperType.ARTICLE, PaperType.INPROCEEDINGS, PaperType.BOOK), status=Status.PUBLISHED)


class Figures(NamedTuple):
    papers: int
    first_year: int | None
    last_year: int | None


def items_of(ids: Iterable[int]) -> list[ListItem]:
    return list(ItemMaker("none", Query(), ()).items(ids))


def selection_of(author: Author) -> list[ListItem]:
    """Return the papers that a member has selected for their own page, in their order."""
    papers = by_slug(Paper.objects.public().only("slug", "is_listed", "published_version"), author.selection)
    selected = (papers[slug] for slug in author.selection if slug in papers)
    # As in every list, a preprint gives way to its published version.
    ids = (paper.pk if paper.is_listed else paper.published_version_id for paper in selected)
    return items_of(dict.fromkeys(filter(None, ids)))


class Overview:
    """The parts of the overview. Each is worked out when it is asked for."""

    @cached_property
    def figures(self) -> Figures:
        return Figures(
            **Paper.objects.listed().aggregate(
                papers=Count("*"), first_year=Min("year", filter=NO_TYPING_SLIP), last_year=Max("year")
            )
        )

    @cached_property
    def themes(self) -> list[ThemeCard]:
        """Return the featured projects and topics, else those with a description, else the largest current ones."""
        kinds: list[QuerySet[Any]] = [Project.objects.public(), Topic.objects.public()]
        for chosen, limit in ((Q(is_featured=True), None), (~Q(description=""), MAX_THEMES)):
            themes: list[Theme] = [
                each for kind in kinds for each in kind.filter(chosen).order_by("-paper_count", "id")
            ]
            if themes:
                return cards_of(themes[:limit])
        for kind in kinds:
            cards = cards_of(kind.filter(paper_count__gte=MIN_PAPERS_OF_A_THEME).order_by("-paper_count", "id")[:50])
            if len(cards) >= MAX_THEMES // 2:
                recent = (self.figures.last_year or 0) - 5
                return sorted(cards, key=lambda card: (card.last_year or 0) < recent)[
                    : MAX_THEMES if len(cards) >= MAX_THEMES else 3
                ]
        return []

    @cached_property
    def selected(self) -> list[ListItem]:
        return self._newest(Q(selected=True), MAX_SELECTED)

    @cached_property
    def recent(self) -> list[ListItem]:
        others = ~Q(pk__in=[item.id for item in self.selected]) & ~Q(status=Status.RETRACTED)
        return self._newest(others & _SHOWN_FIRST, MAX_RECENT) or self._newest(others, MAX_RECENT)

    @cached_property
    def awarded(self) -> list[ListItem]:
        return self._newest(~Q(award=""), MAX_AWARDED)

    @cached_property
    def venues(self) -> list[Venue]:
        venues = Venue.objects.public().filter(paper_count__gt=1, is_refereed=True)
        return list(venues.order_by("-paper_count", "id")[:MAX_VENUES])

    @cached_property
    def members(self) -> list[Author]:
        """Return the present members. Those without a position follow by how lately and how much they published."""
        members: QuerySet[Any] = Author.objects.members().annotate(
            latest=Max("authorships__paper__year", filter=Q(authorships__paper__is_listed=True), default=0)
        )
        present = [member for member in members if not member.is_alumnus]
        recent = (self.figures.last_year or 0) - 2
        others = [member for member in present if member.position is None]
        others.sort(key=lambda member: (-min(member.latest, recent), -member.paper_count))
        return [*(member for member in present if member.position is not None), *others][:MAX_PEOPLE]

    @cached_property
    def member_count(self) -> int:
        return Author.objects.members().count()

    @cached_property
    def frequent_authors(self) -> list[Author]:
        authors = Author.objects.filter(paper_count__gt=1, is_organisation=False)
        return list(authors.order_by("-paper_count", "id")[: MAX_PEOPLE // 3])

    def _newest(self, condition: Q, limit: int) -> list[ListItem]:
        papers = Paper.objects.listed().filter(condition).order_by("-sort_date", "title_key", "id")
        return items_of(papers.values_list("id", flat=True)[:limit])
