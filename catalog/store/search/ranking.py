"""BM25 over the public papers. It is worked out here and not by the database, so both databases rank alike."""

import math
from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

from . import pdf_texts, postings
from .postings import EVERY_PAPER
from .query import Query
from .stems import compounds_in, stem_of, telling
from .weighing import ABSTRACT, AUTHOR_MARK, FULL_WEIGHT, TITLE, weigh
from .words import spaced_words

# Related papers are sought by a paper's most telling stems, as far as these limits allow.
MAX_SUBJECT_STEMS = 20
MAX_SUBJECT_POSTINGS = 3000
MAX_SUBJECT_CHARS = 2000
ALL_AUTHORS = 0.8  # To share every author counts about as much as to share one word of the title.

Scores = dict[int, float]  # By the paper's id. Higher is better.


def scores_for(query: Query) -> Scores:
    """Return the score of each paper that has some of the query's words."""
    words = telling(query.words)
    compounds = [" ".join(term.words) for term in query.terms if len(term.words) > 1 and not term.is_identifier]
    neighbours = [" ".join(pair) for pair in pairwise(words)]  # "Data base" may be written as one word.
    asked = dict.fromkeys(map(stem_of, neighbours), 0.3) | dict.fromkeys(map(stem_of, compounds), 1.0)
    asked |= Counter(map(stem_of, words))
    counts = postings.paper_counts([EVERY_PAPER, *asked])
    scores = _scores(_with_rarity(asked, counts))
    _add_pdf_scores(scores, asked, counts)
    return scores


def _add_pdf_scores(scores: Scores, asked: Mapping[str, float], counts: Mapping[str, int]) -> None:
    """Add to the scores for each stem that a paper has only in a public PDF."""
    in_pdfs = pdf_texts.public_postings(asked)
    in_records = postings.postings_of(in_pdfs)
    having = {stem: len(papers.keys() | in_records.get(stem, {}).keys()) for stem, papers in in_pdfs.items()}
    importance = _with_rarity(asked, {**counts, **having})
    for stem, papers in sorted(in_pdfs.items()):
        for id_ in papers.keys() - in_records.get(stem, {}).keys():
            scores[id_] = scores.get(id_, 0) + importance[stem] * papers[id_]


def related_to(paper_id: int, title: str, abstract: str) -> list[int]:
    """Return the ids of the other papers that share a subject or authors with a paper, the closest first."""
    weights = weigh({TITLE: subject_words(title), ABSTRACT: subject_words(abstract[:MAX_SUBJECT_CHARS])})
    subject = {stem: (weight / FULL_WEIGHT) ** 2 * 2 for stem, weight in weights.items()}
    authors = [stem for stem in postings.weights_of([paper_id]).get(paper_id, ()) if stem.startswith(AUTHOR_MARK)]
    counts = postings.paper_counts([EVERY_PAPER, *subject, *authors])
    shared = {stem: count for stem, count in counts.items() if count > 1 or stem == EVERY_PAPER}
    asked = _most_telling(_with_rarity(subject, shared), counts)
    asked |= _with_rarity({stem: ALL_AUTHORS / len(authors) for stem in authors}, shared)
    scores = _scores(asked)
    scores.pop(paper_id, None)
    return best_first(scores)


def subject_words(text: str) -> list[str]:
    """Return the words and compounds of a title or an abstract that count in a ranking."""
    return telling(spaced_words(text).split()) + compounds_in(text)


def best_first(scores: Scores) -> list[int]:
    return sorted(sorted(scores, reverse=True), key=scores.__getitem__, reverse=True)


def _with_rarity(asked: Mapping[str, float], counts: Mapping[str, int]) -> dict[str, float]:
    """Multiply the importance of each stem that has a count by BM25's inverse document frequency."""
    return {
        stem: importance * math.log(1 + (counts[EVERY_PAPER] - counts[stem] + 0.5) / (counts[stem] + 0.5))
        for stem, importance in asked.items()
        if stem in counts
    }


def _most_telling(asked: dict[str, float], counts: Mapping[str, int]) -> dict[str, float]:
    chosen, postings_read = {}, 0
    for stem in sorted(asked, key=asked.__getitem__, reverse=True)[:MAX_SUBJECT_STEMS]:
        if not postings_read or postings_read + counts[stem] <= MAX_SUBJECT_POSTINGS:
            chosen[stem] = asked[stem]
            postings_read += counts[stem]
    return chosen


def _scores(asked: Mapping[str, float]) -> Scores:
    scores: Scores = {}
    for stem, papers in sorted(postings.postings_of(asked).items()):  # A sum of floats depends on their order.
        importance = asked[stem]
        for id_, weight in papers.items():
            scores[id_] = scores.get(id_, 0) + importance * weight
    return scores
