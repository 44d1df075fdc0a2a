from typing import Any
from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from catalog.browsing.paging import Paging
from catalog.publishing.addresses import base_url


def origin(request: HttpRequest) -> str:
    """What goes before a path from `reverse()` to make it absolute."""
    base = urlsplit(base_url(request))
    return f"{base.scheme}://{base.netloc}"


def render_page(
    request: HttpRequest, template: str, path: str, paging: Paging | None = None, **context: Any
) -> HttpResponse:
    """`path` is the page's own. Only it and its further pages are for search engines, not its filtered forms."""
    is_plain = not request.GET.keys() - {"page"} and (paging is None or paging.exists)
    canonical = paging.url(paging.number) if is_plain and paging and paging.number else path
    site = origin(request)
    context |= {"origin": site, "canonical": site + canonical, "paging": paging}
    return render(request, template, context | {"is_narrowed": bool(paging and not is_plain)})
