"""What a followed source lists, and any part of that as a Batch."""

from collections.abc import Collection, Hashable, Iterable
from typing import NamedTuple

from catalog.bibliography.record import Record
from catalog.bibliography.record_json import fingerprint, record_to_json
from catalog.bibliography.sameness import identifiers_of, title_key
from catalog.formats.contract import Reading
from catalog.importing.inputs import readings_from_json
from catalog.importing.plan import Batch
from catalog.models import Received, Source, Subscription, Tombstone


class SourceRecord(NamedTuple):
    reading: Reading
    record: Record
    fingerprint: str


def records_in(readings: Iterable[Reading]) -> list[SourceRecord]:
    return [SourceRecord(one, one.record, fingerprint(record_to_json(one.record))) for one in readings if one.record]


def records_of(subscription: Subscription) -> list[SourceRecord]:
    return records_in(readings_from_json(subscription.readings))


def handles_of(entries: Iterable[SourceRecord]) -> set[Hashable]:
    """Whatever could make an import take one entry for a correction of another."""
    handles: set[Hashable] = set()
    for reading, record, _ in entries:
        handles.update(identifiers_of(record), [("title", title_key(record))], [("key", reading.key)])
    return handles - {("key", "")}


def batch_of(subscription: Subscription, entries: Iterable[SourceRecord]) -> Batch:
    return Batch(subscription.name, [entry.reading for entry in entries], Source.Kind.FOLLOWED)


def excerpt(subscription: Subscription, entries: list[SourceRecord], fingerprints: Collection[str]) -> Batch:
    """Return the chosen entries, and those like them that were imported or rejected, which would else seem replaced."""
    handles = handles_of(entry for entry in entries if entry.fingerprint in fingerprints)
    received = Received.objects.filter(source__kind=Source.Kind.FOLLOWED, source__name=subscription.name)
    answered = set(received.values_list("fingerprint", flat=True))
    answered.update(*Tombstone.objects.values_list("fingerprints", flat=True))
    return batch_of(
        subscription,
        (
            entry
            for entry in entries
            if entry.fingerprint in fingerprints or (entry.fingerprint in answered and handles & handles_of([entry]))
        ),
    )
