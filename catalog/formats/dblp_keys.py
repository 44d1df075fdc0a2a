"""What a dblp key gives away: the order of a paper's authors, and a name for its venue."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence

from anyascii import anyascii

from catalog.bibliography.names import Byline, Name, Order

_YEAR_AND_LETTER = re.compile(r"\d\d[a-z]?$")
_VOLUME = re.compile(r"(\d{4}|\d\d)(?!\d)-?(.*)")


def byline_by_key(names: Sequence[Name], key: str) -> Byline:
    """Order the names by a dblp key such as `CaoGHLTYD14`: the first family name, the others' initials, the year."""
    if len(names) < 2:
        return Byline(tuple(names))
    stem = re.sub(r"[^A-Za-z]", "", _YEAR_AND_LETTER.sub("", key.rpartition("/")[2]))
    # Each name that could be the first maps to the initials that would then follow it in the key.
    firsts = {index: rest for index, name in enumerate(names) if (rest := _initials_after(name, stem)) is not None}
    if not firsts:
        return Byline(tuple(names), order=Order.UNCERTAIN)
    first = min(firsts, key=lambda index: abs(len(firsts[index]) - len(names) + 1))
    initials = firsts[first]
    by_initial: dict[str, deque[int]] = defaultdict(deque)
    for index, name in enumerate(names):
        if index != first:
            by_initial[_surname(name)[:1].upper()].append(index)
    fits = sorted(initials) == sorted(by_initial) and len(initials) == len(names) - 1
    is_only_order = fits and sum(rest == initials for rest in firsts.values()) == 1
    order = [first, *(by_initial[initial].popleft() for initial in initials if by_initial[initial])]
    order += sorted(index for left in by_initial.values() for index in left)
    return Byline(tuple(names[index] for index in order), order=Order.RESTORED if is_only_order else Order.UNCERTAIN)


def _surname(name: Name) -> str:
    """Return the surname as a dblp key has it: the last word of the family name, in ASCII letters."""
    return re.sub(r"[^A-Za-z]", "", anyascii(name.family.rpartition(" ")[2]))


def _initials_after(name: Name, stem: str) -> str | None:
    surname = _surname(name)
    rest = stem[len(surname) :]
    return rest if surname and stem.lower().startswith(surname.lower()) and rest == rest.upper() else None


def venue_name(key: str, year: int | None) -> str:
    """Return a venue's name from its dblp key.

    `conf/icpp/2011` is `ICPP 2011`, the workshop `conf/sc/2014scala` is `SCALA@SC 2014`, and `journals/tpds` is `TPDS`.
    """
    kind, series, volume, *_ = [*key.split("/"), "", ""]
    name = series.removesuffix("-ws").upper()
    if kind != "conf" or not name:
        return name
    if found := _VOLUME.fullmatch(volume):
        year = int(found[1]) if len(found[1]) == 4 else year
        if re.fullmatch(r"ws?-?\d*", found[2]):
            name = f"{name} Workshops"
        elif re.match(r"[a-z][a-z0-9]", found[2]):
            name = f"{found[2].upper()}@{name}"
    return f"{name} {year}" if year else name
