"""Finding a paper's abstract: the text after its heading, or else the first paragraph under the names."""

import re
from collections.abc import Sequence

from .lines import RAISED, Line, Page
from .prose import joined

MIN_CHARS, MAX_CHARS = 100, 4000
MIN_LINES_WITHOUT_HEADING = 3

_HEADINGS = "abstract|a b s t r a c t|summary|zusammenfassung|kurzfassung|résumé|resumen|resumo"
_HEADING = re.compile(rf"(?=[A-Z]|a b|\w+$)(?i:{_HEADINGS})(?:$|\s*[.:—–|-]+\s*|\s+(?=[A-Z][a-z ]+ [a-z]))")
_SECTION = re.compile(r"(?:[1I]\.?\s*\|?\s*)?introduction\W*$", re.IGNORECASE)
_WHAT_FOLLOWS = re.compile(
    r"(?:key ?words?|index terms|ccs concepts|categories and subject|general terms|additional key|acm reference"
    r"|pacs\b|msc\b|jel\b|(?:\d{4} )?(?:ams|mathematics) subject|doi\b|©|copyright\b|citation:|schlüsselwörter)",
    re.IGNORECASE,
)


def starts_abstract(line: Line) -> bool:
    """Tell whether a line starts the abstract or the first section, so that no author's name can follow it."""
    return bool(_HEADING.match(line.text) or _SECTION.match(line.text))


def abstract_of(page: Page, title: Line, context: str) -> str:
    """Return the abstract that stands under a title's last line, or "". `context` is more text of the paper."""
    lower = [line for line in page.lines if line.baseline > title.baseline]
    for line in lower:
        if heading := _HEADING.match(line.text):
            is_run_in = heading.end() < len(line.text)
            beside = [other for other in lower if abs(other.baseline - line.baseline) < 2 and other.left > line.right]
            starts = [line] if is_run_in else [*page.below(line)[:1], *beside[:1]]
            for text in (_text(_passage(page, start, has_paragraphs=True), context) for start in starts):
                if len(text) >= MIN_CHARS:
                    return _HEADING.sub("", text, count=1) if is_run_in else text
    for line in lower:
        if _SECTION.match(line.text):
            break
        if _starts_paragraph(line):
            lines = _passage(page, line, has_paragraphs=False)
            is_whole = len(lines) >= MIN_LINES_WITHOUT_HEADING and re.search(r"[.?!]\W?$", lines[-1].marked)
            return _text(lines, context) if is_whole else ""
    return ""


def _starts_paragraph(line: Line) -> bool:
    words = line.text.split()
    is_prose = sum(word.islower() for word in words) >= max(5, 0.6 * len(words))
    return is_prose and line.marked[0].isupper() and not re.search("@|://|©", line.text)


def _passage(page: Page, first: Line, *, has_paragraphs: bool) -> list[Line]:
    """Return a line and those that follow it closely in its column and size."""
    lines = [first]
    column = page.below(first)
    if len(first.text) < 30 and column:  # A short line, such as "Background", does not show how wide the column is.
        column = [column[0], *page.below(column[0])]
    for line in column:
        gap = (line.baseline - lines[-1].baseline) / line.size
        spacing = (lines[1].baseline - first.baseline) / line.size if len(lines) > 1 else gap
        is_apart = gap > min(2.6, spacing + (1.2 if has_paragraphs else 0.3))
        if is_apart or abs(line.size - lines[-1].size) > 0.08 * line.size:
            break
        if _SECTION.match(line.text) or _WHAT_FOLLOWS.match(line.text) or _HEADING.fullmatch(line.text):
            break
        lines.append(line)
    return lines


def _text(lines: Sequence[Line], context: str) -> str:
    # A raised mark after a full stop or a comma points to a note. Elsewhere it may be an exponent.
    texts = (
        line.marked.replace(RAISED, "") if re.search(f"[.,]{RAISED}", line.marked) else line.text for line in lines
    )
    text = joined(texts, context)
    return text if len(text) <= MAX_CHARS else ""
