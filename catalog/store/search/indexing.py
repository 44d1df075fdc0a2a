"""What the index holds of a paper."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

from catalog.bibliography.richtext import RichText
from catalog.models import Alias, Authorship, Paper, PaperAlias, Venue, VenueAlias
from catalog.store.bulk import chunks, where_in
from catalog.store.sql import Joined, ids_in

from . import postings
from .backends import IndexDocument, backend
from .names import names_on
from .ranking import subject_words
from .stems import telling
from .weighing import ABSTRACT, AUTHOR_MARK, FULL_WEIGHT, LABELS, NAMES, TITLE, VENUE, Weights, weigh
from .words import GAP, spaced_words

# Together they keep an entry within the megabyte that a tsvector may take.
MAX_TEXT_CHARS = 30_000
MAX_NAMES_CHARS = 200_000
MAX_RELATING_AUTHORS = 20

_KEYS = ("key", "dblp_key")
_IDENTIFIERS = ("doi", "arxiv", "pmid", "isbn")
_PLACES = ("container", "venue_abbreviation", "series", "institution")
_places_of = attrgetter(*_PLACES)


class _Entry(NamedTuple):
    """The texts of a paper that are searched."""

    id: int
    is_hidden: bool
    title: str
    abstract: str
    venue_words: str  # These two are as `spaced_words` gives them, since both halves of the index need that.
    name_words: str
    labels: str  # Its year, award, topics and projects.
    identifiers: str
    author_ids: list[int]


def refresh_index(paper_ids: Collection[int]) -> None:
    """Index these papers as they now are. An id may be that of a deleted or hidden paper, which is not ranked."""
    update = postings.Update()
    for ids in chunks(sorted(paper_ids), 5000):
        entries = _entries(ids)
        backend().replace(ids, [_document(entry) for entry in entries])
        update.replace(ids, {entry.id: _weights(entry, update.forms) for entry in entries if not entry.is_hidden})
    update.finish()


def _document(entry: _Entry) -> IndexDocument:
    rest = _joined([entry.identifiers, entry.labels, entry.abstract])
    return entry.id, _spaced(entry.title), entry.venue_words, entry.name_words, _spaced(rest)


def _weights(entry: _Entry, forms: set[str]) -> Weights:
    """Return the weights of a paper's stems, and add its words to the forms that a query's words may stand for."""
    words = {
        TITLE: subject_words(entry.title),
        ABSTRACT: subject_words(entry.abstract) if entry.abstract else [],
        VENUE: list(dict.fromkeys(telling(entry.venue_words.split()))),
        LABELS: telling(_spaced(entry.labels).split()),
    }
    forms.update(*words.values())
    names = dict.fromkeys(telling(entry.name_words.split()))
    words[NAMES] = [word for word in names if len(word) > 1 or not word.isascii()]  # An initial says too little.
    authors = {f"{AUTHOR_MARK}{id_}": FULL_WEIGHT // 2 for id_ in entry.author_ids}
    return weigh(words) | authors | {postings.EVERY_PAPER: 1}


def _entries(ids: list[int]) -> list[_Entry]:
    names, with_replaced_name = names_on(ids)
    identifiers, tags, authors = _identifiers(ids, with_replaced_name), tags_of(ids), _author_ids(ids)
    columns = Paper.objects.order_by("id").values_list(
        "id", "is_hidden", "title_text", "abstract", "year", "award", "venue", *_PLACES, named=True
    )
    papers = list(where_in(columns, "id", ids))
    venues = venue_names("id", {paper.venue for paper in papers if paper.venue})
    return [
        _Entry(
            id=paper.id,
            is_hidden=paper.is_hidden,
            title=paper.title_text[:MAX_TEXT_CHARS],
            abstract=RichText(paper.abstract).as_plain()[:MAX_TEXT_CHARS],
            venue_words=_spaced(_joined(dict.fromkeys([*_places_of(paper), *venues[paper.venue]]))),
            name_words=spaced_words(names[paper.id][:MAX_NAMES_CHARS])[:MAX_NAMES_CHARS],
            labels=_joined([str(paper.year or ""), paper.award, *tags[paper.id]]),
            identifiers=_joined(identifiers[paper.id]),
            author_ids=authors.get(paper.id, []),
        )
        for paper in papers
    ]


def _identifiers(ids: list[int], with_replaced_name: set[int]) -> dict[int, list[str]]:
    """Return each paper's keys and identifiers, and those of its preprints."""
    found: dict[int, list[str]] = defaultdict(list)
    for papers, column in ((Paper.objects.all(), "id"), (Paper.objects.public(), "published_version")):
        for id_, key, dblp_key, *others in where_in(papers.values_list(column, *_KEYS, *_IDENTIFIERS), column, ids):
            found[id_] += others if id_ in with_replaced_name else [key, dblp_key, *others]  # A key holds a name.
    earlier_keys = PaperAlias.objects.filter(kind=Alias.Kind.KEY).values_list("owner", "value")
    for id_, key in where_in(earlier_keys, "owner", [id_ for id_ in ids if id_ not in with_replaced_name]):
        found[id_].append(key)
    return found


def _author_ids(ids: list[int]) -> dict[int, list[int]]:
    """Return each paper's first authors. To be one of thousands says little of what a paper is about."""
    first = Authorship.objects.filter(author__isnull=False, position__lt=MAX_RELATING_AUTHORS)
    rows = where_in(first.values_list("paper_id").annotate(authors=Joined("author")), "paper", ids)
    return {id_: ids_in(authors) for id_, authors in rows}


def tags_of(ids: Collection[int]) -> dict[int, list[str]]:
    """Return the names of each paper's topics and projects, and the projects' grant numbers, but for hidden ones."""
    topics = Paper.topics.through.objects.filter(topic__is_hidden=False).values_list("paper", "topic__name")
    projects = Paper.projects.through.objects.filter(project__is_hidden=False)
    grants = projects.values_list("paper", "project__name", "project__grant_number")
    tags: dict[int, list[str]] = defaultdict(list)
    for id_, name in where_in(topics, "paper", ids):
        tags[id_].append(name)
    for id_, name, grant_number in where_in(grants, "paper", ids):
        tags[id_] += filter(None, [name, grant_number])
    return tags


def venue_names(key: str, values: Collection[object]) -> dict[Any, list[str]]:
    """Return the name, short name and other names of some venues, by their "id" or "slug" as `key`."""
    venues = Venue.objects.values_list(key, "name", "short_name")
    aliases = VenueAlias.objects.filter(kind__in=[Alias.Kind.NAME, Alias.Kind.ACRONYM]).order_by("id")
    others = aliases.values_list(f"owner__{key}", "label")
    names: dict[Any, list[str]] = defaultdict(list)
    for venue, *labels in chain(where_in(venues, key, values), where_in(others, f"owner__{key}", values)):
        names[venue] += labels
    return names


def _joined(texts: Iterable[str]) -> str:
    return GAP.join(filter(None, texts))[:MAX_TEXT_CHARS]


def _spaced(text: str) -> str:
    return spaced_words(text)[:MAX_TEXT_CHARS]
