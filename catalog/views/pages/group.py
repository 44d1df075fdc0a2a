"""The pages that present the group: its overview, its projects and its topics."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from catalog.bibliography.dates import MAX_YEAR
from catalog.browsing.group_pages.overview import Overview
from catalog.browsing.group_pages.themes import cards_of, people_of
from catalog.browsing.list_page.listing import Listing
from catalog.browsing.paging import Paging
from catalog.browsing.urls import ListUrl
from catalog.models import Project, Topic
from catalog.views.shortcuts import moved, public_object_or_404, render_page

TOPICS_A_PAGE = 600


@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    return render_page(request, "pages/overview.html", reverse("overview"), overview=Overview(), section="overview")


@require_safe
def projects(request: HttpRequest) -> HttpResponse:
    cards = cards_of(Project.objects.public().order_by("-paper_count", "name"))
    # A project with a start and no end is still running.
    cards.sort(key=lambda card: (not card.theme.is_featured, -(card.last_year or (MAX_YEAR if card.first_year else 0))))
    return render_page(request, "pages/projects.html", reverse("projects"), cards=cards, section="projects")


@require_safe
def topics(request: HttpRequest) -> HttpResponse:
    public, path = Topic.objects.public().filter(paper_count__gt=0), reverse("topics")
    paging = Paging(ListUrl(path), request.GET.get("page", ""), public.count(), TOPICS_A_PAGE)
    context: dict[str, Any] = {
        "cards": cards_of(public.filter(is_featured=True).order_by("name")) if paging.is_first else [],
        "topics": public.order_by("-paper_count", "slug")[paging.rows],
    }
    return render_page(request, "pages/topics.html", path, paging, section="topics", **context)


@require_safe
def theme(request: HttpRequest, kind: str, slug: str) -> HttpResponse:
    """Show a project or a topic, with its papers."""
    found = public_object_or_404(kind, slug)
    assert isinstance(found, Project | Topic)
    if found.slug != slug:
        return moved(request, found.slug)
    listing = Listing(request.GET, found.get_absolute_url(), found)
    context: dict[str, Any] = {
        "theme": found.translated,
        "card": cards_of([found])[0],
        "people": people_of(found),
        "listing": listing,
    }
    return render_page(request, "pages/theme.html", listing.url.path, listing.paging, section=kind, **context)
