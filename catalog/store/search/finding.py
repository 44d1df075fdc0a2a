"""Queries on the index. They only ever narrow or order the papers that they are given."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from django.db.models import Case, Expression, F, Q, QuerySet, When
from django.db.models.expressions import RawSQL
from django.db.models.functions import Lower
from django.db.models.lookups import In
from rapidfuzz import process
from rapidfuzz.distance import OSA

from catalog.bibliography.folding import tidy
from catalog.bibliography.record import Record
from catalog.bibliography.richtext import RichText
from catalog.bibliography.titles import title_key
from catalog.models import Paper
from catalog.store.sql import first_column, id_list

from .backends import backend
from .query import MAX_QUERY_CHARS, Part, Query, Term, parse_query
from .words import words_of

MAX_WORDS_TO_RESPELL = 8
FEW_MATCHES = 2000  # Up to here, matches are quickest to work with by their ids, and beyond by scanning an index.

_SPELLED_WORD = re.compile(r"\b[^\W\d_]{4,}\b(?!:)")


def matching(papers: QuerySet[Paper], text: str) -> QuerySet[Paper]:
    """Return the papers that have every word of the text, or one that starts so."""
    return papers.filter(matches(parse_query(text)))


def matches(query: Query) -> Q:
    """Return the condition that a paper matches the query. A query without a single word matches nothing."""
    in_years = Q(*(Q(year__range=years) for years in query.years), _connector=Q.OR)
    return (_found(query.terms) & in_years if query.terms else in_years) or Q(pk=0)


def one_of(ids: Iterable[int]) -> Q:
    return Q(pk__in=RawSQL(id_list(ids) or "0", []))


def ids_having(terms: Sequence[Term], among: Collection[int] = ()) -> list[int]:
    """Return the ids of the papers that have every term, hidden ones too. `among` narrows them, if it is given."""
    sql, params = backend().matches(terms)
    # With `+ 0`, SQLite does not search once more for each id.
    narrowed = f"SELECT paper_id FROM ({sql}) AS found WHERE paper_id + 0 IN ({id_list(among)})"
    return first_column(narrowed if among else sql, params)


def exact_matches(text: str, query: Query) -> list[int]:
    """Return the ids of the papers whose title or citation key is the text, or whose identifier is in it."""
    if not query.terms:
        return []
    # The index leaves out the key of a paper with a replaced name, and so must this.
    has_key = (Q(lower_key=tidy(text).lower()) | Q(dblp_key=tidy(text))) & _has(query.terms)
    named = Paper.objects.alias(lower_key=Lower("key")).filter(Q(title_key=_title_key(text)) | has_key)
    identifiers = [replace(term, is_prefix=False) for term in query.terms if term.is_identifier]
    return [*named.values_list("id", flat=True), *(id_ for term in identifiers for id_ in ids_having([term]))]


def relevance(text: str, query: Query) -> Expression:
    """Return an expression that is higher for a better match of the query that was made of the text."""
    tiers = [When(tier, then=-rank) for rank, tier in enumerate(_tiers(text, query, _has))]
    return Case(*tiers, default=-len(tiers)) if tiers else F("id") * 0  # ORDER BY takes a bare number for a column's.


def best_matches(papers: QuerySet[Paper], text: str, query: Query, count: int) -> list[int]:
    """Return the first ids by `relevance`, and then in the papers' own order, without rating every match."""
    ids: list[int] = []
    for tier in chain(_tiers(text, query, _found), [Q()]):
        ids += papers.filter(tier).exclude(pk__in=ids).values_list("id", flat=True)[: count - len(ids)]
        if len(ids) == count:
            break
    return ids


def _tiers(text: str, query: Query, having: Callable[[Sequence[Term]], Q]) -> Iterator[Q]:
    """Yield a condition for each grade of match, the best first, by where and how the words are found."""
    if not query.terms:
        return
    whole = [replace(term, is_prefix=False, forms=()) for term in query.terms]
    typed = [replace(term, is_prefix=False) for term in parse_query(text).terms]  # "May" and "Will" are names too.
    as_title = [Term(tuple(word for term in typed for word in term.words), parts=(Part.TITLE,))]
    yield Q(pk__in=Paper.objects.filter(title_key=_title_key(text))) & _has(as_title)
    yield having(as_title)
    yield having(_within(typed, Part.TITLE, Part.AUTHOR))
    yield having(_within(query.terms, Part.TITLE, Part.AUTHOR))
    yield having(_within(whole, Part.TITLE, Part.AUTHOR, Part.VENUE))
    yield having(whole)


def _title_key(text: str) -> str:
    return title_key(Record(title=RichText.from_plain(text[:MAX_QUERY_CHARS])))


def respelled(papers: QuerySet[Paper], text: str) -> str:
    """Return the query with each unknown word replaced by the nearest in these papers, or "" if that finds none."""

    def respell(found: re.Match[str]) -> str:
        words = tuple(words_of(found[0]))
        if len(words) != 1 or papers.filter(_has([Term(words, is_prefix=True)])).exists():
            return found[0]
        return _nearest(papers, words[0]) or found[0]

    better = _SPELLED_WORD.sub(respell, text[:MAX_QUERY_CHARS], count=MAX_WORDS_TO_RESPELL)
    return better if better != text and matching(papers, better).exists() else ""


def _nearest(papers: QuerySet[Paper], word: str) -> str:
    starts = {word[:1], word[1:3], word[1] + word[0]}  # The first letter may be spare, or swapped.
    known = {other for start in starts for other in first_column(*backend().vocabulary(start))}
    near = process.extract(word, sorted(known), scorer=OSA.distance, score_cutoff=1 + (len(word) > 5), limit=8)
    # The vocabulary holds the words of hidden papers too, so each is counted in the papers at hand.
    distances = {other: distance for other, distance, _index in near}
    counts = {other: papers.filter(_has([Term((other,))]))[:100].count() for other in distances}
    return min(filter(counts.get, counts), key=lambda other: (distances[other], -counts[other], other), default="")


def _within(terms: Iterable[Term], *parts: Part) -> list[Term]:
    return [replace(term, parts=term.parts or parts) for term in terms]


def _found(terms: Sequence[Term]) -> Q:
    """Return the condition that a paper has the terms. A page uses it many times, so a few matches are fetched once."""
    sql, params = backend().matches(terms)
    ids = first_column(f"{sql} LIMIT {FEW_MATCHES + 1}", params)
    if len(ids) <= FEW_MATCHES:
        return one_of(ids)
    return Q(In(F("id") + 0, RawSQL(sql, params)))  # With `+ 0`, SQLite does not fetch each wide row by its id.


def _has(terms: Iterable[Term]) -> Q:
    return Q(pk__in=RawSQL(*backend().matches(list(terms))))
