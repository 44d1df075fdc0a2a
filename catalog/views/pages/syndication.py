"""A list away from the site: in another site's page, or in a feed reader."""

from collections.abc import Iterator
from itertools import groupby

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render
from django.template.loader import get_template
from django.urls import reverse
from django.views.decorators.clickjacking import xframe_options_exempt

from catalog.browsing.entries import Entry
from catalog.browsing.feeds import atom_feed
from catalog.browsing.filters import BadFilterError
from catalog.browsing.listing import Listing
from catalog.browsing.parameters import parse_flag, parse_limit
from catalog.store.bulk import chunks
from catalog.views.endpoints import public_endpoint, refusal
from catalog.views.shortcuts import origin

_ENTRIES = "<!-- entries -->"


@xframe_options_exempt
@public_endpoint()
def embed(request: HttpRequest) -> HttpResponseBase:
    try:
        listing, ids = _whole_list(request)
        is_framed = parse_flag(request.GET.get("frame") or "false")
    except BadFilterError as error:
        return refusal(error)
    except ValidationError as error:
        return refusal(f"frame: {error.message}")
    context = {"origin": origin(request), "listing": listing, "is_empty": not ids}
    around = get_template("embed/frame.html" if is_framed else "embed/fragment.html").render(context)
    entries = listing.entry_maker(listing.filter.grouping, origin(request)).entries(ids)
    response = StreamingHttpResponse(_pieces(around, entries), content_type="text/html; charset=utf-8")
    response["X-Robots-Tag"] = "noindex, indexifembedded"
    return response


def _pieces(around: str, entries: Iterator[Entry]) -> Iterator[str]:
    """A whole catalogue goes out bit by bit."""
    before, _, after = around.partition(_ENTRIES)
    template = get_template("embed/entries.html")
    yield before
    for heading, group in groupby(entries, lambda entry: entry.heading):
        for index, part in enumerate(chunks(group, 500)):
            yield template.render({"heading": "" if index else heading, "entries": part})
    yield after


@public_endpoint()
def embed_script(request: HttpRequest) -> HttpResponse:
    return render(request, "embed/embed.js", content_type="text/javascript; charset=utf-8")


@public_endpoint()
def feed(request: HttpRequest) -> HttpResponse:
    try:
        listing, ids = _whole_list(request)
    except BadFilterError as error:
        return refusal(error)
    return HttpResponse(atom_feed(listing, ids, origin(request)), content_type="application/atom+xml; charset=utf-8")


def _whole_list(request: HttpRequest) -> tuple[Listing, list[int]]:
    listing = Listing(request.GET, reverse("papers"))
    if listing.filter.problems:
        raise BadFilterError(" ".join(listing.filter.problems))
    try:
        limit = parse_limit(request.GET.get("limit", ""))
    except ValidationError as error:
        raise BadFilterError(f"limit: {error.message}") from None
    return listing, list(listing.filter.qs.values_list("id", flat=True)[:limit])
