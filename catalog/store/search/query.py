"""What a visitor typed, as terms that must all be found. Any text is a query."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from catalog.bibliography.identifiers import doi_in_text, doi_in_url, find_arxiv_id, find_pmid

from .words import located_words, words_of

MAX_QUERY_CHARS = 500

_TERM = re.compile(r'(?:\b(author|title|venue|year):\s*)?(?:["“„”]([^"“”]*)(["“”]?)|([^\s"“„”]+))', re.IGNORECASE)
_YEARS = re.compile(r"([0-9]{0,4})(-|–|\.\.)?([0-9]{0,4})")


class Part(StrEnum):
    """The parts of a paper's entry in the index."""

    TITLE = "title"
    VENUE = "venue"
    AUTHOR = "author"
    REST = "rest"


@dataclass(frozen=True, slots=True)
class Term:
    """Words that follow each other, in one of the given parts, or in any."""

    words: tuple[str, ...]
    is_prefix: bool = False  # The last word may go on.
    parts: tuple[Part, ...] = ()


@dataclass(frozen=True, slots=True)
class Query:
    terms: tuple[Term, ...] = ()
    years: tuple[tuple[int, int], ...] = ()  # Inclusive ranges, of which one must fit.

    def spans(self, text: str, part: Part) -> list[tuple[int, int]]:
        """Return the stretches of the text that the terms match, in order and without overlaps."""
        folded = text.lower() if text.isascii() else " ".join(words_of(text))
        terms = [term for term in self.terms if term.words[0] in folded and (not term.parts or part in term.parts)]
        if not terms:
            return []
        located = list(located_words(text))
        spans: list[tuple[int, int]] = []
        for start, end in sorted(span for term in terms for span in _occurrences(term, located)):
            if spans and start <= spans[-1][1] + 1:
                spans[-1] = spans[-1][0], max(end, spans[-1][1])
            else:
                spans.append((start, end))
        return spans


def _occurrences(term: Term, located: list[tuple[str, int, int]]) -> Iterator[tuple[int, int]]:
    *leading, last = term.words
    for index in range(len(leading), len(located)):
        word, _, end = located[index]
        if word == last or (term.is_prefix and word.startswith(last)):
            first = index - len(leading)
            if [earlier for earlier, _start, _end in located[first:index]] == leading:
                _word, start, _end = located[first]
                yield start, end


@lru_cache(maxsize=64)
def parse_query(text: str) -> Query:
    terms, years = [], []
    for field, phrase, closing_quote, bare in _TERM.findall(text[:MAX_QUERY_CHARS]):
        identifier = doi_in_url(bare) or doi_in_text(bare) or find_arxiv_id(bare) or find_pmid(bare)
        if field.lower() == "year":
            years.append(_year_range(phrase or bare))
        elif words := words_of(identifier or phrase or bare):
            terms.append(Term(tuple(words), not closing_quote, (Part(field.lower()),) if field else ()))
    return Query(tuple(dict.fromkeys(terms)), tuple(years))


def _year_range(text: str) -> tuple[int, int]:
    """Return the ends of `2014`, `2010-2014`, `2010-` or a year that is still being typed. Other text fits no year."""
    found = _YEARS.fullmatch(text)
    if found is None or (found[3] and not found[2]):
        return 0, 0
    first, last = found[1], found[3] if found[2] else found[1]
    return int(first.ljust(4, "0")), int(last.ljust(4, "9"))
