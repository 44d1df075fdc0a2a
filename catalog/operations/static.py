"""Static files straight from the package, with no collecting step, yet cached for ever."""

import hashlib
from functools import cache
from pathlib import Path

from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage
from django.http import HttpRequest, HttpResponseBase
from whitenoise.middleware import WhiteNoiseMiddleware
from whitenoise.responders import StaticFile


class VersionedStorage(StaticFilesStorage):
    """Django's static storage, with a hash of each file's content in its URL. Its own hashing needs collectstatic."""

    def url(self, name: str | None) -> str:
        version = _version(name) if name else ""
        return f"{super().url(name)}?v={version}" if version else super().url(name)


@cache
def _version(name: str) -> str:
    found = finders.find(name)
    return hashlib.sha256(Path(found).read_bytes()).hexdigest()[:12] if found and Path(found).is_file() else ""


class StaticFilesMiddleware(WhiteNoiseMiddleware):  # type: ignore[misc]
    def serve(self, static_file: StaticFile, request: HttpRequest) -> HttpResponseBase:
        response: HttpResponseBase = super().serve(static_file, request)
        if "v" in request.GET and request.GET["v"] == _version(request.path_info.removeprefix(self.static_prefix)):
            response["Cache-Control"] = "max-age=31536000, public, immutable"
        return response
