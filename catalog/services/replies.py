"""Helpers that turn a reply's bytes into JSON or a Harvest."""

import hashlib
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote

from catalog.formats.contract import ImportTooLargeError, Reading, UnreadableFileError
from catalog.formats.json_text import parse_json

from .client import Client, Reply
from .contract import Harvest, ServiceError, State, UnavailableError

_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


def garbled(service: str) -> UnavailableError:
    """Return the error to raise for a reply that cannot be parsed."""
    return UnavailableError(
        f"The reply of {service} is cut off, or is not the data that was asked for. Try again later."
    )


def doi_path(doi: str) -> str:
    """Return a DOI as the end of a URL's path. A "/../" in it must not climb out of that path."""
    return quote(doi, safe="" if "/." in doi else "/")


def json_value(reply: Reply, service: str) -> Any:
    """Return the reply's JSON, in which numbers are left as text."""
    try:
        return parse_json(reply.data.decode("utf-8-sig", errors="replace"))
    except UnreadableFileError as error:
        raise garbled(service) from error


def json_object(reply: Reply, service: str) -> dict[str, Any]:
    data = json_value(reply, service)
    if not isinstance(data, dict):
        raise garbled(service)
    return data


def value_at(data: Any, *path: str) -> Any:
    """Return the value at a path of keys in JSON, or None. Services have null for any part that is missing."""
    for name in path:
        data = data.get(name) if isinstance(data, dict) else None
    return data


def text_at(data: Any, *path: str) -> str:
    found = value_at(data, *path)
    return found if isinstance(found, str) else ""


def list_at(data: Any, *path: str) -> list[Any]:
    found = value_at(data, *path)
    return found if isinstance(found, list) else []


def harvest_file(
    client: Client,
    url: str,
    state: State,
    read: Callable[[bytes], tuple[list[Reading], list[str]]],
    *,
    accept: str,
    is_typed: bool,
    pause: float,
    credentials: Mapping[str, str] | None = None,
) -> Harvest:
    """Fetch a file and parse it with `read`. An unchanged file gives no readings, and keeps its earlier warnings."""
    known = state if state.get("address") == url else {}
    conditions = {condition: known[header] for header, condition in _CONDITIONS.items() if header in known}
    reply = client.get(
        url, headers={"Accept": accept, **conditions}, credentials=credentials, is_typed=is_typed, pause=pause
    )
    if reply.status == 304:
        if not conditions:
            raise garbled("the server")
        return Harvest([], known, known.get("warnings", []))
    digest = hashlib.sha256(reply.data).hexdigest()  # For servers that ignore conditions.
    validators = {name: text for name in _CONDITIONS if (text := reply.headers.get(name, "")) and text.isascii()}
    try:
        readings, warnings = ([], known.get("warnings", [])) if digest == known.get("digest") else read(reply.data)
    except ImportTooLargeError as error:
        raise ServiceError(str(error)) from error
    return Harvest(readings, {"address": url, "digest": digest, "warnings": warnings, **validators}, warnings)
