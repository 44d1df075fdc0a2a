"""Comparing titles: which differences are an exporter's, and which may make another work."""

import re
from difflib import SequenceMatcher
from enum import IntEnum
from functools import lru_cache

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from .folding import folded_letters, folded_words
from .leftovers import mended
from .record import Record
from .richtext import RichText, escape

MAX_WORDS_COMPARED = 60

_LANGUAGES = (
    "arabic|bulgarian|chinese|croatian|czech|danish|dutch|english|finnish|french|german|greek|hebrew|hungarian"
    "|icelandic|italian|japanese|korean|lithuanian|norwegian|persian|polish|portuguese|romanian|russian|serbian|slovak"
    "|slovene|slovenian|spanish|swedish|turkish|ukrainian"
)
# What databases append to a title. Other brackets, such as "[Poster]" or "(Extended Abstract)", may mark another work.
_MARKS = (
    rf"[\[(](?:article |text )?(?:in )?(?:{_LANGUAGES})(?:, ?(?:{_LANGUAGES}))*[\])]",  # The article's language.
    r"[\[(](?:author's transl|translated from|translation of)[^\[\]()]*[\])]",  # The title is a translation.
    r"\[(?:review|letter|editorial|see comments?|\d+ refs)\]",  # MEDLINE's and Embase's notes.
    r"\[(?:erratum|retraction|reprint|republished|corrected|comment|summary for patients)\b[^\[]* in .*",  # A pointer.
    r"\((?:structured abstract|provisional abstract|brief record)\)",  # The Cochrane Library's kind of entry.
)
_FINAL_MARK = re.compile(rf"(?:{'|'.join(_MARKS)})[. ]*$", re.IGNORECASE)
_BRITISH = re.compile(r"[ao](?=e)|(?<=\w\wo)u(?=r)|(?<=\w\w[iy])[sz](?=e|ation|ing)|(?<=\w\w\wl)l(?=ed|ing)")
_GREEK = str.maketrans(
    {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "κ": "kappa", "λ": "lambda", "μ": "mu"}
)
_PART_NUMBER = re.compile(r"\d+|[ivx]{1,4}")
# A piece with such a word answers the one without it.
_FOLLOW_UP_WORDS = set(
    """erratum errata corrigendum correction reply replies rejoinder comment comments commentary response addendum
    retraction retracted""".split()
)
_FILLERS = {"", "the", "and", "or", "of"}
_NEGATIONS = {"no", "non", "not", "without", "anti"}
# A word with one of these prefixes is no misspelling of the same word with another.
_CONTRASTING_PREFIX = re.compile(r"hyper|hypo|micro|macro|inter|intra|endo|exo|ecto|ab|ad|in|ex|im|em|un|pre|pro")
# A title of only these words heads many different pieces.
_STOCK_WORDS = set(
    """a an the and of to from for by in on this s editorial editorials editor editors guest chief preface foreword
    introduction afterword epilogue special issue section volume book books review reviews letter letters reply response
    comment comments commentary discussion erratum corrigendum correction obituary memoriam message chair chairs general
    program programme welcome president presidents note notes news column front back matter author authors keynote talk
    invited abstract abstracts conclusion conclusions overview summary report annual workshop organizers organisers
    untitled vorwort einleitung geleitwort rezension avant propos presentacion prologo""".split()
)
_SIGN = re.compile(r"[+⁺₊⁻₋−±∓*∗′<>=#-]")
_ONE_SIGN = str.maketrans("⁺₊⁻₋−∗", "++---*")


class Likeness(IntEnum):
    """How alike two titles are, from the least to the most."""

    OTHER = 0
    SHORTENED = 1  # One lacks some words of the other, such as a subtitle.
    MISSPELT = 2
    RESPELT = 3  # They differ in a database's marks, or in British and American spelling.
    SAME = 4  # They differ in case, accents and punctuation.


def title_key(record: Record) -> str:
    """Return the folded title without spaces, since hyphens and subscripts split words in different ways.

    Papers store this key, so a change to it needs a migration.
    """
    return _title_key(record.title.markup)


@lru_cache(maxsize=32768)
def _title_key(markup: str) -> str:
    title = RichText(mended(markup)).as_plain()  # Release 1.0.0 stored some markup spelt out.
    return (folded_letters(_spelled_out(title)) or title)[:200]


def _spelled_out(title: str) -> str:
    # C, C++ and C# are three languages.
    return title.replace("&", " and ").replace("++", "pp").replace("C#", "Csharp")


def without_marks(title: str) -> str:
    """Return a title without what a database has appended to it, such as "[French]" or "[Review] [45 refs]"."""
    while ("[" in title or "(" in title) and (mark := _FINAL_MARK.search(title[:1000])) and mark.start():
        title = title[: mark.start()]
    return title


def unmarked_key(title: RichText) -> str:
    """Return the key that the title would have without a database's marks."""
    if "[" not in title.markup and "(" not in title.markup:
        return _title_key(title.markup)
    return _title_key(escape(without_marks(title.as_plain())))


@lru_cache(maxsize=4096)
def _words(title: RichText) -> tuple[str, ...]:
    return tuple(folded_words(_spelled_out(without_marks(title.as_plain()))))


