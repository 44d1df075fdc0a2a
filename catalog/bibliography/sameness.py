"""Whether two records describe the same work, and why. Where that is in doubt, a duplicate is better than a loss.

`weigh` goes through `_RULES`. They draw on `titles`, which compares the titles, and on `differences`.
"""

from collections.abc import Callable
from enum import Enum, auto
from functools import cached_property
from itertools import compress
from typing import NamedTuple

from rapidfuzz import fuzz

from . import differences, titles
from .differences import IDENTIFIER_LABELS, are_versions, first_page, page_span
from .folding import without_transcription
from .names import Order
from .record import PART_TYPES, VOLUME_TYPES, PaperType, Record
from .titles import Likeness, title_key

NEAR_TITLE_SCORE = 90
IN_PLACE_SCORE = 60  # Papers of other journals start on the same page. Titles less alike are not worth weighing.
MIN_ARTICLE_NUMBER = 10_000  # A single page from here on is taken to be an article's own number.

Identifier = tuple[str, str]


class Answer(Enum):
    SAME = auto()
    DOUBTFUL = auto()  # They stay two papers, and an editor is asked.
    DIFFERENT = auto()


class Verdict(NamedTuple):
    """An answer with its reason, which is a clause such as "they differ in year"."""

    answer: Answer
    reason: str


def weigh(left: Record, right: Record) -> Verdict:
    """Return whether two records are the same work, by the first rule that applies to them."""
    evidence = _Evidence(left, right)
    rule = next(rule for rule in _RULES if rule.applies(evidence))
    return Verdict(rule.answer, rule.reason.format(evidence=evidence))


def first_families(record: Record) -> set[str]:
    """Return the first creator's family key, or every creator's if their order is uncertain."""
    byline = record.creators
    if byline.order is Order.UNCERTAIN:
        return {name.family_key for name in byline.names}
    return {byline.names[0].family_key} if byline.names else set()


def identifiers_of(record: Record) -> list[Identifier]:
    """Return the record's DOI, arXiv id, PubMed id and dblp key, where it has them, as (field name, value) pairs."""
    values = (record.doi.lower(), record.arxiv, record.pmid, record.likely_dblp_key)
    return list(compress(zip(IDENTIFIER_LABELS, values, strict=True), values)) if any(values) else []


def place_key(year: int | None, volume: str, pages: str) -> tuple[int, str, str] | None:
    """Return the year, volume and first page by which to look for papers in the same place, if all are known."""
    page = first_page(pages)
    return (year, differences.numbers_in(volume)[0], page) if year and volume and page else None


def same_by_identifier(left: Record, right: Record) -> bool:
    """Tell whether two records that share an identifier are the same work."""
    if are_versions(left, right) or titles.titles_plainly_differ(left, right):
        return False
    if left.doi and left.doi.lower() == right.doi.lower():
        return not _share_a_books_doi(left, right)
    # One arXiv id can stand behind both a conference paper and its journal version.
    shared = dict(set(identifiers_of(left)) & set(identifiers_of(right)))
    return not differences.identifier_conflicts(left, right) and (
        shared.keys() != {"arxiv"} or not differences.types_conflict(left, right)
    )


def _share_a_books_doi(left: Record, right: Record) -> bool:
    """Tell whether two records with one DOI are two works, as chapters that carry their book's DOI are."""
    types = {left.type, right.type}
    if types & PART_TYPES and types & VOLUME_TYPES:
        return True
    by_others = bool(left.creators and right.creators) and not first_families(left) & first_families(right)
    on_other_pages = differences.pages_conflict(left, right)
    if title_key(left) == title_key(right):
        return by_others and on_other_pages
    are_chapters = types <= {PaperType.INCOLLECTION, PaperType.INBOOK}
    if are_chapters and not (left.pages and right.pages) and fuzz.ratio(title_key(left), title_key(right)) < 90:
        return True
    return by_others or on_other_pages


