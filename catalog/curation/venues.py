"""Corrections to venues."""

from collections.abc import Iterable, Sequence

from catalog.bibliography.series import Series, VenueKind
from catalog.models import Alias, ChangeSet, Paper, User, Venue
from catalog.store.derived import papers_of
from catalog.store.naming import free_slug
from catalog.store.venues import aliases_of
from catalog.store.writing import writing

from .aliases import add_alias, fill_gaps, inherit_aliases


def save_venue(venue: Venue, user: User | None, *, other_names: Iterable[str] | None = None) -> None:
    """`other_names` replaces the spellings that imports take to mean this venue."""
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
            fill_gaps(keep, other, "short_name", "homepage", "parent_id")
        if keep.parent_id in (keep.pk, *ids) or (keep.parent and keep.parent.parent_id in (keep.pk, *ids)):
            keep.parent = None
        keep.is_curated = True
        keep.save()
        writer.delete(Venue, ids)
    return writer.change_set
