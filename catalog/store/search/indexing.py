"""What the index holds of a paper."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain

from catalog.bibliography.richtext import RichText
from catalog.models import Alias, Paper, PaperAlias, Venue, VenueAlias
from catalog.store.bulk import chunks, where_in

from .backends import IndexDocument, backend
from .names import names_on
from .words import GAP, spaced_words

# Together they keep an entry within the megabyte that a tsvector may take.
MAX_TEXT_CHARS = 30_000
MAX_NAMES_CHARS = 200_000

_KEYS = ("key", "dblp_key")
_IDENTIFIERS = ("doi", "arxiv", "pmid", "isbn")
_PLACES = ("container", "venue_abbreviation", "series", "institution")


def refresh_index(paper_ids: Collection[int]) -> None:
    """Index these papers as they now are. An id may be that of a deleted or hidden paper."""
    for ids in chunks(sorted(paper_ids), 5000):
        backend().replace(ids, _documents(ids))


def _documents(ids: list[int]) -> list[IndexDocument]:
    names, with_replaced_name = names_on(ids)
    labels = _labels(ids, with_replaced_name)
    columns = Paper.objects.order_by("id").values_list(
        "id", "title_text", "abstract", "year", "award", "venue", *_PLACES
    )
    papers = list(where_in(columns, "id", ids))
    venues = _venue_names({venue for _id, _title, _abstract, _year, _award, venue, *_places in papers if venue})
    return [
        (
            id_,
            spaced_words(title[:MAX_TEXT_CHARS]),
            _spaced(dict.fromkeys([*places, *venues[venue]]), MAX_TEXT_CHARS),
            _spaced([names[id_]], MAX_NAMES_CHARS),
            _spaced([str(year or ""), award, *labels[id_], RichText(abstract).as_plain()], MAX_TEXT_CHARS),
        )
        for id_, title, abstract, year, award, venue, *places in papers
    ]


def _labels(ids: list[int], with_replaced_name: set[int]) -> dict[int, list[str]]:
    """Return each paper's keys, identifiers and topics, and the keys and identifiers of its preprints."""
    labels: dict[int, list[str]] = defaultdict(list)
    for papers, column in ((Paper.objects.all(), "id"), (Paper.objects.public(), "published_version")):
        for id_, key, dblp_key, *others in where_in(papers.values_list(column, *_KEYS, *_IDENTIFIERS), column, ids):
            labels[id_] += others if id_ in with_replaced_name else [key, dblp_key, *others]  # A key holds a name.
    earlier_keys = PaperAlias.objects.filter(kind=Alias.Kind.KEY).values_list("owner", "value")
    topics = Paper.topics.through.objects.filter(topic__is_hidden=False).values_list("paper", "topic__name")
    with_keys = [id_ for id_ in ids if id_ not in with_replaced_name]
    for id_, label in chain(where_in(earlier_keys, "owner", with_keys), where_in(topics, "paper", ids)):
        labels[id_].append(label)
    return labels


def _venue_names(ids: set[int]) -> dict[int, list[str]]:
    venues = Venue.objects.values_list("id", "name", "short_name")
    aliases = VenueAlias.objects.filter(kind__in=[Alias.Kind.NAME, Alias.Kind.ACRONYM]).values_list("owner", "label")
    names: dict[int, list[str]] = defaultdict(list)
    for id_, name, short_name in where_in(venues, "id", ids):
        names[id_] += [name, short_name]
    for id_, label in where_in(aliases, "owner", ids):
        names[id_].append(label)
    return names


def _spaced(texts: Iterable[str], limit: int) -> str:
    return spaced_words(GAP.join(filter(None, texts))[:limit])[:limit]
