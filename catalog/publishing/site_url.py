"""The catalogue's public URL, for links that are read away from the site."""

from urllib.parse import urljoin

from django.conf import settings
from django.http import HttpRequest
from django.urls import get_script_prefix

_LOCAL_BASE_URL = "http://127.0.0.1:8000/"


def base_url(request: HttpRequest | None = None) -> str:
    """Return the site's URL with a trailing slash: the configured one, else the request's, else `serve`'s default."""
    if settings.BASE_URL:
        return str(settings.BASE_URL)
    return request.build_absolute_uri(get_script_prefix()) if request else _LOCAL_BASE_URL


def absolute_url(path: str, request: HttpRequest | None = None) -> str:
    """Return the absolute URL for a path that `reverse()` or `static()` gave."""
    return urljoin(base_url(request), path)
