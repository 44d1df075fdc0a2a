"""Corrections to venues."""

from collections.abc import Iterable, Sequence

from rapidfuzz import fuzz

from catalog.bibliography.folding import folded_words
from catalog.bibliography.series import Series, VenueKind
from catalog.models import Alias, ChangeSet, Paper, User, Venue
from catalog.store.bulk import where_in
from catalog.store.derived import papers_of
from catalog.store.dismissals import MISREAD_VENUES, dismiss, inherit_dismissals, subject_of
from catalog.store.naming import free_slug
from catalog.store.reading.records import stored_records
from catalog.store.regrouping import regrouped_venues
from catalog.store.saving import save_papers
from catalog.store.search import matching
from catalog.store.updates import PaperUpdate
from catalog.store.venues import aliases_of
from catalog.store.writing import writing

from .aliases import add_alias, fill_gaps, inherit_aliases
from .errors import RefusedError

_SAME_WORD_SCORE = 80


def save_venue(venue: Venue, user: User | None, *, other_names: Iterable[str] | None = None) -> None:
    """Save an edited venue. `other_names` replaces the spellings that imports take to mean it."""
    with writing(ChangeSet.Kind.EDIT, f"Edited the venue {venue}", user) as writer:
        venue.is_curated = True
        venue.slug = venue.slug or free_slug(Venue, venue.label)
        writer.save(venue)
        names = list(other_names or ())
        if other_names is not None:
            venue.aliases.filter(kind=Alias.Kind.NAME).exclude(label__in=names).delete()
        for name in (*names, venue.name):
            for (kind, value), label in aliases_of(Series(VenueKind(venue.kind), name, venue.short_name)).items():
                add_alias(venue, kind, value, label)


def best_first(venues: Sequence[Venue]) -> list[Venue]:
    """Order venues that are to be merged, so that the name which is best kept comes first.

    Of two spellings of a word, the one that more papers have is taken to be right, or else the longer, since a slip
    more often drops a letter than adds one. Among names without a slip, an editor's goes first, and then the most used.
    """
    words = {venue: set(folded_words(venue.name)) for venue in venues}
    shared = set.intersection(*words.values())

    def is_misspelt(word: str) -> bool:
        rivals = (other for own in words.values() for other in own - shared if other != word)
        alike = [other for other in rivals if fuzz.ratio(word, other) >= _SAME_WORD_SCORE]
        return any((_uses(other), len(other)) > (_uses(word), len(word)) for other in alike)

    def rank(venue: Venue) -> tuple[bool, bool, int, int]:
        return any(map(is_misspelt, words[venue] - shared)), not venue.is_curated, -venue.paper_count, venue.pk

    return sorted(venues, key=rank)


def _uses(word: str) -> int:
    """Count the papers that have a word anywhere in their text."""
    return matching(Paper.objects.all(), f'"{word}"').count()


def merge_venues(keep: Venue, others: Sequence[Venue], user: User | None) -> ChangeSet:
    with writing(ChangeSet.Kind.MERGE, f"Merged {', '.join(map(str, others))} into {keep}", user) as writer:
        ids = [other.pk for other in others]
        workshops = Venue.objects.filter(parent__in=ids)
        writer.watch(Venue, [keep.pk, *ids, *workshops.values_list("id", flat=True)])
        writer.watch(Paper, papers_of(Venue, ids))
        Paper.objects.filter(venue__in=ids).update(venue=keep)
        workshops.exclude(pk=keep.pk).update(parent=keep)
        for other in others:
            inherit_aliases(keep, other)
            inherit_dismissals(writer, keep, other)
            fill_gaps(keep, other, "short_name", "homepage", "parent_id")
        if keep.parent_id in (keep.pk, *ids) or (keep.parent and keep.parent.parent_id in (keep.pk, *ids)):
            keep.parent = None
        keep.is_curated = True
        keep.save()
        writer.delete(Venue, ids)
    return writer.change_set


def reread_venue(venue: Venue, user: User | None) -> ChangeSet:
    """Name a venue as today's rules do, and move the papers of other series to venues of their own."""
    with writing(ChangeSet.Kind.SPLIT, f"Sorted the papers of {venue} anew", user) as writer:
        groups = regrouped_venues().get(venue.pk)
        if not groups:
            raise RefusedError("This venue has no papers that name it.")
        # The venue's address was made from its acronym, so it stays with the series of that acronym.
        staying = max(groups, key=lambda group: (group.short_name == venue.short_name != "", len(groups[group])))
        writer.watch(Venue, [venue.pk])
        venue.name, venue.short_name, venue.kind = staying.name, staying.short_name, staying.kind
        venue.parent = venue.parent if staying.parent else None
        venue.save()
        venue.aliases.exclude(kind=Alias.Kind.SLUG).delete()
        for (kind, value), label in staying.keys.items():
            add_alias(venue, kind, value, label)
        records = stored_records([id_ for group, ids in groups.items() if group is not staying for id_ in ids])
        origins = dict(where_in(Paper.objects.values_list("id", "origins"), "id", records))
        save_papers(
            writer,
            [PaperUpdate(record, origins[id_], id_, record, relinks_venue=True) for id_, record in records.items()],
        )
        if Paper.objects.filter(venue=venue).count() > len(groups[staying]):
            # Some papers have found their way back by an alias, and asking again would change nothing.
            dismiss(writer, MISREAD_VENUES, subject_of(venue.pk))
    return writer.change_set
