"""The error responses, the limit on uploads and the health check."""

import sys
from collections.abc import Callable
from http import HTTPStatus

from django.conf import settings
from django.core.exceptions import DisallowedHost, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views import defaults
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from catalog.bibliography.limits import FORM_BYTES, MAX_IMPORT_BYTES, MAX_UPLOADED_BYTES
from catalog.browsing.display.numbers import thousands
from catalog.models import Catalogue
from catalog.operations.faults import fault_behind

_MAX_VISITOR_BYTES = 2**20


def server_error(request: HttpRequest) -> HttpResponse:
    """Answer an uncaught exception, even from middleware, with advice if it is a known fault of the machine."""
    fault = fault_behind(sys.exception())
    if fault is None:
        return defaults.server_error(request)
    response = _refusal(fault.status, str(fault.message))
    response["Retry-After"] = "30"
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        message = _("This site is not set up for this address. Whoever runs it can name it in PUBSHELF_BASE_URL.")
    elif isinstance(exception, TooManyFilesSent):
        files = thousands(settings.DATA_UPLOAD_MAX_NUMBER_FILES or 0)
        message = _("An upload may hold %s files. Send them in parts.") % files
    else:
        message = _("The request is malformed, or too large.")
    return _refusal(HTTPStatus.BAD_REQUEST, message)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Answer a request that failed the CSRF check."""
    message = _(
        "The form is too old, or cookies are blocked. Nothing was changed. Go back, reload it and send it again."
    )
    return _refusal(HTTPStatus.FORBIDDEN, message)


class UploadLimitMiddleware:
    """Refuses a request that is too large, before its body is read."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        length = request.headers.get("Content-Length", "")
        size = int(length) if length.isdecimal() else 0
        may_send_pdfs = size > MAX_IMPORT_BYTES and request.user.is_staff  # Only editors send them by the hundred.
        limit = MAX_UPLOADED_BYTES if may_send_pdfs else MAX_IMPORT_BYTES
        if size > limit + FORM_BYTES:
            megabytes = limit // 2**20
            message = _("An upload may hold %s MB. Nothing was changed. Send it in parts.") % megabytes
        elif size > _MAX_VISITOR_BYTES and not request.user.is_authenticated:
            message = _("Only an editor or a member may send more than 1 MB. If you are one, log in again.")
        else:
            return self.get_response(request)
        return _refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)


def _refusal(status: HTTPStatus, message: str) -> HttpResponse:
    # The template gets no request, so that no context processor queries the database.
    return HttpResponse(render_to_string("operations/refusal.html", {"message": message}), status=status)


@never_cache
@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    Catalogue.current()  # Fails, and so answers 503, where the database does not answer.
    return HttpResponse("ok\n", content_type="text/plain")
