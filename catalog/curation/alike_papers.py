"""Finding papers that may be one work, and papers that may be two."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations

from django.db.models import Count
from rapidfuzz import fuzz

from catalog.bibliography import differences, sameness, titles
from catalog.bibliography.interhash import interhash
from catalog.bibliography.record import Record
from catalog.bibliography.record_json import record_from_json
from catalog.bibliography.richtext import RichText
from catalog.bibliography.sameness import Answer
from catalog.bibliography.wording import field_label
from catalog.models import Paper, Received, Source
from catalog.store.bulk import chunks
from catalog.store.reading.records import stored_records

from .findings import Finding
from .paper_merging import differing_fields

MAX_COMPARED = 10  # More papers with one title, or on one page, are no duplicates.

# Release 1.0.0 took two records for one paper in spite of these differences.
_ONCE_OVERLOOKED = {"a sign", "date", "occasion", "co-authors"}


def duplicate_papers() -> Iterator[Finding]:
    """Yield the pairs that an import was in doubt about, and then those that today's rules take for one work."""
    versions = Paper.objects.exclude(published_version=None).values_list("id", "published_version_id")
    linked = set(map(frozenset, versions))
    doubts = Paper.objects.exclude(possible_duplicate=None).order_by("-id").values_list("possible_duplicate_id", "id")
    flagged = [(earlier, later) for earlier, later in doubts if earlier and {earlier, later} not in linked]
    for pair, one, other in _with_records(flagged):
        yield Finding(Paper, pair, _comparison(one, other))
    seen = linked.union(map(frozenset, flagged))
    for pair, one, other in _with_records([pair for pair in _alike_pairs() if frozenset(pair) not in seen]):
        answer, reason = sameness.weigh(one, other)
        if answer is Answer.SAME:
            yield Finding(Paper, pair, f"{reason[0].upper()}{reason[1:]}. {_comparison(one, other)}")
        elif interhash(one) == interhash(other) and not _are_plainly_two(one, other):
            yield Finding(Paper, pair, f"Their BibSonomy interhash is the same. {_comparison(one, other)}")


def _with_records(pairs: Sequence[tuple[int, int]]) -> Iterator[tuple[tuple[int, int], Record, Record]]:
    for chunk in chunks(pairs, 50):
        records = stored_records({id_ for pair in chunk for id_ in pair})
        yield from (((one, other), records[one], records[other]) for one, other in chunk)


def _alike_pairs() -> list[tuple[int, int]]:
    """Return the pairs of papers that have one title, or are in one place and have like titles."""
    blocks: dict[Hashable, list[int]] = defaultdict(list)
    keys = {}
    rows = Paper.objects.values_list("id", "title", "title_key", "year", "volume", "pages")
    for id_, title, key, year, volume, pages in rows:
        keys[id_] = titles.unmarked_key(RichText(title)) if "[" in title or "(" in title else key
        for block in filter(None, (keys[id_], sameness.place_key(year, volume, pages))):
            blocks[block].append(id_)
    pairs = {pair for ids in blocks.values() if len(ids) <= MAX_COMPARED for pair in combinations(sorted(ids), 2)}
    return sorted(pair for pair in pairs if fuzz.ratio(*(keys[id_] for id_ in pair)) >= sameness.IN_PLACE_SCORE)


def _are_plainly_two(one: Record, other: Record) -> bool:
    return differences.are_versions(one, other) or titles.is_stock_title(one.title)


def _comparison(one: Record, other: Record) -> str:
    alike = "The same title" if one.title.as_plain().lower() == other.title.as_plain().lower() else "Similar titles"
    differing = [field_label(name) for name in differing_fields(one, other) if name != "title"]
    if differing:
        return f"{alike}, but they differ in: {', '.join(differing)}."
    return f"{alike}, and they agree wherever both have a value."


def fused_papers() -> Iterator[Finding]:
    """Yield the papers that were made from records which today's rules take for two works."""
    repeated = Received.objects.values("paper_id").annotate(count=Count("*")).filter(count__gt=1).values("paper_id")
    papers = Paper.objects.filter(pk__in=repeated).order_by("-id").values_list("id", "title", "type", "pages")
    # Reading every paper's records would be slow, and only these papers can have the differences in question.
    likely = [
        id_
        for id_, title, type_, pages in papers
        if (type_ in differences.TALK_TYPES and not pages)
        or re.search(r"[+⁺⁻−±*′=]|[(^ >]-|-[ )<]|-$|&[lg]t;", title)
        or titles.is_stock_title(RichText(title))
    ]
    for chunk in chunks(likely, 200):
        received = defaultdict(list)
        for row in (
            Received.objects.filter(paper__in=chunk).exclude(source__kind=Source.Kind.PDF).defer("text").order_by("id")
        ):
            received[row.paper_id].append(row)
        for id_ in chunk:
            if stray := stray_record(received[id_]):
                row, conflicts = stray
                entry = f"The entry “{row.key}”" if row.key else "An entry"
                evidence = f"{entry} of {row.source} went into this paper, but differs in {' and '.join(conflicts)}."
                yield Finding(Paper, (id_,), evidence)


def stray_record(received: Sequence[Received]) -> tuple[Received, list[str]] | None:
    """Return the first of a paper's records that is another work than its earliest, with what they differ in."""
    unmerged = [row for row in received if not row.was_merged]
    if len(unmerged) < 2:
        return None
    first, *later = unmerged
    original = record_from_json(first.record)
    for row in later:
        record = record_from_json(row.record)
        is_correction = row.key and row.key == first.key and row.source_id != first.source_id
        conflicts = [name for name in differences.conflicts(original, record) if name in _ONCE_OVERLOOKED]
        if conflicts and not is_correction and sameness.weigh(original, record).answer is not Answer.SAME:
            return row, conflicts
    return None
