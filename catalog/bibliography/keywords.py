"""Keyword lists, split as their exporter meant."""

import re
from collections.abc import Iterable
from functools import lru_cache

from .folding import fold_latin, tidy
from .name_parsing import split_outside_braces

MAX_KEYWORD_CHARS = 200

_SEPARATORS = tuple(map(re.compile, (r"[;；\n]", r"\s[·•|]\s", r"[,，]")))
_SPACE = re.compile(r"\s")


def split_keywords(text: str, *, by_space: bool = False) -> list[str]:
    """Split at the strongest separator present, so `Smith, J.; moss` is two. `by_space` is for BibSonomy's tags."""
    for separator in (*_SEPARATORS, _SPACE) if by_space else _SEPARATORS:
        parts = split_outside_braces(text, separator)
        if len(parts) > 1:
            break
    return [tidy(part.replace("{", "").replace("}", "")).strip(",;") for part in parts]


@lru_cache(maxsize=16384)
def keyword_key(keyword: str) -> str:
    """Return a key that ignores case, accents, hyphens and underscores. `C` and `C++` keep different keys."""
    return re.sub(r"[\s_-]+", " ", fold_latin(keyword)).strip(" .")


def topics_among(keywords: Iterable[str]) -> tuple[str, ...]:
    """Return the distinct keywords, without tags that mark an origin: `dblp`, BibSonomy's `imported` and `sys:…`."""
    found: dict[str, str] = {}
    for keyword in map(tidy, keywords):
        key = keyword_key(keyword)
        if re.search(r"\w", key) and key not in ("dblp", "imported") and not key.startswith("sys:"):
            found.setdefault(key, keyword)
    return tuple(found.values())
