"""Records as Papers."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from catalog.bibliography.names import Name
from catalog.bibliography.record import TEXT_FIELDS, Record
from catalog.bibliography.sameness import title_key
from catalog.bibliography.series import series_of
from catalog.models import Authorship, Paper, PaperLink

from .bulk import Row, chunks, insert, where_in
from .naming import create_named, free_keys, paper_slug_text
from .people import Credits, link_people
from .roster import replaced_names
from .topics import topic_ids
from .venues import Known, Venues
from .writing import Writer

MANUAL = "manual"  # In `Paper.origins`, in place of a source's id.

Origins = dict[str, int | str]

_AS_THEY_ARE = (*TEXT_FIELDS, "container_is_derived", "selected", "crossref")
_values_as_they_are = attrgetter(*_AS_THEY_ARE)


@dataclass(slots=True, eq=False)
class PaperUpdate:
    """What a paper is to be. A new one has no `id` until it is saved."""

    record: Record
    origins: Origins = field(default_factory=dict)
    id: int | None = None
    stored: Record | None = None
    chosen_people: dict[int, int] = field(default_factory=dict)  # A position in the byline -> an author's id.
    relinks_venue: bool = False

    @property
    def saved_id(self) -> int:
        assert self.id is not None
        return self.id

    def changes(self, *names: str) -> bool:
        return self.stored is None or any(getattr(self.record, n) != getattr(self.stored, n) for n in names)


def save_papers(writer: Writer, updates: Sequence[PaperUpdate]) -> None:
    """Write what differs, and find the people, venues and topics for it."""
    new = [update for update in updates if update.id is None]
    old = [update for update in updates if update.id is not None]
    writer.watch(Paper, [update.saved_id for update in old])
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
    _save_bylines(writer, [u for u in updates if u.chosen_people or u.changes("authors", "editors", "creators")])
    _save_links([update for update in updates if update.changes("links")])
    _save_topics(writer, [update for update in updates if update.changes("keywords")])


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


def _clear(rows: "type[Authorship | PaperLink]", updates: Sequence[PaperUpdate]) -> None:
    for chunk in chunks(update.saved_id for update in updates if update.stored):
        rows.objects.filter(paper_id__in=chunk).delete()


def _save_bylines(writer: Writer, updates: Sequence[PaperUpdate]) -> None:
    earlier = defaultdict(list)
    rows = Authorship.objects.order_by("role", "position")
    for row in where_in(rows, "paper", [update.id for update in updates if update.stored]):
        earlier[row.paper_id].append(row)
    bylines = [Credits(u.record.creators.names, u.chosen_people, earlier.get(u.saved_id, ())) for u in updates]
    link_people(writer, bylines)
    _clear(Authorship, updates)
    replaced = replaced_names()
    insert(Authorship, (row for pair in zip(updates, bylines, strict=True) for row in _authorships(*pair, replaced)))


def _authorships(update: PaperUpdate, byline: Credits, replaced: dict[str, Name]) -> Iterator[Row]:
    record, paper_id = update.record, update.saved_id
    role = "author" if record.authors else "editor"
    if role == "author" or not byline.mentions:
        # A containing volume's editors are linked to nobody, so a replaced name has to be replaced here.
        for position, name in enumerate(record.editors):
            yield _authorship(paper_id, None, "editor", position, replaced.get(name.key, name) if replaced else name)
    for position, mention in enumerate(byline.mentions):
        author_id = mention.person and mention.person.id
        yield _authorship(paper_id, author_id, role, position, mention.spelling.name, mention.is_inferred)
    for row in byline.earlier:
        if row.role == Authorship.Role.CREDITED and all(person.id != row.author_id for person in byline.people):
            yield _authorship(paper_id, row.author_id, row.role, row.position, row.name)


def _authorship(
    paper_id: int, author_id: int | None, role: str, position: int, name: Name, is_inferred: bool = False
) -> Row:
    return {
        "paper_id": paper_id,
        "author_id": author_id,
        "role": role,
        "position": position,
        "family": name.family,
        "given": name.given,
        "particle": name.particle,
        "suffix": name.suffix,
        "is_organisation": name.is_organisation,
        "equal_contribution": name.equal_contribution,
        "is_inferred": is_inferred,
    }


def _save_links(updates: Sequence[PaperUpdate]) -> None:
    _clear(PaperLink, updates)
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
