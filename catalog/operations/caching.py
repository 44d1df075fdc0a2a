"""Middleware that saves traffic, by answering 304 Not Modified and by compressing."""

import hashlib
import re
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase, HttpResponseNotModified
from django.middleware.gzip import GZipMiddleware
from django.template import engines
from django.utils.cache import patch_cache_control
from django.utils.http import parse_etags

from catalog.models import Catalogue

from .response_cache import NEGOTIATED, is_visitors

_PACKED = re.compile(r"image/(?!svg)|font/|application/(pdf|zip|octet-stream|vnd\.openxmlformats)")


class CompressionMiddleware(GZipMiddleware):
    """Gzip middleware that skips partial content and what is compressed already (PDFs, pictures, office files)."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if response.status_code == HTTPStatus.PARTIAL_CONTENT or _PACKED.match(response.get("Content-Type", "")):
            return response
        return super().process_response(request, response)


class RevisitMiddleware:
    """Answers 304 before any view runs. Public responses follow from the catalogue's state, so one query decides."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response
        self._installation = (settings.BASE_URL, _last_change_of_assets())

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not is_visitors(request):
            response = self.get_response(request)
            if settings.SESSION_COOKIE_NAME in request.COOKIES and not request.path_info.startswith("/static/"):
                patch_cache_control(response, private=True, no_cache=True)
            return response
        request.catalogue_state = state = Catalogue.current().state  # type: ignore[attr-defined]
        facts = (state, self._installation, [request.headers.get(name) for name in NEGOTIATED])
        tag = f'W/"{hashlib.sha256(repr(facts).encode()).hexdigest()[:24]}"'
        if tag in parse_etags(request.headers.get("If-None-Match", "")):
            return HttpResponseNotModified(headers={"ETag": tag})
        response = self.get_response(request)
        if response.status_code == HTTPStatus.OK and "no-store" not in response.get("Cache-Control", ""):
            response["ETag"] = tag
            response.setdefault("Cache-Control", "no-cache")  # Browsers revalidate, so an edit shows at once.
        return response


def _last_change_of_assets() -> float:
    """Return when a template or static file last changed. A group's own can change without a new release."""
    folders = [*engines["django"].dirs, *settings.STATICFILES_DIRS]
    return max(
        (path.stat().st_mtime for folder in folders for path in Path(folder).rglob("*") if path.exists()), default=0
    )
