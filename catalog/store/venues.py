"""Which venue a container title belongs to."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from rapidfuzz.distance import OSA

from catalog.bibliography.refereeing import is_unrefereed_periodical
from catalog.bibliography.series import EVENT_KINDS, Series, VenueKind
from catalog.bibliography.series_conflicts import KnownSeries, acronym_conflict, name_conflict
from catalog.bibliography.venue_names import JournalName, Words, abbreviates, journal_name
from catalog.models import Alias, Venue, VenueAlias

from .bulk import insert
from .naming import create_with_slugs, slug_stem
from .writing import Writer

Key = tuple[str, str]  # An alias's kind and value.

_PERIODICAL_KINDS = (VenueKind.JOURNAL, VenueKind.PREPRINT_SERVER)
# One title of an event has such a word and the next does not: "Workshop", or an ACM group such as SIGPLAN.
_OPTIONAL_WORD = re.compile(r"workshop|sig(?!n|ht|ma)[a-z]{2,6}")
_STOCK_WORDS = ("conference", "symposium", "international", "proceedings")


@dataclass(slots=True, eq=False)
class IndexedVenue:
    """An existing or new venue, held in memory with the aliases that it is found by."""

    kind: str
    name: str
    short_name: str = ""
    parent: "IndexedVenue | None" = None
    id: int | None = None
    is_curated: bool = False
    keys: dict[Key, str] = field(default_factory=dict)  # Each with its label.
    new_keys: dict[Key, str] = field(default_factory=dict)
    is_changed: bool = False
    spellings: set[str] = field(default_factory=set)  # The names of the series that this index has linked to it.

    def __str__(self) -> str:
        return f"{self.name} ({self.short_name})" if self.short_name not in ("", self.name) else self.name

    def values(self, kind: str) -> list[str]:
        return [value for key_kind, value in self.keys if key_kind == kind]

    def names(self) -> list[str]:
        return [label or value for (kind, value), label in self.keys.items() if kind == Alias.Kind.NAME]

    def as_known(self) -> KnownSeries:
        return KnownSeries(VenueKind(self.kind), self.names(), self.values(Alias.Kind.ACRONYM))


def aliases_of(series: Series) -> dict[Key, str]:
    """Return the aliases that a series is found by, strongest first, each with its label."""
    aliases: dict[Key, str] = {}
    if series.dblp_stream:
        aliases[Alias.Kind.DBLP, series.dblp_stream] = series.dblp_stream
    if series.acronym_key and series.kind in EVENT_KINDS:
        aliases[Alias.Kind.ACRONYM, series.acronym_key] = series.acronym
    if series.words:
        aliases[Alias.Kind.NAME, " ".join(series.words)] = series.name
    return aliases | {(Alias.Kind.ISSN, issn): issn for issn in series.issns}


def _initials(words: Words) -> str:
    return "".join(word[0] for word in words)


def _abbreviable(series: Series) -> JournalName:
    """Return a name in the form in which abbreviations are compared. An event has no sections or additions."""
    return JournalName(series.words, series.words) if series.kind in EVENT_KINDS else journal_name(series.name)


def _subject(words: Iterable[str]) -> Words:
    """Return an event's words without the optional ones, and without a misspelt "Conference" or its like."""
    return tuple(
        word
        for word in words
        if not (_OPTIONAL_WORD.fullmatch(word) or any(OSA.distance(word, stock) == 1 for stock in _STOCK_WORDS))
    )


