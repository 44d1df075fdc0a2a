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
    paper: PlannedPaper
    rows: list[PlanRow]
    subscriptions: set[Subscription]
    shown: dict[str, Any]  # The first row, as a preview would show it.
    preprint: PlannedPaper | None  # A listed one, of which this is the published version.
    is_in_time: bool

    @property
    def kind(self) -> Offer.Kind:
        return Offer.Kind.UPDATED if self.paper.id else Offer.Kind.PUBLISHED if self.preprint else Offer.Kind.NEW

    @property
    def is_wanted(self) -> bool:
        """The member's time decides only about papers that the catalogue knows nothing of."""
        return self.is_in_time or self.kind != Offer.Kind.NEW

    @property
    def fingerprints(self) -> list[str]:
        return sorted({entry_fingerprint(row) for row in self.rows})

    @property
    def values(self) -> set[str]:
        changes = self.shown.get("changes", ())
        return {f"{self.paper.id}:{fingerprint(json.dumps([label, new]))}" for label, _, new in changes}


def entry_fingerprint(row: PlanRow) -> str:
    """The row's own differs where a container of an earlier import has lent it something."""
    record = row.reading.record
    return row.fingerprint if record is None or record is row.record else fingerprint(record_to_json(record))


def whole_batches(subscriptions: list[Subscription]) -> dict[Subscription, Batch]:
    rejected = dismissed(REJECTED_RECORD)
    return {
        one: batch_of(one, (entry for entry in records_of(one) if entry.fingerprint not in rejected))
        for one in subscriptions
    }


def propose(batches: Mapping[Subscription, Batch]) -> list[Proposal]:
    """One plan for all the sources, so that a paper which several of them offer is one proposal."""
    plan = plan_import(list(batches.values()))
    by_name, periods, rejected = (
        {one.name: one for one in batches},
        MembershipPeriods(batches),
        dismissed(REJECTED_VALUE),
    )
    preprints = {paper.published_version: paper for paper in plan.papers if paper.id}
    rows_of = defaultdict(list)
    for row in plan.rows:
        if row.outcome != Outcome.SKIPPED:
            rows_of[row.paper].append(row)
    proposals = []
    for row, shown in zip(plan.rows, report_of(plan).records, strict=True):
        if row.paper and row.outcome in (Outcome.NEW, Outcome.UPDATED):
            rows = rows_of[row.paper]
            subscriptions = {by_name[each.source.source.name] for each in rows}
            is_in_time = any(periods.cover(row.paper.record, one) for one in subscriptions)
            proposals.append(Proposal(row.paper, rows, subscriptions, shown, preprints.get(row.paper), is_in_time))
    return [proposal for proposal in proposals if not (proposal.values and proposal.values <= rejected)]


class MembershipPeriods:
    def __init__(self, subscriptions: Iterable[Subscription]) -> None:
        self._owners = {subscription: subscription.owner() for subscription in subscriptions}
        self._by_family = defaultdict(list)
        for member in Author.objects.filter(is_member=True):
            self._by_family[member.name.family_key].append(member)

    def cover(self, record: Record, subscription: Subscription) -> bool:
        """A file has no owner, so there any member among the authors will do. In doubt, a paper is offered."""
        if subscription.offers_all or record.date is None:
            return True
        owner = self._owners[subscription]
        people = [owner] if owner else self._members_of(record)
        return not people or any(_was_there(person, record.date.parts) for person in people)

    def _members_of(self, record: Record) -> list[Author]:
        named = ((name, self._by_family.get(name.family_key, ())) for name in record.creators)
        return [member for name, members in named for member in members if name.could_be(member.name)]


def _was_there(member: Author, when: tuple[int, ...]) -> bool:
    """A paper that gives only its year counts for all of it."""
    joined, left = (day.timetuple()[: len(when)] if day else when for day in (member.joined, member.left))
    return joined <= when <= left
