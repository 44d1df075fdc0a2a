"""Arranging a page's characters into lines of text, since a PDF only says where each is drawn."""

import math
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from catalog.bibliography.folding import tidy

from .process import Character, RawPage

RAISED = "\ue000"  # In `Line.marked`, this stands for raised characters, such as the numbers of affiliations.
UNKNOWN = "\ufffd"  # This stands for a character whose font does not say what it is.

MAX_LINES, MAX_LINE_CHARS = 1000, 400  # A figure can hold any number of them, and the work grows with the square.

# These are shares of the font's size.
_NARROW_SPACE, _SPACE, _WIDE_SPACE, _COLUMN_GAP = 0.04, 0.14, 0.7, 1.2
_LINE_SHIFT, _RISE = 0.7, 0.15
# TeX's old fonts draw an accent as a character of its own.
_ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
# The second five are where TeX's fonts have the ligatures, and PDFium passes those codes on if it knows no better.
_LIGATURES = dict(zip("ﬀﬁﬂﬃﬄ\x1b\x1c\x1d\x1e\x1f", ("ff", "fi", "fl", "ffi", "ffl") * 2, strict=True))
_SPELT_OUT = str.maketrans(_LIGATURES | {"ﬅ": "st", "ﬆ": "st", "\xad": "-", "‐": "-", "‑": "-"})
_NO_TEXT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1a\x7f-\x9f\ud800-\uf8ff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Line:
    """Characters on one baseline, with no wide gap among them."""

    text: str
    marked: str  # The text, with RAISED in place of what is raised.
    parted: str  # The marked text, with a comma in each unusually wide space. Names are often set so.
    size: float
    font: int  # That of its first letter.
    left: float
    right: float
    baseline: float

    def overlaps(self, other: "Line") -> bool:
        """Tell whether the two lines could be in one column."""
        return self.left < other.right and other.left < self.right

    def has_size_of(self, other: "Line") -> bool:
        return abs(self.size - other.size) <= 0.04 * self.size


@dataclass(frozen=True)
class Page:
    """The lines of a page, from the top down and then from left to right."""

    lines: list[Line]
    turned_text: str  # Such as arXiv's stamp in the margin.
    width: float
    height: float

    @cached_property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    @cached_property
    def usual_size(self) -> float:
        sizes = Counter[float]()
        for line in self.lines:
            sizes[line.size] += len(line.text)
        return max(sizes, key=sizes.__getitem__, default=0)

    @cached_property
    def common_words(self) -> set[str]:
        """Return the words that the page has in lower case, and that are thus unlikely to be names."""
        words = (word.strip(".,;:()") for word in re.sub(r".*@.*", "", self.text).replace("-", " ").split())
        return {word for word in words if word.islower()}

    def below(self, line: Line) -> list[Line]:
        """Return the lines under a line, in its column."""
        return [
            other for other in self.lines if other.baseline > line.baseline + line.size / 2 and other.overlaps(line)
        ]

    def above(self, line: Line) -> list[Line]:
        """Return the lines over a line, in its column, the nearest first."""
        higher = (other for other in reversed(self.lines) if other.baseline < line.baseline - line.size / 2)
        return [other for other in higher if other.overlaps(line)]


def page_of(raw: RawPage) -> Page:
    level = [character for character in raw.characters if character.is_level and character.size]
    lines = [line for run in _runs(level) if (line := _line(run[:MAX_LINE_CHARS]))]
    return Page(_in_rows(lines), _turned_text(raw.characters), raw.width, raw.height)


def spelt_out(text: str) -> str:
    """Return text with its ligatures as letters, and its hyphens as plain ones."""
    return text.translate(_SPELT_OUT)


def _text_of(character: Character) -> str:
    text = chr(character.code) if character.code <= sys.maxunicode else UNKNOWN
    return text if " " <= text <= "~" else _NO_TEXT.sub(UNKNOWN, spelt_out(text))


def _turned_text(characters: Iterable[Character]) -> str:
    return tidy("".join(_text_of(character) for character in characters if not character.is_level))


def _runs(characters: Sequence[Character]) -> list[list[Character]]:
    """Group the characters by line. A file may draw the parts of a line, such as its accents, at different times."""
    runs: list[list[Character]] = []
    for character in characters:
        if runs and _goes_on(runs[-1], character, _COLUMN_GAP):
            runs[-1].append(character)
        elif _text_of(character).strip():
            runs.append([character])
    joined: list[list[Character]] = []
    for run in sorted(runs[:MAX_LINES], key=lambda run: run[0].left):
        near = (other for other in joined if abs(other[0].baseline - run[0].baseline) < 2 * other[0].size)
        # Columns can be closer than the names of one line are, but they are drawn one after the other.
        fitting = (other for other in near if _goes_on(other, run[0], _WIDE_SPACE) or _lies_over(run, other))
        if before := next(fitting, None):
            before += run
            before.sort(key=lambda character: character.left)
        else:
            joined.append(run)
    return joined


