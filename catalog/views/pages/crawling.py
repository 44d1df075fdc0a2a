"""What search engines are told."""

from django.core.paginator import InvalidPage, Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.html import escape
from django.views.decorators.http import require_safe

from catalog.browsing.addresses import url_pattern
from catalog.models import Author, Paper, Venue
from catalog.views.shortcuts import origin

SITEMAP_LIMIT = 50_000  # The protocol's.


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    return render(request, "pages/robots.txt", {"origin": origin(request)}, content_type="text/plain; charset=utf-8")


@require_safe
def sitemap(request: HttpRequest) -> HttpResponse:
    """One file, or past the limit an index of several."""
    pages, site = Paginator(_places(), SITEMAP_LIMIT), escape(origin(request))
    if pages.num_pages > 1 and "page" not in request.GET:
        parts = (f"<sitemap><loc>{site}{reverse('sitemap')}?page={n}</loc></sitemap>" for n in pages.page_range)
        return _xml("sitemapindex", "\n".join(parts))
    try:
        places = pages.page(request.GET.get("page", 1))
    except InvalidPage:
        raise Http404 from None
    urls = (f"<url><loc>{site}{path}</loc>{f'<lastmod>{day}</lastmod>' if day else ''}</url>" for path, day in places)
    return _xml("urlset", "\n".join(urls))


def _places() -> list[tuple[str, str]]:
    """Each page's path, and for a paper the day of its last change."""
    places = [(reverse(name), "") for name in ("papers", "authors", "venues", "stats")]
    url = url_pattern("paper")
    papers = Paper.objects.public().order_by("id").values_list("slug", "updated_at")
    places += [(url.format(slug), changed.date().isoformat()) for slug, changed in papers]
    for name, objects in (("author", Author.objects.public()), ("venue", Venue.objects.public())):
        url = url_pattern(name)
        places += [(url.format(slug), "") for slug in objects.order_by("id").values_list("slug", flat=True)]
    return places


def _xml(root: str, content: str) -> HttpResponse:
    opening = f'<?xml version="1.0" encoding="UTF-8"?>\n<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
    return HttpResponse(f"{opening}\n{content}\n</{root}>\n", content_type="application/xml")
