"""The finders behind the review page. Each yields one kind of Finding, the likeliest and most visible first.

The finders are lazy, so that the review page pays only for what it shows.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

from django.db.models import Count, Model, Q
from rapidfuzz import fuzz, process

from catalog.bibliography import differences, titles
from catalog.bibliography.dates import MAX_YEAR
from catalog.bibliography.interhash import interhash
from catalog.bibliography.names import Name, Order
from catalog.bibliography.record import PaperType, Record, Status
from catalog.bibliography.series import Series, VenueKind
from catalog.bibliography.wording import field_label
from catalog.models import Author, Authorship, Paper, Venue
from catalog.store.author_index import NAME_PARTS
from catalog.store.bulk import chunks
from catalog.store.reading.records import stored_records

from .paper_merging import differing_fields

SIMILAR_VENUE_SCORE = 90
SIMILAR_VERSION_SCORE = 80


@dataclass(frozen=True, slots=True)
class Finding:
    """A likely fault in the catalogue for an editor to review, with the evidence for it."""

    model: type[Model]
    ids: tuple[int, ...]  # The ids of the papers, authors or venues concerned.
    evidence: str
    papers: tuple[int, ...] = ()  # For a finding about an author: the papers in question.


def duplicate_papers() -> Iterator[Finding]:
    versions = Paper.objects.exclude(published_version=None).values_list("id", "published_version_id")
    linked = set(map(frozenset, versions))
    doubts = Paper.objects.exclude(possible_duplicate=None).order_by("-id").values_list("possible_duplicate_id", "id")
    flagged = [(earlier, later) for earlier, later in doubts if earlier and {earlier, later} not in linked]
    for chunk in chunks(flagged, 30):
        records = stored_records({id_ for pair in chunk for id_ in pair})
        yield from (Finding(Paper, pair, _paper_evidence(records[pair[0]], records[pair[1]])) for pair in chunk)
    seen = linked.union(map(frozenset, flagged))
    repeated = Paper.objects.values("title_key").annotate(count=Count("*")).filter(count__gte=2, count__lte=10)
    for titles in chunks(repeated.values_list("title_key", flat=True), 50):
        groups = defaultdict(list)
        for id_, title in Paper.objects.filter(title_key__in=titles).order_by("id").values_list("id", "title_key"):
            groups[title].append(id_)
        records = stored_records([id_ for group in groups.values() for id_ in group])
        for pair in (pair for group in groups.values() for pair in combinations(group, 2)):
            one, other = records[pair[0]], records[pair[1]]
            is_open = frozenset(pair) not in seen and not differences.are_versions(one, other)
            if is_open and interhash(one) == interhash(other):
                yield Finding(Paper, pair, f"Their BibSonomy interhash is the same. {_paper_evidence(one, other)}")


def _paper_evidence(one: Record, other: Record) -> str:
    alike = "The same title" if titles.title_key(one) == titles.title_key(other) else "Similar titles"
    differing = [field_label(name) for name in differing_fields(one, other) if name != "title"]
    if differing:
        return f"{alike}, but they differ in: {', '.join(differing)}."
    return f"{alike}, and they agree wherever both have a value."


def _plain_vowels(text: str) -> str:
    """Drop each e after a, o or u, so that Mueller compares equal to Müller once that is folded."""
    return re.sub(r"(?<=[aou])e", "", text)


def _might_be(one: Name, other: Name) -> bool:
    """Tell whether two names may be one person's. Unlike in an import, a whole middle name may be missing."""
    shorter, longer = sorted((one.given, other.given), key=len)
    return one.could_be(other) or (one.family == other.family and longer.startswith(f"{shorter} "))


def duplicate_authors() -> Iterator[Finding]:
    ranked = Author.objects.order_by("-is_member", "-paper_count", "id")
    rows = ranked.values_list("id", "family_key", "name_key", "orcid", "dblp_pid", "homonym", *NAME_PARTS)
    authors = []
    blocks: dict[tuple[str, str], list[tuple[int, str, tuple[str, str, str], Name]]] = defaultdict(list)
    for id_, family_key, name_key, orcid, pid, homonym, *parts in rows:
        block = blocks[_plain_vowels(family_key), name_key[:1]]
        author = (id_, _plain_vowels(name_key), (orcid, pid, homonym), Name(*parts))
        block.append(author)
        authors.append((author, block, len(block)))
    for (id_, key, identifiers, name), block, next_position in authors:
        for other_id, other_key, other_identifiers, other_name in block[next_position:]:
            has_other_identifier = any(a and b and a != b for a, b in zip(identifiers, other_identifiers, strict=True))
            fits = key == other_key or _might_be(name, other_name)
            if fits and not has_other_identifier and (evidence := _author_evidence(id_, other_id, len(block))):
                yield Finding(Author, (id_, other_id), evidence)


