"""A source's changed entries, paired with what it gave for them last time."""

from collections import defaultdict

from catalog.bibliography import sameness
from catalog.bibliography.folding import folded_words
from catalog.bibliography.record import Record
from catalog.bibliography.record_json import record_from_json
from catalog.models import Received

from .existing import ExistingPapers
from .matching import PlannedPaper
from .plan import PlannedSource, PlanRow

# Unlike a DOI, which is often mistyped or a whole book's, these come from the service that issued them.
_OWN_IDENTIFIERS = {"arXiv id", "PubMed id", "dblp key"}


class Corrections:
    def __init__(self, existing: ExistingPapers) -> None:
        self._existing = existing
        self._by_key: dict[tuple[PlannedSource, str], list[Received]] = defaultdict(list)
        self._by_paper: dict[tuple[PlannedSource, int | None], list[Received]] = defaultdict(list)
        # These repeat other records of last time, and so are a list that someone keeps, not one more download.
        self._kept_lists = {
            source
            for source in existing.unrepeated
            if any(
                one.source_id == source.earlier_id
                for print_ in source.fingerprints
                for one in existing.seen.get(print_, ())
            )
        }
        for source, unrepeated in existing.unrepeated.items():
            for received in unrepeated:
                self._by_key[source, received.key].append(received)
                self._by_paper[source, received.paper_id].append(received)

    def corrected_paper(self, row: PlanRow, record: Record) -> PlannedPaper | None:
        """A citation key alone proves nothing, but in one source and with the same authors it marks a correction."""
        for received in self._by_key.get((row.source, record.key[:200]), ()) if record.key else ():
            is_open = received in self._by_paper[row.source, received.paper_id]
            if is_open and self._corrects(row.source, record, record_from_json(received.record)):
                return self._existing.by_id[received.paper_id]
        if not record.key and row.source.is_whole:
            # A spreadsheet has no keys. Its row is corrected if the old one has gone and only one thing differs.
            for paper in self._existing.papers.with_title(record):
                against = sameness.conflicts(record, paper.record)
                if self._by_paper.get((row.source, paper.id)) and against in (
                    ["year"],
                    ["pages"],
                    ["volume"],
                    ["number"],
                ):
                    return paper
        return None

    def claim(self, row: PlanRow, paper: PlannedPaper) -> Received | None:
        """The earlier record that this row replaces. No other row can have it afterwards."""
        waiting = self._by_paper.get((row.source, paper.id), [])
        same_key = [received for received in waiting if received.key == row.reading.key[:200]]
        if not waiting:
            return None
        claimed = (same_key or waiting)[0]
        waiting.remove(claimed)
        return claimed

    def _corrects(self, source: PlannedSource, record: Record, earlier: Record) -> bool:
        """Google Scholar gives a preprint, its conference paper and its journal version one key."""
        against = set(sameness.conflicts(record, earlier))
        is_other_version = sameness.are_versions(record, earlier) or (len(against) > 1 and against & {"type", "DOI"})
        if is_other_version and (source not in self._kept_lists or {"DOI", "pages"} <= against):
            return False
        is_retyped = sameness.title_key(record) == sameness.title_key(earlier)
        if not is_retyped and against & _OWN_IDENTIFIERS:
            return False
        ours, theirs = ({name.family_key for name in one.creators} for one in (record, earlier))
        if not sameness.titles_plainly_differ(record, earlier):
            return bool(ours & theirs) or not ours or not theirs or is_retyped
        same_people = len(record.creators) == len(earlier.creators) and all(
            one.could_be(other) for one, other in zip(record.creators, earlier.creators, strict=False)
        )
        # In a list that someone keeps, title and year can be corrected at once. In a download they mark another work.
        weighty = against & {"DOI", "venue", "pages"} if source in self._kept_lists else against
        is_all_new = bool(against) and not _have_common_ground(record, earlier)
        return source.is_whole and bool(ours) and same_people and not weighty and not is_all_new


def _have_common_ground(one: Record, other: Record) -> bool:
    """Tell whether two records share an identifier, or a long word of their titles."""
    words = {word for word in folded_words(one.title.as_plain()) if len(word) > 3}
    identifiers = set(sameness.identifiers_of(one)) & set(sameness.identifiers_of(other))
    return bool(identifiers or words.intersection(folded_words(other.title.as_plain())))
