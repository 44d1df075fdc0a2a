"""What a visitor typed, as terms that must all be found. Any text is a query."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from django.utils.functional import cached_property

from catalog.bibliography.identifiers import doi_in_text, doi_in_url, find_pmid, parse_arxiv_id

from .words import located_words, words_of

MAX_QUERY_CHARS = 500

_TERM = re.compile(r'(?:\b(author|title|venue|year):\s*)?(?:["“„”]([^"“”]*)(["“”]?)|([^\s"“„”]+))', re.IGNORECASE)
_BARE_IDENTIFIER = re.compile(r"10\.[0-9]{4,9}/.+|[0-9]{7,9}|(?:[0-9]-?){9,12}[0-9Xx]")  # A DOI, PubMed id or ISBN.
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
    forms: tuple[tuple[str, ...], ...] = ()  # Other words that will do as well, such as the plural.
    is_quoted: bool = False
    is_identifier: bool = False
    typed: str = field(default="", compare=False)

    @property
    def alternatives(self) -> list["Term"]:
        """Return the term and its forms, as terms of which a paper needs one."""
        return [self, *(Term(form, parts=self.parts) for form in self.forms)]


class Occurrence(NamedTuple):
    start: int
    end: int
    term: Term


@dataclass(frozen=True)
class Query:
    terms: tuple[Term, ...] = ()
    years: tuple[tuple[int, int], ...] = ()  # Inclusive ranges, of which one must fit.
    words: tuple[str, ...] = ()  # Those of all terms but identifiers, as often as they were typed.
    needs_every_term: bool = True

    def spans(self, text: str, part: Part) -> list[tuple[int, int]]:
        """Return the stretches of the text that the terms match, in order and without overlaps."""
        spans: list[tuple[int, int]] = []
        for start, end, _term in self.occurrences(text, part):
            if spans and start <= spans[-1][1] + 1:
                spans[-1] = spans[-1][0], max(end, spans[-1][1])
            else:
                spans.append((start, end))
        return spans

    def occurrences(self, text: str, part: Part) -> list[Occurrence]:
        """Return each match of a term in the text, in order."""
        folded = text.lower() if text.isascii() else " ".join(words_of(text))
        likely = [(form, term) for start, form, term in self._alternatives[part] if start in folded]
        if not likely:
            return []
        located = list(located_words(text))
        found = [Occurrence(*span, term) for form, term in likely for span in _occurrences(form, located)]
        return sorted(found, key=lambda occurrence: occurrence.start)

    @cached_property
    def _alternatives(self) -> dict[Part, list[tuple[str, Term, Term]]]:
        """Return what is sought in each part: a form's longest word, the form, and the term that it stands for."""
        return {
            part: [
                (max(form.words, key=len), form, term)
                for term in self.terms
                if not term.parts or part in term.parts
                for form in term.alternatives
            ]
            for part in Part
        }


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
    terms, years, words_typed = [], [], []
    for name, phrase, closing_quote, bare in _TERM.findall(text[:MAX_QUERY_CHARS]):
        identifier = _identifier_in(bare)
        if name.lower() == "year":
            years.append(_year_range(phrase or bare))
        elif words := words_of(identifier or phrase or bare):
            term = Term(
                tuple(words),
                is_prefix=not closing_quote,
                parts=(Part(name.lower()),) if name else (),
                is_quoted=bool(phrase),
                is_identifier=bool(identifier),
                typed=(phrase or bare).strip(".,;:!?()[]"),
            )
            terms.append(term)
            words_typed += [] if identifier else words
    return Query(tuple(dict.fromkeys(terms)), tuple(years), tuple(words_typed))


def _identifier_in(word: str) -> str:
    """Return the DOI, arXiv id, PubMed id or ISBN that a word is or whose address it is, or else ""."""
    named = doi_in_url(word) or doi_in_text(word) or parse_arxiv_id(word) or find_pmid(word)
    return named or (word if _BARE_IDENTIFIER.fullmatch(word) else "")


def _year_range(text: str) -> tuple[int, int]:
    """Return the ends of `2014`, `2010-2014`, `2010-` or a year that is still being typed. Other text fits no year."""
    found = _YEARS.fullmatch(text)
    if found is None or (found[3] and not found[2]):
        return 0, 0
    first, last = found[1], found[3] if found[2] else found[1]
    return int(first.ljust(4, "0")), int(last.ljust(4, "9"))
