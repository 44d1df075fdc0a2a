"""Whether two records describe the same work. Where that is in doubt, a duplicate is better than a loss."""

import hashlib
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress

from rapidfuzz import fuzz

from .folding import fold_latin, folded_letters, folded_words
from .identifiers import find_arxiv_id
from .names import Order
from .pages import page_ends
from .record import PART_TYPES, VOLUME_TYPES, PaperType, Record
from .richtext import RichText
from .series import series_of
from .venue_names import abbreviates

Identifier = tuple[str, str]

_IDENTIFIER_LABELS = {"doi": "DOI", "arxiv": "arXiv id", "pmid": "PubMed id", "dblp_key": "dblp key"}
# These fields tell apart works of the types that have no venue or pages.
_DISTINGUISHING_FIELDS = {
    PaperType.PATENT: ("number",),
    PaperType.TECHREPORT: ("number", "institution"),
    PaperType.MISC: ("howpublished",),
}
_VAGUE_TYPES = {PaperType.MISC, PaperType.UNPUBLISHED, PaperType.ARTICLE}  # Exporters give preprints these types too.
_PART_NUMBER = re.compile(r"\d+|[ivx]{1,4}")
_FOLLOW_UP_WORDS = {"erratum", "corrigendum", "correction", "reply", "comment", "response", "addendum", "retraction"}


def _spelled_out(title: str) -> str:
    # C, C++ and C# are three languages.
    return title.replace("&", " and ").replace("++", "pp").replace("C#", "Csharp")


def _words(title: str) -> list[str]:
    return folded_words(_spelled_out(title))


def title_key(record: Record) -> str:
    """Return the folded title without spaces, since hyphens and subscripts split words in different ways."""
    return _title_key(record.title.markup)


@lru_cache(maxsize=32768)
def _title_key(markup: str) -> str:
    title = RichText(markup).as_plain()
    return (folded_letters(_spelled_out(title)) or title)[:200]


def first_families(record: Record) -> set[str]:
    """Return the first creator's family key, or every creator's if their order is uncertain."""
    byline = record.creators
    if byline.order is Order.UNCERTAIN:
        return {name.family_key for name in byline.names}
    return {byline.names[0].family_key} if byline.names else set()


def identifiers_of(record: Record) -> list[Identifier]:
    """Return the record's DOI, arXiv id, PubMed id and dblp key, where it has them, as (field name, value) pairs."""
    values = (record.doi.lower(), record.arxiv, record.pmid, record.likely_dblp_key)
    return list(compress(zip(_IDENTIFIER_LABELS, values, strict=True), values)) if any(values) else []


def is_preprint(record: Record) -> bool:
    return record.type == PaperType.PREPRINT


def are_versions(left: Record, right: Record) -> bool:
    """Tell whether one is a preprint and the other a publication. Those stay two papers, whatever they share."""
    if is_preprint(left) == is_preprint(right):
        return False
    published = right if is_preprint(left) else left
    return bool(published.container or published.doi) if published.type in _VAGUE_TYPES else True


def titles_plainly_differ(left: Record, right: Record) -> bool:
    left_words, right_words = _words(left.title.as_plain()), _words(right.title.as_plain())
    shorter, longer = sorted(("".join(left_words), "".join(right_words)), key=len)
    if shorter == longer:
        return False
    if differ_in_part_number(left, right) or _FOLLOW_UP_WORDS & (set(left_words) ^ set(right_words)):
        return True
    lacks_subtitle = len(shorter) >= 8 and shorter in longer
    return not lacks_subtitle and fuzz.ratio(shorter[:500], longer[:500]) < 75


def differ_in_part_number(left: Record, right: Record) -> bool:
    """Tell whether each title has a number that the other lacks. Fuzzy matching takes "Part I" for "Part II"."""
    left_numbers = set(filter(_PART_NUMBER.fullmatch, _words(left.title.as_plain())))
    right_numbers = set(filter(_PART_NUMBER.fullmatch, _words(right.title.as_plain())))
    return bool(left_numbers - right_numbers and right_numbers - left_numbers)


def same_by_identifier(left: Record, right: Record) -> bool:
    """Tell whether two records that share an identifier are the same work."""
    if are_versions(left, right) or titles_plainly_differ(left, right):
        return False
    if left.doi and left.doi.lower() == right.doi.lower():
        # Chapters often carry their book's DOI.
        if {left.type, right.type} & PART_TYPES and {left.type, right.type} & VOLUME_TYPES:
            return False
        by_others = bool(left.creators and right.creators) and not first_families(left) & first_families(right)
        if title_key(left) == title_key(right):
            return not (by_others and _pages_conflict(left, right))
        are_chapters = {left.type, right.type} <= {PaperType.INCOLLECTION, PaperType.INBOOK}
        if are_chapters and not (left.pages and right.pages) and fuzz.ratio(title_key(left), title_key(right)) < 90:
            return False
        return not (by_others or _pages_conflict(left, right))
    # One arXiv id can stand behind both a conference paper and its journal version.
    shared = dict(set(identifiers_of(left)) & set(identifiers_of(right)))
    return not any(_identifier_conflicts(left, right)) and (
        shared.keys() != {"arxiv"} or not _types_conflict(left, right)
    )


