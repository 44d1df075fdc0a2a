"""JSON within the limits of an import."""

import json
import re

from catalog.bibliography.limits import MAX_NESTING

from .contract import UnreadableFileError

_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.?)*+"?|([\[{])|([\]}])', re.DOTALL)


def refuse_deep_json(text: str) -> None:
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text):
        if token.lastindex:
            depth += 1 if token.lastindex == 1 else -1
            if depth > MAX_NESTING:
                line = text.count("\n", 0, token.start()) + 1
                raise UnreadableFileError(f"The JSON is nested more than {MAX_NESTING} deep.", line)


def parse_json(text: str) -> object:
    """Parse JSON, leaving numbers as the text they were written in. Raise UnreadableFileError if it is broken."""
    refuse_deep_json(text)
    try:
        return json.loads(text, strict=False, parse_int=str, parse_float=str, parse_constant=str)
    except json.JSONDecodeError as error:
        raise UnreadableFileError(f"The JSON is broken or cut off: {error.msg}.", error.lineno) from error


def parse_json_value(text: str) -> object:
    """Parse JSON like `parse_json`, but return None if it cannot be read."""
    try:
        return parse_json(text)
    except UnreadableFileError:
        return None
