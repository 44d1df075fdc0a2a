"""What importing followed sources would do, paper by paper. This writes nothing."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from catalog.bibliography.record_json import fingerprint, record_to_json
from catalog.importing.matching import Work
from catalog.importing.plan import Batch, Outcome, Row
from catalog.importing.planning import plan_import
from catalog.importing.report import report_of
from catalog.models import Offer, Subscription
from catalog.store.dismissals import REJECTED_RECORD, REJECTED_VALUE, dismissed

from .entries import batch_of, entries_of
from .tenure import Tenures


@dataclass(slots=True)
class Proposal:
    work: Work
    rows: list[Row]
    subscriptions: set[Subscription]
    shown: dict[str, Any]  # The first row, as a preview would show it.
    preprint: Work | None  # A listed one, of which this is the published version.
    is_in_time: bool

    @property
    def kind(self) -> Offer.Kind:
        return Offer.Kind.UPDATED if self.work.id else Offer.Kind.PUBLISHED if self.preprint else Offer.Kind.NEW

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
        return {f"{self.work.id}:{fingerprint(json.dumps([label, new]))}" for label, _, new in changes}


def entry_fingerprint(row: Row) -> str:
    """The row's own differs where a container of an earlier import has lent it something."""
    record = row.reading.record
    return row.fingerprint if record is None or record is row.record else fingerprint(record_to_json(record))


def whole_batches(subscriptions: list[Subscription]) -> dict[Subscription, Batch]:
    rejected = dismissed(REJECTED_RECORD)
    return {
        one: batch_of(one, (entry for entry in entries_of(one) if entry.fingerprint not in rejected))
        for one in subscriptions
    }


def propose(batches: Mapping[Subscription, Batch]) -> list[Proposal]:
    """One plan for all the sources, so that a paper which several of them offer is one proposal."""
    plan = plan_import(list(batches.values()))
    by_name, tenures, rejected = {one.name: one for one in batches}, Tenures(batches), dismissed(REJECTED_VALUE)
    preprints = {work.published_version: work for work in plan.works if work.id}
    rows_of = defaultdict(list)
    for row in plan.rows:
        if row.outcome != Outcome.SKIPPED:
            rows_of[row.work].append(row)
    proposals = []
    for row, shown in zip(plan.rows, report_of(plan).records, strict=True):
        if row.work and row.outcome in (Outcome.NEW, Outcome.UPDATED):
            rows = rows_of[row.work]
            subscriptions = {by_name[each.source.source.name] for each in rows}
            is_in_time = any(tenures.cover(row.work.record, one) for one in subscriptions)
            proposals.append(Proposal(row.work, rows, subscriptions, shown, preprints.get(row.work), is_in_time))
    return [proposal for proposal in proposals if not (proposal.values and proposal.values <= rejected)]
