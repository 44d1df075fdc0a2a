"""Papers as a list shows them, from a handful of queries however many there are."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from catalog.bibliography.identifiers import arxiv_url, doi_url
from catalog.bibliography.record import PaperType, Record, Status
from catalog.browsing.display.highlighting import highlighted, highlighted_title, paragraphs
from catalog.browsing.display.links import LabelledLink, links_of, one_of_each, place_of, public_files
from catalog.browsing.display.names import LinkedName, NameLinker
from catalog.browsing.kinds import kinds_of
from catalog.browsing.urls import url_maker
from catalog.models import Author, CitationCount, Paper, SiteSettings
from catalog.models.papers import PAPER_TYPES, STATUSES
from catalog.store.bulk import chunks, where_in
from catalog.store.reading.pdfs import first_pages
from catalog.store.reading.records import LoadedPaper, Shortening, public_papers
from catalog.store.search import Part, Query

from .coins import context_object
from .passages import Passage, PassageFinder

MAX_LOADED_NAMES = 40
_TYPES_SHOWN_BY_VENUE = (PaperType.ARTICLE, PaperType.INPROCEEDINGS, PaperType.PREPRINT)


@dataclass(slots=True, kw_only=True)
class ListItem:
    """What a list's template gets of a paper."""

    id: int
    url: str
    cite_url: str
    record: Record  # A very long byline is shortened.
    heading: str  # This is the heading of the group that the paper is in.
    title: SafeString
    names: list[LinkedName]
    folded_names: int
    kind: str  # This is empty where the venue says as much.
    place: SafeString
    venue_url: str
    status: str  # This is empty once the paper is published.
    links: list[LabelledLink]
    illustrated: Paper | None  # If the paper has a picture, this has just enough of it to show that.
    passages: list[Passage]
    citation_counts: Callable[[], dict[int, CitationCount]]  # Of all the list's papers, fetched at the first call.
    missing_words: list[str] = field(default_factory=list)  # Only a paper that comes close to a search has any.

    @property
    def abstract(self) -> list[SafeString]:
        return paragraphs(self.record.abstract)

    @property
    def citations(self) -> CitationCount | None:
        """Return the paper's citation count. Ask for it only if the site shows them."""
        return self.citation_counts().get(self.id)

    @property
    def coins(self) -> str:
        return context_object(self.record)


def _citation_counts(paper_ids: Collection[int]) -> dict[int, CitationCount]:
    return {count.paper_id: count for count in CitationCount.objects.current().filter(paper__in=paper_ids)}


class ItemMaker:
    """The maker of a list's items. With an `origin`, their links are absolute."""

    def __init__(self, grouping: str, query: Query, wanted: Collection[Author], origin: str = "") -> None:
        self._grouping, self._query, self._origin = grouping, query, origin
        self._shortening = Shortening(MAX_LOADED_NAMES, wanted)
        self._names = NameLinker(self._query, wanted, origin)
        self._paper_url, self._cite_url = url_maker("paper", origin), url_maker("cite", origin)
        self._venue_url = url_maker("venue", origin)

    def items(self, paper_ids: Iterable[int]) -> Iterator[ListItem]:
        for ids in chunks(paper_ids, 500):
            preprints = Paper.objects.public().values_list("published_version", "id")
            preprint_ids = dict(where_in(preprints, "published_version", ids))
            # A list shows no private fields, so the site's choice of them need not be read.
            loaded = public_papers([*ids, *preprint_ids.values()], SiteSettings(), self._shortening)
            papers, files = {paper.id: paper for paper in loaded}, public_files(ids, self._origin)
            kinds = kinds_of(ids) if self._grouping == "category" else {}
            counts = cache(partial(_citation_counts, ids))
            finder, pages = PassageFinder(self._query, papers.values(), set(files)), first_pages(files)
            for paper in (papers[id_] for id_ in ids if id_ in papers):
                preprint = papers.get(preprint_ids.get(paper.id, 0))
                pdfs = [LabelledLink("PDF", file.url) for file in files[paper.id]]
                links = links_of(paper.record, pdfs, self._preprint_url(paper, preprint))
                if not paper.picture and paper.id in pages:
                    paper = paper._replace(picture=pages[paper.id], picture_text=_("First page of the PDF"))
                heading = str(kinds[paper.id].heading) if paper.id in kinds else self._heading(paper)
                yield self._item(paper, heading, links, finder.passages(paper) if self._query.terms else [], counts)

    def _item(
        self,
        paper: LoadedPaper,
        heading: str,
        links: list[LabelledLink],
        passages: list[Passage],
        counts: Callable[[], dict[int, CitationCount]],
    ) -> ListItem:
        record, venue = paper.record, paper.venue
        title, names = highlighted_title(record.title, self._query), self._names.folded(paper)
        place = highlighted(venue.label if venue else place_of(record), self._query, Part.VENUE)
        is_kind_evident = (venue and record.type in _TYPES_SHOWN_BY_VENUE) or record.type == PaperType.MISC
        is_said_by_badge = record.type == PaperType.UNPUBLISHED and record.status == Status.UNPUBLISHED
        return ListItem(
            id=paper.id,
            url=self._paper_url(paper.slug),
            cite_url=self._cite_url(paper.slug),
            record=record,
            heading=heading,
            title=title,
            names=names,
            folded_names=paper.people_count - len(names),
            kind="" if is_kind_evident or is_said_by_badge else record.genre or str(PAPER_TYPES[record.type]),
            place=place,
            venue_url=self._venue_url(venue.slug) if venue else "",
            status="" if record.status == Status.PUBLISHED else str(STATUSES[record.status]),
            links=one_of_each(links),
            illustrated=Paper(slug=paper.slug, picture=paper.picture, picture_text=paper.picture_text)
            if paper.picture
            else None,
            passages=passages,
            citation_counts=counts,
        )

    def _heading(self, paper: LoadedPaper) -> str:
        if self._grouping == "year":
            return str(paper.record.year or _("Undated"))
        if self._grouping == "venue":
            return paper.venue.label if paper.venue else _("No venue")
        return str(PAPER_TYPES[paper.record.type]) if self._grouping == "type" else ""

    def _preprint_url(self, paper: LoadedPaper, preprint: LoadedPaper | None) -> str:
        """Return where a paper's preprint can be read, or else where the paper's page names it."""
        if preprint is None:
            return ""
        record = preprint.record
        if record.arxiv or record.doi:
            return arxiv_url(record.arxiv) if record.arxiv else doi_url(record.doi)
        return record.links[0].url if record.links else self._paper_url(paper.slug) + "#versions"
