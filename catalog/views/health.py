from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from catalog.models import Catalogue


@never_cache
@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    Catalogue.current()  # Fails, and so answers 503, where the database does not answer.
    return HttpResponse("ok\n", content_type="text/plain")
