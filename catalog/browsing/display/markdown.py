"""The group's own texts, which are written in Markdown."""

from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

# Raw HTML stays text. Pictures would load from other hosts, and headings would break the page's outline.
_MARKDOWN = MarkdownIt("commonmark", {"html": False, "linkify": True, "breaks": True})
_MARKDOWN.enable("linkify").disable(["image", "heading", "lheading", "code"])


def as_html(text: str) -> SafeString:
    return mark_safe(str(_MARKDOWN.render(text)))


def first_paragraph(text: str) -> str:
    return text.replace("\r\n", "\n").strip().partition("\n\n")[0]


def as_plain(text: str) -> str:
    """Return the first paragraph without its marks, for a card or a description."""
    (inline,) = _MARKDOWN.parseInline(first_paragraph(text))
    return "".join(" " if token.type.endswith("break") else token.content for token in inline.children or ())
