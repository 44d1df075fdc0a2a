"""The tables that ranking reads, which are alike in both databases. The migration `ranked_search` describes them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from msgspec import json

from catalog.store.plain_tables import delete_rows, insert_rows, select_rows

from .stems import stem_of
from .weighing import Weights

EVERY_PAPER = "*"  # Each ranked paper has this stem, which counts them.

Postings = dict[int, int]  # A stem's weight in each paper that has it, by the paper's id.


def paper_counts(stems: Iterable[str]) -> dict[str, int]:
    """Return how many papers have each stem, without those that none has."""
    return dict(select_rows("catalog_stem", "stem, papers", "stem", stems))


def postings_of(stems: Iterable[str]) -> dict[str, Postings]:
    rows = select_rows("catalog_stem", "stem, postings", "stem", stems)
    return {stem: json.decode(postings, type=Postings) for stem, postings in rows}


def weights_of(paper_ids: Iterable[int]) -> dict[int, Weights]:
    rows = select_rows("catalog_paper_stems", "paper_id, weights", "paper_id", paper_ids)
    return {id_: json.decode(weights, type=Weights) for id_, weights in rows}


def forms_of(stems: Iterable[str]) -> dict[str, list[str]]:
    """Return the words and compounds with each stem that public papers have had."""
    forms = defaultdict(list)
    for stem, form in sorted(select_rows("catalog_word_form", "stem, form", "stem", stems)):
        forms[stem].append(form)
    return forms


class Update:
    """A change to the tables. A stem's row is written once, by `finish`, however many papers have changed."""

    def __init__(self) -> None:
        self.forms: set[str] = set()
        self._added: dict[str, Postings] = defaultdict(dict)
        self._removed: dict[str, list[int]] = defaultdict(list)

    def replace(self, ids: Collection[int], papers: Mapping[int, Weights]) -> None:
        """Take the papers with these ids out of the ranking, and put those papers in."""
        before = weights_of(ids)
        for id_ in ids:
            old, new = before.get(id_, {}), papers.get(id_, {})
            for stem in old.keys() - new.keys():
                self._removed[stem].append(id_)
            for stem, weight in new.items() - old.items() if old else new.items():
                self._added[stem][id_] = weight
        delete_rows("catalog_paper_stems", "paper_id", before)
        insert_rows("catalog_paper_stems", ((id_, json.encode(weights).decode()) for id_, weights in papers.items()))

    def add(self, id_: int, weights: Weights) -> None:
        """Put in stems that are never taken out again."""
        for stem, weight in weights.items():
            self._added[stem][id_] = weight

    def finish(self) -> None:
        stems = sorted(self._added.keys() | self._removed.keys())
        before = postings_of(stems)
        rows = []
        for stem in stems:
            added = self._added.pop(stem, {})
            postings = before[stem] | added if stem in before else added
            for id_ in self._removed.get(stem, ()):
                del postings[id_]
            if postings:
                rows.append((stem, len(postings), json.encode(postings).decode()))
        delete_rows("catalog_stem", "stem", before)
        insert_rows("catalog_stem", rows)
        insert_rows("catalog_word_form", sorted((stem_of(form), form) for form in self.forms))
