"""The group's own texts, which are written in Markdown."""

import re

from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

_HOST_FIRST = re.compile(
    r"(?:[a-z0-9-]+\.)+(?!(?:html?|pdf|php|md|bib|zip|png|jpe?g)\b)[a-z]{2,}(?:[/?#]|$)", re.IGNORECASE
)


class _Markdown(MarkdownIt):
    def normalizeLink(self, url: str) -> str:  # noqa: N802
        """Take `example.org/lab` for a web address. A browser would look for it below the page that it is on."""
        return super().normalizeLink(f"https://{url}" if _HOST_FIRST.match(url) else url)


# Raw HTML stays text. Pictures would load from other hosts, and headings would break the page's outline.
_MARKDOWN = _Markdown("commonmark", {"html": False, "linkify": True, "breaks": True})
_MARKDOWN.enable("linkify").disable(["image", "heading", "lheading", "code"])


def as_html(text: str) -> SafeString:
    return mark_safe(str(_MARKDOWN.render(text)))


def first_paragraph(text: str) -> str:
    return text.replace("\r\n", "\n").strip().partition("\n\n")[0]


def as_plain(text: str) -> str:
    """Return the first paragraph without its marks, for a card or a description."""
    (inline,) = _MARKDOWN.parseInline(first_paragraph(text))
    return "".join(" " if token.type.endswith("break") else token.content for token in inline.children or ())
