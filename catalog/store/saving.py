"""Saving Records as Papers."""

from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import Any

from catalog.bibliography.access import is_open
from catalog.bibliography.record import TEXT_FIELDS, Record
from catalog.bibliography.series import series_of
from catalog.bibliography.titles import title_key
from catalog.models import Paper, PaperLink

from .authorships import save_authorships
from .bulk import chunks, insert
from .naming import create_with_slugs, free_keys, paper_slug_stem
from .topics import topic_ids
from .updates import MANUAL, PaperUpdate
from .venues import VenueIndex
from .writing import Writer

# Each column, and where a Record holds its value.
_COPIED = {name: name for name in (*TEXT_FIELDS, "container_is_derived", "selected", "crossref", "extras")} | {
    "type": "type.value",
    "status": "status.value",
    "is_hidden": "hidden",
    "title": "title.markup",
    "abstract": "abstract.markup",
    "author_order": "authors.order.value",
    "editor_order": "editors.order.value",
    "more_authors": "authors.and_others",
    "more_editors": "editors.and_others",
}
_copied_values = attrgetter(*_COPIED.values())
_COLUMNS = (*_COPIED, "title_text", "title_key", "year", "month", "day")


def save_papers(writer: Writer, updates: Sequence[PaperUpdate]) -> None:
    """Write the papers' changed values, and link each to its people, venue and topics. New papers get their ids."""
    stored = [update for update in updates if update.id is not None]
    writer.watch(Paper, [update.saved_id for update in stored])
    venues = _link_venues(writer, updates)
    _create(writer, [update for update in updates if update.id is None], venues)
    _update(stored, venues)
    _save_links([update for update in updates if update.changes("links")])
    _save_topics(writer, [update for update in updates if update.changes("keywords")])
    bylines = ("authors", "editors", "creators")
    save_authorships(writer, [update for update in updates if update.chosen_people or update.changes(*bylines)])


def _create(writer: Writer, updates: Sequence[PaperUpdate], venues: Mapping[PaperUpdate, int | None]) -> None:
    if not updates:
        return
    records = [update.record for update in updates]
    rows = (
        (*_values(record), key, update.origins, venues.get(update), not record.hidden, is_open(record))
        for update, record, key in zip(updates, records, free_keys(records), strict=True)
    )
    columns = (*_COLUMNS, "key", "origins", "venue_id", "is_listed", "is_open")
    ids = create_with_slugs(writer, Paper, [*map(paper_slug_stem, records)], columns, rows)
    for update, id_ in zip(updates, ids, strict=True):
        update.id = id_


def _update(updates: Sequence[PaperUpdate], venues: Mapping[PaperUpdate, int | None]) -> None:
    for update in updates:
        before = dict(zip(_COLUMNS, _values(update.stored), strict=True)) if update.stored else {}
        now = zip(_COLUMNS, _values(update.record), strict=True)
        changed = {name: value for name, value in now if name not in before or before[name] != value}
        if update in venues:
            changed["venue_id"] = venues[update]
        Paper.objects.filter(pk=update.saved_id).update(**changed, origins=update.origins)


def _values(record: Record) -> tuple[Any, ...]:
    date = (record.date.year, record.date.month, record.date.day) if record.date else (None, None, None)
    return *_copied_values(record), record.title.as_plain(), title_key(record), *date


def _link_venues(writer: Writer, updates: Sequence[PaperUpdate]) -> dict[PaperUpdate, int | None]:
    """Return the venue's id for each paper whose venue may have changed, creating the venues that are new."""
    moved = [update for update in updates if update.relinks_venue or update.changes("container", "type", "issn")]
    moved = [update for update in moved if update.origins.get("venue") != MANUAL]
    if not moved:
        return {}
    venues = VenueIndex.stored()
    series_by_paper = {update: series_of(update.record) for update in moved}
    linked = venues.link_all(filter(None, series_by_paper.values()))
    venues.save(writer)
    return {update: linked[series].id if series else None for update, series in series_by_paper.items()}


def _save_links(updates: Sequence[PaperUpdate]) -> None:
    for chunk in chunks(update.saved_id for update in updates if update.stored):
        PaperLink.objects.filter(paper_id__in=chunk).delete()
    insert(
        PaperLink,
        (
            {"paper_id": update.id, "kind": link.kind.value, "url": link.url, "position": position}
            for update in updates
            for position, link in enumerate(update.record.links)
        ),
    )


def _save_topics(writer: Writer, updates: Sequence[PaperUpdate]) -> None:
    ids = topic_ids(writer, [keyword for update in updates for keyword in update.record.keywords])
    for chunk in chunks(update.saved_id for update in updates if update.stored):
        Paper.topics.through.objects.filter(paper_id__in=chunk).delete()
    pairs = dict.fromkeys((update.id, ids[keyword]) for update in updates for keyword in update.record.keywords)
    insert(Paper.topics.through, ({"paper_id": paper, "topic_id": topic} for paper, topic in pairs))
