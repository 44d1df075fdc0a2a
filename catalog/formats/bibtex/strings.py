"""`@string` abbreviations and `@preamble` commands, across all the files of an import."""

import calendar
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from catalog.bibliography.dates import MONTH_ABBREVIATIONS
from catalog.bibliography.latex_reading import Macro, next_argument
from catalog.bibliography.limits import MAX_EXPANDED_CHARS, MAX_NESTING, MAX_VALUE_CHARS, BadValueError
from catalog.bibliography.symbols import MATHSCINET_ACCENTS, MATHSCINET_SIGNS

from .syntax import Value

Place = tuple[int, int]  # Which file, and which block of it.

_MONTHS = dict(zip(MONTH_ABBREVIATIONS, calendar.month_name[1:], strict=True))
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|DeclareRobustCommand|def)\*?\s*\{?\\([A-Za-z]+)\}?\s*"
    r"(?:\[(\d)\]|((?:#\d)+))?\s*(?=\{)"
)


@dataclass(slots=True)
class _Definition:
    place: Place
    value: Value
    text: str | None = None
    notes: tuple[str, ...] = ()


class Strings:
    """The @string definitions. A name means its last earlier one in the same file, as in BibTeX, or else another."""

    def __init__(self) -> None:
        self._definitions: dict[str, list[_Definition]] = defaultdict(list)
        self._expanded_chars = 0

    def define(self, name: str, value: Value, place: Place) -> None:
        self._definitions[name].append(_Definition(place, value))

    def expand(self, value: Value, place: Place, notes: list[str], trail: tuple[str, ...] = ()) -> str:
        if isinstance(value, str):
            return value
        parts = [self._look_up(piece.text, place, notes, trail) if piece.is_macro else piece.text for piece in value]
        length = sum(map(len, parts))
        self._expanded_chars += length
        if length > MAX_VALUE_CHARS or self._expanded_chars > MAX_EXPANDED_CHARS:
            raise BadValueError("Its @string abbreviations expand to too much text: a value may hold 1 MB.")
        return "".join(parts)

    def _look_up(self, spelling: str, place: Place, notes: list[str], trail: tuple[str, ...]) -> str:
        name = spelling.lower()
        definition = self._definition(name, place)
        if definition is None:
            if name not in _MONTHS and name not in ("true", "false") and not re.search(r"[/:]", name):
                notes.append(f"No @string defines “{spelling}”, so the name itself was used.")
            return _MONTHS.get(name, spelling)
        if definition.text is None:
            if trail.count(name) >= len(self._definitions[name]):
                circle = " → ".join((*trail[trail.index(name) :], name))
                notes.append(f"These @string abbreviations define each other: {circle}.")
                return spelling
            if len(trail) >= MAX_NESTING:
                raise BadValueError(f"The @string “{trail[0]}” is nested more than {MAX_NESTING} deep.")
            own_notes: list[str] = []
            definition.text = self.expand(definition.value, definition.place, own_notes, (*trail, name))
            definition.notes = tuple(dict.fromkeys(own_notes))
        notes += definition.notes
        return definition.text

    def _definition(self, name: str, place: Place) -> _Definition | None:
        definitions = self._definitions.get(name)
        if not definitions or len(definitions) == 1:
            return definitions[0] if definitions else None
        index = bisect_left(definitions, place, key=lambda definition: definition.place)
        nearby = definitions[max(index - 1, 0) : index + 1]
        return next((definition for definition in nearby if definition.place[0] == place[0]), definitions[-1])


def preamble_macros(preambles: Iterable[str]) -> dict[str, Macro]:
    """Return the commands that the preambles define, by name, except those with an optional argument."""
    macros = {}
    for preamble in preambles:
        position = 0
        while found := _DEFINITION.search(preamble, position):
            body, position = next_argument(preamble, found.end())
            macros[found[1]] = Macro(body, int(found[2] or 0) or len(found[3] or "") // 2)
    better_known = MATHSCINET_ACCENTS | MATHSCINET_SIGNS
    return {name: macro for name, macro in macros.items() if name not in better_known}
