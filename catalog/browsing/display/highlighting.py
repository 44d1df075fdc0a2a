"""Showing where a search matched."""

import html
import re
from collections.abc import Sequence

from django.utils.safestring import SafeString, mark_safe

from catalog.bibliography.richtext import RichText
from catalog.store.search import Occurrence, Part, Query

EXCERPT_BEFORE, EXCERPT_CHARS = 50, 170
MAX_COMPARED = 30  # An excerpt starts at one of a text's first so many matches.

_MARKUP = re.compile(r"(<math\b.*?</math>|<[^>]+>)", re.DOTALL)


def highlighted(text: str, query: Query, part: Part) -> SafeString:
    """Return plain text as HTML, with <mark> round what the query matches."""
    pieces, position = [], 0
    for start, end in query.spans(text, part):
        pieces += [html.escape(text[position:start]), "<mark>", html.escape(text[start:end]), "</mark>"]
        position = end
    return mark_safe("".join(pieces) + html.escape(text[position:]))


def highlighted_title(title: RichText, query: Query) -> SafeString:
    pieces = _MARKUP.split(title.as_html())
    if query.terms:
        pieces[::2] = [highlighted(html.unescape(text), query, Part.TITLE) for text in pieces[::2]]
    return mark_safe("".join(pieces))


def paragraphs(abstract: RichText) -> list[SafeString]:
    return [mark_safe(paragraph) for paragraph in abstract.as_html().split("\n\n") if paragraph]


def excerpt(text: str, sought: Sequence[Occurrence], query: Query) -> SafeString:
    """Return the first stretch of the text that holds most of the sought terms, with every match marked."""

    def terms_from(first: Occurrence) -> int:
        reach = first.start + EXCERPT_CHARS - EXCERPT_BEFORE
        return len({other.term for other in sought[:MAX_COMPARED] if first.start <= other.start and other.end <= reach})

    first = max(sought[:MAX_COMPARED], key=terms_from)
    earliest = first.start - EXCERPT_BEFORE
    start = 0 if earliest <= 0 else text.find(" ", earliest, first.start) + 1 or first.start
    end = start + EXCERPT_CHARS
    end = len(text) if end >= len(text) else max(text.rfind(" ", start, end), first.end)
    before, after = "…" if start else "", "…" if end < len(text) else ""
    return highlighted(before + text[start:end] + after, query, Part.REST)
