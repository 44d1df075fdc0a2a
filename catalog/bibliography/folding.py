"""Forms of text in which accents, case and punctuation no longer matter."""

import re
import unicodedata

from anyascii import anyascii

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\ufeff\ufffe\uffff\ud800-\udfff]")
_LATIN_OR_PUNCTUATION = re.compile(r"[\xa0-\u036f\u1e00-\u1eff\u2000-\u209f\ufb00-\ufb06]+")
_LOWER_CASE_OR_SPACE = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256)).lower()
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~\u3000-\u303f\uff00-\uff0f\uff1a-\uff1f]+")


def without_controls(text: str) -> str:
    """Text that XML, a spreadsheet and PostgreSQL can all hold, in composed form."""
    return unicodedata.normalize("NFC", text if text.isprintable() else _CONTROL.sub("", text))


def tidy(text: str) -> str:
    """One line of clean text."""
    if "  " in text or not text.isprintable():  # To Python, no space is printable but the plain one.
        return " ".join(without_controls(text).split())
    return text.strip() if text.isascii() else unicodedata.normalize("NFC", text).strip()


def fold_latin(text: str) -> str:
    """Lower case without Latin accents. Other scripts stay: 王伟 and 汪伟 transliterate alike."""
    if text.isascii():
        return text.lower()
    return _LATIN_OR_PUNCTUATION.sub(lambda match: anyascii(match[0]), text).casefold()


def folded_words(text: str) -> list[str]:
    if text.isascii() and text.isalpha():
        return [text.lower()]
    return _WORD.findall(fold_latin(text))


def folded_letters(text: str) -> str:
    """The folded words without the spaces between them."""
    if text.isascii():
        return text.encode().translate(_LOWER_CASE_OR_SPACE).replace(b" ", b"").decode()
    return "".join(folded_words(text))


def slug_of(text: str, max_length: int = 60) -> str:
    """A transliterated `[a-z0-9-]` form, cut at a word. Empty where the text has no letters or digits."""
    spelled = anyascii(text).replace("++", "pp").encode().translate(_LOWER_CASE_OR_SPACE, delete=b"'")
    slug = b"-".join(spelled.split()).decode()
    return slug if len(slug) <= max_length else slug[: max_length + 1].rsplit("-", 1)[0][:max_length]
