"""The page for an embed, which site.js shows in a dialog."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from catalog.browsing.list_page.listing import Listing
from catalog.views.shortcuts import render_page


@require_safe
def embed_snippets(request: HttpRequest) -> HttpResponse:
    listing = Listing(request.GET, reverse("papers"))
    embed = listing.export_url.at(reverse("embed"))
    framed = embed.setting("frame", "true")
    context = {"listing": listing, "embed": embed, "framed": framed, "preview": framed.setting("limit", "10")}
    return render_page(request, "pages/embed_snippets.html", reverse("embed-snippets"), None, **context)
