"""The views for an object's identifier, its RDF and its table of properties, laid out as on a D2R server."""

from collections.abc import Iterable
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from catalog.formats.rdf.writing import CatalogueIris, Triple
from catalog.publishing.exports import EXPORT_FORMATS
from catalog.publishing.linked_data.dataset import DESCRIPTION_PREFIXES, dataset_description
from catalog.publishing.linked_data.descriptions import describe
from catalog.publishing.linked_data.properties import property_table
from catalog.publishing.linked_data.serialising import MEDIA_TYPES, SYNTAXES, document
from catalog.publishing.site_url import absolute_url, base_url

from .endpoints import not_acceptable, preferred_type, public_endpoint, refusal
from .shortcuts import moved, public_object_or_404

HTML_TYPES = ("text/html", "application/xhtml+xml")


@public_endpoint(negotiates=True)
def resource(request: HttpRequest, kind: str, slug: str) -> HttpResponse:
    """Redirect from an object's identifier to its page or its RDF, whichever Accept prefers."""
    obj = public_object_or_404(kind, slug)
    if obj.slug != slug:
        return moved(request, obj.slug)
    wanted = preferred_type(request, (*HTML_TYPES, *MEDIA_TYPES))
    if wanted is None:
        return not_acceptable(("text/html", *MEDIA_TYPES))
    target = absolute_url(
        obj.get_absolute_url() if wanted in HTML_TYPES else reverse("data", args=[kind, slug]), request
    )
    return HttpResponseRedirect(target, status=HTTPStatus.SEE_OTHER)


@public_endpoint(negotiates=True)
def data(request: HttpRequest, kind: str, slug: str) -> HttpResponse:
    obj = public_object_or_404(kind, slug)
    if obj.slug != slug:
        return moved(request, obj.slug)
    return rdf_response(request, describe(obj, base_url(request)))


@public_endpoint(negotiates=True)
def void(request: HttpRequest) -> HttpResponse:
    return rdf_response(request, dataset_description(base_url(request)), DESCRIPTION_PREFIXES)


@require_safe
def data_page(request: HttpRequest, kind: str, slug: str) -> HttpResponse:
    obj = public_object_or_404(kind, slug)
    if obj.slug != slug:
        return moved(request, obj.slug)
    base = base_url(request)
    identifier = CatalogueIris(base).resource(kind, slug)
    context = {
        "obj": obj,
        "kind": kind,
        "identifier": str(identifier),
        "table": property_table(identifier, describe(obj, base), base),
        "syntaxes": [EXPORT_FORMATS[name] for name in SYNTAXES],
    }
    return render(request, "publishing/data_page.html", context)


def rdf_response(
    request: HttpRequest, triples: Iterable[Triple], prefixes: dict[str, str] | None = None
) -> HttpResponse:
    """Return triples in the syntax that `format=` names, or else Accept. A link cannot set that header."""
    syntax = request.GET.get("format") or MEDIA_TYPES.get(preferred_type(request, MEDIA_TYPES) or "")
    if syntax is None:
        return not_acceptable(MEDIA_TYPES)
    if syntax not in SYNTAXES:
        return refusal(f"format: write one of {', '.join(SYNTAXES)}.")
    return HttpResponse(document(triples, syntax, prefixes), content_type=EXPORT_FORMATS[syntax].content_type)
