"""Reading the values of a query string. Any parameter may be repeated, and an empty one is not there."""

import re
from collections.abc import Callable, Collection
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from catalog.bibliography.dates import PartialDate
from catalog.bibliography.folding import tidy

MAX_VALUES = 100
UNDATED = "undated"

_FLAGS = dict.fromkeys(["true", "1", "yes", "on"], True) | dict.fromkeys(["false", "0", "no", "off"], False)


class ValuesField(forms.Field):
    """A form field that cleans to the list of its different values, each through `parse`."""

    widget = forms.MultipleHiddenInput

    def __init__(self, *, parse: Callable[[str], object], **options: Any) -> None:
        super().__init__(**options)
        self.parse = parse

    def to_python(self, value: str | list[str] | None) -> list[object]:
        texts = dict.fromkeys(filter(None, map(tidy, [value] if isinstance(value, str) else value or ())))
        if len(texts) > MAX_VALUES:
            raise ValidationError(_("Give no more than %(limit)d values.") % {"limit": MAX_VALUES})
        return list(dict.fromkeys(map(self.parse, texts)))


def as_parameter(value: object) -> str:
    """Return a cleaned value as a query string spells it."""
    if isinstance(value, bool):
        return str(value).lower()
    return UNDATED if value is None else getattr(value, "slug", None) or str(value)


def refusal(message: str, text: str, **values: str) -> ValidationError:
    return ValidationError(message % {"value": Truncator(text).chars(60), **values})


def one_of(known: Collection[str]) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() not in known:
            raise refusal(_("“%(value)s” is not one of %(known)s."), text, known=", ".join(known))
        return text.lower()

    return parse


def parse_year(text: str) -> int | None:
    if text == UNDATED:
        return None
    if not re.fullmatch(r"[0-9]{1,4}", text):
        raise refusal(_("“%(value)s” is not a year. Write it as 2024."), text)
    return int(text)


def parse_month(text: str) -> PartialDate:
    found = re.fullmatch(r"([0-9]{4})(?:-(0?[1-9]|1[0-2]))?", text)
    if found is None:
        raise refusal(_("“%(value)s” is neither a year nor a month. Write it as 2024 or 2024-09."), text)
    return PartialDate(int(found[1]), int(found[2]) if found[2] else None)


def parse_flag(text: str) -> bool:
    if text.lower() not in _FLAGS:
        raise refusal(_("“%(value)s” is neither true nor false."), text)
    return _FLAGS[text.lower()]


def parse_limit(text: str) -> int | None:
    if text and not re.fullmatch(r"[1-9][0-9]{0,8}", text):
        raise refusal(_("“%(value)s” is not a number of papers."), text)
    return int(text) if text else None
