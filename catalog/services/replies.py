"""From a reply's bytes to what the service modules need."""

import hashlib
from typing import Any

from catalog.formats.contract import UnreadableFileError
from catalog.formats.json_text import parse_json

from .client import Client, Reply
from .contract import State, UnavailableError

_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


def garbled(service: str) -> UnavailableError:
    return UnavailableError(
        f"The reply of {service} is cut off, or is not the data that was asked for. Try again later."
    )


def json_object(reply: Reply, service: str) -> dict[str, Any]:
    try:
        data = parse_json(reply.data.decode("utf-8-sig", errors="replace"))
    except UnreadableFileError as error:
        raise garbled(service) from error
    if not isinstance(data, dict):
        raise garbled(service)
    return data


def get_if_changed(
    client: Client, address: str, state: State, *, accept: str, is_typed: bool, pause: float
) -> tuple[bytes | None, State]:
    """The body, or None where it is as `state` remembers it, and the state for next time."""
    known = state if state.get("address") == address else {}
    conditions = {condition: known[header] for header, condition in _CONDITIONS.items() if header in known}
    reply = client.get(address, headers={"Accept": accept, **conditions}, is_typed=is_typed, pause=pause)
    if reply.status == 304:
        if not conditions:
            raise garbled("the server")
        return None, known
    digest = hashlib.sha256(reply.data).hexdigest()  # For servers that ignore conditions.
    validators = {name: text for name in _CONDITIONS if (text := reply.headers.get(name, "")) and text.isascii()}
    return None if digest == known.get("digest") else reply.data, {"address": address, "digest": digest, **validators}