class _Evidence:
    """What two records have in common and what they contradict, each worked out when a rule first asks."""

    def __init__(self, left: Record, right: Record) -> None:
        self.left, self.right = left, right

    @cached_property
    def title(self) -> Likeness:
        return titles.likeness(self.left, self.right)

    @cached_property
    def has_stock_title(self) -> bool:
        return titles.is_stock_title(self.left.title) or titles.is_stock_title(self.right.title)

    @cached_property
    def conflicts(self) -> list[str]:
        return differences.conflicts(self.left, self.right)

    @property
    def conflicts_in_words(self) -> str:
        return " and ".join(self.conflicts)

    def differ_at_most_in(self, *names: str) -> bool:
        return set(self.conflicts) <= set(names)

    @cached_property
    def shared_identifier(self) -> str:
        shared = dict(set(identifiers_of(self.left)) & set(identifiers_of(self.right)))
        return next((label for name, label in IDENTIFIER_LABELS.items() if name in shared), "")

    @cached_property
    def same_first_author(self) -> bool:
        """Whether the first authors have one family name, or neither record has any author."""
        families, others = first_families(self.left), first_families(self.right)
        if families & others or not (families or others):
            return True
        first, other = self.left.creators.names[:1], self.right.creators.names[:1]
        is_alike = set(map(without_transcription, families)) & set(map(without_transcription, others))
        return bool(is_alike) and first[0].transcribed.family_key == other[0].transcribed.family_key

    @cached_property
    def same_people(self) -> bool:
        """Whether the first authors resemble each other, or else most names of both bylines do."""
        one, other = self.left.creators, self.right.creators
        if self.same_first_author or not (one and other):
            return self.same_first_author
        if differences.resembles(one.names[0], other.names[0]):
            return True
        missing = max(differences.names_missing(one, other), differences.names_missing(other, one))
        return 3 * missing <= min(max(len(one), len(other)), differences.MAX_NAMES_COMPARED)

    @cached_property
    def share_someone(self) -> bool:
        """Whether a family name is in both bylines, or one is missing and so may have anyone."""
        one, other = ({name.family_key for name in record.creators} for record in (self.left, self.right))
        return not one or not other or bool(one & other) or self.same_people

    @cached_property
    def same_venue(self) -> bool:
        return differences.are_in_one_venue(self.left, self.right)

    @cached_property
    def same_volume(self) -> bool:
        """Whether both are in one volume of one journal, or in one year's proceedings."""
        if self.left.volume and self.right.volume:
            is_named = bool(self.left.container and self.right.container)
            return is_named and self.differ_in_none_of("venue", "volume")
        is_one_year = self.left.year is not None and self.left.year == self.right.year
        return is_one_year and PaperType.ARTICLE not in (self.left.type, self.right.type) and self.same_venue

    def differ_in_none_of(self, *names: str) -> bool:
        return set(self.conflicts).isdisjoint(names)

    @cached_property
    def same_place(self) -> bool:
        """Whether both start on one page of one volume, or end on one after a slip in the first page."""
        same_start = first_page(self.left.pages) == first_page(self.right.pages) != ""
        same_end = differences.end_on_one_page(self.left, self.right) and self.fill_their_pages
        return (same_start or same_end) and self.same_volume

    @cached_property
    def fill_their_pages(self) -> bool:
        """Whether nothing else can be where they are. Abstracts share a page, and many papers start on page 1."""
        shorter, longer = self._spans
        if len(longer) == 1:
            return bool(shorter) and shorter.start >= MIN_ARTICLE_NUMBER
        return (len(longer) > 2 or len(shorter) > 1) and 1 not in (shorter.start, longer.start)

    @cached_property
    def pages_could_agree(self) -> bool:
        """Whether one gives a single page that lies within the other's, or an article number that meets "1–12"."""
        shorter, longer = self._spans
        is_article_number = shorter.start >= MIN_ARTICLE_NUMBER and longer.start == 1
        return len(shorter) == 1 < len(longer) and (shorter.start in longer or is_article_number)

    @cached_property
    def _spans(self) -> list[range]:
        return sorted((page_span(self.left.pages), page_span(self.right.pages)), key=len)

    @property
    def years_are_adjacent(self) -> bool:
        return abs((self.left.year or 0) - (self.right.year or 0)) <= 1

    @cached_property
    def near_titles(self) -> bool:
        is_near = fuzz.ratio(title_key(self.left), title_key(self.right)) >= NEAR_TITLE_SCORE
        return (is_near or self.title >= Likeness.MISSPELT) and not titles.differ_in_part_number(self.left, self.right)