def _author_evidence(one: int, other: int, namesakes: int) -> str:
    """Return why two authors may be one, or "" if they share a paper, or have a common name and no common co-author."""
    papers = [Authorship.objects.filter(author=id_).values("paper_id") for id_ in (one, other)]
    author_ids = Authorship.objects.values_list("author_id", flat=True)
    coauthors, other_coauthors = (set(author_ids.filter(paper__in=ids)) for ids in papers)
    if other in coauthors:
        return ""
    if shared := len((coauthors & other_coauthors) - {None}):
        return f"The names fit, and they have {shared} co-author{'s' if shared > 1 else ''} in common."
    return "The names fit, but they have no co-author in common." if namesakes <= 4 else ""


def duplicate_venues() -> Iterator[Finding]:
    ranked = Venue.objects.exclude(kind=VenueKind.BOOK).order_by("-paper_count", "id")
    venues = [(id_, parent, Series(VenueKind(kind), name, short)) for id_, parent, kind, name, short in
              ranked.values_list("id", "parent", "kind", "name", "short_name")]  # fmt: skip
    names = [" ".join(series.words) for *_, series in venues]
    by_acronym = defaultdict(list)
    for index, (*_, series) in enumerate(venues):
        initials = "".join(word[0] for word in re.findall(r"[A-Z]\w+", series.name)).lower()
        by_acronym[series.acronym_key or initials].append(index)
    for index, (id_, parent, series) in enumerate(venues):
        later = names[index + 1 :] if len(names[index]) > 8 else []
        close = process.extract(names[index], later, scorer=fuzz.ratio, score_cutoff=SIMILAR_VENUE_SCORE)
        reasons = {index + 1 + offset: "Their names are nearly the same." for *_, offset in close}
        if len(series.acronym_key) > 2:
            reasons |= {
                i: f"Both could be called {series.acronym}." for i in by_acronym[series.acronym_key] if i != index
            }
        for other_index, reason in reasons.items():
            other_id, other_parent, other = venues[other_index]
            is_repeat = other_index < index and other.acronym_key == series.acronym_key
            # "Physical Review A" and "Physical Review B" are no misspellings, nor is a workshop its conference.
            differing = set(series.words) ^ set(other.words)
            are_siblings = any(len(word) == 1 or word.startswith("workshop") for word in differing)
            if not (is_repeat or are_siblings or id_ == other_parent or other_id == parent):
                yield Finding(Venue, (id_, other_id) if index < other_index else (other_id, id_), reason)


def inferred_links() -> Iterator[Finding]:
    inferred = Authorship.objects.filter(is_inferred=True)
    groups = inferred.values("author_id", "family", "given").annotate(count=Count("*"))
    for group in groups.order_by("-author__is_member", "-count", "author_id", "given"):
        count = group.pop("count")  # type: ignore[misc]
        papers = tuple(inferred.filter(**group).values_list("paper_id", flat=True))
        printed = f"{group['given']} {group['family']}".strip()
        evidence = f"“{printed}” on {count} paper{'s' if count > 1 else ''} was taken to be this person."
        yield Finding(Author, (group["author_id"] or 0,), evidence, papers)


def unlinked_preprints() -> Iterator[Finding]:
    preprints = Paper.objects.filter(type=PaperType.PREPRINT, published_version=None).order_by("-sort_date", "id")
    first = Authorship.objects.filter(position=0, role=Authorship.Role.AUTHOR)
    for chunk in chunks(preprints.values_list("id", "title_key", "year"), 200):
        authors = dict(first.filter(paper__in=[id_ for id_, *_ in chunk]).values_list("paper_id", "author_id"))
        published: dict[int | None, list[tuple[int, str, int]]] = defaultdict(list)
        others = Authorship.objects.filter(author__in=authors.values()).exclude(paper__type=PaperType.PREPRINT)
        for author, paper, key, when in others.values_list("author_id", "paper_id", "paper__title_key", "paper__year"):
            published[author].append((paper, key, when or MAX_YEAR))
        for id_, title, year in chunk:
            titles = {paper: key for paper, key, when in published[authors.get(id_)] if when >= (year or 0) - 1}
            if best := process.extractOne(title, titles, scorer=fuzz.ratio, score_cutoff=SIMILAR_VERSION_SCORE):
                _, score, version = best
                yield Finding(Paper, (id_, version), f"They share an author, and their titles are {score:.0f}% alike.")


def _papers(condition: Q, evidence: str) -> Iterator[Finding]:
    papers = Paper.objects.public().filter(condition).order_by("-sort_date", "id")
    return (Finding(Paper, (id_,), evidence) for id_ in papers.values_list("id", flat=True))


def uncertain_orders() -> Iterator[Finding]:
    return _papers(Q(author_order=Order.UNCERTAIN), "Its source does not say in which order the authors stand.")


def missing_years() -> Iterator[Finding]:
    return _papers(Q(year=None, status=Status.PUBLISHED), "It sorts last, and no report by period has it.")


def missing_dois() -> Iterator[Finding]:
    is_likely = Q(type__in=(PaperType.ARTICLE, PaperType.INPROCEEDINGS), status=Status.PUBLISHED, year__gte=2000)
    return _papers(Q(doi="") & is_likely, "Most articles and conference papers since 2000 have one.")
