"""The papers that lack a year or a DOI, gathered by cause, with a suggestion where something hints at the value."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import unquote

from django.db.models import Q, QuerySet
from django.utils import timezone

from catalog.bibliography.identifiers import doi_in_url, find_arxiv_id, find_doi
from catalog.bibliography.links import LinkKind
from catalog.bibliography.record import PART_TYPES, PaperType, Status
from catalog.models import ChangeSet, Paper, PaperLink, User, Venue
from catalog.store import dismissals
from catalog.store.bulk import chunks, where_in

from .bulk_editing import NewValues, set_values
from .errors import RefusedError
from .findings import Finding

MAX_PAPERS_ON_A_CARD = 50
FIRST_YEAR = 1900

_FULL_YEAR = re.compile(r"(?<!\d)((?:19|20)\d\d)(?!\d)")
_SHORT_YEAR_AT_END = re.compile(r"(?<=[A-Za-z:_-])(\d\d)(?:[a-z]|[-:][A-Za-z]+)?$")  # CICM16, MKM07-wip, Lee:tes15b
_SHORT_YEAR_IN_FILE_NAME = re.compile(r"/[A-Za-z]{2,}-?(\d\d)(?:[-_][^/]*)?\.\w+$")  # …/cicm25-flams.pdf
_NO_DOI_IN_PATH = re.compile(r"//delivery\.acm\.org\b")  # Its paths only start as ACM's DOIs do.
# The publishers whose page for a paper gives away its DOI.
_DOI_OF_PAGE = (
    (re.compile(r"nature\.com/articles/([\w.-]+?)(?:\.pdf)?$"), "10.1038/"),
    (re.compile(r"aclanthology\.org/(20\d\d\.[\w.-]+?)(?:\.pdf|/)?$"), "10.18653/v1/"),
)


class Suggestion(NamedTuple):
    value: str
    reason: str
    is_sure: bool


@dataclass(frozen=True, slots=True)
class Gap(Finding):
    """Papers that lack one value for one cause. `suggestions` go by paper id."""

    heading: str = ""
    suggestions: Mapping[int, Suggestion] = field(default_factory=dict, hash=False)

    @property
    def is_sure(self) -> bool:
        return all(id_ in self.suggestions and self.suggestions[id_].is_sure for id_ in self.ids)


def missing_years() -> Iterator[Gap]:
    """Yield the published papers without a year. Those of one volume share a card, and get one year."""
    papers = _unanswered(dismissals.MISSING_YEAR, Q(year=None), "key", "type", "crossref", "container", "arxiv")
    urls = _urls(papers)
    by_volume: dict[str | int, list[Paper]] = defaultdict(list)
    for paper in papers:
        by_volume[paper.crossref or (paper.type in PART_TYPES and paper.container) or paper.pk].append(paper)
    for volume, group in sorted(by_volume.items(), key=lambda item: -len(item[1])):
        clues = [clue for paper in group for clue in _year_clues(paper, urls[paper.pk])]
        year = _likeliest_year(clues)
        for part in chunks(group, MAX_PAPERS_ON_A_CARD):
            ids = tuple(paper.pk for paper in part)
            heading = f"All {len(part)} papers of {volume}" if len(part) > 1 else ""
            evidence = "Without a year, a paper sorts last, and no report by period has it."
            yield Gap(Paper, ids, evidence, heading=heading, suggestions=dict.fromkeys(ids, year) if year else {})


class _Clue(NamedTuple):
    year: int
    source: str
    is_firm: bool  # It would settle the year alone.


def _year_clues(paper: Paper, urls: list[str]) -> Iterator[_Clue]:
    arxiv = paper.arxiv or next(filter(None, map(find_arxiv_id, urls)), "")
    for source, text, pattern, is_firm in (
        (f"the crossref {paper.crossref}", paper.crossref, _FULL_YEAR, True),
        (f"the crossref {paper.crossref}", paper.crossref, _SHORT_YEAR_AT_END, True),
        ("the book title", paper.container, _FULL_YEAR, True),
        ("the arXiv id", arxiv, re.compile(r"(?:^|/)(\d\d)"), paper.type not in (PaperType.ARTICLE, *PART_TYPES)),
        ("the citation key", paper.key, _FULL_YEAR, True),
        ("the citation key", paper.key, _SHORT_YEAR_AT_END, False),
        *(("a link", url, _FULL_YEAR, False) for url in urls if not find_arxiv_id(url)),
        *(("a link", url, _SHORT_YEAR_IN_FILE_NAME, False) for url in urls),
    ):
        if (found := pattern.search(text)) and (year := _in_full(int(found[1]))):
            yield _Clue(year, source, is_firm)


def _in_full(number: int) -> int | None:
    """Return the year that two or four digits mean, or None if it would be far in the future or the past."""
    latest = timezone.localdate().year + 1
    years = [number] if number >= FIRST_YEAR else [2000 + number, *([1900 + number] if number >= 70 else [])]
    return next((year for year in years if year <= latest), None)


def _likeliest_year(clues: list[_Clue]) -> Suggestion | None:
    """Return the year of the first firm clue, or else of the first clue.

    It is sure if a firm clue gives it and no other firm one objects, or if two kinds of clue give it and none objects.
    """
    if not clues:
        return None
    firm = [clue for clue in clues if clue.is_firm]
    year = (firm or clues)[0].year
    sources = list(dict.fromkeys(clue.source for clue in clues if clue.year == year))
    is_sure = all(clue.year == year for clue in firm or clues) and (bool(firm) or len(sources) > 1)
    return Suggestion(str(year), f"From {' and '.join(sources[:2])}.", is_sure)


def missing_dois() -> Iterator[Gap]:
    """Yield the recent articles and conference papers without a DOI. Those with no hint at it go by venue."""
    is_likely = Q(doi="", type__in=(PaperType.ARTICLE, PaperType.INPROCEEDINGS), year__gte=2000)
    papers = _unanswered(dismissals.MISSING_DOI, is_likely, "key", "note", "extras", "venue")
    urls = _urls(papers)
    evidence = "Most articles and conference papers since 2000 have one."
    by_venue = defaultdict(list)
    for paper in papers:
        if suggestion := _suggested_doi(paper, urls[paper.pk]):
            yield Gap(Paper, (paper.pk,), evidence, suggestions={paper.pk: suggestion})
        else:
            by_venue[paper.venue_id or -paper.pk].append(paper.pk)
    venues = Venue.objects.only("name", "short_name").in_bulk([id_ for id_, ids in by_venue.items() if len(ids) > 1])
    for venue, group in sorted(by_venue.items(), key=lambda item: -len(item[1])):
        for ids in chunks(group, MAX_PAPERS_ON_A_CARD):
            heading = f"{len(ids)} papers in {venues[venue].label}" if len(ids) > 1 else ""
            yield Gap(Paper, tuple(ids), evidence, heading=heading)


def _suggested_doi(paper: Paper, urls: list[str]) -> Suggestion | None:
    for url in (url for url in urls if not _NO_DOI_IN_PATH.search(url)):
        if doi := find_doi(re.sub(r"(\.pdf|/(full|abstract|meta|pdf))?([?#].*)?$", "", unquote(url), count=1)):
            # A publisher's path may go on after the DOI, with a slash that could as well be part of it.
            is_sure = doi.count("/") == 1 or bool(doi_in_url(url))
            return None if find_arxiv_id(doi) else Suggestion(doi, "From a link.", is_sure)
        for pattern, prefix in _DOI_OF_PAGE:
            if found := pattern.search(url):
                return Suggestion(prefix + found[1], "From the address of the publisher's page.", False)
    for name, text in (("citation key", paper.key), ("note", paper.note), *paper.extras.items()):
        if "10." in text and (doi := find_doi(text)) and not find_arxiv_id(doi):
            return Suggestion(doi, f"From the {name} field.", False)
    return None


def _unanswered(kind: str, condition: Q, *columns: str) -> list[Paper]:
    answered = dismissals.dismissed(kind)
    papers: QuerySet[Paper] = Paper.objects.public().filter(condition, status=Status.PUBLISHED).only(*columns)
    return [paper for paper in papers.order_by("-sort_date", "id") if dismissals.subject_of(paper.pk) not in answered]


def _urls(papers: list[Paper]) -> dict[int, list[str]]:
    """Return the links to each paper itself. Those to its code or data would tell of something else."""
    links = PaperLink.objects.filter(kind__in=(LinkKind.WEB, LinkKind.PDF)).order_by("position")
    urls = defaultdict(list)
    for paper, url in where_in(links.values_list("paper", "url"), "paper", [paper.pk for paper in papers]):
        urls[paper].append(url)
    return urls


def fill(name: str, typed: Mapping[int, str], user: User | None) -> ChangeSet:
    """Set the `year` or `doi` of papers to what an editor typed for each, or raise RefusedError."""
    wanted = {id_: _parsed(name, text.strip()) for id_, text in typed.items() if text.strip()}
    if not wanted:
        raise RefusedError(f"Type the {'DOI' if name == 'doi' else name} first.")
    return set_values(wanted, user)


def _parsed(name: str, text: str) -> NewValues:
    if name == "doi":
        if not (doi := find_doi(unquote(text))):
            raise RefusedError(f"“{text[:80]}” is not a DOI. It starts with 10., as in 10.1007/b137245.")
        return NewValues(doi=doi)
    if not (re.fullmatch(r"[12][0-9]{3}", text) and int(text) <= timezone.localdate().year + 5):
        raise RefusedError(f"“{text[:80]}” is not a year. Write it as 2024.")
    return NewValues(year=int(text))
