"""A source's changed entries, paired with what it gave for them last time."""

from collections import defaultdict

from catalog.bibliography import sameness
from catalog.bibliography.record import Record
from catalog.bibliography.record_json import record_from_json
from catalog.models import Received

from .known import Known
from .matching import Work
from .plan import PlannedSource, Row


class Corrections:
    def __init__(self, known: Known) -> None:
        self._known = known
        self._by_key: dict[tuple[PlannedSource, str], list[Received]] = defaultdict(list)
        self._by_paper: dict[tuple[PlannedSource, int | None], list[Received]] = defaultdict(list)
        for source, unrepeated in known.unrepeated.items():
            for received in unrepeated:
                self._by_key[source, received.key].append(received)
                self._by_paper[source, received.paper_id].append(received)

    def corrected_work(self, row: Row, record: Record) -> Work | None:
        """A citation key alone proves nothing, but in one source and with the same authors it marks a correction."""
        for received in self._by_key.get((row.source, record.key[:200]), ()) if record.key else ():
            is_open = received in self._by_paper[row.source, received.paper_id]
            if is_open and _corrects(record, record_from_json(received.record), row.source.is_whole):
                return self._known.by_id[received.paper_id]
        if not record.key and row.source.is_whole and not self._known.same(record):
            # A spreadsheet has no keys. Its row is corrected if the old one has gone and only one thing differs.
            for work in self._known.works.with_title(record):
                against = sameness.conflicts(record, work.record)
                if self._by_paper.get((row.source, work.id)) and against in (
                    ["year"],
                    ["pages"],
                    ["volume"],
                    ["number"],
                ):
                    return work
        return None

    def claim(self, row: Row, work: Work) -> Received | None:
        """The earlier record that this row replaces. No other row can have it afterwards."""
        waiting = self._by_paper.get((row.source, work.id), [])
        same_key = [received for received in waiting if received.key == row.reading.key[:200]]
        if not waiting:
            return None
        claimed = (same_key or waiting)[0]
        waiting.remove(claimed)
        return claimed


def _corrects(record: Record, earlier: Record, is_whole: bool) -> bool:
    ours, theirs = ({name.family_key for name in one.creators} for one in (record, earlier))
    if not sameness.titles_plainly_differ(record, earlier):
        return (
            bool(ours & theirs) or not ours or not theirs or sameness.title_key(record) == sameness.title_key(earlier)
        )
    has_other_doi = bool(record.doi and earlier.doi) and record.doi.lower() != earlier.doi.lower()
    same_people = len(record.creators) == len(earlier.creators) and all(
        one.could_be(other) for one, other in zip(record.creators, earlier.creators, strict=False)
    )
    return is_whole and bool(ours) and same_people and not has_other_doi
