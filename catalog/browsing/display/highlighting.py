"""Showing where a search matched."""

import html
import re

from django.utils.safestring import SafeString, mark_safe

from catalog.bibliography.richtext import RichText
from catalog.store.search import Part, Query

EXCERPT_BEFORE, EXCERPT_CHARS = 50, 170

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


def excerpt(abstract: RichText, query: Query) -> SafeString:
    """Return the words around the abstract's first match, or nothing if it has none."""
    text = abstract.on_one_line().as_plain()
    spans = query.spans(text, Part.REST)
    if not spans:
        return SafeString()
    first, first_end = spans[0]
    start = 0 if first <= EXCERPT_BEFORE else text.find(" ", first - EXCERPT_BEFORE, first) + 1 or first
    end = start + EXCERPT_CHARS
    end = len(text) if end >= len(text) else max(text.rfind(" ", start, end), first_end)
    before, after = "…" if start else "", "…" if end < len(text) else ""
    return highlighted(before + text[start:end] + after, query, Part.REST)
