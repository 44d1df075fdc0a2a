"""Which venue a container title belongs to."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from catalog.bibliography.series import Series, VenueKind, abbreviates
from catalog.models import Alias, Venue, VenueAlias

from .bulk import insert
from .naming import create_with_slugs, slug_stem
from .writing import Writer

Key = tuple[str, str]  # An alias's kind and value.

# Too many conferences have these words for them to show that two are one.
_COMMON_STEMS = {"work", "comp", "syst", "info", "appl", "tech", "scie", "euro"}
_EVENTS = (VenueKind.CONFERENCE, VenueKind.WORKSHOP)


@dataclass(slots=True, eq=False)
class IndexedVenue:
    """An existing or new venue, held in memory with the aliases that it is found by."""

    kind: str
    name: str
    short_name: str = ""
    parent: "IndexedVenue | None" = None
    id: int | None = None
    is_curated: bool = False
    keys: set[Key] = field(default_factory=set)
    new_keys: dict[Key, str] = field(default_factory=dict)
    is_changed: bool = False

    def values(self, kind: str) -> list[str]:
        return [value for key_kind, value in self.keys if key_kind == kind]


def aliases_of(series: Series) -> dict[Key, str]:
    """Return the aliases that a series is found by, strongest first, each with its label."""
    aliases: dict[Key, str] = {}
    if series.dblp_stream:
        aliases[Alias.Kind.DBLP, series.dblp_stream] = series.dblp_stream
    if series.acronym_key and series.kind in _EVENTS:
        aliases[Alias.Kind.ACRONYM, series.acronym_key] = series.acronym
    if series.words:
        aliases[Alias.Kind.NAME, " ".join(series.words)] = series.name
    return aliases | {(Alias.Kind.ISSN, issn): issn for issn in series.issns}


def _initials(name_key: str) -> str:
    return "".join(word[0] for word in name_key.split())


class VenueIndex:
    """All the venues, indexed by alias. Call `link` for each series, and then `save`."""

    def __init__(self) -> None:
        self._by_key: dict[Key, list[IndexedVenue]] = defaultdict(list)
        self._by_initials: dict[str, list[tuple[tuple[str, ...], IndexedVenue]]] = defaultdict(list)
        self._found: dict[Series, IndexedVenue] = {}
        rows = Venue.objects.order_by("id").values_list("id", "kind", "name", "short_name", "is_curated", "parent")
        by_id = {
            id_: IndexedVenue(kind, name, short, None, id_, curated) for id_, kind, name, short, curated, _ in rows
        }
        for id_, *_, parent in rows:
            by_id[id_].parent = by_id.get(parent)
        aliases = VenueAlias.objects.exclude(kind=Alias.Kind.SLUG).order_by("owner_id", "kind", "value")
        for owner, kind, value in aliases.values_list("owner_id", "kind", "value"):
            self._index(by_id[owner], (kind, value))
        self._all = list(by_id.values())

    def link(self, series: Series) -> IndexedVenue:
        """Return the venue of a series, which may be a new one, and give it the series' aliases."""
        if series not in self._found:
            parent = self.link(series.parent) if series.parent else None
            known = next((venue for venue in self._candidates(series) if venue is not parent), None)
            if known is None:
                known = IndexedVenue(series.kind, series.name, series.acronym, parent)
                self._all.append(known)
            self._learn(known, series, parent)
            self._found[series] = known
        return self._found[series]

    def save(self, writer: Writer) -> None:
        """Write the new and changed venues and their aliases. Afterwards every linked venue has an id."""
        writer.watch(Venue, [venue.id for venue in self._all if venue.id and (venue.is_changed or venue.new_keys)])
        new = [venue for venue in self._all if venue.id is None]
        stems = [slug_stem(venue.short_name or venue.name) for venue in new]
        rows = [(v.kind, v.name, v.short_name, v.kind != VenueKind.PREPRINT_SERVER) for v in new]
        ids = create_with_slugs(writer, Venue, stems, ["kind", "name", "short_name", "is_refereed"], rows)
        for venue, id_ in zip(new, ids, strict=True):
            venue.id, venue.is_changed = id_, venue.parent is not None
        for venue in self._all:
            if venue.id and venue.is_changed:
                values = {"name": venue.name, "short_name": venue.short_name, "kind": venue.kind}
                Venue.objects.filter(pk=venue.id).update(**values, parent_id=venue.parent and venue.parent.id)
        insert(
            VenueAlias,
            (
                {"owner_id": venue.id, "kind": kind, "value": value, "label": label}
                for venue in self._all
                for (kind, value), label in venue.new_keys.items()
            ),
        )

    def _index(self, venue: IndexedVenue, key: Key) -> None:
        venue.keys.add(key)
        self._by_key[key].append(venue)
        kind, value = key
        if kind == Alias.Kind.NAME and venue.kind != VenueKind.BOOK:
            self._by_initials[_initials(value)].append((tuple(value.split()), venue))

    def _candidates(self, series: Series) -> Iterator[IndexedVenue]:
        for kind, value in aliases_of(series):
            yield from (venue for venue in self._by_key[kind, value] if venue.is_curated or _fits(series, venue, kind))
        if series.words and series.kind in _EVENTS and not series.acronym:
            # The acronym may pass for a word, as in "Assets '05" and "AAAI Conference on …".
            namesakes = self._by_key[Alias.Kind.ACRONYM, series.words[0]]
            if len(series.words) == 1:
                yield from namesakes
            elif series.words[0].upper() in series.name.split():
                yield from (v for v in namesakes if v.kind == series.kind and _fits(series, v, Alias.Kind.ACRONYM))
        if series.words and series.kind != VenueKind.BOOK:
            block = self._by_initials[_initials(" ".join(series.words))]
            fits = {v for words, v in block if abbreviates(series.words, words) and _fits(series, v, "abbreviation")}
            if len(fits) == 1:
                yield from fits

    def _learn(self, venue: IndexedVenue, series: Series, parent: IndexedVenue | None) -> None:
        for key, label in aliases_of(series).items():
            kind, _ = key
            # An ISSN that another journal has is more often a slip in one entry than a renaming.
            if key not in venue.keys and not (kind == Alias.Kind.ISSN and self._by_key[key]):
                venue.new_keys[key] = label
                self._index(venue, key)
        if venue.is_curated:
            return
        before = (venue.name, venue.short_name, venue.parent, venue.kind)
        if series.words and _is_better_name(series, venue):
            venue.name = series.name
        # dblp's slugs have lost their case: ScalA is better than SCALA.
        if not venue.short_name or (venue.short_name == series.acronym.upper() and series.words):
            venue.short_name = series.acronym
        if parent and not venue.parent and not parent.parent:
            venue.parent, venue.kind = parent, VenueKind.WORKSHOP
        if venue.kind == VenueKind.BOOK and series.kind in _EVENTS:
            venue.kind = series.kind
        venue.is_changed |= before != (venue.name, venue.short_name, venue.parent, venue.kind)


