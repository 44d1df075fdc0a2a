"""Makes the requests for long lists take turns, so that pages and short lists always find a free thread."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from django.core.exceptions import ValidationError
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase, QueryDict, StreamingHttpResponse
from django.urls import ResolverMatch
from django.utils.translation import gettext as _

from catalog.browsing.filters.filterset import PaperFilter
from catalog.browsing.filters.values import parse_limit
from catalog.models import Authorship, Catalogue, Paper
from catalog.operations import response_cache
from catalog.operations.allowance import ALLOWANCE, NoTurnError
from catalog.publishing.exports import BY_EXTENSION, Kind
from catalog.runtime.abandoning import AbandonedError, is_abandoned

from .endpoints import refusal

# A list is short up to these sizes, at which each takes about a fifth of a second.
MAX_SHORT_PAPERS = 300
MAX_SHORT_CITATIONS = 20
MAX_SHORT_NAMES = 5000

RETRY_SECONDS = 10
_CLIENT_CLOSED_REQUEST = 499  # As nginx logs it. Nobody reads the response.


class HeavyRequestMiddleware:
    """Lets a heavy request wait for its turn, which lasts until its response is sent. Refuses it if there is none."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        # Work that changes something is finished, whether or not its editor waits for it.
        has_gone = request.META.get("waitress.client_disconnected") if request.method == "GET" else None
        is_abandoned.set(has_gone or (lambda: False))  # It stays set while a streamed response is sent.
        response = self.get_response(request)
        if isinstance(response, StreamingHttpResponse) and not isinstance(response, FileResponse):
            response.streaming_content = _until_abandoned(iter(response))
        if key := getattr(request, "turn", None):
            response._resource_closers.append(lambda: ALLOWANCE.end_turn(key))  # type: ignore[attr-defined]
        return response

    def process_view(self, request: HttpRequest, view: Any, args: Any, kwargs: Any) -> HttpResponseBase | None:
        assert request.resolver_match is not None
        if request.method not in ("GET", "HEAD") or not _is_heavy(request.resolver_match, request.GET):
            return None
        key = response_cache.key_of(request, state="")
        try:
            if stored := ALLOWANCE.take_turn(key, lambda: _stored_by_now(request)):
                return stored
        except NoTurnError:
            return _too_many()
        except AbandonedError as error:
            return self.process_exception(request, error)
        request.turn = key  # type: ignore[attr-defined]
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return HttpResponse(status=_CLIENT_CLOSED_REQUEST) if isinstance(error, AbandonedError) else None


def in_pieces(request: HttpRequest, pieces: Iterable[str | bytes], content_type: str) -> HttpResponseBase:
    """Return a response that is streamed if the request is heavy, and otherwise whole and with its length."""
    if not hasattr(request, "turn"):
        return HttpResponse(pieces, content_type=content_type)
    return StreamingHttpResponse(() if request.method == "HEAD" else pieces, content_type=content_type)


def _stored_by_now(request: HttpRequest) -> HttpResponseBase | None:
    """Return the response that an equal request has left in the cache while this one waited, if there is one."""
    if not response_cache.is_visitors(request):
        return None
    return response_cache.stored_response(response_cache.key_of(request, Catalogue.current().state))


def _until_abandoned(chunks: Iterable[bytes]) -> Iterator[bytes]:
    with suppress(AbandonedError):
        yield from chunks


def _too_many() -> HttpResponse:
    message = _("The site is busy making other long lists. Try again in %s seconds.") % RETRY_SECONDS
    response = refusal(message, HTTPStatus.TOO_MANY_REQUESTS)
    response["Retry-After"] = str(RETRY_SECONDS)
    response["Access-Control-Allow-Origin"] = "*"
    response["Access-Control-Expose-Headers"] = "Retry-After"
    return response


def _is_heavy(match: ResolverMatch, params: QueryDict) -> bool:
    match match.url_name:
        case "export":
            format_ = BY_EXTENSION.get(match.kwargs["extension"])
            is_report = format_ and format_.kind == Kind.REPORT
            return _is_long(params, is_report=bool(is_report))
        case "report":  # Its preview is short, unless its papers have very many names.
            return _is_long(params, MAX_SHORT_CITATIONS)
        case "feed" | "embed":
            return _is_long(params, _number(params, "limit"))
        case "own-list":
            own = params.copy()
            own[match.kwargs["kind"].removesuffix("s")] = match.kwargs["slug"]
            return _is_long(own, None if match.kwargs["name"] == "papers.bib" else _number(params, "limit"))
        case "api-papers":
            size = _number(params, "page_size") or 50
            return _is_long(params, size, skipping=size * ((_number(params, "page") or 1) - 1))
        case "sitemap":
            return Paper.objects.public()[50 * MAX_SHORT_PAPERS :].exists()  # Its lines take far less work.
    return False


def _is_long(params: QueryDict, limit: int | None = None, *, skipping: int = 0, is_report: bool = False) -> bool:
    """Tell whether a list, or its next `limit` papers, has too many papers or names to be short."""
    most = MAX_SHORT_CITATIONS if is_report else MAX_SHORT_PAPERS
    paper_filter = PaperFilter(params, Paper.objects.public())
    papers = paper_filter.qs if limit else paper_filter.without()
    ids = list(papers.values_list("id", flat=True)[skipping : skipping + min(limit or most + 1, most + 1)])
    return len(ids) > most or Authorship.objects.filter(paper__in=ids)[MAX_SHORT_NAMES:].exists()


def _number(params: QueryDict, name: str) -> int | None:
    try:
        return parse_limit(params.get(name, ""))
    except ValidationError:  # The view refuses it at once, as it does a bad filter.
        return 1
