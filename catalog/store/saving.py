"""Records as Papers."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter

from catalog.bibliography.record import TEXT_FIELDS, Record
from catalog.bibliography.sameness import title_key
from catalog.bibliography.series import series_of
from catalog.models import Paper, PaperLink

from .bulk import Row, chunks, insert
from .bylines import saving_bylines
from .naming import create_named, free_keys, paper_slug_text
from .topics import topic_ids
from .updates import MANUAL, PaperUpdate
from .venues import Known, Venues
from .writing import Writer

_AS_THEY_ARE = (*TEXT_FIELDS, "container_is_derived", "selected", "crossref")
_values_as_they_are = attrgetter(*_AS_THEY_ARE)


def save_papers(writer: Writer, updates: Sequence[PaperUpdate]) -> None:
    """Write what differs, and find the people, venues and topics for it."""
    writer.watch(Paper, [update.id for update in updates if update.id is not None])
    with saving_bylines(writer, [u for u in updates if u.chosen_people or u.changes("authors", "editors", "creators")]):
        _save_columns(writer, updates)
        _save_links([update for update in updates if update.changes("links")])
        _save_topics(writer, [update for update in updates if update.changes("keywords")])


def _save_columns(writer: Writer, updates: Sequence[PaperUpdate]) -> None:
    new = [update for update in updates if update.id is None]
    old = [update for update in updates if update.id is not None]
    venues = _link_venues(writer, updates)

    def row(update: PaperUpdate) -> Row:
        values = paper_columns(update.record)
        values["origins"] = update.origins
        if update in venues or update.id is None:
            values["venue_id"] = known.id if (known := venues.get(update)) else None
        return values

    records = [update.record for update in new]
    rows = (
        row(update) | {"key": key, "is_listed": not update.record.hidden}
        for update, key in zip(new, free_keys(records) if new else (), strict=True)
    )
    for update, id_ in zip(new, create_named(writer, Paper, [*map(paper_slug_text, records)], rows), strict=True):
        update.id = id_
    for update in old:
        before = paper_columns(update.stored) if update.stored else {}
        changed = {name: value for name, value in row(update).items() if name not in before or before[name] != value}
        Paper.objects.filter(pk=update.saved_id).update(**changed)


def paper_columns(record: Record) -> Row:
    date = record.date
    return dict(zip(_AS_THEY_ARE, _values_as_they_are(record), strict=True)) | {
        "type": record.type.value,
        "status": record.status.value,
        "is_hidden": record.hidden,
        "title": record.title.markup,
        "title_text": record.title.as_plain(),
        "title_key": title_key(record),
        "abstract": record.abstract.markup,
        "year": date and date.year,
        "month": date and date.month,
        "day": date and date.day,
        "author_order": record.authors.order.value,
        "editor_order": record.editors.order.value,
        "more_authors": record.authors.and_others,
        "more_editors": record.editors.and_others,
        "extras": dict(record.extras),
    }


def _link_venues(writer: Writer, updates: Sequence[PaperUpdate]) -> dict[PaperUpdate, Known | None]:
    moved = [u for u in updates if u.relinks_venue or u.changes("container", "type", "issn")]
    moved = [update for update in moved if update.origins.get("venue") != MANUAL]
    if not moved:
        return {}
    venues = Venues()
    series = {update: series_of(update.record) for update in moved}
    # A title with both name and acronym goes first, since it unites those that have only one.
    # Among those the commonest goes first, and names the venue.
    uses = Counter(one.words for one in series.values() if one)
    ordered = sorted(
        dict.fromkeys(filter(None, series.values())),
        key=lambda one: (not one.words, not one.acronym, "." in one.name, -uses[one.words]),
    )
    linked = {one: venues.link(one) for one in ordered}
    venues.save(writer)
    return {update: linked[one] if one else None for update, one in series.items()}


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