def _is_better_name(series: Series, venue: IndexedVenue) -> bool:
    if venue.name == venue.short_name:
        return True
    current = Series(VenueKind(venue.kind), venue.name).words
    if current == series.words:
        return _capitalised_words(series.name) > _capitalised_words(venue.name) and "." not in series.name
    return abbreviates(current, series.words) and len("".join(series.words)) > len("".join(current)) + 1


def _capitalised_words(name: str) -> int:
    return sum(word.istitle() for word in name.split() if len(word) > 3)


def _fits(series: Series, venue: IndexedVenue, found_by: str) -> bool:
    """Tell whether a venue found by one alias fits the series otherwise too, since acronyms and names are reused."""
    is_periodical = series.kind in (VenueKind.JOURNAL, VenueKind.PREPRINT_SERVER)
    if is_periodical != (venue.kind in (VenueKind.JOURNAL, VenueKind.PREPRINT_SERVER)):
        # Scholar files conferences such as "Advances in Neural Information Processing Systems" under journal.
        return found_by == Alias.Kind.NAME and len(series.words) > 3
    if found_by == Alias.Kind.ACRONYM:
        venue_stems = {word[:4] for name in venue.values(Alias.Kind.NAME) for word in name.split()} - _COMMON_STEMS
        stems = {word[:4] for word in series.words} - _COMMON_STEMS
        return not venue_stems or not stems or bool(stems & venue_stems)
    if found_by == "abbreviation" and series.issns and (issns := venue.values(Alias.Kind.ISSN)):
        return bool(set(issns) & set(series.issns))
    acronyms = venue.values(Alias.Kind.ACRONYM)
    acronym = series.acronym_key
    return not (acronyms and acronym) or any(acronym in known or known in acronym for known in acronyms)
