"""The indexes of authors and of venues."""

from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any

from django.db.models import Case, Count, F, QuerySet, When
from django.db.models.functions import Substr
from django.http import QueryDict
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from catalog.bibliography.folding import tidy
from catalog.bibliography.series import VenueKind
from catalog.models import Author, Venue

from .list_page.facets import Choice
from .lookups import name_matches
from .paging import Paging
from .urls import ListUrl, url_maker

AUTHORS_A_PAGE, VENUES_A_PAGE = 600, 200
OTHER_LETTER = "#"
VENUE_HEADINGS = {
    VenueKind.JOURNAL.value: _("Journals"),
    VenueKind.CONFERENCE.value: _("Conferences"),
    VenueKind.WORKSHOP.value: _("Workshops"),
    VenueKind.PREPRINT_SERVER.value: _("Preprint servers"),
    VenueKind.BOOK.value: _("Books"),
}


@dataclass(frozen=True, slots=True)
class Line:
    heading: str
    label: str
    url: str
    papers: int
    note: str = ""


@dataclass(frozen=True, slots=True)
class Directory:
    find: str
    jumps: list[Choice]  # Each leads to the page and the place where a heading starts.
    lines: list[Line]
    paging: Paging


def members(params: QueryDict) -> tuple[list[Author], list[Author]]:
    """Return the present members and the alumni whose names match the search."""
    found = list(Author.objects.members().filter(name_matches(Author, _find(params))))
    return [member for member in found if not member.is_alumnus], [member for member in found if member.is_alumnus]


def author_directory(params: QueryDict, path: str) -> Directory:
    found = Author.objects.public().filter(name_matches(Author, _find(params)))
    letters = [*ascii_lowercase]
    authors: QuerySet[Any, Any] = found.alias(first=Substr("sort_name", 1, 1))
    authors = authors.annotate(initial=Case(When(first__in=letters, then="first")))
    counts = dict(authors.values_list("initial").annotate(among=Count("*")).order_by())
    sizes = {letter.upper(): counts.get(letter, 0) for letter in letters} | {OTHER_LETTER: counts.get(None, 0)}
    paging, jumps = _paged(params, path, sizes, AUTHORS_A_PAGE)
    rows = authors.order_by(F("initial").asc(nulls_last=True), "sort_name", "id")[paging.rows]
    url = url_maker("author")
    lines = [
        Line((row.initial or OTHER_LETTER).upper(), row.name.inverted, url(row.slug), row.paper_count) for row in rows
    ]
    return Directory(_find(params), jumps, lines, paging)


def venue_directory(params: QueryDict, path: str) -> Directory:
    venues = Venue.objects.public().filter(name_matches(Venue, _find(params)))
    counts = dict(venues.values_list("kind").annotate(among=Count("*")).order_by())
    sizes = {str(label): counts.get(kind, 0) for kind, label in VENUE_HEADINGS.items()}
    paging, jumps = _paged(params, path, sizes, VENUES_A_PAGE)
    by_kind = Case(*(When(kind=kind, then=rank) for rank, kind in enumerate(VENUE_HEADINGS)))
    url = url_maker("venue")
    lines = [
        Line(str(VENUE_HEADINGS[venue.kind]), venue.label, url(venue.slug), venue.paper_count, _long_name(venue))
        for venue in venues.order_by(by_kind, "-paper_count", "slug")[paging.rows]
    ]
    return Directory(_find(params), jumps, lines, paging)


def _long_name(venue: Venue) -> str:
    return "" if venue.name == venue.label else venue.name


def _find(params: QueryDict) -> str:
    return tidy(params.get("q", ""))


def _paged(params: QueryDict, path: str, sizes: dict[str, int], page_size: int) -> tuple[Paging, list[Choice]]:
    url = ListUrl(path, {"q": (_find(params),)} if _find(params) else {})
    paging = Paging(url, params.get("page", ""), sum(sizes.values()), page_size)
    jumps, before = [], 0
    for heading, size in sizes.items():
        if size:
            anchor = f"at-{slugify(heading)}"
            jumps.append(Choice(anchor, heading, f"{paging.url_of(before // page_size + 1)}#{anchor}", papers=size))
        before += size
    return paging, jumps