def conflicts(left: Record, right: Record) -> list[str]:
    """Name what shows two records with one title and first author to be two works. A missing value shows nothing."""
    found = list(_identifier_conflicts(left, right))
    if left.year and right.year and left.year != right.year:
        found.append("year")
    if _types_conflict(left, right):
        found.append("type")
    if _venues_conflict(left, right):
        found.append("venue")
    if _pages_conflict(left, right):
        found.append("pages")
    for name in ("edition", "volume", "number", "chapter", "version"):
        left_number, right_number = _number(getattr(left, name)), _number(getattr(right, name))
        if left_number and right_number and left_number != right_number and not is_preprint(left):
            found.append(name)
    if left.type == right.type:
        found += [
            name
            for name in _DISTINGUISHING_FIELDS.get(left.type, ())
            if _texts_conflict(getattr(left, name), getattr(right, name))
        ]
    if first_authors_differ(left, right):
        found.append("first author")
    if not left.creators and left.url() and right.url() and left.url() != right.url():
        found.append("address")  # Without authors, little else tells web pages apart.
    return list(dict.fromkeys(found))


def first_authors_differ(left: Record, right: Record) -> bool:
    """Tell whether the first authors share a family name but are different people, like Wei Wang and Li Wang."""
    if not all(record.creators and record.creators.order != Order.UNCERTAIN for record in (left, right)):
        return False
    name, other = left.creators.names[0], right.creators.names[0]
    return name.family_key == other.family_key and not name.could_be(other) and name.key[:1] != other.key[:1]


def _texts_conflict(left: str, right: str) -> bool:
    if not left or not right or "http" in left + right:
        return False
    shorter, longer = sorted(map(folded_letters, (left, right)), key=len)
    return shorter not in longer


def _number(text: str) -> str:
    text = fold_latin(text)
    for number, word in enumerate(("first", "second", "third", "fourth", "fifth", "sixth"), 1):
        text = text.replace(word, str(number))
    return ".".join(number.lstrip("0") for number in re.findall(r"\d+", text)) or text


def _identifier_conflicts(left: Record, right: Record) -> Iterator[str]:
    for name, label in _IDENTIFIER_LABELS.items():
        left_id, right_id = getattr(left, name).lower(), getattr(right, name).lower()
        differ = left_id and right_id and left_id != right_id
        if differ and not (name == "doi" and find_arxiv_id(f"{left_id} {right_id}") and is_preprint(left)):
            yield label


def _types_conflict(left: Record, right: Record) -> bool:
    types = {left.type, right.type}
    if PaperType.PREPRINT in types and types - {PaperType.PREPRINT} <= _VAGUE_TYPES:
        return are_versions(left, right)
    talk = left if left.type == PaperType.MISC else right
    if len(types) > 1 and talk.type == PaperType.MISC and talk.howpublished and "http" not in talk.howpublished:
        return _texts_conflict(talk.howpublished, (right if talk is left else left).container)
    # Exporters disagree on whether a paper in Springer's proceedings is a chapter, and on what a volume is.
    return len(types) > 1 and PaperType.MISC not in types and not types <= PART_TYPES and not types <= VOLUME_TYPES


def _pages_conflict(left: Record, right: Record) -> bool:
    return bool(left.pages and right.pages) and page_ends(left.pages)[0].lower() != page_ends(right.pages)[0].lower()


def _venues_conflict(left: Record, right: Record) -> bool:
    if left.container_is_derived or right.container_is_derived or not (left.container and right.container):
        return False
    if folded_words(left.container) == folded_words(right.container):
        return False
    if left.pages and left.pages == right.pages and "–" in left.pages and not left.pages.startswith("1–"):
        return False  # The same pages of two different venues would be a great coincidence.
    series, other = series_of(left), series_of(right)
    if series is None or other is None:
        return True
    if series.acronym and other.acronym:
        return series.acronym_key != other.acronym_key
    return not (
        set(series.issns) & set(other.issns) or series.words == other.words or abbreviates(series.words, other.words)
    )


def interhash(record: Record) -> str:
    """Return BibSonomy's hash of title, people and year. Its own differs where it hashed undecoded LaTeX commands."""
    title = "".join(filter(str.isalnum, record.title.as_plain().lower()))
    people = set()
    for name in record.authors or record.editors:
        initial = next(filter(str.isalnum, name.given), "")
        family = "".join(filter(str.isalnum, (name.family.split() or [""])[-1]))
        people.add(f"{initial}.{family}".lower() if initial else family.lower())
    text = f"{title} [{','.join(sorted(people))}] {record.year or ''}"
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()
