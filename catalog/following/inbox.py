"""Filling the inbox, and an editor's answers to what is in it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace

from catalog.bibliography.record_json import fingerprint, record_to_json
from catalog.importing.choices import Action, Choices
from catalog.importing.inputs import Inputs
from catalog.importing.plan import Batch
from catalog.importing.running import import_now
from catalog.models import Catalogue, ChangeSet, Dismissal, Offer, Subscription, Tombstone, User
from catalog.store.bulk import chunks, where_in
from catalog.store.dismissals import REJECTED_RECORD, REJECTED_VALUE, dismissed
from catalog.store.writing import writing

from .proposals import Proposal, entry_fingerprint, propose, whole_batches
from .source_records import excerpt, records_of


def refill() -> None:
    """Rebuild the inbox from what the sources listed at their last check. An offer that still holds keeps its id."""
    state = Catalogue.current().state
    proposals = propose(whole_batches(list(Subscription.objects.order_by("id"))))
    unwanted = [proposal for proposal in proposals if not proposal.is_wanted]
    held_back = Counter(source.pk for proposal in unwanted for source in proposal.subscriptions)
    wanted = {_token(proposal): proposal for proposal in proposals if proposal.is_wanted}
    with transaction.atomic():
        # Locked, so that two refills take turns, and no source is removed in the meantime.
        followed = set(Subscription.objects.select_for_update().order_by("id").values_list("id", flat=True))
        for pk in followed:
            Subscription.objects.filter(pk=pk).update(held_back=held_back[pk])
        earlier = {offer.token: offer for offer in Offer.objects.only("token", "found_at", "is_announced")}
        Offer.objects.all().delete()
        offers = {
            token: _offer(earlier.get(token) or Offer(token=token), proposal, state)
            for token, proposal in wanted.items()
        }
        Offer.objects.bulk_create(offers.values(), batch_size=200)
        through = Offer.subscriptions.through
        through.objects.bulk_create(
            through(offer_id=offers[token].pk, subscription_id=source.pk)
            for token, proposal in wanted.items()
            for source in proposal.subscriptions
            if source.pk in followed
        )


def _token(proposal: Proposal) -> str:
    return fingerprint(" ".join([proposal.kind, *proposal.fingerprints]))


def _offer(offer: Offer, proposal: Proposal, state: str) -> Offer:
    offer.kind, offer.fingerprints, offer.planned_state = proposal.kind, proposal.fingerprints, state
    offer.year, offer.row = proposal.paper.record.year or 0, dict(proposal.shown)
    if preprint := proposal.preprint:
        offer.row["preprint"] = {"paper": preprint.id, "title": preprint.record.title.as_plain()}
        offer.row["messages"] = [text for text in offer.row["messages"] if not text.startswith("Linked as")]
    return offer


def is_stale() -> bool:
    """Tell whether the catalogue has changed since the offers were made. A paper may have come in some other way."""
    return Offer.objects.exclude(planned_state=Catalogue.current().state).exists()


def refill_if_stale() -> None:
    if is_stale():
        refill()


def accept(offers: Sequence[Offer], user: User | None, *, as_candidate: bool = False) -> ChangeSet:
    """Import the offers. `as_candidate` says that a possible duplicate is the listed paper that it resembles."""
    with _answering(offers) as excerpts:
        batches = list(excerpts.values())
        numbers = range(sum(len(batch.readings) for batch in batches)) if as_candidate else ()
        # In an excerpt of its source, a new entry could be mistaken for the correction of a paper with the same key.
        new = [digest for offer in offers if offer.kind != Offer.Kind.UPDATED for digest in offer.fingerprints]
        choices = Choices(actions=dict.fromkeys(numbers, Action.SAME), shown_as_new=new)
        report = import_now(Inputs(answers=batches), user, choices)
    return ChangeSet.objects.get(pk=report.id or 0)


def hand_over(offers: Sequence[Offer]) -> list[Batch]:
    """Take the offers out of the inbox and return their records to import. If that import fails, they come again."""
    with _answering(offers) as excerpts:
        return list(excerpts.values())


def reject(offers: Sequence[Offer], user: User | None) -> ChangeSet:
    """Take the offers out of the inbox for good: a new paper gets a tombstone, and a change gets a dismissal."""
    what = f"“{offers[0]}”" if len(offers) == 1 else f"{len(offers):,} offers"
    if len(offers) == 1 and offers[0].kind == Offer.Kind.UPDATED:
        what = f"a change to {what}"
    with _answering(offers) as excerpts, writing(ChangeSet.Kind.EDIT, f"Rejected {what}", user) as writer:
        # They are planned afresh, so that a paper which has been listed in the meantime gets no tombstone.
        proposals = propose(excerpts)
        tombstones = Tombstone.objects.bulk_create(_tombstone(new) for new in proposals if not new.paper.id)
        writer.created(Tombstone, (tombstone.pk for tombstone in tombstones))
        changes = [proposal for proposal in proposals if proposal.paper.id]
        subjects = {
            REJECTED_RECORD: {entry_fingerprint(row) for change in changes for row in change.rows if row.must_be_saved},
            REJECTED_VALUE: {value for change in changes for value in change.values},
        }
        dismissals = Dismissal.objects.bulk_create(
            Dismissal(kind=kind, subject=subject) for kind in subjects for subject in subjects[kind] - dismissed(kind)
        )
        writer.created(Dismissal, (dismissal.pk for dismissal in dismissals))
    return writer.change_set


def _tombstone(proposal: Proposal) -> Tombstone:
    return Tombstone(
        reason=Tombstone.Reason.REJECTED,
        record=record_to_json(replace(proposal.paper.record, extras={})),
        fingerprints=sorted({row.fingerprint for row in proposal.rows}),
        day=timezone.localdate(),
    )


@contextmanager
def _answering(offers: Sequence[Offer]) -> Iterator[dict[Subscription, Batch]]:
    """Yield the offers' records by source, and take the offers out of the inbox after the block."""
    before, ids = Catalogue.current(), [offer.pk for offer in offers]
    fingerprints = {digest for offer in offers for digest in offer.fingerprints}
    subscription_ids = Offer.subscriptions.through.objects.values_list("subscription_id", flat=True)
    offering = set(where_in(subscription_ids, "offer", ids))
    subscriptions = Subscription.objects.filter(pk__in=offering).order_by("id")
    yield {source: excerpt(source, records_of(source), fingerprints) for source in subscriptions}
    for chunk in chunks(ids):
        Offer.objects.filter(pk__in=chunk).delete()
    # The remaining offers are about other papers, so they need no new plan unless one may duplicate an answered one.
    if (after := Catalogue.current()).revision == before.revision + 1:
        unaffected = Offer.objects.filter(planned_state=before.state)
        titles = {str(offer) for offer in offers}
        doubts = unaffected.filter(row__has_key="candidate")
        if not any(offer.row["candidate"]["title"] in titles for offer in doubts):
            unaffected.update(planned_state=after.state)
