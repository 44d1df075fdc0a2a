"""Finding venues that may be one series, and venues that today's rules would make differently."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from catalog.bibliography.series import EVENT_KINDS, Series, VenueKind
from catalog.bibliography.series_conflicts import KnownSeries, is_others_subtitle
from catalog.bibliography.venue_names import stands_for
from catalog.models import Venue
from catalog.store.dismissals import subject_of
from catalog.store.regrouping import regrouped_venues
from catalog.store.venues import IndexedVenue

from .findings import Finding

SIMILAR_NAME_SCORE = 90


class _Listed(NamedTuple):
    id: int
    parent_id: int | None
    series: Series


def duplicate_venues() -> Iterator[Finding]:
    ranked = Venue.objects.exclude(kind=VenueKind.BOOK).order_by("-paper_count", "id")
    rows = ranked.values_list("id", "parent", "kind", "name", "short_name")
    venues = [_Listed(id_, parent, Series(VenueKind(kind), name, short)) for id_, parent, kind, name, short in rows]
    rank = {venue.id: position for position, venue in enumerate(venues)}
    suggested = set()
    for one, other, evidence in (pair for find in _FINDERS for pair in find(venues)):
        subject = subject_of(one.id, other.id)
        is_its_host = one.id == other.parent_id or other.id == one.parent_id
        if subject not in suggested and one.id != other.id and not is_its_host:
            suggested.add(subject)
            yield Finding(Venue, tuple(sorted((one.id, other.id), key=rank.__getitem__)), evidence)


def _with_one_acronym(venues: list[_Listed]) -> Iterator[tuple[_Listed, _Listed, str]]:
    """Yield the venues with one acronym, or where one has the acronym that the other's name spells."""
    by_acronym = defaultdict(list)
    for venue in venues:
        for acronym in _acronyms(venue.series):
            by_acronym[acronym].append(venue)
    for venue in venues:
        acronym = _short_acronym(venue.series)
        for other in by_acronym[acronym] if len(acronym) > 2 else ():
            is_spelt = other.series.acronym or stands_for(venue.series.acronym, other.series.name)
            if is_spelt and not _are_siblings(venue.series, other.series):
                yield venue, other, f"Both could be called {venue.series.acronym}."


def _short_acronym(series: Series) -> str:
    """Return the folded acronym, in which "SC Workshops", "SC-W" and "SCW" are equal."""
    return re.sub(r"(?<=..)workshops?$", "w", series.acronym_key)


def _acronyms(series: Series) -> set[str]:
    if series.acronym:
        return {_short_acronym(series)}
    capitals = "".join(word[0] for word in re.findall(r"[A-Z]\w+", series.name)).lower()
    return {capitals, "".join(word[0] for word in series.words) if series.kind in EVENT_KINDS else capitals}


def _with_like_names(venues: list[_Listed]) -> Iterator[tuple[_Listed, _Listed, str]]:
    names = [" ".join(venue.series.words) for venue in venues]
    for position, (venue, name) in enumerate(zip(venues, names, strict=True), 1):
        later = names[position:] if len(name) > 8 else []
        for *_, offset in process.extract(name, later, scorer=fuzz.ratio, score_cutoff=SIMILAR_NAME_SCORE):
            other = venues[position + offset]
            if not any(
                apart(venue.series, other.series) for apart in (_have_other_acronyms, _are_siblings, _share_a_subject)
            ):
                yield venue, other, "Their names are nearly the same."


def _have_other_acronyms(one: Series, other: Series) -> bool:
    """Tell whether the acronyms differ by more than a slip. ESWC and ISWC do, since the first letter is seldom one."""
    key, other_key = one.acronym_key, other.acronym_key
    return bool(key and other_key) and (key[0] != other_key[0] or OSA.distance(key, other_key) > 1)


def _share_a_subject(one: Series, other: Series) -> bool:
    known = KnownSeries(other.kind, [other.name], [other.acronym_key] if other.acronym else [])
    return is_others_subtitle(one, other.name, known)


def _are_siblings(one: Series, other: Series) -> bool:
    """Tell whether the names differ as "Physical Review A" and "B" do, or as a conference and its workshop do."""
    differing = set(one.words) ^ set(other.words) if one.words and other.words else set()
    is_one_a_workshop = (one.kind == VenueKind.WORKSHOP) != (other.kind == VenueKind.WORKSHOP)
    return any(len(word) == 1 or (is_one_a_workshop and word.startswith("workshop")) for word in differing)


def _joined_by_todays_rules(venues: list[_Listed]) -> Iterator[tuple[_Listed, _Listed, str]]:
    regrouped = regrouped_venues()
    first_with: dict[IndexedVenue, _Listed] = {}
    for venue in venues:
        if len(groups := regrouped.get(venue.id, {})) == 1:
            (group,) = groups
            yield first_with.setdefault(group, venue), venue, "Their papers name one series, in different words."


_FINDERS = (_with_one_acronym, _with_like_names, _joined_by_todays_rules)


def misread_venues() -> Iterator[Finding]:
    """Yield the venues that hold several series or have a garbled name. Those that an editor has curated are right."""
    regrouped = regrouped_venues()
    for id_, name in Venue.objects.filter(is_curated=False).order_by("-paper_count", "id").values_list("id", "name"):
        groups = regrouped.get(id_, {})
        sizes = Counter({group: len(papers) for group, papers in groups.items()})
        names = [f"“{group}”" for group, _ in sizes.most_common(4)]
        if len(groups) > 1:
            yield Finding(Venue, (id_,), f"Its papers belong to {len(groups)} series, such as {' and '.join(names)}.")
        elif groups and not any(name in (group.name, *group.spellings) for group in groups):
            yield Finding(Venue, (id_,), f"Its papers call it {names[0]}.")
