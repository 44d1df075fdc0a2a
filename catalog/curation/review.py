"""The kinds of finding, most useful first, each with its fix and its lasting dismissal."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from django.db.models import Model

from catalog.models import Author, ChangeSet, Paper, User, Venue
from catalog.store import dismissals
from catalog.store.reading.records import stored_records
from catalog.store.writing import writing

from . import authors, findings, paper_merging, papers, venues
from .findings import Finding
from .splitting import split_author

M = TypeVar("M", bound=Model)

# An answer takes the ids of a finding's objects, the ids of its papers, and the editor.
Answer = Callable[[list[int], list[int], User | None], object]

BEST_FIRST: dict[type[Model], Callable[[Any], list[Any]]] = {
    Paper: paper_merging.best_first,
    Author: authors.best_first,
    Venue: venues.best_first,
}


@dataclass(frozen=True, slots=True)
class FindingKind:
    """One section of the review page: how its findings are found, fixed and dismissed."""

    name: str
    title: str
    model: type[Model]  # The model of the objects that a finding is about.
    find: Callable[[], Iterator[Finding]]
    fix_label: str = ""
    fix: Answer | None = None
    dismiss_label: str = "Leave it"
    reject: Answer | None = None  # This runs instead of a dismissal, where saying no changes the catalogue.
    merge_page: str = ""  # For a fix that merges: the admin's page on which to choose what stays.

    def first(self, count: int | None) -> list[Finding]:
        answered = dismissals.dismissed(self.name)
        unanswered = (finding for finding in self.find() if dismissals.subject_of(*finding.ids) not in answered)
        return list(islice(unanswered, count))

    def is_dismissed(self, ids: list[int]) -> bool:
        return dismissals.subject_of(*ids) in dismissals.dismissed(self.name)

    def dismiss(self, ids: list[int], paper_ids: list[int], user: User | None) -> None:
        if self.reject:
            self.reject(ids, paper_ids, user)
            return
        with writing(ChangeSet.Kind.EDIT, f"Dismissed a finding: {self.title.lower()}", user) as writer:
            dismissals.dismiss(writer, self.name, dismissals.subject_of(*ids))


def _paper(id_: int) -> Paper:
    return Paper.objects.get(pk=id_)


def _author(id_: int) -> Author:
    return Author.objects.get(pk=id_)


def merge_order(model: type[M], ids: Sequence[int]) -> tuple[M, M]:
    """Return the one of a pair that a merge keeps, and the other."""
    keep, other = BEST_FIRST[model]([model._default_manager.get(pk=id_) for id_ in (ids[0], ids[1])])
    return keep, other


def version_order(ids: Sequence[int]) -> tuple[Paper, Paper]:
    """Return the earlier version of a pair of papers, and the one that is to be listed."""
    pair = _paper(ids[0]), _paper(ids[1])
    records = stored_records([paper.pk for paper in pair])

    def lateness(paper: Paper) -> tuple[object, ...]:
        formality, *rest = paper_merging.merit(records[paper.pk])
        return formality, paper.year or 0, *rest

    earlier, later = sorted(pair, key=lateness)
    return earlier, later


def link_as_versions(ids: list[int], _: list[int], user: User | None) -> None:
    earlier, later = version_order(ids)
    papers.link_versions([(earlier.pk, later.pk)], user)


def _merge_authors(ids: list[int], _: list[int], user: User | None) -> None:
    keep, other = merge_order(Author, ids)
    authors.merge_authors(keep, [other], user)


def _merge_venues(ids: list[int], _: list[int], user: User | None) -> None:
    keep, other = merge_order(Venue, ids)
    venues.merge_venues(keep, [other], user)


KINDS = {
    kind.name: kind
    for kind in (
        FindingKind(
            dismissals.DUPLICATE_PAPERS,
            "Likely duplicate papers",
            Paper,
            findings.duplicate_papers,
            "Merge",
            lambda ids, _, user: paper_merging.merge_papers(*merge_order(Paper, ids), user),
            "Different papers",
            merge_page="merge-papers",
        ),
        FindingKind(
            dismissals.DUPLICATE_AUTHORS,
            "Likely duplicate authors",
            Author,
            findings.duplicate_authors,
            "Merge",
            _merge_authors,
            "Different people",
            merge_page="merge-authors",
        ),
        FindingKind(
            dismissals.PREPRINTS,
            "Preprints with a published version",
            Paper,
            findings.unlinked_preprints,
            "Link them",
            lambda ids, _, user: papers.link_versions([(_paper(ids[0]).pk, _paper(ids[1]).pk)], user),
            "Different works",
        ),
        FindingKind(
            dismissals.DUPLICATE_VENUES,
            "Likely duplicate venues",
            Venue,
            findings.duplicate_venues,
            "Merge",
            _merge_venues,
            "Different venues",
            merge_page="merge-venues",
        ),
        FindingKind(
            dismissals.UNCERTAIN_ORDER,
            "Uncertain author order",
            Paper,
            findings.uncertain_orders,
            "The order is right",
            lambda ids, _, user: papers.confirm_order(_paper(ids[0]), user),
        ),
        FindingKind(
            "inferred-links",
            "Inferred authors",
            Author,
            findings.inferred_links,
            "That is right",
            lambda ids, paper_ids, user: authors.confirm_links(_author(ids[0]), paper_ids, user),
            "Someone else",
            lambda ids, paper_ids, user: split_author(_author(ids[0]), paper_ids, user),
        ),
        FindingKind(dismissals.MISSING_YEAR, "No year", Paper, findings.missing_years, dismiss_label="It has none"),
        FindingKind(dismissals.MISSING_DOI, "No DOI", Paper, findings.missing_dois, dismiss_label="It has none"),
    )
}
