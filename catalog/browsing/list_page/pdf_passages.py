"""The stretch of a PDF's text by which a ranking found its paper."""

import re
from collections.abc import Iterable

from django.utils.safestring import SafeString

from catalog.browsing.display.highlighting import excerpt
from catalog.store.search import Part, Query, Term
from catalog.store.search.stems import stem_of, telling
from catalog.store.search.words import words_of

_CHARS_BEFORE, _CHARS_AFTER = 200, 2000  # Only so much round the first match is looked at closely.


def pdf_excerpt(text: str, terms: Iterable[Term]) -> SafeString | None:
    """Return an excerpt that holds some form of the terms' words, or None if the text has none."""
    stems = {stem_of(word) for term in terms for word in telling(term.words)}
    if not stems:
        return None
    # A stem may end otherwise than its word, as "studi" does, so its start finds the candidates.
    starts = "|".join(re.escape(stem[: max(3, len(stem) - 2)]) for stem in sorted(stems))
    candidates = re.finditer(rf"\b(?:{starts})\w*", text, re.IGNORECASE)
    first = next((found for found in candidates if stems.intersection(map(stem_of, words_of(found[0])))), None)
    if first is None:
        return None
    stretch = text[max(0, first.start() - _CHARS_BEFORE) : first.end() + _CHARS_AFTER]
    query = Query(tuple(Term((word,)) for word in sorted(set(words_of(stretch))) if stem_of(word) in stems))
    occurrences = query.occurrences(stretch, Part.REST)
    return excerpt(stretch, occurrences, query) if occurrences else None
