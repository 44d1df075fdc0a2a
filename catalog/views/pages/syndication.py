"""A list away from the site: in another site's page, or in a feed reader."""

from collections.abc import Iterator
from itertools import groupby

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.template.loader import get_template
from django.urls import reverse
from django.views.decorators.clickjacking import xframe_options_exempt

from catalog.browsing.filters.filterset import BadFilterError
from catalog.browsing.filters.values import parse_flag, parse_limit
from catalog.browsing.list_page.feeds import atom_feed
from catalog.browsing.list_page.items import ListItem
from catalog.browsing.list_page.listing import Listing
from catalog.store.bulk import chunks
from catalog.store.search import Match
from catalog.views.endpoints import public_endpoint, refusal
from catalog.views.heavy_requests import in_pieces
from catalog.views.shortcuts import origin

_ITEMS = "<!-- entries -->"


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
    items = listing.item_maker(listing.filter.grouping, origin(request)).items(ids)
    response = in_pieces(request, _pieces(around, items), "text/html; charset=utf-8")
    response["X-Robots-Tag"] = "noindex, indexifembedded"
    return response


def _pieces(around: str, items: Iterator[ListItem]) -> Iterator[str]:
    """Yield the page with the items in its middle, bit by bit, since they may be a whole catalogue."""
    before, _, after = around.partition(_ITEMS)
    template = get_template("embed/entries.html")
    yield before
    for heading, group in groupby(items, lambda item: item.heading):
        for index, part in enumerate(chunks(group, 500)):
            yield template.render({"heading": "" if index else heading, "items": part})
    yield after


@public_endpoint()
def embed_script(request: HttpRequest) -> HttpResponse:
    return render(request, "embed/embed.js", content_type="text/javascript; charset=utf-8")


@public_endpoint()
def feed(request: HttpRequest) -> HttpResponseBase:
    try:
        listing, ids = _whole_list(request)
    except BadFilterError as error:
        return refusal(error)
    return in_pieces(request, atom_feed(listing, ids, origin(request)), "application/atom+xml; charset=utf-8")


def _whole_list(request: HttpRequest) -> tuple[Listing, list[int]]:
    listing = Listing(request.GET, reverse("papers"), default_match=Match.ALL)
    if listing.filter.problems:
        raise BadFilterError(" ".join(listing.filter.problems))
    try:
        limit = parse_limit(request.GET.get("limit", ""))
    except ValidationError as error:
        raise BadFilterError(f"limit: {error.message}") from None
    return listing, list(listing.filter.qs.values_list("id", flat=True)[:limit])
