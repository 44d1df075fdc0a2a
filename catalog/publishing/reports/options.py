"""A report's options, as a query string gives them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self, TypeVar, cast

from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from catalog.bibliography.folding import tidy, without_controls
from catalog.browsing.filters.values import ValuesField, one_of, parse_flag, refusal

from ..errors import BadOptionError
from .presets import PRESETS

T = TypeVar("T")

DEFAULT_STYLE = "apa"
MAX_REPORT_PAPERS = 2000  # citeproc-py is slow, and anyone may ask.
MAX_TITLE_CHARS = 200
OPTION_NAMES = ("preset", "title", "style", "numbered", "numbering", "bold", "show", "student", "part")

NUMBERINGS = {
    "running": _("1, 2, 3"),
    "reverse": _("3, 2, 1"),
    "kind": _("J1, J2, C1"),
    "kind-reverse": _("J2, J1, C1"),
    "none": _("No numbers"),
}
BOLD_NAMES = {"members": _("All members"), "owner": _("Only the chosen people"), "none": _("Nobody")}
ADDITIONS = {
    "refereed": _("Which papers are refereed"),
    "open_access": _("Which papers are open access"),
    "doi": _("DOIs, in any style"),
    "awards": _("Awards"),
    "rates": _("Acceptance rates"),
    "students": _("Students, marked with *"),
    "counts": _("Counts by category and year"),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class ReportOptions:
    preset: str = "list"
    title: str = ""  # Without one, it follows from the preset and the filter.
    style: str = DEFAULT_STYLE
    numbering: str = "running"
    bold: str = "members"
    shown: frozenset[str] = frozenset()  # Any of ADDITIONS.
    students: frozenset[str] | None = None  # Their slugs. None leaves it to the members' roles.
    part: int | None = None  # A list of more than `max_papers` comes in parts of that many.
    max_papers: int | None = MAX_REPORT_PAPERS

    @classmethod
    def from_query(cls, params: QueryDict) -> Self:
        """Return the options, or raise BadOptionError. Of a repeated one the last counts, unless it is a list."""

        def last(name: str, parse: Callable[[str], T], default: T) -> T:
            return next(iter(_values(name, params.getlist(name)[-1:], parse)), default)

        numbering = last("numbering", one_of(NUMBERINGS), "running")
        return cls(
            preset=last("preset", one_of(PRESETS), "list"),
            title=last("title", _parse_title, ""),
            style=last("style", str, DEFAULT_STYLE),
            numbering=numbering if last("numbered", parse_flag, True) else "none",
            bold=last("bold", _parse_bold, "members"),
            shown=frozenset(_values("show", params.getlist("show"), one_of([*ADDITIONS, "none"]))) - {"none"},
            students=frozenset(_values("student", params.getlist("student"), str)) if "student" in params else None,
            part=last("part", _parse_part, None),
        )


def _values(name: str, texts: list[str], parse: Callable[[str], T]) -> list[T]:
    try:
        return cast(list[T], ValuesField(parse=parse).to_python(texts))
    except ValidationError as error:
        raise BadOptionError(f"{name}: {error.message}") from None


def _parse_title(text: str) -> str:
    if len(text) > MAX_TITLE_CHARS:
        raise ValidationError(gettext("A title may have %(limit)d characters.") % {"limit": MAX_TITLE_CHARS})
    return tidy(without_controls(text))


def _parse_bold(text: str) -> str:
    """Return one of BOLD_NAMES. A flag stands for all members, or for nobody."""
    try:
        return "members" if parse_flag(text) else "none"
    except ValidationError:
        return one_of(BOLD_NAMES)(text)


def _parse_part(text: str) -> int | None:
    if not re.fullmatch(r"[1-9][0-9]{0,5}", text):
        raise refusal(gettext("“%(value)s” is not the number of a part."), text)
    return int(text)
