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
from .series import abbreviates, series_of

Identifier = tuple[str, str]

_IDENTIFIER_LABELS = {"doi": "DOI", "arxiv": "arXiv id", "pmid": "PubMed id", "dblp_key": "dblp key"}
# What tells apart works of these types, which have no venue or pages.
_TELLING = {
    PaperType.PATENT: ("number",),
    PaperType.TECHREPORT: ("number", "institution"),
    PaperType.MISC: ("howpublished",),
}
_PART_NUMBER = re.compile(r"\d+|[ivx]{1,4}")
_ABOUT_ANOTHER = {"erratum", "corrigendum", "correction", "reply", "comment", "response", "addendum", "retraction"}


def _spelled_out(title: str) -> str:
    # C, C++ and C# are three languages.
    return title.replace("&", " and ").replace("++", "pp").replace("C#", "Csharp")


def _words(title: str) -> list[str]:
    return folded_words(_spelled_out(title))


def title_key(record: Record) -> str:
    """The folded title, without spaces, since hyphens and subscripts split words in different ways."""
    return _title_key(record.title.markup)


@lru_cache(maxsize=32768)
def _title_key(markup: str) -> str:
    title = RichText(markup).as_plain()
    return (folded_letters(_spelled_out(title)) or title)[:200]


def first_families(record: Record) -> set[str]:
    """Where the order is uncertain, anyone may be first."""
    byline = record.creators
    if byline.order is Order.UNCERTAIN:
        return {name.family_key for name in byline.names}
    return {byline.names[0].family_key} if byline.names else set()


def identifiers_of(record: Record) -> list[Identifier]:
    values = (record.doi.lower(), record.arxiv, record.pmid, record.likely_dblp_key)
    return [*compress(zip(_IDENTIFIER_LABELS, values, strict=True), values)] if any(values) else []


def is_preprint(record: Record) -> bool:
    return record.type == PaperType.PREPRINT


def are_versions(one: Record, other: Record) -> bool:
    """A preprint and a publication, which stay two papers whatever they share."""
    if is_preprint(one) == is_preprint(other):
        return False
    published = other if is_preprint(one) else one
    is_vague = published.type in (PaperType.MISC, PaperType.UNPUBLISHED, PaperType.ARTICLE)
    return bool(published.container or published.doi) if is_vague else True


def titles_plainly_differ(one: Record, other: Record) -> bool:
    ours, theirs = _words(one.title.as_plain()), _words(other.title.as_plain())
    shorter, longer = sorted(("".join(ours), "".join(theirs)), key=len)
    if shorter == longer:
        return False
    if differ_in_part_number(one, other) or _ABOUT_ANOTHER & (set(ours) ^ set(theirs)):
        return True
    lacks_subtitle = len(shorter) >= 8 and shorter in longer
    return not lacks_subtitle and fuzz.ratio(shorter[:500], longer[:500]) < 75


def differ_in_part_number(one: Record, other: Record) -> bool:
    """ "Part I" and "Part II" are alike to any measure of similarity."""
    ours, theirs = ({*filter(_PART_NUMBER.fullmatch, _words(record.title.as_plain()))} for record in (one, other))
    return bool(ours - theirs and theirs - ours)


def same_by_identifier(one: Record, other: Record) -> bool:
    """For two records that share an identifier."""
    if are_versions(one, other) or titles_plainly_differ(one, other):
        return False
    if one.doi and one.doi.lower() == other.doi.lower():
        # Chapters often carry their book's DOI.
        if {one.type, other.type} & PART_TYPES and {one.type, other.type} & VOLUME_TYPES:
            return False
        by_others = bool(one.creators and other.creators) and not first_families(one) & first_families(other)
        if title_key(one) == title_key(other):
            return not (by_others and _pages_conflict(one, other))
        are_chapters = {one.type, other.type} <= {PaperType.INCOLLECTION, PaperType.INBOOK}
        if are_chapters and not (one.pages and other.pages) and fuzz.ratio(title_key(one), title_key(other)) < 90:
            return False
        return not (by_others or _pages_conflict(one, other))
    # One arXiv id can stand behind both a conference paper and its journal version.
    shared = dict(set(identifiers_of(one)) & set(identifiers_of(other)))
    return not any(_identifier_conflicts(one, other)) and (
        shared.keys() != {"arxiv"} or not _kinds_conflict(one, other)
    )


