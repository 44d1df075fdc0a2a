"""The papers whose entries have gone from their source."""

from collections import Counter

from catalog.models import Received, Source
from catalog.store.bulk import where_in

from .known import Known
from .matching import Work
from .plan import Outcome, Plan, PlannedSource


def gone_works(plan: Plan, known: Known) -> list[Work]:
    """Return the public papers that a source gave last time, and that no source gives any more."""
    present = {row.work for row in plan.rows}
    failed = {row.reading.key for row in plan.rows if row.outcome == Outcome.FAILED} - {""}
    known_rows = Counter(row.source for row in plan.rows if row.work and row.work.id)
    gone: dict[Work, None] = {}
    for source, unrepeated in known.unrepeated.items():
        if not source.is_whole or source.source.kind == Source.Kind.FOLLOWED:  # An inbox hands over only a part.
            continue
        works = dict.fromkeys(known.by_id[received.paper_id] for received in unrepeated if received.key not in failed)
        missing = [work for work in works if work not in present and not work.record.hidden]
        given = _given_elsewhere(missing, source, known)
        missing = [work for work in missing if work.id not in given]
        # Every export of some sites is called citations.bib. One that shares so little is another list.
        if known_rows[source] >= len(missing):
            gone |= dict.fromkeys(missing)
    return list(gone)


def _given_elsewhere(works: list[Work], source: PlannedSource, known: Known) -> set[int]:
    """Return the ids of those that another list has. A look-up only describes a paper, and does not claim it."""
    dropped = {received.pk for unrepeated in known.unrepeated.values() for received in unrepeated}
    others = Received.objects.exclude(source__in=[source.id, *source.earlier_copies])
    rows = others.exclude(source__kind=Source.Kind.SERVICE).values_list("id", "paper_id")
    return {paper for id_, paper in where_in(rows, "paper", [work.saved_id for work in works]) if id_ not in dropped}
