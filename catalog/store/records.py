"""Papers as Records."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from django.db.models import QuerySet
from msgspec import json
from msgspec.structs import replace

from catalog.bibliography.dates import PartialDate
from catalog.bibliography.links import Link, LinkKind
from catalog.bibliography.names import Byline, Name, Order
from catalog.bibliography.record import PART_TYPES, TEXT_FIELDS, PaperType, Placement, Record, Status
from catalog.bibliography.richtext import RichText
from catalog.models import Author, Authorship, Paper, PaperLink, SiteSettings

from .author_index import NAME_PARTS
from .bulk import chunks
from .prepared import IDS, prepared

# A citation of one of these names its journal or book, so its venue's name stands in where none is printed.
TYPES_IN_A_VENUE = (PaperType.ARTICLE, *PART_TYPES)
_AS_THEY_ARE = (*TEXT_FIELDS, "key", "container_is_derived", "selected", "crossref")


class _Converted(NamedTuple):
    """The columns that a Record holds in another form."""

    id: int
    slug: str
    venue__slug: str | None
    venue__name: str | None
    type: str
    status: str
    is_hidden: bool
    title: str
    abstract: str
    year: int | None
    month: int | None
    day: int | None
    extras: str
    author_order: str
    editor_order: str
    more_authors: bool
    more_editors: bool


_paper_rows = prepared(lambda: Paper.objects.filter(pk__in=IDS).values_list(*_AS_THEY_ARE, *_Converted._fields))
_link_rows = prepared(
    lambda: (
        PaperLink.objects.filter(paper__in=IDS).order_by("paper_id", "position").values_list("paper_id", "kind", "url")
    )
)
_topic_rows = prepared(
    lambda: Paper.topics.through.objects.filter(paper__in=IDS).values_list(
        "paper_id", "topic__name", "topic__is_hidden"
    )
)
_name_rows = prepared(
    lambda: (
        Authorship.objects.filter(paper__in=IDS)
        .order_by("paper_id", "role", "position")
        .values_list(
            *("paper_id", "role", "author__slug", "author__replaces_printed_name"),
            *(*NAME_PARTS, "equal_contribution", "author__orcid", "author__dblp_pid", "author__homonym"),
        )
    )
)


def stored_records(ids: Collection[int]) -> dict[int, Record]:
    """Everything, with the names as printed: what imports and edits compare against."""
    return {id_: record for chunk in chunks(ids) for id_, record in _load(chunk, None, as_stored=True).items()}


def public_records(papers: QuerySet[Paper]) -> Iterator[Record]:
    """In the query's order, without private fields or hidden topics, and with replaced names replaced."""
    yield from _in_order(papers, SiteSettings.current().public_extras)


def public_record(id_: int, site: SiteSettings) -> Record:
    return _load([id_], site.public_extras)[id_]


def complete_records(papers: QuerySet[Paper]) -> Iterator[Record]:
    """For the editors' full export."""
    yield from _in_order(papers, None)


def _in_order(papers: QuerySet[Paper], public_extras: frozenset[str] | None) -> Iterator[Record]:
    for chunk in chunks(papers.values_list("id", flat=True), 1000):
        records = _load(chunk, public_extras)
        yield from (records[id_] for id_ in chunk if id_ in records)


def _load(ids: list[int], public_extras: frozenset[str] | None, *, as_stored: bool = False) -> dict[int, Record]:
    is_public = public_extras is not None
    names, slugs = _names(ids, is_public)
    links = defaultdict(list)
    for paper, kind, url in _link_rows(ids):
        links[paper].append(Link(LinkKind(kind), url))
    keywords = defaultdict(list)
    for paper, name, is_hidden in _topic_rows(ids):
        if not (is_hidden and is_public):
            keywords[paper].append(name)
    records = {}
    for values in _paper_rows(ids):
        row = _Converted._make(values[len(_AS_THEY_ARE) :])
        authors, editors = (row.id, "author"), (row.id, "editor")
        extras = sorted(json.decode(row.extras).items())
        records[row.id] = Record(
            **dict(zip(_AS_THEY_ARE, values, strict=False)),
            type=PaperType(row.type),
            status=Status(row.status),
            hidden=row.is_hidden,
            title=RichText(row.title),
            abstract=RichText(row.abstract),
            date=PartialDate(row.year, row.month, row.day) if row.year else None,
            authors=Byline(tuple(names[authors]), row.more_authors, Order(row.author_order)),
            editors=Byline(tuple(names[editors]), row.more_editors, Order(row.editor_order)),
            links=tuple(links[row.id]),
            keywords=tuple(sorted(keywords[row.id], key=str.casefold)),
            extras={name: value for name, value in extras if public_extras is None or name in public_extras},
            placement=Placement(row.slug, tuple(slugs[authors]), tuple(slugs[editors]), row.venue__slug),
        )
        if not as_stored and row.venue__name and not records[row.id].container and row.type in TYPES_IN_A_VENUE:
            records[row.id] = replace(records[row.id], container=row.venue__name, container_is_derived=True)
    return records


def _names(
    ids: list[int], is_public: bool
) -> tuple[dict[tuple[int, str], list[Name]], dict[tuple[int, str], list[str]]]:
    """By paper and role: the names, and their authors' slugs."""
    names: dict[tuple[int, str], list[Name]] = defaultdict(list)
    slugs: dict[tuple[int, str], list[str]] = defaultdict(list)
    replacements: dict[str, Name] = {}
    for row in _name_rows(ids):
        paper, role, slug, is_replaced = row[:4]
        name = Name(*row[4:]) if slug else Name(*row[4:-3])  # Without an author there are no identifiers.
        if is_replaced and is_public:
            if slug not in replacements:
                replacements[slug] = Author.objects.get(slug=slug).name
            # A dblp homonym number belongs to the old name.
            name = replace(name, homonym="", **{part: getattr(replacements[slug], part) for part in NAME_PARTS})
        names[paper, role].append(name)
        if slug:
            slugs[paper, role].append(slug)
    return names, slugs
