"""What a followed source lists, and any part of that as a Batch."""

from collections.abc import Collection, Hashable, Iterable
from typing import NamedTuple

from catalog.bibliography.record import Record
from catalog.bibliography.record_json import fingerprint, record_to_json
from catalog.bibliography.sameness import identifiers_of
from catalog.bibliography.titles import title_key
from catalog.formats.contract import Reading
from catalog.importing.inputs import readings_from_json
from catalog.importing.plan import Batch
from catalog.models import Received, Source, Subscription, Tombstone


class SourceRecord(NamedTuple):
    """An entry of a followed source that could be read."""

    reading: Reading
    record: Record
    fingerprint: str


def records_in(readings: Iterable[Reading]) -> list[SourceRecord]:
    readable = ((reading, reading.record) for reading in readings if reading.record)
    return [SourceRecord(reading, record, fingerprint(record_to_json(record))) for reading, record in readable]


def records_of(subscription: Subscription) -> list[SourceRecord]:
    return records_in(readings_from_json(subscription.readings))


def match_keys(entries: Iterable[SourceRecord]) -> set[Hashable]:
    """Return the identifiers, titles and keys by which an import could take another entry for a correction of these."""
    keys: set[Hashable] = set()
    for reading, record, _ in entries:
        keys.update(identifiers_of(record), [("title", title_key(record))], [("key", reading.key)])
    return keys - {("key", "")}


def batch_of(subscription: Subscription, entries: Iterable[SourceRecord]) -> Batch:
    return Batch(subscription.name, [entry.reading for entry in entries], Source.Kind.FOLLOWED)


def excerpt(subscription: Subscription, entries: list[SourceRecord], fingerprints: Collection[str]) -> Batch:
    """Return a Batch of the chosen entries, plus similar imported or rejected ones, so those do not seem replaced."""
    keys = match_keys(entry for entry in entries if entry.fingerprint in fingerprints)
    received = Received.objects.filter(source__kind=Source.Kind.FOLLOWED, source__name=subscription.name)
    answered = set(received.values_list("fingerprint", flat=True))
    answered.update(*Tombstone.objects.values_list("fingerprints", flat=True))
    included = (
        entry
        for entry in entries
        if entry.fingerprint in fingerprints or (entry.fingerprint in answered and keys & match_keys([entry]))
    )
    return batch_of(subscription, included)
