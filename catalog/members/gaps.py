"""A member's papers, each with what it lacks."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from catalog.bibliography.links import LinkKind
from catalog.bibliography.record import PART_TYPES, PaperType, Status
from catalog.models import Attachment, Author, Dismissal, Paper, PaperLink
from catalog.store.dismissals import MISSING_DOI, subject_of

from .ownership import own_papers

_IN_A_VENUE = (PaperType.ARTICLE, *PART_TYPES)
_FIRST_YEAR_WITH_DOIS = 2000


class OwnPaper(NamedTuple):
    paper: Paper
    lacks: list[str]


def papers_with_gaps(member: Author) -> list[OwnPaper]:
    """Return a member's papers, the latest first. A preprint that its published version replaces lacks nothing."""
    files = Attachment.objects.filter(paper=OuterRef("pk"), is_hidden=False)
    links = PaperLink.objects.filter(paper=OuterRef("pk"), kind=LinkKind.PDF)
    papers = own_papers(member).select_related("venue").order_by("-sort_date", "-id")
    without_pdf = set(papers.filter(~Exists(files), ~Exists(links), is_open=False).values_list("id", flat=True))
    without_doi = set(Dismissal.objects.filter(kind=MISSING_DOI).values_list("subject", flat=True))
    return [
        OwnPaper(paper, list(_lacks(paper, paper.pk in without_pdf, subject_of(paper.pk) not in without_doi)))
        for paper in papers
    ]


def _lacks(paper: Paper, lacks_pdf: bool, may_have_doi: bool) -> Iterator[str]:
    if paper.published_version_id:
        return
    if not paper.year:
        yield _("No year")
    if paper.type in _IN_A_VENUE:
        if not (paper.container or paper.venue):
            yield _("No journal or conference")
        if paper.status in (Status.ACCEPTED, Status.PUBLISHED):
            if may_have_doi and not paper.doi and (paper.year or _FIRST_YEAR_WITH_DOIS) >= _FIRST_YEAR_WITH_DOIS:
                yield _("No DOI")
            if not paper.pages:
                yield _("No pages")
    if not paper.abstract:
        yield _("No abstract")
    if lacks_pdf and paper.type not in (PaperType.SOFTWARE, PaperType.DATASET):
        yield _("No public PDF")
