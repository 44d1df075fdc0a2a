"""From a slug in an address, present or earlier, to the public thing."""

from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponsePermanentRedirect
from django.urls import reverse

from catalog.browsing.slugs import by_slug
from catalog.models import Author, Paper, Venue

KINDS: dict[str, Any] = {"papers": Paper, "authors": Author, "venues": Venue}


def public_thing(kind: str, slug: str) -> Paper | Author | Venue:
    thing: Paper | Author | Venue | None = by_slug(KINDS[kind].objects.public(), [slug]).get(slug)
    if thing is None:
        raise Http404
    return thing


def is_editor(request: HttpRequest) -> bool:
    """Tell whether the request may see hidden papers. A visitor's leaves the session alone, and so stays cacheable."""
    return settings.SESSION_COOKIE_NAME in request.COOKIES and request.user.has_perm("catalog.view_paper")


def moved(request: HttpRequest, slug: str) -> HttpResponsePermanentRedirect:
    """To the same view and query, under the present slug."""
    match = request.resolver_match
    assert match is not None
    query = request.GET or None
    return HttpResponsePermanentRedirect(reverse(match.view_name, kwargs=match.kwargs | {"slug": slug}, query=query))