class VenueIndex:
    """Venues, indexed by alias. Start from `stored()` or from none, call `link_all`, and then `save`."""

    def __init__(self) -> None:
        self._all: list[IndexedVenue] = []
        self._by_key: dict[Key, list[IndexedVenue]] = defaultdict(list)
        self._by_subject: dict[Words, list[tuple[str, IndexedVenue]]] = defaultdict(list)
        self._by_initials: dict[str, list[tuple[JournalName, IndexedVenue]]] = defaultdict(list)
        self._found: dict[Series, IndexedVenue] = {}

    @classmethod
    def stored(cls) -> "VenueIndex":
        """Return an index of all the catalogue's venues."""
        index = cls()
        rows = Venue.objects.order_by("id").values_list("id", "kind", "name", "short_name", "is_curated", "parent")
        by_id = {
            id_: IndexedVenue(kind, name, short, None, id_, curated) for id_, kind, name, short, curated, _ in rows
        }
        for id_, *_, parent in rows:
            by_id[id_].parent = by_id.get(parent)
        aliases = VenueAlias.objects.exclude(kind=Alias.Kind.SLUG).order_by("owner_id", "kind", "value")
        for owner, kind, value, label in aliases.values_list("owner_id", "kind", "value", "label"):
            index._index(by_id[owner], (kind, value), label)
        index._all = list(by_id.values())
        return index

    def link_all(self, papers_series: Iterable[Series]) -> dict[Series, IndexedVenue]:
        """Return the venue of each series, which may be a new one. The series come once for each of their papers."""
        papers = Counter(papers_series)
        uses = Counter(series.words for series in papers.elements())

        def rank(series: Series) -> tuple[bool, bool, int, int]:
            # A title with both name and acronym goes first, since it unites those that have only one. Abbreviations
            # go last, the shortest and so most ambiguous at the very end. The commonest of the rest names the venue.
            shortness = 1000 - len(series.name) if "." in series.name else 0
            return not series.words, not series.acronym, shortness, -uses[series.words]

        return {series: self._link(series) for series in sorted(papers, key=rank)}

    def _link(self, series: Series) -> IndexedVenue:
        if series not in self._found:
            parent = self._link(series.parent) if series.parent else None
            known = next((venue for venue in self._candidates(series) if venue is not parent), None)
            if known is None:
                known = IndexedVenue(series.kind, series.name, series.acronym, parent)
                self._all.append(known)
            self._learn(known, series, parent)
            known.spellings.add(series.name)
            self._found[series] = known
        return self._found[series]

    def save(self, writer: Writer) -> None:
        """Write the new and changed venues and their aliases. Afterwards every linked venue has an id."""
        writer.watch(Venue, [venue.id for venue in self._all if venue.id and (venue.is_changed or venue.new_keys)])
        new = [venue for venue in self._all if venue.id is None]
        stems = [slug_stem(venue.short_name or venue.name) for venue in new]
        rows = [(v.kind, v.name, v.short_name, _is_usually_refereed(v)) for v in new]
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

    def _index(self, venue: IndexedVenue, key: Key, label: str) -> None:
        venue.keys[key] = label
        self._by_key[key].append(venue)
        kind, value = key
        if kind == Alias.Kind.NAME and venue.kind != VenueKind.BOOK:
            if venue.kind in EVENT_KINDS:
                self._by_subject[_subject(value.split())].append((label, venue))
            name = _abbreviable(Series(VenueKind(venue.kind), label or value))
            self._by_initials[_initials(name.up_to_section)].append((name, venue))

    def _candidates(self, series: Series) -> Iterator[IndexedVenue]:
        """Yield the venues that a series fits, the surest first."""
        for key in aliases_of(series):
            yield from (venue for venue in self._by_key[key] if venue.is_curated or _fits(series, venue, key))
        if not series.words or series.kind == VenueKind.BOOK:
            return
        if series.kind in EVENT_KINDS:
            yield from self._by_acronym_in_name(series)
            if len(subject := _subject(series.words)) > 2:
                for label, venue in self._by_subject[subject]:
                    if venue.kind == series.kind and not name_conflict(series, label, venue.as_known()):
                        yield venue
        yield from self._by_abbreviation(series)

    def _by_acronym_in_name(self, series: Series) -> list[IndexedVenue]:
        """Return the venues whose acronym passes for a word here, as in "Assets '05" and "AAAI Conference on …"."""
        first, *rest = series.words
        namesakes = [] if series.acronym else self._by_key[Alias.Kind.ACRONYM, first]
        if not rest:
            return namesakes
        if first.upper() not in series.name.split():
            return []
        return [v for v in namesakes if v.kind == series.kind and not acronym_conflict(series, v.as_known())]

    def _by_abbreviation(self, series: Series) -> list[IndexedVenue]:
        """Return the one venue whose name abbreviates the series' or the reverse, or none if several do."""
        name = _abbreviable(series)
        fitting = [
            (other, venue)
            for other, venue in self._by_initials[_initials(name.up_to_section)]
            if name.could_be(other) and _fits_abbreviated(series, venue)
        ]
        # "Cell Rep." is "Cell Reports" and not "Cellular Reprogramming", since it has no full stop after "Cell".
        literal = [venue for other, venue in fitting if _keeps_whole_words(name, other)]
        venues = list(dict.fromkeys(literal or [venue for _, venue in fitting]))
        if len(venues) > 1 and name.is_abbreviated:
            # "J. Org. Chem." is not the journal that is already known as "J. Organomet. Chem.".
            venues = [venue for venue in venues if not any(journal_name(n).is_abbreviated for n in venue.names())]
        return venues if len(venues) == 1 else []

    def _learn(self, venue: IndexedVenue, series: Series, parent: IndexedVenue | None) -> None:
        for key, label in aliases_of(series).items():
            kind, _ = key
            # An ISSN that another journal has is more often a slip in one entry than a renaming.
            if key not in venue.keys and not (kind == Alias.Kind.ISSN and self._by_key[key]):
                venue.new_keys[key] = label
                self._index(venue, key, label)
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
        if venue.kind == VenueKind.BOOK and series.kind in EVENT_KINDS:
            venue.kind = series.kind
        venue.is_changed |= before != (venue.name, venue.short_name, venue.parent, venue.kind)


