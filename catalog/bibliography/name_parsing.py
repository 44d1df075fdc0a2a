"""Names and lists of names, as exporters write them and as people type them.

Braces hold words together, as in BibTeX. Any TeX has been decoded before.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from msgspec.structs import replace

from .folding import tidy
from .limits import MAX_NAME_CHARS, BadValueError
from .names import CJK, Byline, Name

_SUFFIX = re.compile(r"(?:Jr|Sr|Jnr|Snr|jr|JR)\.?|II|III|IV|2nd|3rd")
_PARTICLES = set("van von de der den del della di da do dos das du la le ten ter te zu zur af al el bin ibn".split())
_ORGANISATION = re.compile(
    r"\b(?:Collaborations?|Consortium|Group|Team|Committee|Institute|University|Society|Association|Organi[sz]ation"
    r"|Project|Foundation|Council|Agency|Department|Ministry|Laboratory|Cent(?:er|re)|Network|Initiative|Forum"
    r"|Commission|Investigators|Contributors|Developers|Corporation|Inc|Ltd|GmbH)\b",
    re.IGNORECASE,
)
_MARKS = re.compile(r"\^?[*∗⋆†‡]+")
_AFFILIATION = re.compile(r"(?<=[a-z])\d{1,2}(?:,\d{1,2})*(?=[\s,]|$)")
_HOMONYM = re.compile(r"(?:^|\s)(0\d{3})(?=,|\s|$)")
_INITIALS = re.compile(r"(?:[^\W\d_a-z]\.?[- ]?){1,4}")
_OTHERS = re.compile(r"(?:^|[\s,]+)(?:et\.? al\.?|…|\.\.\.)$|^(?:and )?others\.?$", re.IGNORECASE)
# Family names that are often typed in capitals, and would pass for initials.
_SHORT_FAMILIES = set("LI WU XU HU YU LIU LEE KIM SUN LIN ZHU GUO GAO CAO TAN LUO HAN".split())

AND = re.compile(r"(?:and|AND|And)(?<!\S...)(?!\S)")
_TYPED_SEPARATOR = re.compile(r";|\s&\s")
_COMMA = re.compile(r"[,，、]")
_WORD = "[A-ZÀ-ÖØ-Þ][a-zß-öø-ÿ]+"
_GIVEN = rf"(?![JS]n?r\b)(?:{_WORD}|[A-Z]\.?)"
_PLAIN_INVERTED = re.compile(rf"({_WORD}(?:-{_WORD})?), ({_GIVEN}(?:(?:[ -]|(?<=\.)){_GIVEN})*)")
_PLAIN_DIRECT = re.compile(rf"((?:(?!(?:Van|Von|De|Del|Della|Di|La) ){_GIVEN} )++)({_WORD})")
_SPACE = re.compile(r" ")


def split_outside_braces(text: str, separator: re.Pattern[str]) -> list[str]:
    """Split the text at each separator outside braces, and return the stripped, non-empty parts."""
    if "{" not in text:
        return [stripped for part in separator.split(text) if (stripped := part.strip())]
    parts: list[str] = []
    start = scanned = depth = 0
    for match in separator.finditer(text):
        depth += text.count("{", scanned, match.start()) - text.count("}", scanned, match.start())
        scanned = match.start()
        if depth <= 0:
            parts.append(text[start : match.start()])
            start = match.end()
    return [stripped for part in (*parts, text[start:]) if (stripped := part.strip())]


def parse_byline(text: str, *, typed: bool = False, note: Callable[[str], None] | None = None) -> Byline:
    """Parse names joined by `and`, semicolons, line breaks or commas. `note` is called with each assumption made.

    With `typed`, as in a spreadsheet, `Ilka Marsland, Hugh Drummelow` is two people and not one.
    """
    lines = text.splitlines() if typed else [text]
    return byline_from_parts([part for line in lines for part in split_outside_braces(tidy(line), AND)], typed, note)


def plain_byline(text: str) -> Byline | None:
    """Return the Byline of names joined by `and` if all are plain, as `plain_names` defines it, or else None."""
    return plain_names(" ".join(text.split()).split(" and "))


def plain_names(texts: Iterable[str]) -> Byline | None:
    """Return the Byline if every name is as plain as `Marsland, Ilka M.`, or else None. This is the fast path."""
    names = tuple(map(_plain_name, texts))
    return Byline(names) if all(names) else None  # type: ignore[arg-type]


@lru_cache(maxsize=65536)
def _plain_name(text: str) -> Name | None:
    if len(text) > MAX_NAME_CHARS:
        return None
    if plain := _PLAIN_INVERTED.fullmatch(text):
        return None if _ORGANISATION.fullmatch(plain[1]) else Name(plain[1], plain[2])
    plain = _PLAIN_DIRECT.fullmatch(text)
    is_person = plain and not _SUFFIX.fullmatch(plain[2]) and not _ORGANISATION.search(text)
    return Name(plain[2], plain[1].rstrip()) if plain and is_person else None


def byline_from_parts(parts: list[str], typed: bool = False, note: Callable[[str], None] | None = None) -> Byline:
    """Return the Byline of a list already split at its `and`s. A part may still hold several names."""
    semicolons = any(";" in part for part in parts)
    if semicolons or any("&" in part for part in parts):
        parts = [piece for part in parts for piece in _split_typed(part)]
    with_commas = sum("," in part for part in parts)
    # In "Ann Lee, Bo Wu and Cy Day" the comma separates people, since "Cy Day" shows that given names come first.
    is_list = not semicolons and with_commas == 1 and "," in parts[0] and (len(parts) == 2 or typed)
    is_list = is_list and not parts[-1].startswith("{") and " " in parts[-1]
    texts: list[str] = []
    for part in parts:
        people = _people_between_commas(part, is_list)
        if len(people) > 1 and note and (not typed or part.count(",") == 1):
            advice = " If that is one person, put braces round the family name." if len(people) == 2 else ""
            note(f"The commas in “{part[:80]}” were read as separating {len(people)} names.{advice}")
        texts += people
    return byline_of(texts)


def byline_of(texts: Iterable[str]) -> Byline:
    """Return the Byline of texts that each hold one name, or `others`."""
    names, and_others = [], False
    for text in texts:
        name, has_others = _name_or_others(text)
        and_others |= has_others
        if name:
            names.append(name)
    return Byline(tuple(names), and_others and bool(names))


@lru_cache(maxsize=65536)
def _name_or_others(text: str) -> tuple[Name | None, bool]:
    _refuse_long(text)
    if plain := _plain_name(text):
        return plain, False
    text, others = _OTHERS.subn("", tidy(text))
    return parse_name(text), bool(others) or text in ("{others}", "{et al.}")


def names_organisation(text: str) -> bool:
    """Tell whether the text has a word that marks an organisation, such as `Consortium` or `University`."""
    return bool(_ORGANISATION.search(text))


def _refuse_long(text: str) -> None:
    if len(text) > MAX_NAME_CHARS:
        raise BadValueError(f"“{text[:40]}…” is too long for a name. Put “and” between the names.")


def _split_typed(part: str) -> list[str]:
    return [part] if ";" not in part and _ORGANISATION.search(part) else split_outside_braces(part, _TYPED_SEPARATOR)


def _is_initials(text: str) -> bool:
    return text.isupper() and bool(_INITIALS.fullmatch(text)) and ("." in text or len(text) <= 3)


def _looks_whole(text: str) -> bool:
    """Tell whether the text looks like a full name, given name first, and not like a part such as `van Dyke`."""
    words = split_outside_braces(text, _SPACE)
    return len(words) > 1 and words[0].lower() not in _PARTICLES and not _is_initials(words[-1])


def _ends_in_initials(text: str) -> bool:
    first, _, last = text.rpartition(" ")
    return bool(first) and _is_initials(last) and not _is_initials(first) and not _SUFFIX.fullmatch(last)


@lru_cache(maxsize=65536)
def _people_between_commas(part: str, is_list: bool) -> tuple[str, ...]:
    if not _COMMA.search(part) or _plain_name(part):
        return (part,)
    pieces = split_outside_braces(part, _COMMA)
    et_al = (pieces.pop(),) if len(pieces) > 1 and _OTHERS.fullmatch(pieces[-1]) else ()
    without_suffixes = [piece for index, piece in enumerate(pieces) if not (index and _SUFFIX.fullmatch(piece))]
    if len(without_suffixes) < 2:
        return (", ".join(pieces), *et_al)
    if all(map(_ends_in_initials, without_suffixes)) or all(
        CJK.match(piece) and len(piece) > 1 for piece in without_suffixes
    ):
        pieces_per_name = 1 if len(without_suffixes) > 2 or not CJK.match(without_suffixes[0]) else 2
    elif len(without_suffixes) == 2:
        starts_with_initial = _is_initials(without_suffixes[0].split()[0]) and "." in without_suffixes[0].split()[0]
        pieces_per_name = (
            1 if all(map(_looks_whole, without_suffixes)) and (is_list or starts_with_initial or et_al) else 2
        )
    elif sum(map(_looks_whole, without_suffixes)) > 0.75 * len(without_suffixes) or (
        len(without_suffixes) % 2 and all(" " in piece for piece in without_suffixes)
    ):
        pieces_per_name = 1
    elif len(without_suffixes) % 2 == 0:
        pieces_per_name = 2  # "Marsland, I., Drummelow, H."
    else:
        pieces_per_name = 1 if len(without_suffixes) > 3 else 3
    people: list[list[str]] = []
    counted = 0
    for index, piece in enumerate(pieces):
        is_suffix = bool(index and _SUFFIX.fullmatch(piece))
        if not is_suffix and counted % pieces_per_name == 0:
            people.append([])
        counted += not is_suffix
        people[-1].append(piece)
    return (*(", ".join(person) for person in people), *et_al)


def parse_name(text: str) -> Name | None:
    """Parse one name, with the given or the family name first. Return None if the text holds no name."""
    _refuse_long(text)
    text, marks = _MARKS.subn("", tidy(text))
    homonym = _HOMONYM.search(text)
    text = tidy(_HOMONYM.sub("", text)).strip(" ,")
    if text in ("{others}", "{et al.}") or not any(character.isalnum() for character in text):
        return None
    name = _parse(text)
    if name and (marks or homonym):
        return replace(name, equal_contribution=bool(marks), homonym=homonym[1] if homonym else "")
    return name


def _parse(text: str) -> Name | None:
    if text[0] == "{" and text[-1] == "}" and _is_one_group(text):
        return organisation(_unbraced(text))
    pieces = split_outside_braces(_AFFILIATION.sub("", text), _COMMA)
    suffix = next((piece for piece in pieces[1:] if _SUFFIX.fullmatch(piece)), "")
    if suffix:
        pieces.remove(suffix)
    if not pieces:
        return None
    if len(pieces) == 1:
        return _parse_without_comma(pieces[0], suffix)
    if pieces[0] in ("Collaboration", "Consortium"):  # Google Scholar inverts these like people.
        return organisation(_unbraced(f"{pieces[1]} {pieces[0]}"))
    if len(pieces) > 2 and not suffix:
        suffix = pieces.pop(1)
    return person(_unbraced(pieces[0]), _unbraced(" ".join(pieces[1:])), _unbraced(suffix))


def _parse_without_comma(text: str, suffix: str) -> Name | None:
    words = split_outside_braces(re.sub(r"(?<=\b[A-Z]\.)(?=[A-Z][a-z]{2})", " ", text), _SPACE)
    if len(words) > 1 and "{" not in text and _ORGANISATION.search(text):
        return organisation(text)
    if len(words) > 2 and not suffix and _SUFFIX.fullmatch(words[-1]):
        suffix = words.pop()
    if len(words) == 2 and all(map(CJK.match, words)):
        return person(*map(_unbraced, words))
    initials = len(words)
    while initials > 1 and _is_initials(words[initials - 1]) and words[initials - 1] not in _SHORT_FAMILIES:
        initials -= 1
    if initials < len(words) and not any(map(_is_initials, words[:initials])):
        return person(_unbraced(" ".join(words[:initials])), spaced_initials("".join(words[initials:])), suffix)
    start = next((i for i, word in enumerate(words[:-1]) if _starts_family(word, i)), len(words) - 1)
    return person(_unbraced(" ".join(words[start:])), _unbraced(" ".join(words[:start])), suffix)


def _starts_family(word: str, index: int) -> bool:
    if index == 0:
        return word in _PARTICLES
    return (word.islower() and not word.endswith(".")) or word in ("Van", "Von", "De", "Del", "Della", "Di", "La")


def spaced_initials(letters: str) -> str:
    """Return initials with full stops and spaces: `JA` becomes `J. A.`"""
    return " ".join(f"{letter}." for letter in re.findall(r"-?\w", letters)).replace(" -", "-")


def person(family: str, given: str = "", suffix: str = "") -> Name | None:
    """Return a Name from separate parts, or None if they are empty. Move misplaced particles, suffixes and marks."""
    _refuse_long(family + given + suffix)
    family, family_marks = _MARKS.subn("", family)
    given, given_marks = _MARKS.subn("", given)
    family_words, given_words = _unbraced(family).split(), _unbraced(given).split()
    for words in (family_words, given_words):
        if len(words) > 1 and not suffix and _SUFFIX.fullmatch(words[-1]):
            suffix = words.pop()
            words[-1] = words[-1].rstrip(",")
    while len(given_words) > 1 and given_words[-1] in _PARTICLES:
        family_words.insert(0, given_words.pop())
    if not family_words:
        family_words, given_words = given_words, []
    if not any(character.isalnum() for word in family_words + given_words for character in word):
        return None
    start = next((i for i, word in enumerate(family_words) if not word.islower()), len(family_words) - 1)
    return Name(
        family=" ".join(family_words[start:]),
        given=" ".join(given_words),
        particle=" ".join(family_words[:start]),
        suffix=_unbraced(suffix),
        equal_contribution=bool(family_marks or given_marks),
    )


def organisation(text: str) -> Name | None:
    _refuse_long(text)
    text = _unbraced(text)
    return Name(text, is_organisation=True) if any(character.isalnum() for character in text) else None


def _unbraced(text: str) -> str:
    return tidy(text.replace("{", "").replace("}", ""))


def _is_one_group(text: str) -> bool:
    depth = 0
    for character in text[:-1]:
        depth += (character == "{") - (character == "}")
        if depth == 0:
            return False
    return True
