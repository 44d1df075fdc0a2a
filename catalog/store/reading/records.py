"""The one loader that makes Records from rows, for imports, edits, pages and exports alike."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet
from msgspec.structs import replace

from catalog.bibliography.dates import PartialDate
from catalog.bibliography.links import Link, LinkKind
from catalog.bibliography.names import Byline, Name, Order
from catalog.bibliography.record import PART_TYPES, TEXT_FIELDS, PaperType, Placement, Record, Status
from catalog.bibliography.richtext import RichText
from catalog.models import Author, Authorship, Paper, PaperLink, SiteSettings
from catalog.runtime.abandoning import stop_if_abandoned
from catalog.store.author_index import NAME_PARTS
from catalog.store.bulk import chunks, where_in

# A citation of one of these names its journal or book, so its venue's name stands in where none is printed.
TYPES_IN_A_VENUE = (PaperType.ARTICLE, *PART_TYPES)
_NAMES_AT_ONCE = 20_000
_COPIED = (*TEXT_FIELDS, "key", "container_is_derived", "selected", "crossref")
_IDENTIFIERS = ("author__orcid", "author__dblp_pid", "author__homonym")  # They are NULL for a name without an author.


class Person(NamedTuple):
    """A name in a byline, and the author whom it means. An editor of the volume that a paper is in has no slug."""

    position: int
    name: Name
    slug: str
    is_member: bool


class VenueName(NamedTuple):
    slug: str
    name: str
    short_name: str

    @property
    def label(self) -> str:
        return self.short_name or self.name


class LoadedPaper(NamedTuple):
    """A paper's Record, with what a page needs to link to the paper, its people and its venue."""

    id: int
    slug: str
    record: Record
    venue: VenueName | None
    picture: str  # This is the name of its file, if it has one.
    picture_text: str
    people: list[Person]  # The authors or, if there are none, the editors.
    people_count: int  # This is more than `people` holds where the names were shortened.


class Shortening(NamedTuple):
    """Less to load, for a list: no keywords, and past a byline's first names only members and these authors."""

    first: int
    authors: Collection[Author] = ()


class _PaperRow(NamedTuple):
    """The columns that a Record holds in another form."""

    id: int
    slug: str
    venue__slug: str | None
    venue__name: str
    venue__short_name: str
    type: str
    status: str
    is_hidden: bool
    title: str
    abstract: str
    year: int | None
    month: int | None
    day: int | None
    extras: dict[str, str]
    author_order: str
    editor_order: str
    more_authors: bool
    more_editors: bool
    picture: str
    picture_text: str


_PAPER_ROWS = Paper.objects.values_list(*_COPIED, *_PaperRow._fields)
_LINK_ROWS = PaperLink.objects.order_by("paper_id", "position").values_list("paper_id", "kind", "url")
_TOPIC_ROWS = Paper.topics.through.objects.values_list("paper_id", "topic__name", "topic__is_hidden")
_NAME_ROWS = Authorship.objects.order_by("paper_id", "role", "position").values_list(
    *("paper_id", "role", "position", "author__slug", "author__is_member", "author__replaces_printed_name"),
    *(*NAME_PARTS, "equal_contribution", *_IDENTIFIERS),
)


def stored_records(ids: Collection[int]) -> dict[int, Record]:
    """Return the papers' Records by id, exactly as stored. Imports and edits compare against these."""
    return {paper.id: paper.record for chunk in chunks(ids) for paper in _load(chunk, None)}


def public_records(papers: QuerySet[Paper]) -> Iterator[Record]:
    """Yield Records in the query's order, without private fields, hidden topics or the names that authors gave up."""
    return (paper.record for paper in public_papers(papers.values_list("id", flat=True), SiteSettings.current()))


def public_papers(
    ids: Iterable[int], site: SiteSettings, shortening: Shortening | None = None
) -> Iterator[LoadedPaper]:
    """Yield the papers with these ids in their order, each with its public Record."""
    return _in_order(ids, site.public_extras, shortening)


def complete_papers(ids: Iterable[int]) -> Iterator[LoadedPaper]:
    """Yield the papers with these ids in their order, with everything private, for the editors' full export."""
    return _in_order(ids, None)


def _in_order(
    ids: Iterable[int], public_extras: frozenset[str] | None, shortening: Shortening | None = None
) -> Iterator[LoadedPaper]:
    for chunk in chunks(ids, 1000):
        for batch in [chunk] if shortening or len(chunk) == 1 else _with_few_names(chunk):
            papers = {paper.id: _with_container(paper) for paper in _load(batch, public_extras, shortening)}
            for id_ in filter(papers.__contains__, batch):
                stop_if_abandoned()
                yield papers[id_]


def _with_few_names(ids: list[int]) -> Iterator[list[int]]:
    """Yield the ids in batches whose bylines fit in memory, though each paper may have thousands of authors."""
    counts = dict(where_in(Authorship.objects.values_list("paper").annotate(Count("id")), "paper", ids))
    batch, names = [], 0
    for id_ in ids:
        batch.append(id_)
        names += counts.get(id_, 0)
        if names >= _NAMES_AT_ONCE:
            yield batch
            batch, names = [], 0
    yield batch


