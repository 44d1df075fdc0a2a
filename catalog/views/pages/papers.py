from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.cache import add_never_cache_headers
from django.views.decorators.http import require_safe

from catalog.browsing.lookups import by_slug, paper_with_doi, paper_with_key
from catalog.browsing.paper_page.details import PAGE_FIELDS, PaperDetails
from catalog.browsing.paper_page.metadata import Metadata
from catalog.models import Paper, SiteSettings
from catalog.views.shortcuts import is_editor, moved, origin, render_page


@require_safe
def paper(request: HttpRequest, slug: str) -> HttpResponse:
    found = by_slug(Paper.objects.public().select_related("venue").only(*PAGE_FIELDS), [slug]).get(slug)
    if found is None:
        return _hidden_paper(request, slug)
    if found.slug != slug:
        return moved(request, found.slug)
    return _page_of(request, found)


def _hidden_paper(request: HttpRequest, slug: str) -> HttpResponse:
    if not is_editor(request):
        raise Http404
    response = _page_of(request, get_object_or_404(Paper, slug=slug))
    add_never_cache_headers(response)
    return response


def _page_of(request: HttpRequest, found: Paper) -> HttpResponse:
    site = SiteSettings.current()
    details = PaperDetails(found, site)
    metadata = Metadata(details, origin(request))
    signposts = metadata.signposts()
    context = {"paper": found, "details": details, "record": details.record, "metadata": metadata, "section": "papers"}
    response = render_page(request, "pages/paper.html", details.url, None, site=site, signposts=signposts, **context)
    response["Link"] = ", ".join(map(str, signposts))
    return response


@require_safe
def by_key(request: HttpRequest, key: str) -> HttpResponse:
    return _redirect(paper_with_key(key) or paper_with_key(key.rstrip("/")))


@require_safe
def by_doi(request: HttpRequest, doi: str) -> HttpResponse:
    return _redirect(paper_with_doi(doi) or paper_with_doi(doi.rstrip("/")))


def _redirect(found: Paper | None) -> HttpResponse:
    """Redirect to a paper, but not for good, since an editor may give the key or the DOI to another paper."""
    if found is None:
        raise Http404
    return redirect(found)
