from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import patch_vary_headers
from django.utils.http import content_disposition_header

from catalog.browsing.filters.filterset import BadFilterError
from catalog.models import Paper
from catalog.publishing.errors import BadOptionError
from catalog.publishing.exports import BY_EXTENSION, Export, export, export_matching
from catalog.publishing.reports.options import ReportOptions
from catalog.publishing.site_url import base_url

from .endpoints import public_endpoint, refusal
from .pages.reports import report_page
from .shortcuts import moved, public_object_or_404

_DIALECTS = ("bibtex", "biblatex")


@public_endpoint()
def export_list(request: HttpRequest, extension: str) -> HttpResponseBase:
    try:
        file = export_matching(request.GET, _format_name(request, extension), base=base_url(request))
    except (BadFilterError, BadOptionError) as error:
        # Someone who followed a link gets the report page, on which the choice can be corrected.
        is_browser = "text/html" in request.headers.get("Accept", "")
        response = report_page(request, str(error)) if is_browser else refusal(error)
        patch_vary_headers(response, ["Accept"])
        return response
    return _download(request, file)


@public_endpoint()
def export_paper(request: HttpRequest, slug: str, extension: str) -> HttpResponseBase:
    paper = public_object_or_404("papers", slug)
    if paper.slug != slug:
        return moved(request, paper.slug)
    try:
        format_name, options = _format_name(request, extension), ReportOptions.from_query(request.GET)
        file = export(
            Paper.objects.filter(pk=paper.pk), format_name, options=options, base=base_url(request), name=slug
        )
    except BadOptionError as error:
        return refusal(error)
    return _download(request, file)


def _format_name(request: HttpRequest, extension: str) -> str:
    if extension not in BY_EXTENSION:
        raise Http404
    if extension != "bib":
        return BY_EXTENSION[extension].name
    dialect = request.GET.get("dialect") or "bibtex"
    if dialect not in _DIALECTS:
        raise BadOptionError("dialect: write bibtex or biblatex.")
    return dialect


def _download(request: HttpRequest, file: Export) -> StreamingHttpResponse:
    response = StreamingHttpResponse(() if request.method == "HEAD" else file.chunks, content_type=file.media_type)
    response["Content-Disposition"] = content_disposition_header(True, file.file_name) or ""
    response["X-Robots-Tag"] = "noindex"
    return response