def _in_the_same_place(evidence: _Evidence) -> bool:
    left, right = evidence.left, evidence.right
    if not evidence.same_place or evidence.title == Likeness.OTHER or evidence.has_stock_title:
        return False
    excused = ["pages"]
    if evidence.years_are_adjacent and left.volume and right.volume:
        excused.append("year")  # One gives the year in which it came online.
    if evidence.fill_their_pages:
        excused += ["first author", "co-authors"]
        if not titles.have_opposite_signs(left, right):
            excused.append("a sign")
    elif evidence.title == Likeness.SHORTENED:
        return False
    lacks_authors = not (left.creators and right.creators) and evidence.title >= Likeness.RESPELT
    return evidence.differ_at_most_in(*excused) and (evidence.same_people or lacks_authors)


def _in_the_same_venue(evidence: _Evidence) -> bool:
    if evidence.title < Likeness.RESPELT or evidence.has_stock_title or not evidence.same_people:
        return False
    if evidence.conflicts:
        return evidence.conflicts == ["pages"] and evidence.same_volume and evidence.pages_could_agree
    return evidence.same_volume or (evidence.same_first_author and evidence.same_venue)


def _only_first_authors_differ(evidence: _Evidence) -> bool:
    if evidence.title < Likeness.RESPELT or evidence.same_first_author or evidence.has_stock_title:
        return False
    is_in_one_place = evidence.same_place and evidence.fill_their_pages
    return (evidence.share_someone or is_in_one_place) and evidence.differ_at_most_in("co-authors")


def _only_titles_differ(evidence: _Evidence) -> bool:
    is_in_one_place = evidence.same_place and evidence.fill_their_pages
    return evidence.same_first_author and bool(evidence.shared_identifier or is_in_one_place) and not evidence.conflicts


def _titles_differ_slightly(evidence: _Evidence) -> bool:
    is_signed_alike = bool(evidence.left.creators) and evidence.same_first_author
    return is_signed_alike and evidence.near_titles and evidence.differ_at_most_in("type")


def _differ_in_one_detail(evidence: _Evidence) -> bool:
    # Two talks that differ in date, town and host differ in one thing: the occasion.
    details = {"occasion" if name in ("date", "howpublished") else name for name in evidence.conflicts}
    is_one = len(details) == 1 or details == {"year", "pages"}
    return evidence.title >= Likeness.RESPELT and evidence.same_first_author and is_one


class _Rule(NamedTuple):
    answer: Answer
    reason: str
    applies: Callable[[_Evidence], object]


_RULES = (
    _Rule(Answer.DIFFERENT, "one is a preprint and the other is not", lambda e: are_versions(e.left, e.right)),
    _Rule(
        Answer.SAME,
        "they have the same {evidence.shared_identifier}",
        lambda e: e.shared_identifier and same_by_identifier(e.left, e.right),
    ),
    _Rule(
        Answer.SAME,
        "they have the same title and first author, and contradict each other in nothing",
        lambda e: e.title == Likeness.SAME and e.same_first_author and not e.conflicts,
    ),
    _Rule(Answer.SAME, "they are on the same pages of one volume, with like titles and authors", _in_the_same_place),
    _Rule(Answer.SAME, "they have the same title and authors, in one venue", _in_the_same_venue),
    _Rule(
        Answer.DIFFERENT,
        "many pieces have such a title, and they differ in {evidence.conflicts_in_words}",
        lambda e: e.has_stock_title and e.conflicts,
    ),
    _Rule(Answer.DOUBTFUL, "they differ in {evidence.conflicts_in_words}", _differ_in_one_detail),
    _Rule(Answer.DOUBTFUL, "their first authors differ", _only_first_authors_differ),
    _Rule(Answer.DOUBTFUL, "their titles differ slightly", _titles_differ_slightly),
    _Rule(Answer.DOUBTFUL, "their titles differ", _only_titles_differ),
    _Rule(Answer.DIFFERENT, "they have too little in common", lambda e: True),
)
