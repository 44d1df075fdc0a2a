"""Making two papers of one that was wrongly made from the records of two works."""

from collections.abc import Sequence

from msgspec.structs import replace

from catalog.bibliography.record import Record
from catalog.bibliography.record_json import record_from_json
from catalog.bibliography.sameness import Answer, weigh
from catalog.importing.merging import FIELDS, merge, origins_of
from catalog.models import ChangeSet, Paper, Received, Source, User
from catalog.store.dismissals import DUPLICATE_PAPERS, dismiss, subject_of
from catalog.store.reading.records import stored_records
from catalog.store.saving import save_papers
from catalog.store.updates import MANUAL, PaperUpdate
from catalog.store.writing import writing

from .alike_papers import stray_record
from .errors import RefusedError


def separate_paper(paper: Paper, user: User | None) -> ChangeSet:
    """Give a paper's stray record a paper of its own, and take back what only that record brought. Edits stay."""
    with writing(ChangeSet.Kind.SPLIT, f"Made two papers of “{paper}”", user) as writer:
        writer.watch(Paper, [paper.pk])
        received = list(paper.received.exclude(source__kind=Source.Kind.PDF).order_by("id"))
        if (stray := stray_record(received)) is None:
            raise RefusedError("This paper's records all describe one work.")
        row, _ = stray
        leaving = [other for other in received if other == row or _follows(other, row, received[0])]
        own, strays = _combined([other for other in received if other not in leaving]), _combined(leaving)
        stored = stored_records([paper.pk])[paper.pk]
        brought = [name for name in FIELDS if getattr(strays, name) and paper.origins.get(name) != MANUAL]
        kept = replace(stored, **{name: getattr(own, name) for name in brought})
        new = PaperUpdate(replace(strays, hidden=strays.hidden or paper.is_hidden), origins_of(strays, row.source_id))
        save_papers(writer, [PaperUpdate(kept, paper.origins, paper.pk, stored), new])
        Received.objects.filter(pk__in=[other.pk for other in leaving]).update(paper_id=new.saved_id)
        dismiss(writer, DUPLICATE_PAPERS, subject_of(paper.pk, new.saved_id))
    return writer.change_set


def _follows(row: Received, stray: Received, first: Received) -> bool:
    """Tell whether a record describes the stray record's work, and not the first record's."""
    record = record_from_json(row.record)
    with_stray, with_first = (weigh(record, record_from_json(other.record)).answer for other in (stray, first))
    return with_stray is Answer.SAME and with_first is not Answer.SAME


def _combined(received: Sequence[Received]) -> Record:
    record, *others = (record_from_json(row.record) for row in received)
    for other in others:
        record = merge(record, {}, other, None, 0).record
    return record
