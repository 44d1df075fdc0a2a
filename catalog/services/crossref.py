"""Crossref's own API, which gives a DOI's whole record and searches by title."""

import math
from typing import Any, NamedTuple
from urllib.parse import urlencode

from catalog.bibliography.identifiers import find_doi
from catalog.bibliography.record import Record
from catalog.formats import csl

from .client import Client
from .replies import doi_path, garbled, json_object, list_at, text_at, value_at

ROWS = 5

_SEARCH_PAUSE, _POLITE_SEARCH_PAUSE = 1, 1 / 3
_MAX_QUERY_CHARS = 300
# Crossref refuses the whole request for a name that it cannot select, such as `language` or `subtype`.
_SELECTED = """DOI type title subtitle author editor container-title volume issue page article-number published-print
    issued publisher ISBN ISSN abstract event assertion relation updated-by""".split()


class Hit(NamedTuple):
    """A work that Crossref has found."""

    record: Record
    published_as: list[str]  # For a preprint: the DOIs that its server names as its published versions.


def item_of(client: Client, doi: str, patience: float = math.inf) -> dict[str, Any]:
    """Return a DOI's record as Crossref gives it. Raise NotFoundError for a DOI of another registry."""
    url = f"{client.settings.crossref_url.rstrip('/')}/works/{doi_path(doi)}"
    message = json_object(client.get(url, headers={"Accept": "application/json"}, patience=patience), "Crossref").get(
        "message"
    )
    if not isinstance(message, dict) or "DOI" not in message:
        raise garbled("Crossref")
    return message


def look_up(client: Client, doi: str, patience: float = math.inf) -> list[Hit]:
    """Return the work with this DOI, or none if its record cannot be read."""
    return _hits([item_of(client, doi, patience)])


def search(client: Client, paper: Record, patience: float = math.inf) -> list[Hit]:
    """Return the few works that best fit a paper's title and first author. Their order and scores prove nothing."""
    query = {"query.bibliographic": paper.title.as_plain()[:_MAX_QUERY_CHARS]}
    if paper.authors:
        query["query.author"] = paper.authors.names[0].full_family[:_MAX_QUERY_CHARS]
    query |= {"rows": str(ROWS), "select": ",".join(_SELECTED)}
    reply = client.get(
        f"{client.settings.crossref_url.rstrip('/')}/works?{urlencode(query)}",
        headers={"Accept": "application/json"},
        pause=_POLITE_SEARCH_PAUSE if client.settings.contact else _SEARCH_PAUSE,
        patience=patience,
    )
    items = value_at(json_object(reply, "Crossref"), "message", "items")
    if not isinstance(items, list):
        raise garbled("Crossref")
    return _hits(items)


def _hits(items: list[Any]) -> list[Hit]:
    hits = []
    for item in (item for item in items if isinstance(item, dict)):
        record = csl.read_item({name: item[name] for name in _SELECTED if name in item and name != "relation"}).record
        if record and record.doi:
            named = (find_doi(text_at(other, "id")) for other in list_at(item, "relation", "is-preprint-of"))
            hits.append(Hit(record, list(filter(None, named))))
    return hits
