"""Choosing a request's language."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase
from django.utils import translation

from catalog.browsing.languages import language_of, warn_of_missing_translations


class LanguageMiddleware:
    """Takes the language from the path alone, so that one address is the same page for everyone, with no cookie."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response
        warn_of_missing_translations()

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        # It stays active afterwards, since a streamed response is written only then.
        translation.activate(language_of(request.path_info))
        return self.get_response(request)
