"""Forms of text in which accents, case and punctuation no longer matter."""

import re
import unicodedata

from anyascii import anyascii

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200b\ufeff\ufffe\uffff\ud800-\udfff]")
_LATIN_OR_PUNCTUATION = re.compile(r"[\xa0-\u036f\u1e00-\u1eff\u2000-\u209f\ufb00-\ufb06]+")
_LOWER_CASE_OR_SPACE = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256)).lower()
_WORD = re.compile(r"[^\s!-/:-@\[-`{-~\u3000-\u303f\uff00-\uff0f\uff1a-\uff1f]+")
_TRANSCRIPTIONS = str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "Ø": "Oe", "Å": "Aa"}
)


def without_controls(text: str) -> str:
    """Return the text in NFC, without the control characters that XML, a spreadsheet or PostgreSQL cannot hold."""
    return unicodedata.normalize("NFC", text if text.isprintable() else _CONTROL.sub("", text))


def tidy(text: str) -> str:
    """Return the text on one line, in NFC, with single spaces and no control characters."""
    if "  " in text or not text.isprintable():  # All whitespace but the plain space counts as unprintable.
        return " ".join(without_controls(text).split())
    return text.strip() if text.isascii() else unicodedata.normalize("NFC", text).strip()


def fold_latin(text: str) -> str:
    """Return the text in lower case without Latin accents. Other scripts stay, as 王伟 and 汪伟 transliterate alike."""
    if text.isascii():
        return text.lower()
    return _LATIN_OR_PUNCTUATION.sub(lambda match: anyascii(match[0]), text).casefold()


def folded_words(text: str) -> list[str]:
    if text.isascii() and text.isalpha():
        return [text.lower()]
    return _WORD.findall(fold_latin(text))


def folded_letters(text: str) -> str:
    """Return the folded words joined without spaces."""
    if text.isascii():
        return text.encode().translate(_LOWER_CASE_OR_SPACE).replace(b" ", b"").decode()
    return "".join(folded_words(text))


def transcribed(text: str) -> str:
    """Return the text as it is written without German and Nordic vowels: Jörg as Joerg, and Århus as Aarhus."""
    return text if text.isascii() else text.translate(_TRANSCRIPTIONS)


def folded_originals(word: str) -> set[str]:
    """Return what a word would fold to if one or all of its ae, oe, ue and aa stood for an umlaut."""
    places = [pair.start() for pair in re.finditer("[aou]e|aa", word)]
    return {word[: place + 1] + word[place + 2 :] for place in places} | {without_transcription(word)}


def without_transcription(folded: str) -> str:
    """Return folded text in which Mueller and Müller are equal. So are Xue and Xu, so this only finds candidates."""
    return folded.replace("ae", "a").replace("oe", "o").replace("ue", "u").replace("aa", "a")


def slug_of(text: str, max_length: int = 60) -> str:
    """Return a transliterated `[a-z0-9-]` slug, cut between words. It is empty if the text has no letter or digit."""
    spelled = anyascii(text).replace("++", "pp").encode().translate(_LOWER_CASE_OR_SPACE, delete=b"'")
    slug = b"-".join(spelled.split()).decode()
    return slug if len(slug) <= max_length else slug[: max_length + 1].rsplit("-", 1)[0][:max_length]
