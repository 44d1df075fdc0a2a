"""What search engines are told."""

from typing import Any

from django.core.paginator import InvalidPage, Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import translation
from django.views.decorators.http import require_safe

from catalog.browsing.languages import root_of, site_languages
from catalog.browsing.urls import url_maker
from catalog.models import Author, Paper, Project, Topic, Venue
from catalog.views.shortcuts import is_static, origin

SITEMAP_LIMIT = 50_000  # This is the protocol's limit.


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    context = {"origin": origin(request), "is_static": is_static(request), "roots": [*map(root_of, site_languages())]}
    return render(request, "pages/robots.txt", context, content_type="text/plain; charset=utf-8")


@require_safe
def sitemap(request: HttpRequest) -> HttpResponse:
    """Send the sitemap or, past the limit, an index of its parts."""
    places = []
    for language in site_languages():
        with translation.override(language):
            places += _places()
    pages = Paginator(places, SITEMAP_LIMIT)
    context: dict[str, Any] = {"origin": origin(request)}
    if pages.num_pages > 1 and "page" not in request.GET:
        context["parts"] = pages.page_range
    else:
        try:
            context["places"] = pages.page(request.GET.get("page", 1))
        except InvalidPage:
            raise Http404 from None
    return render(request, "pages/sitemap.xml", context, content_type="application/xml")


def _places() -> list[tuple[str, str]]:
    """Return each page's path, and for a paper the day of its last change."""
    places = [
        (reverse(name), "") for name in ("papers", "overview", "authors", "venues", "projects", "topics", "stats")
    ]
    url = url_maker("paper")
    papers = Paper.objects.public().order_by("id").values_list("slug", "updated_at")
    places += [(url(slug), changed.date().isoformat()) for slug, changed in papers]
    for model in (Author, Venue, Project, Topic):
        url, objects = url_maker(model.__name__.lower()), model.objects.public()
        places += [(url(slug), "") for slug in objects.order_by("id").values_list("slug", flat=True)]
    return places