def conflicts(one: Record, other: Record) -> list[str]:
    """What speaks against two records with one title and first author being one work. A missing value does not."""
    found = list(_identifier_conflicts(one, other))
    if one.year and other.year and one.year != other.year:
        found.append("year")
    if _kinds_conflict(one, other):
        found.append("type")
    if _venues_conflict(one, other):
        found.append("venue")
    if _pages_conflict(one, other):
        found.append("pages")
    for name in ("edition", "volume", "number", "chapter", "version"):
        ours, theirs = _number(getattr(one, name)), _number(getattr(other, name))
        if ours and theirs and ours != theirs and not is_preprint(one):
            found.append(name)
    if one.type == other.type:
        found += [
            name for name in _TELLING.get(one.type, ()) if _texts_conflict(getattr(one, name), getattr(other, name))
        ]
    if first_authors_differ(one, other):
        found.append("first author")
    if not one.creators and one.url() and other.url() and one.url() != other.url():
        found.append("address")  # Without authors, little else tells web pages apart.
    return list(dict.fromkeys(found))


def first_authors_differ(one: Record, other: Record) -> bool:
    """Wei Wang and Li Wang, who share only what the blocks go by."""
    if not all(record.creators and record.creators.order != Order.UNCERTAIN for record in (one, other)):
        return False
    ours, theirs = one.creators.names[0], other.creators.names[0]
    return ours.family_key == theirs.family_key and not ours.could_be(theirs) and ours.key[:1] != theirs.key[:1]


def _texts_conflict(ours: str, theirs: str) -> bool:
    if not ours or not theirs or "http" in ours + theirs:
        return False
    shorter, longer = sorted(map(folded_letters, (ours, theirs)), key=len)
    return shorter not in longer


def _number(text: str) -> str:
    text = fold_latin(text)
    for number, word in enumerate(("first", "second", "third", "fourth", "fifth", "sixth"), 1):
        text = text.replace(word, str(number))
    return ".".join(number.lstrip("0") for number in re.findall(r"\d+", text)) or text


def _identifier_conflicts(one: Record, other: Record) -> Iterator[str]:
    for name, label in _IDENTIFIER_LABELS.items():
        ours, theirs = getattr(one, name).lower(), getattr(other, name).lower()
        if (
            ours
            and theirs
            and ours != theirs
            and not (name == "doi" and find_arxiv_id(f"{ours} {theirs}") and is_preprint(one))
        ):
            yield label


def _kinds_conflict(one: Record, other: Record) -> bool:
    types = {one.type, other.type}
    if PaperType.PREPRINT in types and types <= {
        PaperType.PREPRINT,
        PaperType.MISC,
        PaperType.UNPUBLISHED,
        PaperType.ARTICLE,
    }:
        return are_versions(one, other)
    talk = one if one.type == PaperType.MISC else other
    if len(types) > 1 and talk.type == PaperType.MISC and talk.howpublished and "http" not in talk.howpublished:
        return _texts_conflict(talk.howpublished, (other if talk is one else one).container)
    # Exporters disagree on whether a paper in Springer's proceedings is a chapter, and on what a volume is.
    return len(types) > 1 and PaperType.MISC not in types and not types <= PART_TYPES and not types <= VOLUME_TYPES


def _pages_conflict(one: Record, other: Record) -> bool:
    return bool(one.pages and other.pages) and page_ends(one.pages)[0].lower() != page_ends(other.pages)[0].lower()


def _venues_conflict(one: Record, other: Record) -> bool:
    if one.container_is_derived or other.container_is_derived or not (one.container and other.container):
        return False
    if folded_words(one.container) == folded_words(other.container):
        return False
    if one.pages and one.pages == other.pages and "–" in one.pages and not one.pages.startswith("1–"):
        return False  # The same pages of two different venues would be a great coincidence.
    ours, theirs = series_of(one), series_of(other)
    if ours is None or theirs is None:
        return True
    if ours.acronym and theirs.acronym:
        return ours.acronym_key != theirs.acronym_key
    return not (
        set(ours.issns) & set(theirs.issns) or ours.words == theirs.words or abbreviates(ours.words, theirs.words)
    )


def interhash(record: Record) -> str:
    """BibSonomy hashes LaTeX undecoded, so its own hash differs where a title or name was written with commands."""
    title = "".join(filter(str.isalnum, record.title.as_plain().lower()))
    people = set()
    for name in record.authors or record.editors:
        initial = next(filter(str.isalnum, name.given), "")
        family = "".join(filter(str.isalnum, (name.family.split() or [""])[-1]))
        people.add(f"{initial}.{family}".lower() if initial else family.lower())
    text = f"{title} [{','.join(sorted(people))}] {record.year or ''}"
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()
