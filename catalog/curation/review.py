"""The kinds of finding, most useful first, each with its fix and its lasting dismissal."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from catalog.models import Author, ChangeSet, Dismissal, Paper, User, Venue
from catalog.store.dismissals import DUPLICATE_AUTHORS, DUPLICATE_PAPERS, dismissed, subject_of
from catalog.store.writing import writing

from . import authors, findings, papers
from .findings import Finding
from .paper_merging import merge_papers
from .venues import merge_venues

# The ids of a finding's things and of its papers, and who acts.
Answer = Callable[[list[int], list[int], User | None], object]


@dataclass(frozen=True, slots=True)
class FindingKind:
    name: str
    title: str
    find: Callable[[], Iterator[Finding]]
    fix_label: str = ""
    fix: Answer | None = None
    dismiss_label: str = "Leave it"
    reject: Answer | None = None  # In place of a dismissal, where saying no changes something.

    def first(self, count: int | None) -> list[Finding]:
        answered = dismissed(self.name)
        return list(islice((found for found in self.find() if subject_of(*found.ids) not in answered), count))

    def dismiss(self, ids: list[int], paper_ids: list[int], user: User | None) -> None:
        if self.reject:
            self.reject(ids, paper_ids, user)
        elif subject_of(*ids) not in dismissed(self.name):
            with writing(ChangeSet.Kind.EDIT, f"Dismissed a finding: {self.title.lower()}", user) as writer:
                writer.save(Dismissal(kind=self.name, subject=subject_of(*ids)))


def _paper(id_: int) -> Paper:
    return Paper.objects.get(pk=id_)


def _author(id_: int) -> Author:
    return Author.objects.get(pk=id_)


def _merge_authors(ids: list[int], _: list[int], user: User | None) -> None:
    keep, other = sorted(map(_author, ids), key=lambda author: (not author.is_member, author.name.is_abbreviated))
    authors.merge_authors(keep, [other], user)


KINDS = {
    kind.name: kind
    for kind in (
        FindingKind(
            DUPLICATE_PAPERS,
            "Likely duplicate papers",
            findings.duplicate_papers,
            "Merge",
            lambda ids, _, user: merge_papers(_paper(ids[0]), _paper(ids[1]), user),
            "Different papers",
        ),
        FindingKind(
            DUPLICATE_AUTHORS,
            "Likely duplicate authors",
            findings.duplicate_authors,
            "Merge",
            _merge_authors,
            "Different people",
        ),
        FindingKind(
            "preprints",
            "Preprints with a published version",
            findings.unlinked_preprints,
            "Link them",
            lambda ids, _, user: papers.link_versions([(_paper(ids[0]).pk, _paper(ids[1]).pk)], user),
            "Different works",
        ),
        FindingKind(
            "duplicate-venues",
            "Likely duplicate venues",
            findings.duplicate_venues,
            "Merge",
            lambda ids, _, user: merge_venues(Venue.objects.get(pk=ids[0]), [Venue.objects.get(pk=ids[1])], user),
            "Different venues",
        ),
        FindingKind(
            "uncertain-order",
            "Uncertain author order",
            findings.uncertain_orders,
            "The order is right",
            lambda ids, _, user: papers.confirm_order(_paper(ids[0]), user),
        ),
        FindingKind(
            "inferred-links",
            "Inferred authors",
            findings.inferred_links,
            "That is right",
            lambda ids, paper_ids, user: authors.confirm_links(_author(ids[0]), paper_ids, user),
            "Someone else",
            lambda ids, paper_ids, user: authors.split_author(_author(ids[0]), paper_ids, user),
        ),
        FindingKind("missing-year", "No year", findings.missing_years, dismiss_label="It has none"),
        FindingKind("missing-doi", "No DOI", findings.missing_dois, dismiss_label="It has none"),
    )
}
