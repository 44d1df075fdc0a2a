"""Papers as a list shows them, from a handful of queries however many there are."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from catalog.bibliography.dates import date_of
from catalog.bibliography.identifiers import arxiv_url, doi_url
from catalog.bibliography.links import Link, LinkKind
from catalog.bibliography.names import Byline
from catalog.bibliography.record import PaperType, Record, Status
from catalog.bibliography.richtext import RichText
from catalog.models import Author, Paper, PaperLink
from catalog.models.papers import PAPER_TYPES, STATUSES
from catalog.store.bulk import chunks
from catalog.store.prepared import IDS, prepared
from catalog.store.search import Part, parse_query

from .addresses import url_pattern
from .bylines import BylineWriter, Credits, load_credits
from .coins import MAX_COINS_NAMES, context_object
from .marking import excerpt, marked, marked_title, paragraphs
from .outlinks import Outlink, one_of_each, outlinks, public_files

_AS_THEY_ARE = (
    "container volume number pages publisher institution howpublished genre award doi arxiv isbn issn".split()
)
_OTHERS = """id slug type status title abstract year month day more_authors more_editors
    venue__slug venue__name venue__short_name""".split()
_COLUMNS = (*_AS_THEY_ARE, *_OTHERS)
_TYPES_SHOWN_BY_VENUE = (PaperType.ARTICLE, PaperType.INPROCEEDINGS, PaperType.PREPRINT)


_papers = prepared(lambda: Paper.objects.filter(pk__in=IDS).values_list(*_COLUMNS))
_link_rows = prepared(
    lambda: (
        PaperLink.objects.filter(paper__in=IDS).order_by("paper_id", "position").values_list("paper_id", "kind", "url")
    )
)
_preprint_rows = prepared(
    lambda: (
        Paper.objects.public()
        .filter(published_version__in=IDS)
        .values_list("published_version_id", "id", "arxiv", "doi")
    )
)


@dataclass(slots=True, kw_only=True)
class Entry:
    """What a list's template gets of a paper."""

    id: int
    url: str
    cite_url: str
    record: Record  # Only with what a list shows, and the start of a long byline.
    heading: str  # Of the group that it is in.
    title: SafeString
    byline: SafeString
    folded_names: int
    has_more_names: bool  # The byline ends in "and others".
    is_edited: bool
    source: SafeString
    status: str  # Empty once it is published.
    links: list[Outlink]
    excerpt: SafeString

    @property
    def abstract(self) -> list[SafeString]:
        return paragraphs(self.record.abstract)

    @property
    def coins(self) -> str:
        return context_object(self.record)


class EntryMaker:
    """With an `origin`, links are absolute and leave a frame."""

    def __init__(
        self, grouping: str = "none", search_text: str = "", wanted: Collection[Author] = (), origin: str = ""
    ) -> None:
        self._grouping, self._wanted, self._origin = grouping, wanted, origin
        self._query = parse_query(search_text)
        target = ' target="_top"' if origin else ""
        self._bylines = BylineWriter(self._query, wanted, origin, target)
        self._paper_url, self._cite_url = origin + url_pattern("paper"), origin + url_pattern("cite")
        self._venue_link = f'<a href="{escape(origin + url_pattern("venue"))}"{target}>{{}}</a>'

    def entries(self, paper_ids: Iterable[int]) -> Iterator[Entry]:
        for ids in chunks(paper_ids, 500):
            found = (dict(zip(_COLUMNS, values, strict=True)) for values in _papers(ids))
            rows = {row["id"]: row for row in found}
            credits, files, preprints = (
                load_credits(ids, self._wanted),
                public_files(ids, self._origin),
                _preprints(ids),
            )
            links = _links([*ids, *(preprint[0] for preprint in preprints.values())])
            for id_ in filter(rows.__contains__, ids):
                record = _record(rows[id_], credits[id_], links[id_])
                preprint_url = ""
                if id_ in preprints:
                    preprint_id, url = preprints[id_]
                    own_page = self._paper_url.format(rows[id_]["slug"]) + "#versions"
                    preprint_url = url or next((link.url for link in links[preprint_id]), own_page)
                yield self._entry(
                    rows[id_],
                    record,
                    credits[id_],
                    outlinks(record, [Outlink("PDF", file.url) for file in files[id_]], preprint_url),
                )

    def _entry(self, row: dict[str, Any], record: Record, credits: Credits, links: list[Outlink]) -> Entry:
        byline, folded_names = self._bylines.folded(credits)
        title, source = marked_title(record.title, self._query), self._source(row, record)
        needs_excerpt = self._query.terms and record.abstract and "<mark>" not in title + byline + source
        return Entry(
            id=row["id"],
            url=self._paper_url.format(row["slug"]),
            cite_url=self._cite_url.format(row["slug"]),
            record=record,
            heading=self._heading(row),
            title=title,
            byline=byline,
            folded_names=folded_names,
            has_more_names=row["more_editors" if credits.are_editors else "more_authors"],
            is_edited=credits.are_editors,
            source=source,
            status="" if record.status == Status.PUBLISHED else str(STATUSES[record.status]),
            links=one_of_each(links),
            excerpt=excerpt(record.abstract, self._query) if needs_excerpt else SafeString(),
        )

    def _heading(self, row: dict[str, Any]) -> str:
        if self._grouping == "year":
            return str(row["year"] or _("Undated"))
        if self._grouping == "venue":
            return row["venue__short_name"] or row["venue__name"] or _("No venue")
        return str(PAPER_TYPES[row["type"]]) if self._grouping == "type" else ""

    def _source(self, row: dict[str, Any], record: Record) -> SafeString:
        venue = row["venue__short_name"] or row["venue__name"]
        place = marked(venue or place_of(record), self._query, Part.VENUE)
        if venue:
            place = self._venue_link.format(row["venue__slug"], f"<i>{place}</i>")
        is_evident = (venue and record.type in _TYPES_SHOWN_BY_VENUE) or record.type == PaperType.MISC
        kind = "" if is_evident else escape(record.genre or str(PAPER_TYPES[record.type]))
        return mark_safe(", ".join(filter(None, [kind, place, str(record.year or "")])))


def place_of(record: Record) -> str:
    """Where a paper without a venue appeared."""
    return record.container or record.institution or record.publisher or record.howpublished


def _record(row: dict[str, Any], credits: Credits, links: list[Link]) -> Record:
    names = Byline(tuple(person.name for person in credits.people if person.position < MAX_COINS_NAMES))
    return Record(
        **{name: row[name] for name in _AS_THEY_ARE},
        type=PaperType(row["type"]),
        status=Status(row["status"]),
        title=RichText(row["title"]),
        abstract=RichText(row["abstract"]),
        date=date_of(row["year"], row["month"], row["day"]),
        authors=Byline() if credits.are_editors else names,
        editors=names if credits.are_editors else Byline(),
        links=tuple(links),
    )


def _links(ids: list[int]) -> dict[int, list[Link]]:
    links = defaultdict(list)
    for paper, kind, url in _link_rows(ids):
        links[paper].append(Link(LinkKind(kind), url))
    return links


def _preprints(ids: list[int]) -> dict[int, tuple[int, str]]:
    """By published version: a preprint's id, and the address that its identifiers give."""
    return {
        published: (id_, arxiv_url(arxiv) if arxiv else doi and doi_url(doi))
        for published, id_, arxiv, doi in _preprint_rows(ids)
    }
