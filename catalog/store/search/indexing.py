"""What the index holds of a paper."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from catalog.bibliography.richtext import RichText
from catalog.models import Alias, Paper, PaperAlias, Venue, VenueAlias
from catalog.store.bulk import chunks
from catalog.store.prepared import IDS, prepared

from .backends import IndexDocument, backend
from .names import names_on
from .words import GAP, spaced_words

# Together they keep an entry within the megabyte that a tsvector may take.
MAX_TEXT_CHARS = 30_000
MAX_NAMES_CHARS = 200_000

_KEYS = ("key", "dblp_key")
_IDENTIFIERS = ("doi", "arxiv", "pmid", "isbn")
_PLACES = ("container", "venue_abbreviation", "series", "institution")

_texts = prepared(
    lambda: (
        Paper.objects.filter(pk__in=IDS)
        .order_by("id")
        .values_list("id", "title_text", "abstract", "year", "award", "venue_id", *_PLACES)
    )
)
_identifiers = prepared(lambda: Paper.objects.filter(pk__in=IDS).values_list("id", *_KEYS, *_IDENTIFIERS))
_identifiers_of_preprints = prepared(
    lambda: (
        Paper.objects.public()
        .filter(published_version__in=IDS)
        .values_list("published_version_id", *_KEYS, *_IDENTIFIERS)
    )
)
_earlier_keys = prepared(
    lambda: PaperAlias.objects.filter(owner__in=IDS, kind=Alias.Kind.KEY).values_list("owner_id", "value")
)
_topics = prepared(
    lambda: Paper.topics.through.objects.filter(paper__in=IDS, topic__is_hidden=False).values_list(
        "paper_id", "topic__name"
    )
)
_venues = prepared(lambda: Venue.objects.filter(pk__in=IDS).values_list("id", "name", "short_name"))
_venue_aliases = prepared(
    lambda: VenueAlias.objects.filter(owner__in=IDS, kind__in=[Alias.Kind.NAME, Alias.Kind.ACRONYM]).values_list(
        "owner_id", "label"
    )
)


def refresh_index(paper_ids: Collection[int]) -> None:
    """Index these papers as they now are. An id may be that of a deleted or hidden paper."""
    for ids in chunks(sorted(paper_ids), 5000):
        backend().replace(ids, _documents(ids))


def _documents(ids: list[int]) -> list[IndexDocument]:
    papers = _texts(ids)
    names, with_replaced_name = names_on(ids)
    venue_ids = {paper[5] for paper in papers} - {None}
    venues = _gathered([*_venues(venue_ids), *_venue_aliases(venue_ids)])
    # A key is mostly made of a name.
    labels = _gathered(
        (id_, *values[len(_KEYS) * (id_ in with_replaced_name) :])
        for id_, *values in [*_identifiers(ids), *_identifiers_of_preprints(ids)]
    )
    others = _gathered([*_earlier_keys([id_ for id_ in ids if id_ not in with_replaced_name]), *_topics(ids)])
    return [
        (
            id_,
            spaced_words(title[:MAX_TEXT_CHARS]),
            _spaced(dict.fromkeys([*places, *venues[venue]]), MAX_TEXT_CHARS),
            _spaced([names[id_]], MAX_NAMES_CHARS),
            _spaced(
                [str(year or ""), award, *labels[id_], *others[id_], RichText(abstract).as_plain()], MAX_TEXT_CHARS
            ),
        )
        for id_, title, abstract, year, award, venue, *places in papers
    ]


def _gathered(rows: Iterable[tuple[Any, ...]]) -> dict[int, list[str]]:
    values: dict[int, list[str]] = defaultdict(list)
    for row in rows:
        values[row[0]] += row[1:]
    return values


def _spaced(texts: Iterable[str], limit: int) -> str:
    return spaced_words(GAP.join(filter(None, texts))[:limit])[:limit]
