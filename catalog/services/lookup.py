"""Looks up papers by DOI or arXiv id."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from catalog.bibliography.identifiers import doi_in_url, find_doi, parse_arxiv_id
from catalog.formats.contract import Reading, failure

from . import arxiv, doi
from .client import Client
from .contract import ServiceError, UnavailableError

MAX_IDENTIFIERS = 1000
MAX_LIST_CHARS = 300 * MAX_IDENTIFIERS

# After this many failures in a row a service is taken to be down, and is not waited for again.
_MAX_OUTAGES = 3
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")  # Web pages put them in, to let a long DOI wrap.
_BULLET = re.compile(r"^[ \t]*(?:[-*•]|\d{1,4}[.)]|\[\d{1,4}\])[ \t]+", re.MULTILINE)
_LABEL = re.compile(r"(?<!\S)(?:doi|arxiv)(?::[ \t]*|[ \t]+)(?=\S)|[ \t]\[[\w.-]{2,30}\]", re.IGNORECASE)
_SEPARATOR = re.compile(r"[,;]?(?:\s|$)|[,;](?=10\.|https?://|\d{4}\.\d|doi|arxiv)", re.IGNORECASE)
_LOOKS_LIKE_IDENTIFIER = re.compile(r"10\.\d|\d{4}\.\d|(?:https?://)?[\w.]*(?:doi|arxiv)\.org/", re.IGNORECASE)
_START = re.compile(r"10\.|(?:doi|arxiv):|(?:[\w.]*\.)?(?:doi|arxiv)\.org/", re.IGNORECASE)


def identifiers_in(text: str) -> list[str]:
    """Return the items of a pasted list of DOIs, arXiv ids or their URLs, or [] for any other text.

    A mistyped item among good ones is returned too, so that `look_up` can report it.
    """
    if len(text) > MAX_LIST_CHARS or re.match(r"\s*(?:[@%{]|\[\s*\{)", text):
        return []
    pieces = _SEPARATOR.split(_LABEL.sub("", _BULLET.sub("", _INVISIBLE.sub("", text))))
    items = [item for piece in pieces if (item := piece.strip("\"'“”"))]
    meant = sum(bool(_LOOKS_LIKE_IDENTIFIER.match(item) or _kind_and_value(item)[1]) for item in items)
    return items if 2 * meant > len(items) else []


def _kind_and_value(text: str) -> tuple[str, str]:
    text = text.strip().removeprefix("<")
    is_url = bool(re.match(r"https?://", text, re.IGNORECASE))
    if is_url and (found := doi_in_url(text.removesuffix(">"))):
        return "doi", found
    if not is_url and _START.match(text) and (found := find_doi(text)):
        return "doi", found
    return "arxiv", parse_arxiv_id(text.rstrip("."))


def look_up(client: Client, identifiers: Sequence[str], on_done: Callable[[int], None] | None = None) -> list[Reading]:
    """Return a Reading for each identifier, in order. One that is mistyped, unknown or unreachable fails alone.

    `on_done` is called after each batch with the number of identifiers in it.
    """
    if len(identifiers) > MAX_IDENTIFIERS:
        raise ServiceError(f"At most {MAX_IDENTIFIERS:,} identifiers are looked up at once. Add them in parts.")
    parsed = [_kind_and_value(text) for text in identifiers]
    dois, ids = (
        list(dict.fromkeys(value for kind, value in parsed if value and kind == wanted)) for wanted in ("doi", "arxiv")
    )
    found = _in_batches(dois, 1, lambda batch: [doi.fetch(client, batch[0])], on_done)
    found |= _in_batches(ids, arxiv.BATCH_SIZE, lambda batch: arxiv.fetch(client, batch), on_done)
    return [
        replace(found[value], messages=[*found[value].messages])
        if value
        else failure(f"“{text[:80]}” is neither a DOI nor an arXiv id.", key=text[:80], text=text)
        for text, (_, value) in zip(identifiers, parsed, strict=True)
    ]


def _in_batches(
    values: list[str], size: int, fetch: Callable[[list[str]], list[Reading]], on_done: Callable[[int], None] | None
) -> dict[str, Reading]:
    found: dict[str, Reading] = {}
    outages, message = 0, ""
    for start in range(0, len(values), size):
        batch = values[start : start + size]
        if outages < _MAX_OUTAGES:
            try:
                found |= zip(batch, fetch(batch), strict=True)
                outages = 0
            except ServiceError as error:
                outages = outages + 1 if isinstance(error, UnavailableError) else 0
                message = str(error)
        found |= {value: failure(message, key=value, text=value) for value in batch if value not in found}
        if on_done:
            on_done(len(batch))
    return found
