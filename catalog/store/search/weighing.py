"""How much each stem says of a paper, by BM25F. The stem's rarity is left out, since it changes with other papers."""

from collections import Counter
from typing import NamedTuple

from .stems import stem_of

SATURATION = 1.5  # BM25's k1.
FULL_WEIGHT = 1000  # Weights are whole numbers, and come ever closer to this one as a stem is repeated.
AUTHOR_MARK = "@"  # With an id, it makes the stem that stands for an author, by which related papers are found.
PDF_MARK = "%"  # It stands before a stem of a PDF's text.
MAX_PDF_WEIGHT = 120  # However often a PDF has a word, that counts less than once in an abstract of usual length.
USUAL_PDF_WORDS = 4000

Weights = dict[str, int]  # By stem.


class Field(NamedTuple):
    """A part of a paper. Its usual length is a constant, so that a paper's weights depend on no other paper."""

    importance: float
    usual_words: int
    length_effect: float  # BM25's b.


TITLE = Field(2.5, 7, 0.6)
NAMES = Field(2.5, 10, 0.1)
VENUE = Field(0.5, 8, 0.3)
LABELS = Field(1, 6, 0.3)
ABSTRACT = Field(1, 70, 0.6)


def weigh(words: dict[Field, list[str]]) -> Weights:
    """Return the weight of each stem of a paper, given the words of its fields."""
    frequencies: dict[str, float] = {}
    for field, of_field in words.items():
        each = field.importance / (1 + field.length_effect * (len(of_field) / field.usual_words - 1))
        for stem in map(stem_of, of_field):
            frequencies[stem] = frequencies.get(stem, 0) + each
    return {stem: 1 + int(FULL_WEIGHT * often / (SATURATION + often)) for stem, often in frequencies.items()}


def weigh_pdf_text(stems: Counter[str]) -> Weights:
    """Return the weight of each stem of a PDF, given how often its text has it."""
    saturation = 2 * SATURATION * (0.4 + 0.6 * stems.total() / USUAL_PDF_WORDS)
    return {stem: 1 + int(MAX_PDF_WEIGHT * often / (saturation + often)) for stem, often in stems.items()}
