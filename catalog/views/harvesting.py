from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from catalog.publishing.harvesting.verbs import answer
from catalog.publishing.site_url import base_url

from .endpoints import public_endpoint


@never_cache  # A response holds the time at which it was made, from which the next harvest starts.
@public_endpoint(methods=("GET", "HEAD", "POST"))
def oai(request: HttpRequest) -> HttpResponse:
    """Answer a request of OAI-PMH."""
    document = answer(request.POST if request.method == "POST" else request.GET, base_url(request))
    response = HttpResponse(document, content_type="text/xml; charset=utf-8")
    response["X-Robots-Tag"] = "noindex"
    return response
