"""Checking the arguments of a request, and the resumption token that stands in for them."""

import base64
import re
from collections.abc import Collection
from datetime import UTC, datetime, time
from typing import Annotated, Self

import msgspec
from django.http import QueryDict

METADATA_PREFIX = "oai_dc"

_DAY_OR_SECOND = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\dZ)?", re.ASCII)
_NAME = r"[A-Za-z0-9_.!~*'()-]+"
# The protocol's schema allows no other values in the response, which repeats the arguments.
_SYNTAX = {
    "metadataPrefix": re.compile(_NAME),
    "set": re.compile(rf"{_NAME}(:{_NAME})*"),
    "from": _DAY_OR_SECOND,
    "until": _DAY_OR_SECOND,
}

_Count = Annotated[int, msgspec.Meta(ge=0, lt=2**62)]
_Moment = Annotated[datetime, msgspec.Meta(tz=True)]


class ProtocolError(Exception):
    """One of the protocol's errors, such as `badArgument`. The message says what was wrong."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Selection(msgspec.Struct, frozen=True, array_like=True):
    """The records that a harvester wants, and how far it has come. Its token needs nothing kept on the server."""

    set_spec: Annotated[str, msgspec.Meta(pattern=r"^[!-~]*$")] = ""
    start: _Moment | None = None
    end: _Moment | None = None
    after: _Count = 0  # The id of the last paper that was sent. Unlike a position, no edit can move it.
    cursor: _Count = 0

    @classmethod
    def from_arguments(cls, arguments: dict[str, str]) -> Self:
        if "resumptionToken" in arguments:
            return cls._from_token(arguments["resumptionToken"])
        start, end = _moment(arguments, "from", time.min), _moment(arguments, "until", time.max)
        if start and end and len(arguments["from"]) != len(arguments["until"]):
            raise ProtocolError("badArgument", "from and until must both be days, or both be seconds.")
        if start and end and start > end:
            raise ProtocolError("badArgument", "from must not be later than until.")
        check_format(arguments)
        return cls(arguments.get("set", ""), start, end)

    @classmethod
    def _from_token(cls, token: str) -> Self:
        try:
            selection = msgspec.json.decode(base64.urlsafe_b64decode(f"{token}=="), type=cls)
        except ValueError:
            selection = None
        if selection is None or any(moment and moment.utcoffset() for moment in (selection.start, selection.end)):
            raise ProtocolError("badResumptionToken", "This repository did not give out that token.")
        return selection

    @property
    def token(self) -> str:
        """The resumption token. It has no character that a harvester must remember to escape."""
        return base64.urlsafe_b64encode(msgspec.json.encode(self)).decode().rstrip("=")


def checked_arguments(query: QueryDict, required: Collection[str], optional: Collection[str]) -> dict[str, str]:
    """Return a verb's arguments, or raise `badArgument` if one is unknown, repeated, malformed or missing."""
    arguments = {name: values[0] for name, values in query.lists() if name != "verb"}
    for name, value in arguments.items():
        if name not in (*required, *optional):
            raise ProtocolError("badArgument", f"This verb takes no argument “{name[:50]}”.")
        if len(query.getlist(name)) > 1:
            raise ProtocolError("badArgument", f"{name} is given more than once.")
        if not value or (name in _SYNTAX and not _SYNTAX[name].fullmatch(value)):
            form = ": write YYYY-MM-DD or YYYY-MM-DDThh:mm:ssZ" if name in ("from", "until") else ""
            raise ProtocolError("badArgument", f"The value of {name} is malformed{form}.")
    if "resumptionToken" in arguments:
        if len(arguments) > 1:
            raise ProtocolError("badArgument", "A resumptionToken goes with no other argument.")
    elif missing := [name for name in required if name not in arguments]:
        raise ProtocolError("badArgument", f"This verb needs {' and '.join(missing)}.")
    return arguments


def check_format(arguments: dict[str, str]) -> None:
    if arguments["metadataPrefix"] != METADATA_PREFIX:
        raise ProtocolError("cannotDisseminateFormat", f"The only metadata format is {METADATA_PREFIX}.")


def _moment(arguments: dict[str, str], name: str, time_of_day: time) -> datetime | None:
    """Return the first or the last instant of the day or second that an argument names, as `time_of_day` is."""
    if name not in arguments:
        return None
    try:
        moment = datetime.fromisoformat(arguments[name])
    except ValueError:
        raise ProtocolError("badArgument", f"{name} is no date of the calendar.") from None
    if moment.tzinfo:
        return moment.replace(microsecond=time_of_day.microsecond)
    return datetime.combine(moment, time_of_day, UTC)
