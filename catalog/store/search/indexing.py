"""What the index holds of a paper."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache

from catalog.bibliography.names import Name
from catalog.bibliography.richtext import RichText
from catalog.models import Alias, AuthorAlias, Authorship, Paper, PaperAlias, Venue, VenueAlias
from catalog.store.bulk import chunks

from .backends import Entry, backend
from .words import words_of

# Together they keep an entry within the megabyte that a tsvector may take.
MAX_TEXT_CHARS = 30_000
MAX_NAMES_CHARS = 200_000

# A word that no query holds. It keeps a phrase from running from one name or topic into the next.
_GAP = " ¦ "
_UMLAUTS_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "'": "", "’": ""})
_IDENTIFIERS = ("doi", "arxiv", "pmid", "isbn")
_KEYS = ("key", "dblp_key")
_PLACES = ("container", "venue_abbreviation", "series", "institution")


def refresh_index(paper_ids: Collection[int]) -> None:
    """Index these papers as they now are. An id may be that of a deleted or hidden paper."""
    for ids in chunks(sorted(paper_ids)):
        backend().replace(ids, _entries(ids))


def _entries(ids: list[int]) -> list[Entry]:
    papers = Paper.objects.filter(pk__in=ids).order_by("id")
    rows = list(
        papers.values("id", "title_text", "abstract", "year", "award", "venue_id", *_IDENTIFIERS, *_KEYS, *_PLACES)
    )
    names, has_replaced_name = _names(ids)
    venues = _venue_names({row["venue_id"] for row in rows} - {None})
    topics = _gathered(
        Paper.topics.through.objects.filter(paper_id__in=ids, topic__is_hidden=False).values_list(
            "paper_id", "topic__name"
        )
    )
    earlier_keys = _gathered(
        PaperAlias.objects.filter(owner__in=ids, kind=Alias.Kind.KEY).values_list("owner_id", "value")
    )
    preprints = Paper.objects.public().filter(published_version__in=ids)
    of_preprints = _gathered(
        (id_, value)
        for id_, *values in preprints.values_list("published_version_id", *_IDENTIFIERS)
        for value in values
    )
    keys_of_preprints = _gathered(
        (id_, value) for id_, *values in preprints.values_list("published_version_id", *_KEYS) for value in values
    )
    entries = []
    for row in rows:
        id_ = row["id"]
        rest = [str(row["year"] or ""), row["award"], *(row[name] for name in _IDENTIFIERS), *of_preprints[id_]]
        if id_ not in has_replaced_name:  # A key is mostly made of a name.
            rest += [*(row[name] for name in _KEYS), *earlier_keys[id_], *keys_of_preprints[id_]]
        rest += [*topics[id_], RichText(row["abstract"]).as_plain()]
        places = [*(row[name] for name in _PLACES), *venues[row["venue_id"]]]
        entries.append(
            (
                id_,
                _spaced(row["title_text"]),
                _GAP.join(dict.fromkeys(map(_spaced_often, filter(None, places))))[:MAX_TEXT_CHARS],
                _GAP.join(names[id_])[:MAX_NAMES_CHARS],
                _GAP.join(map(_spaced, filter(None, rest)))[:MAX_TEXT_CHARS],
            )
        )
    return entries


def _names(ids: list[int]) -> tuple[dict[int, dict[str, None]], set[int]]:
    """By paper, every spelling of its people's names; and the papers that print a name which has been replaced."""
    parts = ("family", "given", "particle")
    rows = list(
        Authorship.objects.filter(paper_id__in=ids, author__isnull=False).values_list(
            *("paper_id", "author_id", "author__replaces_printed_name", "author__former_name"),
            *(*parts, *(f"author__{part}" for part in parts)),
        )
    )
    authors = Authorship.objects.filter(paper_id__in=ids).values("author_id")
    aliases = AuthorAlias.objects.filter(owner__in=authors, kind=Alias.Kind.NAME)
    spellings = _gathered(aliases.values_list("owner_id", "label"))
    names: dict[int, dict[str, None]] = defaultdict(dict)
    has_replaced_name = set()
    for row in rows:
        paper, author, is_replaced, former_name = row[:4]
        found = _name_forms(*row[7:])
        if is_replaced:
            has_replaced_name.add(paper)
        else:
            found += _name_forms(*row[4:7])
            for other in filter(None, (former_name, *spellings.get(author, ()))):
                found += _name_forms(other, "", "")
        names[paper].update(dict.fromkeys(found))
    return names, has_replaced_name


@lru_cache(maxsize=65536)
def _name_forms(family: str, given: str, particle: str) -> tuple[str, ...]:
    """Müller is also found as Mueller, and O'Neill as ONeill."""
    printed = str(Name(family, given, particle)).lower()
    return tuple(map(_spaced, dict.fromkeys([printed, printed.translate(_UMLAUTS_SPELLED_OUT)])))


def _venue_names(ids: set[int]) -> dict[int, list[str]]:
    aliases = VenueAlias.objects.filter(owner__in=ids, kind__in=[Alias.Kind.NAME, Alias.Kind.ACRONYM])
    names = _gathered(aliases.values_list("owner_id", "label"))
    for id_, *own in Venue.objects.filter(pk__in=ids).values_list("id", "name", "short_name"):
        names[id_][:0] = own
    return names


def _gathered(pairs: Iterable[tuple[int, str]]) -> dict[int, list[str]]:
    values = defaultdict(list)
    for id_, value in pairs:
        values[id_].append(value)
    return values


def _spaced(text: str) -> str:
    return " ".join(words_of(text[:MAX_TEXT_CHARS]))


_spaced_often = lru_cache(maxsize=8192)(_spaced)
