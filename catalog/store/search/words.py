"""What a word is. Both databases are handed finished words, so that they find the same papers."""

import re
import string
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from catalog.bibliography.folding import fold_latin

MAX_WORD_CHARS = 60
# A word that no query holds. It keeps a phrase from running from one name or topic into the next.
GAP = " \x01 "
GAP_WORD = "#"

# Scripts that are written without spaces: each character is a word, and several in a query are a phrase.
_UNSPACED = r"\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
_WORD = re.compile(
    rf"[^\W_{_UNSPACED}]{{1,{MAX_WORD_CHARS}}}(?:\+\+|#(?![^\W_]))?|[{_UNSPACED}]"
)  # C++ and C# are not C.
_ACCENT = re.compile(r"[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\xad]")
_KEPT = (string.ascii_letters + string.digits + "+#\x01").encode()
_PUNCTUATION_AS_SPACE = bytes(byte if byte in _KEPT or byte > 127 else ord(" ") for byte in range(256)).lower()
_WORDS_AS_X = bytes(byte if byte == ord(" ") else ord("x") for byte in range(256))
_TOO_LONG = b"x" * (MAX_WORD_CHARS + 1)


def words_of(text: str) -> list[str]:
    if not text.isascii():
        bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text.replace("™", " ")))
        text = fold_latin(unicodedata.normalize("NFC", bare))
    return _WORD.findall(text.lower())


def spaced_words(text: str) -> str:
    """Return `words_of` parted by spaces. An import has millions of words, so only unusual ones take the slow way."""
    spaced = text.encode().translate(_PUNCTUATION_AS_SPACE)
    if not text.isascii() or "+" in text or "#" in text or _TOO_LONG in spaced.translate(_WORDS_AS_X):
        spaced = b" ".join([p if p.isalnum() and len(p) <= MAX_WORD_CHARS else _unusual(p) for p in spaced.split()])
    return spaced.decode().replace(GAP.strip(), GAP_WORD)


@lru_cache(maxsize=16384)
def _unusual(piece: bytes) -> bytes:
    return piece if piece == GAP.strip().encode() else " ".join(words_of(piece.decode())).encode()


def located_words(text: str) -> Iterator[tuple[str, int, int]]:
    """Yield each word, with where it starts and ends in the text as it is printed."""
    for match in _WORD.finditer(text):
        word = match[0]
        for folded in [word.lower()] if word.isascii() else words_of(word):
            yield folded, *match.span()
