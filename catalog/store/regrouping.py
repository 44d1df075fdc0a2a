"""The venues that the catalogue's papers would have if they were all imported today."""

from collections import defaultdict

from catalog.bibliography.record import PaperType, Record
from catalog.bibliography.richtext import RichText
from catalog.bibliography.series import Series, series_of
from catalog.models import Paper

from .updates import MANUAL
from .venues import IndexedVenue, VenueIndex

_COLUMNS = ("type", "container", "venue_abbreviation", "issn", "dblp_key", "key", "title", "origins__venue")


def regrouped_venues() -> dict[int, dict[IndexedVenue, list[int]]]:
    """Return, for each stored venue's id, its papers' ids by the venue that today's rules give them.

    Papers whose venue an editor has chosen are left out. Nothing is written.
    """
    papers: dict[Series, list[tuple[int, int]]] = defaultdict(list)
    rows = Paper.objects.exclude(venue=None).order_by("id").values_list("id", "venue_id", *_COLUMNS)
    for id_, venue, type_, container, abbreviation, issn, dblp_key, key, title, origin in rows:
        record = Record(
            title=RichText(title),
            type=PaperType(type_),
            container=container,
            venue_abbreviation=abbreviation,
            issn=issn,
            dblp_key=dblp_key,
            key=key,
        )
        if origin != MANUAL and (series := series_of(record)):
            papers[series].append((id_, venue))
    linked = VenueIndex().link_all(series for series, own in papers.items() for _ in own)
    regrouped: dict[int, dict[IndexedVenue, list[int]]] = defaultdict(lambda: defaultdict(list))
    for series, own in papers.items():
        for id_, venue in own:
            regrouped[venue][linked[series]].append(id_)
    return regrouped
