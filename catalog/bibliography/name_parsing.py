"""One name, as exporters write it and as people type it.

Braces hold words together, as in BibTeX. Any TeX has been decoded before.
"""

import re
from functools import lru_cache

from msgspec.structs import replace

from .folding import tidy
from .limits import MAX_NAME_CHARS, BadValueError
from .name_additions import ORGANISATION, without_additions
from .names import CJK, Name

SUFFIX = re.compile(r"(?:Jr|Sr|Jnr|Snr|jr|JR)\.?|II|III|IV|2nd|3rd")
PARTICLES = set("van von de der den del della di da do dos das du la le ten ter te zu zur af al el bin ibn".split())
# In Brazil these follow the family name, and are filed as a part of it.
GENERATION_WORDS = frozenset("Filho Filha Neto Netto Neta Júnior Junior Sobrinho".split())
_JOINING_WORDS = ("y", "i", "e")  # They stand between two family names in Spanish, Catalan and Portuguese.
_MARKS = re.compile(r"\^?[*∗⋆†‡]+")
# A full stop after a whole word ends the byline's sentence. After `Yu` or `Chr` as a given name, it abbreviates.
_CLOSING_STOP = re.compile(r"(.*[^\W\d_A-Z]{4}|[^,]* (?!(?:[JS]n?r|Inc|Ltd|Co)\.)[A-Z][a-z]+)\.")
_HOMONYM = re.compile(r"(?:^|\s)(0\d{3})(?=,|\s|$)")
_INITIALS = re.compile(r"(?:[^\W\d_a-z]\.?[- ]?){1,4}")
# Family names that are often typed in capitals, and would pass for initials.
SHORT_FAMILIES = set("LI WU XU HU YU LIU LEE KIM SUN LIN ZHU GUO GAO CAO TAN LUO HAN".split())

COMMA = re.compile(r"[,，、]")
_WORD = "[A-ZÀ-ÖØ-Þ][a-zß-öø-ÿ]+"
_GIVEN = rf"(?!(?:[JS]n?r|Dr|Prof|Professor|Mrs?|Ms|Sir|Phd|Esq|Editors?|Author)\b)(?:{_WORD}|[A-Z]\.?)"
_PLAIN_INVERTED = re.compile(rf"({_WORD}(?:-{_WORD})?), ({_GIVEN}(?:(?:[ -]|(?<=\.)){_GIVEN})*)")
_PLAIN_DIRECT = re.compile(rf"((?:(?!(?:Van|Von|De|Del|Della|Di|La) ){_GIVEN} )++)({_WORD})")
SPACE = re.compile(r" ")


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


@lru_cache(maxsize=65536)
def plain_name(text: str) -> Name | None:
    """Return the Name if it is as plain as `Marsland, Ilka M.`, or else None. This is the fast path."""
    if len(text) > MAX_NAME_CHARS:
        return None
    if plain := _PLAIN_INVERTED.fullmatch(text):
        return None if ORGANISATION.fullmatch(plain[1]) else Name(plain[1], plain[2])
    plain = _PLAIN_DIRECT.fullmatch(text)
    if not plain or SUFFIX.fullmatch(plain[2]) or plain[2] in GENERATION_WORDS or plain[2] in ("Phd", "Esq"):
        return None
    return None if ORGANISATION.search(text) else Name(plain[2], plain[1].rstrip())


def names_organisation(text: str) -> bool:
    """Tell whether the text has a word that marks an organisation, such as `Consortium` or `University`."""
    return bool(ORGANISATION.search(text))


def refuse_long(text: str) -> None:
    if len(text) > MAX_NAME_CHARS:
        raise BadValueError(f"“{text[:40]}…” is too long for a name. Put “and” between the names.")


def is_initials(text: str) -> bool:
    return text.isupper() and bool(_INITIALS.fullmatch(text)) and ("." in text or len(text) <= 3)


def parse_name(text: str) -> Name | None:
    """Parse one name, with the given or the family name first. Return None if the text holds no name."""
    refuse_long(text)
    text, marks = _MARKS.subn("", tidy(text))
    text = without_additions(text)
    text = sentence[1] if (sentence := _CLOSING_STOP.fullmatch(text)) else text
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
    pieces = split_outside_braces(text, COMMA)
    if len(pieces) == 2 and SUFFIX.fullmatch(pieces[0]):  # An exporter took `Jr.` for the family name.
        pieces.reverse()
    suffix = next((piece for piece in pieces[1:] if SUFFIX.fullmatch(piece)), "")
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
    words = split_outside_braces(re.sub(r"(?<=\b[A-Z]\.)(?=[A-Z][a-z]{2})", " ", text), SPACE)
    if len(words) > 1 and "{" not in text and ORGANISATION.search(text):
        return organisation(text)
    if len(words) > 2 and not suffix and SUFFIX.fullmatch(words[-1]):
        suffix = words.pop()
    if len(words) == 2 and all(map(CJK.match, words)):
        return person(*map(_unbraced, words))
    initials = len(words)
    while initials > 1 and is_initials(words[initials - 1]) and words[initials - 1] not in SHORT_FAMILIES:
        initials -= 1
    if initials < len(words) and not any(map(is_initials, words[:initials])):
        return person(_unbraced(" ".join(words[:initials])), spaced_initials("".join(words[initials:])), suffix)
    start = next((i for i, word in enumerate(words[:-1]) if _starts_family(word, i)), len(words) - 1)
    joins = words[start] in _JOINING_WORDS or (words[start] in GENERATION_WORDS and start > 1)
    if joins and start > 0 and not is_initials(words[start - 1]):
        start -= 1
    return person(_unbraced(" ".join(words[start:])), _unbraced(" ".join(words[:start])), suffix)


def _starts_family(word: str, index: int) -> bool:
    if index == 0:
        return word in PARTICLES
    return (word.islower() and not word.endswith(".")) or word in ("Van", "Von", "De", "Del", "Della", "Di", "La")


def spaced_initials(letters: str) -> str:
    """Return initials with full stops and spaces: `JA` becomes `J. A.`"""
    return " ".join(f"{letter}." for letter in re.findall(r"-?\w", letters)).replace(" -", "-")


def person(family: str, given: str = "", suffix: str = "") -> Name | None:
    """Return a Name from separate parts, or None if they are empty. Move misplaced particles, suffixes and marks."""
    refuse_long(family + given + suffix)
    family, family_marks = _MARKS.subn("", family)
    given, given_marks = _MARKS.subn("", given)
    family_words, given_words = _unbraced(family).split(), _unbraced(given).split()
    for words in (family_words, given_words):
        if len(words) > 1 and not suffix and SUFFIX.fullmatch(words[-1]):
            suffix = words.pop()
            words[-1] = words[-1].rstrip(",")
    if len(given_words) > 2 and given_words[-1] in _JOINING_WORDS and len(given_words[-2].rstrip(".")) > 1:
        given_words, family_words = given_words[:-2], given_words[-2:] + family_words  # `Gasel, José Ortuga y`.
    while len(given_words) > 1 and given_words[-1] in PARTICLES:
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
    refuse_long(text)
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
