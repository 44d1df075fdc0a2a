from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from catalog.bibliography.folding import tidy
from catalog.browsing import directories
from catalog.browsing.group_pages.overview import selection_of
from catalog.browsing.list_page.listing import Listing
from catalog.browsing.stats_page.networks import coauthors
from catalog.browsing.stats_page.statistics import statistics
from catalog.browsing.suggestions import suggestions
from catalog.models import Author, Venue
from catalog.views.shortcuts import moved, public_object_or_404, render_page


def _list_page(request: HttpRequest, template: str, listing: Listing, **context: Any) -> HttpResponse:
    return render_page(request, template, listing.url.path, listing.paging, listing=listing, **context)


@require_safe
def papers(request: HttpRequest) -> HttpResponse:
    return _list_page(request, "pages/papers.html", Listing(request.GET, reverse("papers")), section="papers")


@require_safe
def author(request: HttpRequest, slug: str) -> HttpResponse:
    person = public_object_or_404("authors", slug)
    assert isinstance(person, Author)
    if person.slug != slug:
        return moved(request, person.slug)
    listing = Listing(request.GET, person.get_absolute_url(), person)
    context = {"author": person.translated, "network": coauthors(person), "selection": selection_of(person)}
    return _list_page(request, "pages/author.html", listing, section="authors", **context)


@require_safe
def venue(request: HttpRequest, slug: str) -> HttpResponse:
    series = public_object_or_404("venues", slug)
    assert isinstance(series, Venue)
    if series.slug != slug:
        return moved(request, series.slug)
    listing = Listing(request.GET, series.get_absolute_url(), series)
    workshops = Venue.objects.public().filter(parent=series).order_by("-paper_count", "slug")
    return _list_page(request, "pages/venue.html", listing, venue=series, workshops=workshops, section="venues")


@require_safe
def stats(request: HttpRequest) -> HttpResponse:
    listing = Listing(request.GET, reverse("stats"))
    charts = statistics(listing) if listing.total else None
    return _list_page(request, "pages/stats.html", listing, charts=charts, section="stats")


@require_safe
def authors(request: HttpRequest) -> HttpResponse:
    path = reverse("authors")
    index = directories.author_directory(request.GET, path)
    members, alumni = directories.members(request.GET) if index.paging.is_first else ([], [])
    people = {"members": members, "alumni": alumni}
    return render_page(request, "pages/authors.html", path, index.paging, index=index, section="authors", **people)


@require_safe
def venues(request: HttpRequest) -> HttpResponse:
    path = reverse("venues")
    index = directories.venue_directory(request.GET, path)
    return render_page(request, "pages/venues.html", path, index.paging, index=index, section="venues")


@require_safe
def suggest(request: HttpRequest) -> HttpResponse:
    """Send the options for the search box, which suggestions.js shows below it."""
    response = render(request, "pages/suggestions.html", {"groups": suggestions(tidy(request.GET.get("q", "")))})
    response["X-Robots-Tag"] = "noindex"
    return response
