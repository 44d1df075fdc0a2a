"""The SPARQL 1.1 query protocol, and a page for people at the same URL."""

from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render

from catalog.publishing.linked_data.dataset import DESCRIPTION_PREFIXES, dataset_description
from catalog.publishing.linked_data.serialising import MEDIA_TYPES, SYNTAXES
from catalog.publishing.site_url import base_url
from catalog.publishing.sparql import queries
from catalog.publishing.sparql.examples import example_queries
from catalog.publishing.sparql.queries import QueryError, answer
from catalog.publishing.sparql.tables import GRAPH_TYPE, TABLE_TYPE, result_table

from .endpoints import preferred_type, public_endpoint, refusal
from .linked_data import rdf_response

_TABLE_FORMATS = {
    "json": "application/sparql-results+json",
    "xml": "application/sparql-results+xml",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
}
_TABLE_TYPES = {media_type: media_type for media_type in _TABLE_FORMATS.values()} | {
    "application/json": _TABLE_FORMATS["json"],
    "application/xml": _TABLE_FORMATS["xml"],
}
_GRAPH_FORMATS = {name: syntax.media_type for name, syntax in SYNTAXES.items()}
_GRAPH_TYPES = {media_type: _GRAPH_FORMATS[name] for media_type, name in MEDIA_TYPES.items()}
_BODY_TYPES = ("application/x-www-form-urlencoded", "application/sparql-query", "application/sparql-update")


@public_endpoint(methods=("GET", "HEAD", "POST"), negotiates=True)
def sparql(request: HttpRequest) -> HttpResponse:
    if request.method == "POST" and request.content_type not in _BODY_TYPES:
        return refusal(f"Send a query as {' or '.join(_BODY_TYPES[:2])}.", HTTPStatus.UNSUPPORTED_MEDIA_TYPE)
    is_browser = preferred_type(request, (*_TABLE_TYPES, *_GRAPH_TYPES, "text/html")) == "text/html"
    params = QueryDict(mutable=True)
    try:
        params = _parameters(request)
        if is_browser and "format" not in params:
            return _page(request, params)
        if request.method != "POST" and "query" not in params:
            return rdf_response(request, dataset_description(base_url(request)), DESCRIPTION_PREFIXES)
        return _results(request, params)
    except QueryError as error:
        response = _render(request, params, problem=error) if is_browser else refusal(error)
        response.status_code = error.status
        if error.is_temporary:
            response["Retry-After"] = "5"
        return response


def _parameters(request: HttpRequest) -> QueryDict:
    params = request.GET.copy()
    if request.method == "POST":
        # An escaped character takes up to twelve bytes.
        max_bytes = queries.LIMITS.characters * 12 + 1000
        body = request.read(max_bytes + 1)
        if len(body) > max_bytes:
            raise QueryError("length")
        if request.content_type == "application/x-www-form-urlencoded":
            params.update(QueryDict(body))
        else:
            params.appendlist(str(request.content_type).rpartition("-")[2], body.decode("utf-8-sig", "replace"))
    if "update" in params:
        raise QueryError("update")
    if any(params.getlist("default-graph-uri") + params.getlist("named-graph-uri")):
        raise QueryError("graphs")
    return params


def _results(request: HttpRequest, params: QueryDict) -> HttpResponse:
    if len(params.getlist("query")) != 1:
        raise QueryError("count")

    def media_type(by_name: dict[str, str], offered: dict[str, str]) -> str | None:
        return by_name.get(params.get("format", "")) or offered.get(preferred_type(request, offered) or "")

    results = answer(
        params.get("query", ""),
        base_url(request),
        table_type=media_type(_TABLE_FORMATS, _TABLE_TYPES),
        graph_type=media_type(_GRAPH_FORMATS, _GRAPH_TYPES),
    )
    return HttpResponse(results.body, content_type=f"{results.media_type}; charset=utf-8")


def _page(request: HttpRequest, params: QueryDict) -> HttpResponse:
    if not (query := params.get("query", "").strip()):
        return _render(request, params)
    base = base_url(request)
    table = result_table(answer(query, base, table_type=TABLE_TYPE, graph_type=GRAPH_TYPE), base)
    return _render(request, params, table=table, formats=list(_GRAPH_FORMATS if table.is_graph else _TABLE_FORMATS))


def _render(request: HttpRequest, params: QueryDict, **outcome: Any) -> HttpResponse:
    examples = example_queries(base_url(request))
    query = params.get("query", "").strip() or examples[0].query
    context = {"query": query, "examples": examples, "limits": queries.LIMITS, **outcome}
    return render(request, "publishing/sparql.html", context)
