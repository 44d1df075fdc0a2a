from contextlib import suppress
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import get_language
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from catalog.models import Paper, SiteSettings
from catalog.publishing.errors import BadOptionError
from catalog.store.reading.records import public_records

from .shortcuts import is_static, moved, public_object_or_404


@require_safe
@vary_on_headers("HX-Request")
def cite(request: HttpRequest, slug: str) -> HttpResponse:
    """Show a paper's citations, as a whole page or as a fragment for htmx to put into the paper's page."""
    from catalog.publishing.citations.styles import COMMON_STYLES, Style, cached_style  # CSL takes a while to load.

    paper = public_object_or_404("papers", slug)
    if paper.slug != slug:
        return moved(request, paper.slug)
    (record,) = public_records(Paper.objects.filter(pk=paper.pk))
    style, problem = request.GET.get("style", "").strip(), None
    names = [SiteSettings.current().citation_style, *(() if is_static(request) else COMMON_STYLES)]
    citations, language = [], get_language()
    for name in dict.fromkeys(names):
        with suppress(BadOptionError):  # The group's style may not manage this kind of paper.
            citations.append((cached_style if is_static(request) else Style)(name, language).cite(record))
    citations = citations or [Style("apa", language).cite(record)]
    citations = list({citation.style: citation for citation in citations}.values())
    if style:
        try:
            asked = Style(style, language).cite(record)
            citations = [asked, *(citation for citation in citations if citation != asked)]
        except BadOptionError as error:
            problem = error
    template = "publishing/citations.html" if request.headers.get("HX-Request") else "publishing/cite.html"
    context = {
        "paper": paper,
        "citations": citations,
        "style": style,
        "problem": problem,
        "is_static": is_static(request),
    }
    return render(request, template, context, status=HTTPStatus.BAD_REQUEST if problem else HTTPStatus.OK)
