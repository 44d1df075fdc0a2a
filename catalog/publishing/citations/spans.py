"""The spans of a formatted citation, and the marks that carry formatting through citeproc-py, which escapes nothing."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from catalog.bibliography.maths import formula_as_mathml, formula_as_text

_FIRST_MARK = 0xF0000
MARK = "[\U000f0000-\U0010fffd]"  # Unicode's two planes for private use.
_GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_SCRIPT = re.compile(rf"((?<!\\)[_^](?!\\circ)\s*(?:{_GROUP}|\\[A-Za-z]+(?:{_GROUP})?|\w))")
_HTML = {tag: (f"<{tag}>", f"</{tag}>") for tag in ("i", "b", "code", "sub", "sup")}
_HTML["sc"] = ('<span class="small-caps">', "</span>")


@dataclass(frozen=True, slots=True)
class Span:
    """A run of text with RichText's tags. With the tag `math`, the text is TeX."""

    text: str
    tags: frozenset[str] = frozenset()
    url: str = ""

    @property
    def plain(self) -> str:
        return formula_as_text(self.text) if "math" in self.tags else self.text

    @property
    def html(self) -> str:
        inner = formula_as_mathml(self.text) if "math" in self.tags else html.escape(self.text)
        for tag, (opening, closing) in _HTML.items():
            inner = f"{opening}{inner}{closing}" if tag in self.tags else inner
        return f'<a href="{html.escape(self.url)}">{inner}</a>' if self.url else inner


def without_formulas(spans: list[Span]) -> list[Span]:
    """Turn formulas into text with sub- and superscripts, so that 10⁻³ is not 10-3 in formats without maths."""
    flat = []
    for span in spans:
        if "math" not in span.tags:
            flat.append(span)
            continue
        for index, tex in enumerate(_SCRIPT.split(span.text)):
            script = {"sup" if tex[0] == "^" else "sub"} if index % 2 else set()
            flat.append(Span(formula_as_text(tex), span.tags - {"math"} | script))
    return [span for span in flat if span.text]


@dataclass(frozen=True, slots=True)
class _Switch:
    tag: str
    step: int


class Marks:
    """A registry of private-use characters that each stand for a Span or switch a tag. No text can pass for markup."""

    def __init__(self) -> None:
        self._meanings: list[Span | _Switch] = []

    def _mark(self, meaning: Span | _Switch) -> str:
        self._meanings.append(meaning)
        return chr(_FIRST_MARK + len(self._meanings) - 1)

    def sealed(self, span: Span) -> str:
        """Return a mark that stands for the span, so that the style can neither change its case nor look inside."""
        return self._mark(span)

    def pair(self, tag: str) -> tuple[str, str]:
        """Return the marks that open and close a tag."""
        return self._mark(_Switch(tag, 1)), self._mark(_Switch(tag, -1))

    def around(self, tag: str, text: object) -> str:
        return str(text).join(self.pair(tag))

    @property
    def switches(self) -> str:
        """A regular expression for any number of the marks that print nothing."""
        marks = (chr(_FIRST_MARK + n) for n, meaning in enumerate(self._meanings) if isinstance(meaning, _Switch))
        return f"[\U0010fffd{''.join(marks)}]*"

    def spans(self, text: str) -> list[Span]:
        """Decode marked text into spans, joining neighbours that have the same formatting."""
        joined: list[Span] = []
        for span in self._decoded(text):
            last = joined[-1] if joined else None
            if last and last.tags == span.tags and not (last.url or span.url or "math" in span.tags):
                joined[-1] = Span(last.text + span.text, span.tags)
            elif span.text:
                joined.append(span)
        return joined

    def _decoded(self, text: str) -> Iterator[Span]:
        depth: Counter[str] = Counter()
        for index, piece in enumerate(re.split(f"({MARK})", text)):
            meaning = self._meanings[ord(piece) - _FIRST_MARK] if index % 2 else Span(piece)
            if isinstance(meaning, _Switch):
                depth[meaning.tag] += meaning.step
            elif meaning.text:
                around = set(+depth)
                # Italics within italics are upright.
                tags = (around | meaning.tags) - (around & meaning.tags & {"i"}) - {"keep", ""}
                yield Span(meaning.text, frozenset(tags), meaning.url)


def without_marks(text: str) -> str:
    return re.sub(MARK, "\N{REPLACEMENT CHARACTER}", text)