def _is_better_name(series: Series, venue: IndexedVenue) -> bool:
    if venue.name == venue.short_name:
        return True
    current = Series(VenueKind(venue.kind), venue.name).words
    if current == series.words:
        return _capitalised_words(series.name) > _capitalised_words(venue.name) and "." not in series.name
    old, new = current, series.words
    if series.kind == VenueKind.JOURNAL:
        old, new = journal_name(venue.name).up_to_section, journal_name(series.name).up_to_section
    return abbreviates(old, new) and len("".join(new)) > len("".join(old)) + 1


def _capitalised_words(name: str) -> int:
    return sum(word.istitle() for word in name.split() if len(word) > 3 and not word.endswith("."))


def _keeps_whole_words(one: JournalName, other: JournalName) -> bool:
    whole = one.whole_words | other.whole_words
    pairs = zip(one.words, other.words, strict=False)
    return not any(left != right and min(left, right, key=len) in whole for left, right in pairs)


def _is_same_sort(series: Series, venue: IndexedVenue) -> bool:
    return (series.kind in _PERIODICAL_KINDS) == (venue.kind in _PERIODICAL_KINDS)


def _fits(series: Series, venue: IndexedVenue, found_by: Key) -> bool:
    """Tell whether a venue found by one alias fits the series otherwise too, since acronyms and names are reused."""
    kind, _ = found_by
    if not _is_same_sort(series, venue):
        # Scholar files conferences such as "Advances in Neural Information Processing Systems" under journal.
        return kind == Alias.Kind.NAME and len(series.words) > 3
    if kind == Alias.Kind.ACRONYM:
        return not acronym_conflict(series, venue.as_known())
    label = venue.keys[found_by] if kind == Alias.Kind.NAME else series.name
    return series.kind in _PERIODICAL_KINDS or not name_conflict(series, label, venue.as_known())


def _fits_abbreviated(series: Series, venue: IndexedVenue) -> bool:
    if not _is_same_sort(series, venue):
        return False
    if series.issns and (issns := venue.values(Alias.Kind.ISSN)):
        return bool(set(issns) & set(series.issns))
    known = venue.as_known()
    return series.kind in _PERIODICAL_KINDS or not any(name_conflict(series, name, known) for name in known.names)


def _is_usually_refereed(venue: IndexedVenue) -> bool:
    return venue.kind != VenueKind.PREPRINT_SERVER and not is_unrefereed_periodical(venue.name)
