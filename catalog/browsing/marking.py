"""Showing where a search matched."""

import html
import re

from django.utils.safestring import SafeString, mark_safe

from catalog.bibliography.richtext import RichText
from catalog.store.search import Part, Query

EXCERPT_BEFORE, EXCERPT_CHARS = 50, 170

_MARKUP = re.compile(r"(<math\b.*?</math>|<[^>]+>)", re.DOTALL)


def marked(text: str, query: Query, part: Part) -> str:
    """Plain text as HTML."""
    if not query.terms:
        return html.escape(text)
    pieces, position = [], 0
    for start, end in query.spans(text, part):
        pieces += [html.escape(text[position:start]), "<mark>", html.escape(text[start:end]), "</mark>"]
        position = end
    return "".join(pieces) + html.escape(text[position:])


def marked_title(title: RichText, query: Query) -> SafeString:
    pieces = _MARKUP.split(title.as_html())
    if query.terms:
        pieces[::2] = [marked(html.unescape(text), query, Part.TITLE) for text in pieces[::2]]
    return mark_safe("".join(pieces))


def paragraphs(abstract: RichText) -> list[SafeString]:
    return [mark_safe(paragraph) for paragraph in abstract.as_html().split("\n\n") if paragraph]


def excerpt(abstract: RichText, query: Query) -> SafeString:
    """The words around the first match, if there is one."""
    text = abstract.on_one_line().as_plain()
    spans = query.spans(text, Part.REST)
    if not spans:
        return SafeString()
    first = spans[0][0]
    start = 0 if first <= EXCERPT_BEFORE else text.find(" ", first - EXCERPT_BEFORE, first) + 1 or first
    end = start + EXCERPT_CHARS
    end = len(text) if end >= len(text) else max(text.rfind(" ", start, end), spans[0][1])
    return mark_safe("…" * (start > 0) + marked(text[start:end], query, Part.REST) + "…" * (end < len(text)))
