"""Which words count as one, and which say nothing of a subject."""

import re
from collections.abc import Iterable
from functools import lru_cache

from Stemmer import Stemmer

from .spellings import common_spelling
from .words import GAP_WORD

STOP_WORDS = frozenset(
    """
    a about after all also am an and any are as at be because been before being between both but by can could did do
    does doing during each either especially etc for from had has have having her here his how i if in into is it its
    may me might more most much must my no nor not of on only or other our please shall should so some such than that
    the their them then there these they this those through to too upon very via was we were what when where whether
    which while whom whose why will with within would you your
    al article articles doi ed eds et paper papers pp vol
    """.split()
)
_UNRANKED = STOP_WORDS | {GAP_WORD}
_COMPOUND = re.compile(r"[a-z]+(?:[-‐‑–/][a-z]+)+")
_JOINT = re.compile(r"[^a-z]")


@lru_cache(maxsize=65536)
def stem_of(form: str) -> str:
    """Return the Snowball stem of a folded word. A compound, as in "multi level", has that of its parts joined."""
    word = form.replace(" ", "")
    if not (word.isascii() and word.isalpha()):
        return word
    stem: str = Stemmer("english", maxCacheSize=0).stemWord(common_spelling(word))  # Threads must not share a Stemmer.
    return stem


def telling(words: Iterable[str]) -> list[str]:
    """Return the words that are not stop words."""
    return [word for word in words if word not in _UNRANKED]


def compounds_in(text: str) -> list[str]:
    """Return the words with a hyphen or a slash in them, such as "I/O", each with spaces between its folded parts."""
    found = (_COMPOUND.search(piece) for piece in text.lower().split() if not piece.isalpha() and len(piece) <= 60)
    return [_JOINT.sub(" ", compound[0]) for compound in found if compound]
