"""What importing followed sources would do, paper by paper. This writes nothing."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from catalog.bibliography.record import Record
from catalog.bibliography.record_json import fingerprint, record_to_json
from catalog.importing.matching import PlannedPaper
from catalog.importing.plan import Batch, Outcome, PlanRow
from catalog.importing.planning import plan_import
from catalog.importing.report import report_of
from catalog.models import Author, Offer, Subscription
from catalog.store.dismissals import REJECTED_RECORD, REJECTED_VALUE, dismissed

from .source_records import batch_of, records_of


@dataclass(slots=True)
class Proposal:
    """A paper that followed sources would add or change, from which an Offer is made."""

    paper: PlannedPaper
    rows: list[PlanRow]
    subscriptions: set[Subscription]
    shown: dict[str, Any]  # The first row, as a preview would show it.
    preprint: PlannedPaper | None  # A listed preprint of which this is the published version.
    is_in_time: bool  # It dates from a member's time in the group, or that does not matter.

    @property
    def kind(self) -> Offer.Kind:
        return Offer.Kind.UPDATED if self.paper.id else Offer.Kind.PUBLISHED if self.preprint else Offer.Kind.NEW

    @property
    def is_wanted(self) -> bool:
        """Whether it is to be offered. Only a wholly new paper has to date from a member's time in the group."""
        return self.is_in_time or self.kind != Offer.Kind.NEW

    @property
    def fingerprints(self) -> list[str]:
        return sorted({entry_fingerprint(row) for row in self.rows})

    @property
    def values(self) -> set[str]:
        changes = self.shown.get("changes", ())
        return {f"{self.paper.id}:{fingerprint(json.dumps([label, new]))}" for label, _, new in changes}


def entry_fingerprint(row: PlanRow) -> str:
    """Return the fingerprint of a row's record as the source gave it, before a stored crossref completed it."""
    record = row.reading.record
    return row.fingerprint if record is None or record is row.record else fingerprint(record_to_json(record))


def whole_batches(subscriptions: list[Subscription]) -> dict[Subscription, Batch]:
    """Return a Batch of all the records of each source, except those of rejected changes."""
    rejected = dismissed(REJECTED_RECORD)
    return {
        source: batch_of(source, (entry for entry in records_of(source) if entry.fingerprint not in rejected))
        for source in subscriptions
    }


def propose(batches: Mapping[Subscription, Batch]) -> list[Proposal]:
    """Return a Proposal for each new or changed paper. The sources are planned together, so that each paper has one."""
    plan = plan_import(list(batches.values()))
    by_name = {subscription.name: subscription for subscription in batches}
    periods, rejected = MembershipPeriods(batches), dismissed(REJECTED_VALUE)
    preprints = {paper.published_version: paper for paper in plan.papers if paper.id}
    rows_of = defaultdict(list)
    for row in plan.rows:
        if row.outcome != Outcome.SKIPPED:
            rows_of[row.paper].append(row)
    proposals = []
    for row, shown in zip(plan.rows, report_of(plan).records, strict=True):
        if row.paper and row.outcome in (Outcome.NEW, Outcome.UPDATED):
            rows = rows_of[row.paper]
            subscriptions = {by_name[paper_row.source.source.name] for paper_row in rows}
            is_in_time = any(periods.cover(row.paper.record, subscription) for subscription in subscriptions)
            proposals.append(Proposal(row.paper, rows, subscriptions, shown, preprints.get(row.paper), is_in_time))
    return [proposal for proposal in proposals if not (proposal.values and proposal.values <= rejected)]


class MembershipPeriods:
    """The times that members spent in the group, against which the dates of new papers are checked."""

    def __init__(self, subscriptions: Iterable[Subscription]) -> None:
        self._owners = {subscription: subscription.owner() for subscription in subscriptions}
        self._by_family = defaultdict(list)
        for member in Author.objects.filter(is_member=True):
            self._by_family[member.name.family_key].append(member)

    def cover(self, record: Record, subscription: Subscription) -> bool:
        """Tell whether a record may date from the time of the source's owner or, for a file, of any member it names."""
        if subscription.offers_all or record.date is None:
            return True
        owner = self._owners[subscription]
        people = [owner] if owner else self._members_of(record)
        return not people or any(_was_there(person, record.date.parts) for person in people)

    def _members_of(self, record: Record) -> list[Author]:
        named = ((name, self._by_family.get(name.family_key, ())) for name in record.creators)
        return [member for name, members in named for member in members if name.could_be(member.name)]


def _was_there(member: Author, when: tuple[int, ...]) -> bool:
    """Tell whether someone was a member at a date. A date that gives only the year counts for all of it."""
    joined, left = (day.timetuple()[: len(when)] if day else when for day in (member.joined, member.left))
    return joined <= when <= left
