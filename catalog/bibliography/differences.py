"""What can show two records with like titles to be two works. A missing value shows nothing."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from rapidfuzz import fuzz

from .events import EVENT_NOUN
from .folding import fold_latin, folded_letters, folded_words, without_transcription
from .identifiers import find_arxiv_id
from .names import Byline, Name, Order
from .pages import page_ends
from .record import PART_TYPES, THESIS_TYPES, VOLUME_TYPES, PaperType, Record
from .series import could_be_one_series, series_of
from .servers import server_of_doi
from .statuses import status_opening
from .titles import have_opposite_signs, is_stock_title, only_one_has_a_sign

IDENTIFIER_LABELS = {"doi": "DOI", "arxiv": "arXiv id", "pmid": "PubMed id", "dblp_key": "dblp key"}
MAX_NAMES_COMPARED = 30

# These fields tell apart works of the types that have no venue or pages.
_DISTINGUISHING_FIELDS = {
    "number": {PaperType.PATENT, PaperType.TECHREPORT},
    "institution": {PaperType.TECHREPORT},
    "howpublished": {PaperType.MISC, PaperType.UNPUBLISHED},
}
_VAGUE_TYPES = {PaperType.MISC, PaperType.UNPUBLISHED, PaperType.ARTICLE}  # Exporters give preprints these types too.
TALK_TYPES = {PaperType.MISC, PaperType.UNPUBLISHED, PaperType.INPROCEEDINGS}
_PAPER_TYPES = {PaperType.ARTICLE, PaperType.INPROCEEDINGS}
_OCCASION_EXTRAS = ("eventtitle", "eventdate", "venue", "location", "event", "event-title", "event-place")
_NO_OCCASION = re.compile(r"accessed|retrieved|visited|cited by|arxiv|preprint|manuscript|draft", re.IGNORECASE)
_PAGE = re.compile(r"([a-z]*)[ .]?0*(\d+)")


def is_preprint(record: Record) -> bool:
    return record.type == PaperType.PREPRINT


def are_versions(left: Record, right: Record) -> bool:
    """Tell whether one is a preprint and the other a publication. Those stay two papers, whatever they share."""
    if is_preprint(left) == is_preprint(right):
        return False
    published = right if is_preprint(left) else left
    has_own_doi = bool(published.doi) and not server_of_doi(published.doi)
    return bool(published.container) or has_own_doi if published.type in _VAGUE_TYPES else True


def conflicts(left: Record, right: Record) -> list[str]:
    """Name everything in which two records contradict each other, apart from the words of their titles."""
    return list(dict.fromkeys(name for name, differ in _DIFFERENCES if differ(left, right)))


def identifier_conflicts(left: Record, right: Record) -> list[str]:
    return [label for name, label in IDENTIFIER_LABELS.items() if _identifiers_differ(name, left, right)]


def _identifiers_differ(name: str, left: Record, right: Record) -> bool:
    left_id, right_id = getattr(left, name).lower(), getattr(right, name).lower()
    if not left_id or not right_id or left_id == right_id:
        return False
    return not (name == "doi" and find_arxiv_id(f"{left_id} {right_id}") and is_preprint(left))


def _cited_dblp_keys_differ(left: Record, right: Record) -> bool:
    """Tell whether dblp lists both in one venue. Across venues, a citation key may have outlived its entry's update."""
    key, other = left.likely_dblp_key, right.likely_dblp_key
    return bool(key and other) and key != other and key.rpartition("/")[0] == other.rpartition("/")[0]


def _years_differ(left: Record, right: Record) -> bool:
    return bool(left.year and right.year) and left.year != right.year


def types_conflict(left: Record, right: Record) -> bool:
    types = {left.type, right.type}
    if len(types) == 1:
        return False
    if PaperType.PREPRINT in types and types - {PaperType.PREPRINT} <= _VAGUE_TYPES:
        return are_versions(left, right)
    if PaperType.THESIS in types and types <= THESIS_TYPES:  # One of them does not state the degree.
        return False
    if PaperType.MISC in types:
        talk, other = (left, right) if left.type == PaperType.MISC else (right, left)
        return _texts_conflict(talk.howpublished, other.container)
    if types == _PAPER_TYPES:
        return not _is_conference_as_journal(*sorted((left, right), key=lambda one: one.type != PaperType.ARTICLE))
    # Exporters disagree on whether a paper in Springer's proceedings is a chapter, and on what a volume is.
    return not types <= PART_TYPES and not types <= VOLUME_TYPES