@lru_cache(maxsize=4096)
def _respelt_words(title: RichText) -> tuple[str, ...]:
    return tuple(_BRITISH.sub("", word.translate(_GREEK)) if len(word) > 4 else word.translate(_GREEK)
                 for word in _words(title))  # fmt: skip


def is_stock_title(title: RichText) -> bool:
    """Tell whether a title is one that many pieces have, such as "Editorial" or "Preface to the Special Issue"."""
    return _STOCK_WORDS.issuperset(_words(title))


def likeness(left: Record, right: Record) -> Likeness:
    if title_key(left) == title_key(right):
        return Likeness.SAME
    words, other_words = _respelt_words(left.title), _respelt_words(right.title)
    if "".join(words) == "".join(other_words) and words:
        return Likeness.RESPELT
    if not (words and other_words) or (_FOLLOW_UP_WORDS | _NEGATIONS) & set(words).symmetric_difference(other_words):
        return Likeness.OTHER
    matcher = SequenceMatcher(None, words[:MAX_WORDS_COMPARED], other_words[:MAX_WORDS_COMPARED], autojunk=False)
    longer_sides = set()
    for tag, start, end, other_start, other_end in matcher.get_opcodes():
        own, other = "".join(words[start:end]), "".join(other_words[other_start:other_end])
        if tag == "equal" or own == other or _is_misspelling(own, other) or {own, other} <= _FILLERS:
            continue
        if own and other and not (min(len(own), len(other)) > 3 and (own.startswith(other) or other.startswith(own))):
            return Likeness.OTHER
        if any(_PART_NUMBER.fullmatch(text.removeprefix("part")) for text in (own, other)):
            return Likeness.OTHER
        longer_sides.add(len(own) > len(other))
    if not longer_sides:
        return Likeness.MISSPELT
    is_enough_left = len(longer_sides) == 1 and min(len(words), len(other_words)) >= 3
    return Likeness.SHORTENED if is_enough_left else Likeness.OTHER


def _is_misspelling(one: str, other: str) -> bool:
    shortest = min(len(one), len(other))
    if shortest < 5 or one[0] != other[0] or re.findall(r"\d+|[^a-z]", one) != re.findall(r"\d+|[^a-z]", other):
        return False
    prefix, other_prefix = _CONTRASTING_PREFIX.match(one), _CONTRASTING_PREFIX.match(other)
    if prefix and other_prefix and one[prefix.end() :] == other[other_prefix.end() :]:
        return False
    return OSA.distance(one, other) == 1


def titles_plainly_differ(left: Record, right: Record) -> bool:
    """Tell whether two titles are too different for one work, even where an identifier says that they are."""
    left_words, right_words = _words(left.title), _words(right.title)
    shorter, longer = sorted(("".join(left_words), "".join(right_words)), key=len)
    if have_opposite_signs(left, right):
        return True
    if shorter == longer:
        return False
    if differ_in_part_number(left, right) or _FOLLOW_UP_WORDS & (set(left_words) ^ set(right_words)):
        return True
    lacks_subtitle = len(shorter) >= 8 and shorter in longer
    return not lacks_subtitle and fuzz.ratio(shorter[:500], longer[:500]) < 75


def differ_in_part_number(left: Record, right: Record) -> bool:
    """Tell whether each title has a number that the other lacks. Fuzzy matching takes "Part I" for "Part II"."""
    left_numbers = set(filter(_PART_NUMBER.fullmatch, _words(left.title)))
    right_numbers = set(filter(_PART_NUMBER.fullmatch, _words(right.title)))
    return bool(left_numbers - right_numbers and right_numbers - left_numbers)


def have_opposite_signs(left: Record, right: Record) -> bool:
    """Tell whether the titles have different signs in one place, as K⁺ and K⁻ or "x < 1" and "x > 1" have."""
    signs, other_signs = _signs(left.title), _signs(right.title)
    return any(_are_opposite(signs[place], other_signs[place]) for place in signs.keys() & other_signs.keys())


def only_one_has_a_sign(left: Record, right: Record) -> bool:
    """Tell whether one title lacks a sign of the other, as "A Search" does of "A* Search". Exporters drop them too."""
    signs, other_signs = _signs(left.title), _signs(right.title)
    both = signs | other_signs
    return any(both[place] != "‐" for place in signs.keys() ^ other_signs.keys())


def _are_opposite(one: str, other: str) -> bool:
    # A hyphen may stand for a minus, or merely join a sign to the next word, as in "CD4+-cells".
    return one.replace("‐", "-") != other.replace("‐", "-") and one.rstrip("‐") != other.rstrip("‐")


@lru_cache(maxsize=4096)
def _signs(title: RichText) -> dict[tuple[str, int], str]:
    """Return a title's signs by their place: the last two letters before them, and how often those have come.

    A hyphen that is not plainly a minus is given as U+2010.
    """
    text = _spelled_out(without_marks(title.as_plain()))[:1000]
    signs: dict[tuple[str, int], str] = {}
    for found in _SIGN.finditer(text):
        before, after = text[: found.start()], text[found.end() :]
        is_minus = before[-1:] in ("", " ", "(") and (after[:1].isdigit() or after.startswith(")"))
        sign = "‐" if found[0] == "-" and not is_minus else found[0].translate(_ONE_SIGN)
        letters = folded_letters(before)
        place = letters[-2:], letters.count(letters[-2:])
        signs[place] = (signs.get(place, "") + sign).replace("‐‐", "‐")
    return signs
