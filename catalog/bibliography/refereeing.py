"""The kinds of work that are usually not refereed, by the words that name them."""

import re

_POSTER = re.compile(r"\bposters?\b", re.IGNORECASE)
_POSTER_TITLE = re.compile(r"\W*poster(?: abstract)?\s*[:\])]|.*[(\[]poster[)\]]$", re.IGNORECASE)
_UNREFEREED = re.compile(r"\b(?:posters?|magazine?s?|newsletters?|news)\b", re.IGNORECASE)
_UNREFEREED_PERIODICAL = re.compile(r"(?<!philosophical )\b(?:magazine?|newsletter)\b", re.IGNORECASE)


def is_poster(title: str, *descriptions: str) -> bool:
    """Tell whether a paper is a poster, from its title and from its label, note or book title."""
    return bool(_POSTER_TITLE.match(title)) or any(map(_POSTER.search, descriptions))


def is_unrefereed_periodical(venue_name: str) -> bool:
    return bool(_UNREFEREED_PERIODICAL.search(venue_name))


def is_unrefereed_kind(category_name: str) -> bool:
    return bool(_UNREFEREED.search(category_name))
