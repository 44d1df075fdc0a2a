"""Helpers for the endpoints that programs use: any origin may read them, and their errors are plain text."""

from collections.abc import Callable, Iterable
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import patch_vary_headers
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

View = Callable[..., HttpResponseBase]


def any_origin(view: View) -> View:
    """Let other sites' scripts read a view. Use it only on one that changes nothing and answers everyone alike."""

    @wraps(view)
    def open_view(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        response: HttpResponseBase
        if request.method == "OPTIONS" and "Access-Control-Request-Method" in request.headers:
            # CORS always allows GET, HEAD and POST, and these views take no other method.
            response = HttpResponse(status=HTTPStatus.NO_CONTENT, headers={"Access-Control-Allow-Headers": "*"})
        else:
            response = view(request, *args, **kwargs)
        response["Access-Control-Allow-Origin"] = "*"
        return response

    return open_view


def refusal(message: object, status: int = HTTPStatus.BAD_REQUEST) -> HttpResponse:
    """Return an error response in plain text."""
    return HttpResponse(f"{message}\n", content_type="text/plain; charset=utf-8", status=status)


def public_endpoint(*, methods: tuple[str, ...] = ("GET", "HEAD"), negotiates: bool = False) -> Callable[[View], View]:
    """Return a decorator that opens a view to any origin, without CSRF checks. `negotiates` adds Vary: Accept."""

    def decorate(view: View) -> View:
        @wraps(view)
        def respond(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            try:
                response = view(request, *args, **kwargs)
            except Http404:
                if "text/html" in request.headers.get("Accept", ""):
                    raise
                response = refusal("There is nothing at this address.", HTTPStatus.NOT_FOUND)
            if negotiates:
                patch_vary_headers(response, ["Accept"])
            return response

        return csrf_exempt(any_origin(require_http_methods(methods)(respond)))

    return decorate


def preferred_type(request: HttpRequest, offered: Iterable[str]) -> str | None:
    """Return the offered media type that Accept rates highest, the first if several do, or None if it takes none.

    Django's own negotiation fails on a `charset` or `profile`, and lets `*/*` outvote `q=0`.
    """
    rated: dict[str, float] = {}
    for part in (request.headers.get("Accept") or "*/*").lower().split(","):
        media_type, *parameters = (piece.strip() for piece in part.split(";"))
        quality = next((piece[2:] for piece in parameters if piece.startswith("q=")), "1")
        rated[media_type] = float(quality) if quality.replace(".", "", 1).isdecimal() else 1

    def rating(media_type: str) -> tuple[float, int]:
        ranges = enumerate((media_type, media_type.partition("/")[0] + "/*", "*/*"))
        return next(((rated[name], -vagueness) for vagueness, name in ranges if name in rated), (0, 0))

    best = max(offered, key=rating)
    return best if rating(best)[0] > 0 else None


def not_acceptable(offered: Iterable[str]) -> HttpResponse:
    return refusal(f"This is available as {', '.join(offered)}.", HTTPStatus.NOT_ACCEPTABLE)
