"""The finders behind the review page. Each yields one kind of Finding, the likeliest and most visible first.

The finders are lazy, so that the review page pays only for what it shows. Those of likely duplicates are in
`alike_papers`, `alike_authors` and `alike_venues`.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Count, Model, Q
from rapidfuzz import fuzz, process

from catalog.bibliography.dates import MAX_YEAR
from catalog.bibliography.names import Order
from catalog.bibliography.record import PaperType, Status
from catalog.models import Author, Authorship, Paper
from catalog.store.bulk import chunks

SIMILAR_VERSION_SCORE = 80


@dataclass(frozen=True, slots=True)
class Finding:
    """A likely fault in the catalogue for an editor to review, with the evidence for it."""

    model: type[Model]
    ids: tuple[int, ...]  # The ids of the papers, authors or venues concerned.
    evidence: str
    papers: tuple[int, ...] = ()  # For a finding about an author: the papers in question.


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
