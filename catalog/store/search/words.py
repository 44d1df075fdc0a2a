"""What a word is. Both databases are handed finished words, so that they find the same papers."""

import re
import unicodedata
from collections.abc import Iterator

from catalog.bibliography.folding import fold_latin

MAX_WORD_CHARS = 60

# Scripts that are written without spaces: each character is a word, and several in a query are a phrase.
_UNSPACED = r"\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
_SIGNS = r"(?:\+\+|#(?!\w))?"  # C++ and C# are not C.
_WORD = re.compile(rf"([^\W_{_UNSPACED}]{{1,{MAX_WORD_CHARS}}}{_SIGNS}|[{_UNSPACED}])")
_ASCII_WORD = re.compile(rf"[a-z0-9]{{1,{MAX_WORD_CHARS}}}{_SIGNS}")
_ACCENT = re.compile(r"[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\xad]")


def words_of(text: str) -> list[str]:
    if not text.isascii():
        bare = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text.replace("™", " "))))
        text = fold_latin(bare)
    return _ASCII_WORD.findall(text.lower()) if text.isascii() else _WORD.findall(text)


def located_words(text: str) -> Iterator[tuple[str, int, int]]:
    """Each word, with where it starts and ends in the text as it is printed."""
    for match in _WORD.finditer(text):
        for word in words_of(match[0]):
            yield word, *match.span()
