"""Turning printed lines back into the text that their author wrote."""

import re
from collections import Counter
from collections.abc import Iterable

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_SMALL_WORDS = set(
    """a an and as at but by for from in into of on or over the to via vs with der die das und für im von zur zum de des
    du et la le les""".split()
)
# After these, a hyphen at the end of a line is more likely the author's than the typesetter's.
_COMPOUND_STARTS = set("self non cross well high low long short large real open state two three".split())
_ROMAN_NUMBER = re.compile(r"X{0,2}(?:IX|IV|V?I{0,3})")


def joined(lines: Iterable[str], context: str) -> str:
    """Join lines, and mend the words that are divided between them. `context` shows which words have a hyphen."""
    text, context = "", context.lower()
    for line in lines:
        start, end = re.search(r"([^\W\d_]+)-$", text[-60:]), re.match(r"[^\W\d_]+", line)
        if start and end and _is_one_word(start[1], end[0], context):
            text = text[:-1] + line
        else:
            text += line if not text or re.search(r"\S[-–—/]$", text[-2:]) else f" {line}"
    return text


def _is_one_word(start: str, end: str, context: str) -> bool:
    if (start + end).lower() in context:
        return True
    is_compound = f"{start}-{end}".lower() in context or start.lower() in _COMPOUND_STARTS
    return not is_compound and end[0].islower() and not (len(start) > 1 and start.isupper())


def is_in_capitals(text: str) -> bool:
    """Tell whether a text is in capitals, but perhaps for a symbol or a unit."""
    return sum(map(str.isupper, text)) > max(8, 3 * sum(map(str.islower, text)))


def without_capitals(title: str, context: str) -> str:
    """Return a title that is printed in capitals as a title is typed. `context` shows which words are acronyms."""
    spellings: dict[str, Counter[str]] = {}
    for line in context.splitlines():
        for word in _WORD.findall(line) if sum(map(str.islower, line)) > len(line) / 2 else ():
            spellings.setdefault(word.upper(), Counter())[word] += 1

    def retyped(found: re.Match[str]) -> str:
        word, before = found[0], title[: found.start()].rstrip()
        if word.lower() in _SMALL_WORDS:
            return word.lower() if before and before[-1] not in ":.?!—" else word.capitalize()
        usual = spellings[word].most_common(1)[0][0] if word in spellings else ""
        if usual[1:] != usual[1:].lower():
            return usual
        is_symbol = not word.isupper() or re.search(r"\d", word) or _ROMAN_NUMBER.fullmatch(word)
        return word if is_symbol or (word.isascii() and not re.search("[AEIOUY]", word)) else word.capitalize()

    return _WORD.sub(retyped, title)
