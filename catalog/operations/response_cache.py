"""Keeps visitors' responses in Django's cache, under keys that change whenever anything public does."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from http import HTTPStatus

from django.conf import settings
from django.core.cache import caches
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.http.response import ResponseHeaders
from django.utils.translation import get_language

# The request headers that can change the response at one URL.
NEGOTIATED = ("Accept", "HX-Request", "HX-Target", "HX-Boosted", "HX-History-Restore-Request")
_KEYED_BY = {name.lower() for name in (*NEGOTIATED, "Accept-Encoding")}
# The largest body that each of the caches takes. With their numbers of entries, this bounds their size. They are
# two, so that a crawl through all papers' pages does not push out the whole list, which takes seconds to make.
MAX_BYTES = {"pages": 2**19, "lists": 2**25}


def is_visitors(request: HttpRequest) -> bool:
    """Tell whether a request only reads, and gets what anyone would. One with a session may be an editor's."""
    return (
        request.method in ("GET", "HEAD")
        and not request.path_info.startswith(("/admin/", "/healthz", "/static/"))
        and settings.SESSION_COOKIE_NAME not in request.COOKIES
    )


def key_of(request: HttpRequest, state: str) -> str:
    """Return a key that two requests share only if they get the same response."""
    facts = (state, request.build_absolute_uri(), get_language(), [request.headers.get(name) for name in NEGOTIATED])
    takes_gzip = "gzip" in request.headers.get("Accept-Encoding", "")
    return hashlib.sha256(repr((*facts, takes_gzip)).encode()).hexdigest()


def stored_response(key: str) -> HttpResponseBase | None:
    for name in MAX_BYTES:
        with suppress(OSError):
            if stored := caches[name].get(key):
                headers, body = stored
                response = HttpResponse(body) if isinstance(body, bytes) else FileResponse(body)
                response.headers = ResponseHeaders(headers)
                response.is_from_cache = True  # type: ignore[union-attr]
                return response
    return None


class ResponseCacheMiddleware:
    """Answers a visitor's repeated request without running its view. It needs RevisitMiddleware before it."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response
        for name in MAX_BYTES:  # The program, its settings or a template may have changed since the last start.
            with suppress(OSError):
                caches[name].clear()

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not is_visitors(request):
            return self.get_response(request)
        # The state was read before the papers are, so a response is never older than its key says.
        key = key_of(request, request.catalogue_state)  # type: ignore[attr-defined]
        if stored := stored_response(key):
            return stored
        response = self.get_response(request)
        if request.method == "GET" and _is_for_everyone(response) and not hasattr(response, "is_from_cache"):
            if isinstance(response, HttpResponse):
                _store(key, dict(response.headers), response.content)
            elif isinstance(response, StreamingHttpResponse) and not isinstance(response, FileResponse):
                response.streaming_content = _storing(key, dict(response.headers), iter(response))
        return response


def _is_for_everyone(response: HttpResponseBase) -> bool:
    varies_with = set(response.get("Vary", "").lower().replace(",", " ").split())
    is_private = any(word in response.get("Cache-Control", "") for word in ("private", "no-store"))
    return response.status_code == HTTPStatus.OK and varies_with <= _KEYED_BY and not (is_private or response.cookies)


def _storing(key: str, headers: dict[str, str], chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Pass the chunks on, and store the response once the last of them has come."""
    kept, size = [], 0
    for chunk in chunks:
        yield chunk
        kept.append(chunk)
        size += len(chunk)
        if size > max(MAX_BYTES.values()):
            kept.clear()
    if kept:
        _store(key, headers, b"".join(kept))


def _store(key: str, headers: dict[str, str], body: bytes) -> None:
    if name := next((name for name, most in MAX_BYTES.items() if len(body) <= most), None):
        with suppress(OSError):  # With a full disk, the site goes on without its cache.
            caches[name].set(key, (headers | {"Content-Length": str(len(body))}, body))
