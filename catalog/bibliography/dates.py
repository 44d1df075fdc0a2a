"""Dates of which only the year, or the year and month, may be known."""

import calendar
import re
from functools import lru_cache

from msgspec import Struct

from .folding import fold_latin

MAX_YEAR = 2999
MONTH_ABBREVIATIONS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

# English, German, French, Spanish, Italian, Portuguese and Dutch, folded. A prefix of three or more letters matches.
_MONTH_NAMES = (
    "january januar janner janvier enero gennaio janeiro januari",
    "february februar fevrier febrero febbraio fevereiro februari",
    "march marz maerz mrz mars marzo marco maart",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
}
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})(?:[-/.年] ?(\d\d?)(?:[-/.月] ?(\d\d?))?(?!\d))?(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d-])(?:(\d\d?)([-/.]) ?)?(\d\d?)[-/.] ?(\d{4})(?!\d)")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)")


class PartialDate(Struct, frozen=True):
    """A year, with its month and day where they are known."""

    year: int
    month: int | None = None
    day: int | None = None

    def __str__(self) -> str:
        """Return the date in ISO 8601: `2014`, `2014-08` or `2014-08-25`."""
        return "-".join([f"{self.year:04}", *(f"{part:02}" for part in self.parts[1:])])

    @property
    def parts(self) -> tuple[int, ...]:
        return tuple(part for part in (self.year, self.month, self.day) if part)


def date_of(year: int | None, month: int | None = None, day: int | None = None) -> PartialDate | None:
    """Return as much of the date as is valid, or None without a valid year. 31 February becomes February."""
    if not year or not 0 < year <= MAX_YEAR:
        return None
    if not month or not 1 <= month <= 12:
        return PartialDate(year)
    return PartialDate(year, month, day if day and 1 <= day <= calendar.monthrange(year, month)[1] else None)


@lru_cache(maxsize=1024)
def month_and_day(text: str) -> tuple[int | None, int | None]:
    """Return the month and day in text such as `jul`, `7`, `July 6–9` or `10 Jan`. A range gives its start."""
    numbers = [int(number) for number in re.findall(r"(?<!\d)\d\d?(?!\d)", text)]
    month = next((_MONTHS[word] for word in re.findall(r"[a-z]+", fold_latin(text)) if word in _MONTHS), None)
    if month:
        return month, numbers[0] if numbers else None
    return (numbers[0], None) if numbers and 1 <= numbers[0] <= 12 else (None, None)


@lru_cache(maxsize=1024)
def parse_date(text: str) -> PartialDate | None:
    """Parse a date in any common spelling, or return None. If day and month could be swapped, take only the year."""
    text = text.strip()
    if re.fullmatch(r"[0-9]{3,4}(?:\.0)?", text):
        return date_of(int(float(text)))
    if compact := _COMPACT.fullmatch(text):
        return date_of(*map(int, compact.groups()))
    if (numeric := _YEAR_LAST.search(text)) and not re.search(r"[^\W\d]{3}", text[: numeric.start()]):
        year, second = int(numeric[4]), int(numeric[3])
        if not numeric[1]:
            return date_of(year, second)
        if is_ambiguous(text):
            return date_of(year)
        first = int(numeric[1])
        return date_of(year, first, second) if second > 12 else date_of(year, second, first)
    found = _YEAR_FIRST.search(text)
    if found is None:
        return None
    if found[2]:
        return date_of(int(found[1]), int(found[2]), int(found[3] or 0))
    rest = f"{text[: found.start()]} {text[found.end() :]}"
    month, day = month_and_day(rest) if re.search(r"[^\W\d]{3}", rest) else (None, None)
    return date_of(int(found[1]), month, day)


def is_ambiguous(text: str) -> bool:
    """Tell whether day and month could be swapped, as in `01/02/2024`. With full stops, the day is always first."""
    found = _YEAR_LAST.search(text)
    if not found or not found[1] or found[2] == ".":
        return False
    first, second = int(found[1]), int(found[3])
    return first != second and max(first, second) <= 12