def _goes_on(run: Sequence[Character], character: Character, widest_gap: float) -> bool:
    last = run[-1]
    size = max(last.size, character.size)
    if abs(character.baseline - last.baseline) > _LINE_SHIFT * size or size > 2.5 * min(last.size, character.size):
        return False
    return last.left - size / 2 <= character.left <= last.right + widest_gap * size


def _lies_over(run: Sequence[Character], other: Sequence[Character]) -> bool:
    """Tell whether a run is only accents or raised marks that belong within another."""
    is_within = run[-1].left <= other[-1].right and abs(run[0].baseline - other[-1].baseline) < other[-1].size / 2
    return is_within and (len(run) <= 5 or all(_text_of(character) in _ACCENTS for character in run))


def _line(run: Sequence[Character]) -> Line | None:
    letters = [character for character in run if _text_of(character).isalpha()] or run
    baseline = Counter(letter.baseline for letter in letters).most_common(1)[0][0]
    on_baseline = [letter for letter in letters if abs(letter.baseline - baseline) < 1]
    # Small capitals make up most of some lines, and yet the line has the size of its large ones.
    is_in_capitals = all(_text_of(letter).isupper() for letter in on_baseline)
    sizes = Counter(letter.size for letter in on_baseline)
    size = max(sizes) if is_in_capitals else sizes.most_common(1)[0][0]
    pieces = _pieces(run, size, baseline)
    narrowest = min((piece.space for piece in pieces if piece.space), default=0)
    wide = max(_WIDE_SPACE * size, 2 * narrowest)
    plain = tidy("".join(f" {piece.text}" if piece.space else piece.text for piece in pieces))
    marked, parted = _marked(pieces, math.inf), _marked(pieces, wide)
    right = max(character.right for character in run)
    return Line(plain, marked, parted, size, on_baseline[0].font, run[0].left, right, baseline) if plain else None


class _Piece(NamedTuple):
    text: str
    space: float  # The width of the space before it, which is 0 within a word.
    is_raised: bool


def _pieces(run: Sequence[Character], size: float, baseline: float) -> list[_Piece]:
    gaps = [after.left - before.right for before, after in pairwise(run)]
    letter_spacing = max(0, median(gaps)) if len(gaps) > 6 else 0
    pieces, right, has_drawn_space = [], run[0].left, False
    for character, text in _with_accents(run):
        if text.isspace():
            has_drawn_space = True
            continue
        # An f reaches into the space after it. PDFium notices that space, but also sees some round every accent.
        least = letter_spacing + size * (_NARROW_SPACE if character.follows_space else _SPACE)
        gap = character.left - right
        space = max(gap, least) if has_drawn_space or gap > least else 0
        pieces.append(
            _Piece(text, space, baseline - character.baseline > _RISE * size and character.size < 0.95 * size)
        )
        right, has_drawn_space = max(right, character.right), False
    return pieces


def _marked(pieces: Iterable[_Piece], wide: float) -> str:
    """Return the text with RAISED for what is raised, and a comma in each space that is wider than `wide`."""
    text = ""
    for piece in pieces:
        text += ", " if piece.space > wide else " " if piece.space else ""
        text += RAISED if piece.is_raised else piece.text
    return re.sub(f"{RAISED}(?: ?{RAISED})*", RAISED, tidy(text))


def _with_accents(run: Sequence[Character]) -> list[tuple[Character, str]]:
    """Return the characters with their texts, where an accent has joined the letter that it is drawn over."""
    texts = [_text_of(character) for character in run]
    for index, accent in enumerate(run):
        if texts[index] not in _ACCENTS:
            continue
        middle = (accent.left + accent.right) / 2
        for place, letter in enumerate(run):
            if letter.left < middle < letter.right and texts[place].isalpha() and texts[place] not in _ACCENTS:
                base = texts[place].replace("ı", "i").replace("ȷ", "j")
                texts[place], texts[index] = unicodedata.normalize("NFC", base + _ACCENTS[texts[index]]), ""
                break
    return [(character, text) for character, text in zip(run, texts, strict=True) if text]


def _in_rows(lines: Iterable[Line]) -> list[Line]:
    """Return the lines in order, and once only where a page draws the same text twice."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if not rows or line.baseline - rows[-1][0].baseline > 0.3 * line.size:
            rows.append([])
        if not any(other.text == line.text and other.overlaps(line) for other in rows[-1]):
            rows[-1].append(line)
    return [line for row in rows for line in sorted(row, key=lambda line: line.left)]
