"""English title case, and telling which titles are not English and so must keep their case."""

import re

from .spans import MARK

_MINOR_WORDS = frozenset(
    """a an and as at but by down for from in into nor of on onto or over per so the till to up versus via vs with
    yet de van von""".split()
)
_ENGLISH_WORDS = frozenset("the of and for with to on from towards using by is are".split())
# Words that English titles use too, such as "die", "von Neumann" and "de novo", tell nothing and are left out.
_FOREIGN_WORDS = frozenset(
    """der das dem des ein eine einer eines einem einen und oder für fuer zur zum zu über aus bei beim im mit nach auf
    durch zwischen als vom ist le les une du pour dans sur avec aux el los las del y para una della delle degli het een
    voor""".split()
)
_GERMAN_ENDING = re.compile(r"\w{3}(?:ungen|ierung|schaft|keit|ische[nrs]?|liche[nrs]?)\b|\w{6}ung\b|^Die \w+\b")
# A record's language is free text: a code, a name, or one of babel's.
_ENGLISH = re.compile(r"en|.*english|american|british|australian|canadian|newzealand", re.IGNORECASE)
_LOWER_CASE_WORD = re.compile(rf"([(\[“‘\"']*)([^\W\d_]+(?:['’]s?)?)((?:[)\]”’\"',.:;?!]|{MARK})*)")


def is_english(title: str, language: str) -> bool:
    """Tell whether a title is English, by the record's language or, where that is not given, by its small words."""
    if language:
        return bool(_ENGLISH.match(language))
    first, *others = re.findall(r"\w+", title) or [""]
    words = [first.lower() if first.istitle() else first, *others]  # MIT and Das, a name, are not "mit" and "das".
    foreign = sum(word in _FOREIGN_WORDS for word in words) + len(_GERMAN_ENDING.findall(title))
    return foreign <= sum(word.lower() in _ENGLISH_WORDS for word in words)


def title_case(text: str) -> str:
    """Capitalise each word that is in lower case, also after a hyphen, but for minor words within a sentence."""
    pieces = re.split(r"(\s+|[-‐–—/])", text)
    for index in range(0, len(pieces), 2):
        found = _LOWER_CASE_WORD.fullmatch(pieces[index])
        if found is None or not found[2].islower():
            continue
        before, word, after = found.groups()
        opens = index == 0 or (pieces[index - 1].isspace() and pieces[index - 2].endswith((":", "?", "!", ".")))
        is_symbol = len(word) == 1 and pieces[index + 1 : index + 2] == ["-"]  # As in k-means and e-Science.
        if not is_symbol and (opens or index == len(pieces) - 1 or word not in _MINOR_WORDS):
            pieces[index] = before + word[0].title() + word[1:] + after
    return "".join(pieces)