def _is_conference_as_journal(article: Record, paper: Record) -> bool:
    """Tell whether an article's journal is the paper's conference, as people and Google Scholar often enter it."""
    event, other = series_of(article, as_type=PaperType.INPROCEEDINGS), series_of(paper)
    # The journal "Machine Learning" is not the conference on it.
    if event is None or other is None or (event.words and not EVENT_NOUN.search(event.name)):
        return False
    return could_be_one_series(event, other)


def are_in_one_venue(left: Record, right: Record) -> bool:
    """Tell whether both name a journal, conference or book, and it could be the same."""
    if not (left.container and right.container):
        return False
    if left.container == right.container or folded_letters(left.container) == folded_letters(right.container):
        return True
    series, other = series_of(left), series_of(right)
    if series and other and could_be_one_series(series, other):
        return True
    return {left.type, right.type} == _PAPER_TYPES and not types_conflict(left, right)


def venues_differ(left: Record, right: Record) -> bool:
    if left.container_is_derived or right.container_is_derived or not (left.container and right.container):
        return False
    # The same pages of two different venues would be a great coincidence.
    is_same_range = "–" in left.pages and (left.pages == right.pages or end_on_one_page(left, right))
    is_same_start = first_page(left.pages) == first_page(right.pages) != "" and have_one_volume(left, right)
    if (is_same_range or is_same_start) and first_page(left.pages) != "1":
        return False
    return not are_in_one_venue(left, right)


@lru_cache(maxsize=16384)
def first_page(pages: str) -> str:
    """Return the first page in lower case, or "" where an exporter has garbled it, as in "Suppl–12" and "t–51"."""
    first = page_ends(pages)[0].partition(",")[0].lower()
    return "" if re.fullmatch(r"suppl\.?|t|n/?a|no|x{2,}|0+|\?+", first) else first


def page_span(pages: str) -> range:
    """Return the numbers of the pages, or none if they are not plain numbers, perhaps behind a letter."""
    first, last = (_PAGE.fullmatch(end.lower()[:12]) for end in page_ends(pages))
    if first is None:
        return range(0)
    start, end = sorted((int(first[2]), int((last or first)[2])))
    return range(start, end + 1)


def end_on_one_page(left: Record, right: Record) -> bool:
    """Tell whether both run over several pages to the same last page of one volume."""
    ends = [_PAGE.fullmatch(page_ends(record.pages)[1].lower()[:12]) for record in (left, right)]
    last, other_last = (end and end[2] for end in ends)
    are_long = all(len(page_span(record.pages)) > 2 for record in (left, right))
    return last == other_last and are_long and have_one_volume(left, right)


def pages_conflict(left: Record, right: Record) -> bool:
    first, other = first_page(left.pages), first_page(right.pages)
    return bool(first and other) and first != other


def numbers_in(text: str) -> tuple[str, ...]:
    """Return the numbers in a volume, issue or edition, or else its folded text."""
    if text.isdigit():
        return (text.lstrip("0"),)
    text = fold_latin(text)
    for number, word in enumerate(("first", "second", "third", "fourth", "fifth", "sixth"), 1):
        text = text.replace(word, str(number))
    return tuple(number.lstrip("0") for number in re.findall(r"\d+", text)) or (text,)


def have_one_volume(left: Record, right: Record) -> bool:
    return bool(left.volume and right.volume) and not _numbers_differ("volume", left, right)


def _numbers_differ(name: str, left: Record, right: Record) -> bool:
    text, other_text = getattr(left, name), getattr(right, name)
    if not text or not other_text or text == other_text or is_preprint(left):
        return False
    shorter, longer = sorted((numbers_in(text), numbers_in(other_text)), key=len)
    if left.type == PaperType.ARTICLE and name in ("volume", "number"):
        # Databases give one issue as "5", "5 Pt 2" or "5–6", and a supplement as "Suppl", "Suppl 2" or "6 Suppl 2".
        if all("suppl" in value.lower() for value in (text, other_text)):
            return shorter[-1] != longer[-1] and shorter[-1].isdigit() and longer[-1].isdigit()
        return shorter != longer[: len(shorter)]
    return shorter != longer


def _texts_conflict(left: str, right: str) -> bool:
    if not left or not right or "http" in left + right:
        return False
    shorter, longer = sorted(map(folded_letters, (left, right)), key=len)
    return shorter not in longer


