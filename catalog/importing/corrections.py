"""Recognising that a record is a source's correction of an entry that it gave last time."""

from collections import defaultdict

from catalog.bibliography import differences, sameness, titles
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
    """The records that each source no longer gives, to be paired with the rows that correct them."""

    def __init__(self, existing: ExistingPapers) -> None:
        self._existing = existing
        self._by_key: dict[tuple[PlannedSource, str], list[Received]] = defaultdict(list)
        self._by_paper: dict[tuple[PlannedSource, int | None], list[Received]] = defaultdict(list)
        # A source that repeats some of its earlier records is a list that someone maintains, not one more download.
        self._maintained: set[PlannedSource] = set()
        for source, unrepeated in existing.unrepeated.items():
            repeated = (received for digest in source.fingerprints for received in existing.seen.get(digest, ()))
            if any(received.source_id == source.earlier_id for received in repeated):
                self._maintained.add(source)
            for received in unrepeated:
                self._by_key[source, received.key].append(received)
                self._by_paper[source, received.paper_id].append(received)

    def corrected_paper(self, row: PlanRow, record: Record) -> PlannedPaper | None:
        """Return the paper whose earlier entry in the same source this record corrects, usually under the same key."""
        key = row.reading.key[:200]  # A citation key, or a service's own id for the entry.
        for received in self._by_key.get((row.source, key), ()) if key else ():
            is_unclaimed = received in self._by_paper[row.source, received.paper_id]
            if is_unclaimed and self._corrects(row.source, record, record_from_json(received.record)):
                return self._existing.by_id[received.paper_id]
        if not record.key and row.source.is_whole:
            # A spreadsheet has no keys. Its row is corrected if the old one has gone and only one detail differs.
            for paper in self._existing.papers.with_title(record):
                conflicts = differences.conflicts(record, paper.record)
                is_one_detail = conflicts in (["year"], ["pages"], ["volume"], ["number"])
                if is_one_detail and self._by_paper.get((row.source, paper.id)):
                    return paper
        return None

    def claim(self, row: PlanRow, paper: PlannedPaper) -> Received | None:
        """Return the earlier record that this row replaces, if any. No other row can claim it afterwards."""
        unclaimed = self._by_paper.get((row.source, paper.id), [])
        same_key = [received for received in unclaimed if received.key == row.reading.key[:200]]
        if not unclaimed:
            return None
        rivals = same_key or unclaimed
        same_text = [received for received in rivals if len(rivals) > 1 and received.text == row.reading.text]
        claimed = (same_text or rivals)[0]
        unclaimed.remove(claimed)
        return claimed

    def _corrects(self, source: PlannedSource, record: Record, earlier: Record) -> bool:
        """Tell whether a record corrects the earlier one with its key. Google Scholar gives all versions one key."""
        conflicts = set(differences.conflicts(record, earlier))
        differs_in_kind = len(conflicts) > 1 and conflicts & {"type", "DOI"}
        is_other_version = differences.are_versions(record, earlier) or differs_in_kind
        if is_other_version and (source not in self._maintained or {"DOI", "pages"} <= conflicts):
            return False
        is_retyped = titles.title_key(record) == titles.title_key(earlier)
        if not is_retyped and conflicts & _OWN_IDENTIFIERS:
            return False
        families, earlier_families = ({name.family_key for name in entry.creators} for entry in (record, earlier))
        if not titles.titles_plainly_differ(record, earlier):
            return bool(families & earlier_families) or not families or not earlier_families or is_retyped
        same_people = len(record.creators) == len(earlier.creators) and all(
            one.could_be(other) for one, other in zip(record.creators, earlier.creators, strict=False)
        )
        # In a maintained list, title and year can be corrected at once. In a download they mark another work.
        weighty = conflicts & {"DOI", "venue", "pages"} if source in self._maintained else conflicts
        is_all_new = bool(conflicts) and not _have_common_ground(record, earlier)
        return source.is_whole and bool(families) and same_people and not weighty and not is_all_new


def _have_common_ground(one: Record, other: Record) -> bool:
    """Tell whether two records share an identifier, or a long word of their titles."""
    words = {word for word in folded_words(one.title.as_plain()) if len(word) > 3}
    identifiers = set(sameness.identifiers_of(one)) & set(sameness.identifiers_of(other))
    return bool(identifiers or words.intersection(folded_words(other.title.as_plain())))
