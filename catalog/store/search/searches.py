"""A search: a query, and how strictly papers must match it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import islice

from django.db.models import Expression, Q, QuerySet
from django.utils.functional import cached_property

from catalog.models import Paper
from catalog.store.bulk import chunks
from catalog.store.sql import Score, among

from . import finding, pdf_texts, postings, ranking
from .query import Part, Query, Term, parse_query
from .stems import STOP_WORDS, stem_of

EVERY_WORD_FACTOR = 1.25  # In a ranking, this favours a paper that has every word.
EXACT_SCORE = 10**9  # No sum of weights reaches it.


class Match(StrEnum):
    ALL = "all"  # A paper has every word, or one that starts so.
    FORMS = "forms"  # As with ALL, but another form or spelling of a word will do, and stop words are not needed.
    BEST = "best"  # A paper has some of the words.


@dataclass(frozen=True)
class Search:
    """What a text finds. Its parts are read from the index once, so keep it for one request only."""

    text: str
    match: Match = Match.ALL

    def __str__(self) -> str:
        return self.text

    @cached_property
    def query(self) -> Query:
        """Return the terms that are sought, with the other forms of their words where those count."""
        query = parse_query(self.text)
        if self.match == Match.ALL:
            return query
        return replace(
            _with_forms(_without_stop_words(_without_possessives(query))), needs_every_term=self.match != Match.BEST
        )

    @cached_property
    def condition(self) -> Q:
        """Return the condition that a paper is found. Even in a ranking, `author:`, `year:` and so on must hold."""
        if not self._is_scored:
            return finding.matches(self.query)
        required = replace(self.query, terms=tuple(term for term in self.query.terms if term.parts))
        is_few = len(self._scores) <= finding.FEW_MATCHES
        has_some = finding.one_of(self._scores) if is_few else self._score.is_positive()
        return has_some & finding.matches(required) if required.terms or required.years else has_some

    @property
    def relevance(self) -> Expression:
        """Return an expression that is higher for a better match."""
        return self._score if self._is_scored else finding.relevance(self.text, self.query)

    def first(self, papers: QuerySet[Paper], count: int) -> list[int]:
        """Return the first ids of papers that have been found, by `relevance` and then in their own order."""
        if self._is_scored:
            ranked = papers.order_by(self.relevance.desc(), *papers.query.order_by)
            return list(ranked.values_list("id", flat=True)[:count])
        return finding.best_matches(papers, self.text, self.query, count)

    def closest(self, papers: QuerySet[Paper], count: int) -> list[int]:
        """Return the ids of the papers that rank highest, whichever words they lack."""
        if self.query.years:
            papers = papers.filter(finding.matches(Query(years=self.query.years)))
        return _first_among(papers, ranking.best_first(self._scores), count)

    def missing_terms(self, paper_ids: list[int]) -> dict[int, list[Term]]:
        """Return the terms that each of these papers lacks."""
        terms = self.query.terms
        having = {term: finding.ids_having([term], paper_ids) for term in terms}
        stems = {term: stem_of(" ".join(term.words)) for term in terms if not term.parts}
        in_pdfs = pdf_texts.public_postings(stems.values())
        having_in_pdf = {term: in_pdfs.get(stems.get(term, ""), {}) for term in terms}
        return {
            id_: [term for term in terms if id_ not in having[term] and id_ not in having_in_pdf[term]]
            for id_ in paper_ids
        }

    @cached_property
    def exact_ids(self) -> list[int]:
        """Return the papers whose title or citation key is the text, or whose identifier is in it."""
        return finding.exact_matches(self.text, self.query)

    @property
    def _is_scored(self) -> bool:
        return self.match == Match.BEST and bool(self.query.terms)

    @cached_property
    def _scores(self) -> ranking.Scores:
        scores = ranking.scores_for(parse_query(self.text))
        # These include papers that only have the starts of words, or stop words, and so have no score yet.
        for id_ in finding.ids_having(self.query.terms) if self.query.terms else ():
            scores[id_] = scores.get(id_, 1) * EVERY_WORD_FACTOR
        return scores | {id_: EXACT_SCORE + scores.get(id_, 0) for id_ in self.exact_ids}

    @cached_property
    def _score(self) -> Score:
        return Score.of(self._scores)


def _first_among(papers: QuerySet[Paper], ranked_ids: Iterable[int], count: int) -> list[int]:
    """Return the first of the ranked ids that belong to these papers."""

    def allowed(ids: list[int]) -> Iterable[int]:
        return filter(set(papers.filter(pk__in=among(ids)).values_list("id", flat=True)).__contains__, ids)

    return list(islice((id_ for ids in chunks(ranked_ids, 200) for id_ in allowed(ids)), count))


def _without_possessives(query: Query) -> Query:
    """Return the query with "Okoro" for "Okoro's", outside quotes."""

    def bare(term: Term) -> Term:
        is_possessive = len(term.words) > 1 and not term.is_quoted and term.typed.lower().endswith(("'s", "’s"))
        return replace(term, words=term.words[:-1]) if is_possessive else term

    return replace(query, terms=tuple(map(bare, query.terms)))


def _without_stop_words(query: Query) -> Query:
    """Return the query without its bare stop words, unless it has nothing else."""
    kept = [term for term in query.terms if term.parts or term.is_quoted or not STOP_WORDS.issuperset(term.words)]
    return replace(query, terms=tuple(kept)) if kept else query


def _with_forms(query: Query) -> Query:
    """Return the query with the other forms of each term but for names, identifiers and what is in quotes."""
    stems = {
        term: stem_of(" ".join(term.words))
        for term in query.terms
        if not (term.is_quoted or term.is_identifier or Part.AUTHOR in term.parts)
    }
    forms = postings.forms_of(stems.values())

    def widened(term: Term) -> Term:
        others = [form for form in forms.get(stems.get(term, ""), ()) if not form.startswith(" ".join(term.words))]
        return replace(term, forms=tuple(tuple(form.split()) for form in others))

    return replace(query, terms=tuple(map(widened, query.terms)))
