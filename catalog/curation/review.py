"""The kinds of finding, most useful first, each with its fix and its lasting dismissal."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from django.db.models import Model

from catalog.models import Author, ChangeSet, Paper, User, Venue
from catalog.store import dismissals
from catalog.store.reading.records import stored_records
from catalog.store.writing import as_one_change, writing

from . import (
    alike_authors,
    alike_papers,
    alike_venues,
    authors,
    certainty,
    findings,
    gaps,
    leads,
    paper_merging,
    papers,
    venues,
)
from .findings import Finding
from .separating import separate_paper
from .splitting import split_author

M = TypeVar("M", bound=Model)

# An action takes the ids of a finding's objects, the ids of its papers, and the editor.
Action = Callable[[list[int], list[int], User | None], object]

BEST_FIRST: dict[type[Model], Callable[[Any], list[Any]]] = {
    Paper: paper_merging.best_first,
    Author: authors.best_first,
    Venue: venues.best_first,
}


class Answered(NamedTuple):
    """A finding as an editor's answer names it."""

    ids: list[int]
    papers: list[int]
    values: Mapping[int, str]  # For a gap: what the editor typed, by paper id.


@dataclass(frozen=True, slots=True)
class FindingKind:
    """One section of the review page: how its findings are found, fixed and dismissed."""

    name: str
    title: str
    model: type[Model]  # The model of the objects that a finding is about.
    find: Callable[[], Iterator[Finding]]
    fix_label: str = ""
    fix: Action | None = None
    dismiss_label: str = "Leave it"
    reject: Action | None = None  # This runs instead of a dismissal, where saying no changes the catalogue.
    merge_page: str = ""  # For a fix that merges: the admin's page on which to choose what stays.
    gap: str = ""  # For papers that lack a value: the field's name. Its fix is to type the value.
    sure_among: Callable[[Sequence[Finding]], list[Finding]] = lambda findings: []

    @property
    def button_to_leave(self) -> str:
        """Return the answer that leaves the catalogue as it is: `dismiss`, or `fix` where saying no changes it."""
        return "fix" if self.reject else "dismiss"

    @property
    def _subject(self) -> str:
        return self.title[0].lower() + self.title[1:]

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
        with writing(ChangeSet.Kind.EDIT, f"Dismissed a finding: {self._subject}", user) as writer:
            for subject in [[id_] for id_ in ids] if self.gap else [ids]:
                dismissals.dismiss(writer, self.name, dismissals.subject_of(*subject))

    def settle(self, answered: Sequence[Answered], user: User | None, *, accept: bool) -> ChangeSet:
        """Fix or dismiss some findings as one change, which one undo takes back."""
        kind = ChangeSet.Kind.EDIT
        if self.merge_page if accept else self.reject:
            kind = ChangeSet.Kind.MERGE if accept else ChangeSet.Kind.SPLIT
        with as_one_change(kind, user) as writer:
            if accept and self.gap:
                gaps.fill(self.gap, {id_: text for each in answered for id_, text in each.values.items()}, user)
                return writer.change_set
            act = self.fix if accept and self.fix else self.dismiss
            for each in answered:
                if self.gap == "doi" and len(each.ids) > 1 and any(map(str.strip, each.values.values())):
                    # "They have none" means those beside which nothing is typed.
                    gaps.fill(self.gap, each.values, user)
                act(each.ids, each.papers, user)
            if len(answered) > 1:
                verb = "Accepted" if accept else "Dismissed"
                writer.change_set.summary = f"{verb} {len(answered):,} findings: {self._subject}"
        return writer.change_set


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


def link_as_versions(ids: list[int], user: User | None) -> ChangeSet:
    earlier, later = version_order(ids)
    return papers.link_versions([(earlier.pk, later.pk)], user)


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
            alike_papers.duplicate_papers,
            "Merge",
            lambda ids, _, user: paper_merging.merge_papers(*merge_order(Paper, ids), user),
            "Different papers",
            merge_page="merge-papers",
            sure_among=certainty.sure_papers,
        ),
        FindingKind(
            dismissals.FUSED_PAPERS,
            "Papers that may be two",
            Paper,
            alike_papers.fused_papers,
            "Make two papers",
            lambda ids, _, user: separate_paper(_paper(ids[0]), user),
            "One paper",
        ),
        FindingKind(
            dismissals.DUPLICATE_AUTHORS,
            "Likely duplicate authors",
            Author,
            alike_authors.duplicate_authors,
            "Merge",
            _merge_authors,
            "Different people",
            merge_page="merge-authors",
            sure_among=certainty.sure_authors,
        ),
        FindingKind(
            dismissals.PREPRINTS,
            "Preprints with a published version",
            Paper,
            findings.unlinked_preprints,
            "Link them",
            lambda ids, _, user: papers.link_versions([(_paper(ids[0]).pk, _paper(ids[1]).pk)], user),
            "Different works",
            sure_among=certainty.sure_preprints,
        ),
        FindingKind(
            dismissals.DUPLICATE_VENUES,
            "Likely duplicate venues",
            Venue,
            alike_venues.duplicate_venues,
            "Merge",
            _merge_venues,
            "Different venues",
            merge_page="merge-venues",
        ),
        FindingKind(
            dismissals.MISREAD_VENUES,
            "Mixed or misnamed venues",
            Venue,
            alike_venues.misread_venues,
            "Correct it",
            lambda ids, _, user: venues.reread_venue(Venue.objects.get(pk=ids[0]), user),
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
            sure_among=certainty.sure_links,
        ),
        FindingKind(
            dismissals.FOUND_AT_CROSSREF,
            "Doubtful matches at Crossref",
            Paper,
            leads.doubtful_matches,
            "That is it",
            lambda ids, _, user: leads.accept_match(ids, user),
            "Another work",
        ),
        FindingKind(
            dismissals.ACKNOWLEDGED_GRANTS,
            "Papers with a project's grant",
            Paper,
            leads.acknowledged_projects,
            "Add to the project",
            lambda ids, _, user: leads.add_to_project(ids, user),
            "Not this project",
            sure_among=leads.sure_ones,
        ),
        FindingKind(
            dismissals.MISSING_YEAR,
            "No year",
            Paper,
            gaps.missing_years,
            "Save",
            dismiss_label="It has none",
            gap="year",
            sure_among=certainty.sure_gaps,
        ),
        FindingKind(
            dismissals.MISSING_DOI,
            "No DOI",
            Paper,
            gaps.missing_dois,
            "Save",
            dismiss_label="It has none",
            gap="doi",
            sure_among=certainty.sure_gaps,
        ),
    )
}
