"""The helpers that the public views share."""

from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.shortcuts import render
from django.urls import reverse

from catalog.browsing.lookups import by_slug
from catalog.browsing.paging import Paging
from catalog.members.ownership import member_of
from catalog.models import Author, Paper, Project, Topic, User, Venue
from catalog.publishing.site_url import base_url

KINDS: dict[str, Any] = {"papers": Paper, "authors": Author, "venues": Venue, "projects": Project, "topics": Topic}


def public_object_or_404(kind: str, slug: str) -> Any:
    """Return the public object of one of the KINDS with this slug, or an earlier one."""
    obj = by_slug(KINDS[kind].objects.public(), [slug]).get(slug)
    if obj is None:
        raise Http404
    return obj


def is_editor(request: HttpRequest) -> bool:
    """Tell whether the request may see hidden papers. A visitor's leaves the session alone, and so stays cacheable."""
    return settings.SESSION_COOKIE_NAME in request.COOKIES and request.user.has_perm("catalog.view_paper")


def logged_in_member(request: HttpRequest) -> Author | None:
    """Return the member who is logged in, if one is. Like `is_editor`, this leaves a visitor's session alone."""
    has_session = settings.SESSION_COOKIE_NAME in request.COOKIES
    return member_of(request.user) if has_session and isinstance(request.user, User) else None


def is_static(request: HttpRequest) -> bool:
    """Tell whether a page is rendered for `pubshelf build`, and so must do without a server."""
    return getattr(request, "is_static", False)


def moved(request: HttpRequest, slug: str) -> HttpResponsePermanentRedirect:
    """Redirect to the same view and query, under the present slug."""
    match = request.resolver_match
    assert match is not None
    query = request.GET or None
    return HttpResponsePermanentRedirect(reverse(match.view_name, kwargs=match.kwargs | {"slug": slug}, query=query))


def origin(request: HttpRequest) -> str:
    """Return what goes before a path from `reverse()` to make it absolute."""
    base = urlsplit(base_url(request))
    return f"{base.scheme}://{base.netloc}"


def render_page(
    request: HttpRequest, template: str, path: str, paging: Paging | None = None, **context: Any
) -> HttpResponse:
    """Render the page at `path`. Only it and its further pages are for search engines, not its filtered forms."""
    is_plain = not request.GET.keys() - {"page"} and (paging is None or paging.page is not None)
    canonical = paging.url_of(paging.page.number) if is_plain and paging and paging.page else path
    site = origin(request)
    context |= {
        "origin": site,
        "canonical": site + canonical,
        "paging": paging,
        "is_editor": is_editor(request),
        "logged_in_member": logged_in_member(request),
        "is_static": is_static(request),
    }
    return render(request, template, context | {"is_narrowed": bool(paging and not is_plain)})