def _fields_differ(name: str, left: Record, right: Record) -> bool:
    is_telling = left.type == right.type and left.type in _DISTINGUISHING_FIELDS[name]
    return is_telling and _texts_conflict(getattr(left, name), getattr(right, name))


def _could_be_talks(left: Record, right: Record) -> bool:
    return all(
        record.type in TALK_TYPES and not (record.pages or record.doi or record.arxiv) for record in (left, right)
    ) and not (left.container and right.container and PaperType.INPROCEEDINGS in (left.type, right.type))


def _days_differ(left: Record, right: Record) -> bool:
    """Tell whether two talks or editorials differ in month or day. An article has one date online and one in print."""
    if not (left.date and right.date) or left.year != right.year:
        return False
    differ = any(own != other for own, other in zip(left.date.parts, right.date.parts, strict=False))
    return differ and (_could_be_talks(left, right) or is_stock_title(left.title))


def _occasion(record: Record) -> Iterator[str]:
    yield from (record.address, record.institution, record.organization, record.genre)
    yield "" if status_opening(record.note) or _NO_OCCASION.search(record.note) else record.note
    yield from (record.extras.get(name, "") for name in _OCCASION_EXTRAS)


def _occasions_differ(left: Record, right: Record) -> bool:
    return _could_be_talks(left, right) and any(map(_texts_conflict, _occasion(left), _occasion(right)))


def _addresses_differ(left: Record, right: Record) -> bool:
    return not left.creators and bool(left.url() and right.url()) and left.url() != right.url()


def first_authors_differ(left: Record, right: Record) -> bool:
    """Tell whether the first authors share a family name but are different people, like Wei Wang and Li Wang."""
    if not all(record.creators and record.creators.order != Order.UNCERTAIN for record in (left, right)):
        return False
    name, other = left.creators.names[0], right.creators.names[0]
    return name.family_key == other.family_key and not name.could_be(other) and name.key[:1] != other.key[:1]


def resembles(name: Name, other: Name) -> bool:
    """Tell whether two names in bylines of one title are one person's, however an exporter has split or garbled it."""
    if name.family_key == other.family_key or _long_words(name.full_family) & _long_words(str(other)):
        return True
    if _long_words(other.full_family) & _long_words(str(name)):
        return True
    family, other_family = (without_transcription(folded_letters(one.family)) for one in (name, other))
    return fuzz.ratio(family, other_family) >= 80


def _long_words(text: str) -> set[str]:
    return {word for word in folded_words(text) if len(word) > 2} - {"van", "von", "der", "den", "del"}


def names_missing(byline: Byline, other: Byline) -> int:
    """Count the names among the first of a byline that the other lacks."""
    others = other.names[: 2 * MAX_NAMES_COMPARED]
    return sum(not any(resembles(name, one) for one in others) for name in byline.names[:MAX_NAMES_COMPARED])


def _coauthors_differ(left: Record, right: Record) -> bool:
    one, other = left.creators, right.creators
    if one == other or not (one and other):
        return False
    only_left = 0 if other.and_others else names_missing(one, other)
    only_right = 0 if one.and_others else names_missing(other, one)
    if is_stock_title(left.title):
        return bool(only_left or only_right)
    # Bylines get cut short and names garbled, so most co-authors of each must be missing from the other.
    coauthors = min(len(one), len(other), MAX_NAMES_COMPARED) - 1
    return 0 < coauthors < 2 * min(only_left, only_right)


# Each difference by its name, as the editor reads it in "they differ in …".
_DIFFERENCES: tuple[tuple[str, Callable[[Record, Record], bool]], ...] = (
    *((label, partial(_identifiers_differ, name)) for name, label in IDENTIFIER_LABELS.items()),
    ("dblp key", _cited_dblp_keys_differ),
    ("year", _years_differ),
    ("type", types_conflict),
    ("venue", venues_differ),
    ("pages", pages_conflict),
    *((name, partial(_numbers_differ, name)) for name in ("edition", "volume", "number", "chapter", "version")),
    *((name, partial(_fields_differ, name)) for name in _DISTINGUISHING_FIELDS),
    ("date", _days_differ),  # A talk is given many times, and a journal has an editorial every month.
    ("occasion", _occasions_differ),
    ("a sign", have_opposite_signs),  # The title's key leaves signs out.
    ("a sign", only_one_has_a_sign),
    ("first author", first_authors_differ),
    ("co-authors", _coauthors_differ),
    ("address", _addresses_differ),  # Without authors, little else tells web pages apart.
)