def _with_container(paper: LoadedPaper) -> LoadedPaper:
    if paper.venue and not paper.record.container and paper.record.type in TYPES_IN_A_VENUE:
        return paper._replace(record=replace(paper.record, container=paper.venue.name, container_is_derived=True))
    return paper


def _load(
    ids: list[int], public_extras: frozenset[str] | None, shortening: Shortening | None = None
) -> Iterator[LoadedPaper]:
    """Yield the papers with these ids in any order. If `public_extras` is None, nothing private is held back."""
    is_public = public_extras is not None
    bylines, counts = _bylines(ids, is_public, shortening)
    links, keywords = _links(ids), _keywords([] if shortening else ids, is_public)
    for values in where_in(_PAPER_ROWS, "id", ids):
        row = _PaperRow._make(values[len(_COPIED) :])
        authors, editors = bylines[row.id, "author"], bylines[row.id, "editor"]
        credited = _slugs(bylines[row.id, "credited"]) if (row.id, "credited") in bylines else ()
        extras = sorted(row.extras.items())
        record = Record(
            **dict(zip(_COPIED, values, strict=False)),
            type=PaperType(row.type),
            status=Status(row.status),
            hidden=row.is_hidden,
            title=RichText(row.title),
            abstract=RichText(row.abstract),
            date=PartialDate(row.year, row.month, row.day) if row.year else None,
            authors=Byline(tuple([person.name for person in authors]), row.more_authors, Order(row.author_order)),
            editors=Byline(tuple([person.name for person in editors]), row.more_editors, Order(row.editor_order)),
            links=tuple(links[row.id]),
            keywords=tuple(sorted(keywords[row.id], key=str.casefold)),
            extras={name: value for name, value in extras if public_extras is None or name in public_extras},
            placement=Placement(row.slug, _slugs(authors), _slugs(editors), row.venue__slug, credited),
        )
        venue = VenueName(row.venue__slug, row.venue__name, row.venue__short_name) if row.venue__slug else None
        people = authors or [person for person in editors if person.slug]
        count = counts.get((row.id, "author" if authors else "editor"), len(people)) if people else 0
        yield LoadedPaper(row.id, row.slug, record, venue, row.picture, row.picture_text, people, count)


def _slugs(people: list[Person]) -> tuple[str, ...]:
    return tuple([person.slug for person in people if person.slug])


def _links(ids: list[int]) -> dict[int, list[Link]]:
    links = defaultdict(list)
    for paper, kind, url in where_in(_LINK_ROWS, "paper", ids):
        links[paper].append(Link(LinkKind(kind), url))
    return links


def _keywords(ids: list[int], is_public: bool) -> dict[int, list[str]]:
    keywords = defaultdict(list)
    for paper, name, is_hidden in where_in(_TOPIC_ROWS, "paper", ids):
        if not (is_hidden and is_public):
            keywords[paper].append(name)
    return keywords


def _bylines(
    ids: list[int], is_public: bool, shortening: Shortening | None
) -> tuple[dict[tuple[int, str], list[Person]], dict[tuple[int, str], int]]:
    """Return the people by paper and role, and the full length of each byline that may have been shortened."""
    bylines: dict[tuple[int, str], list[Person]] = defaultdict(list)
    leading = Q(position__lt=shortening.first) if shortening else Q()
    _add_people(bylines, _NAME_ROWS.filter(leading), ids, is_public)
    if not shortening:
        return bylines, {}
    # Fifty papers with 3,000 authors each must not mean 150,000 rows.
    long = [paper for (paper, _role), people in bylines.items() if len(people) == shortening.first]
    if not long:
        return bylines, {}
    notable = Author.objects.filter(Q(is_member=True) | Q(pk__in=[author.pk for author in shortening.authors]))
    _add_people(bylines, _NAME_ROWS.filter(~leading, author__in=notable), long, is_public)
    counts = Authorship.objects.filter(paper__in=long).values_list("paper_id", "role").annotate(Count("id"))
    return bylines, {(paper, role): count for paper, role, count in counts}


def _add_people(
    bylines: dict[tuple[int, str], list[Person]], rows: "QuerySet[Any, Any]", ids: list[int], is_public: bool
) -> None:
    new_names: dict[str, dict[str, Any]] = {}
    for paper, role, position, slug, is_member, is_replaced, *parts in where_in(rows, "paper", ids):
        name = Name(*parts) if slug else Name(*parts[: -len(_IDENTIFIERS)])
        if is_replaced and is_public:
            if slug not in new_names:
                new_names[slug] = Author.objects.values(*NAME_PARTS).get(slug=slug)
            name = replace(name, homonym="", **new_names[slug])  # A dblp homonym number belongs to the old name.
        bylines[paper, role].append(Person(position, name, slug or "", bool(is_member)))
