"""A member's or a project's list as BibTeX, a feed and an embed, at paths that work without a server too."""

from collections.abc import Callable

from django.http import HttpRequest
from django.http.response import HttpResponseBase

from . import exports
from .endpoints import public_endpoint
from .pages import syndication
from .shortcuts import moved, public_object_or_404

_VIEWS: dict[str, Callable[[HttpRequest], HttpResponseBase]] = {
    "papers.bib": lambda request: exports.export_list(request, "bib"),
    "feed.atom": syndication.feed,
    "embed.html": syndication.embed,
}


@public_endpoint()
def own_list(request: HttpRequest, kind: str, slug: str, name: str) -> HttpResponseBase:
    """Answer as the view for any list would, with this author or project as its filter."""
    owner = public_object_or_404(kind, slug)
    if owner.slug != slug:
        return moved(request, owner.slug)
    query = request.GET.copy()
    query[owner._meta.model_name] = slug
    if name == "embed.html":
        query.setdefault("frame", "true")
    request.GET = query  # type: ignore[assignment]
    return _VIEWS[name](request)
