"""What is missing from a report's papers, and which of them a period can only place by a rule."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from catalog.bibliography.access import CLOSED
from catalog.browsing.filters.conditions import holds_or_not
from catalog.browsing.filters.filterset import PaperFilter
from catalog.models import Paper
from catalog.models.papers import has_open_access

from .scope import Scope

MAX_NAMED = 50


class Gap(NamedTuple):
    name: str
    label: str
    advice: str
    total: int
    papers: list[Paper]  # The newest of them.

    @property
    def unnamed(self) -> int:
        return self.total - len(self.papers)


def gaps(paper_filter: PaperFilter, scope: Scope) -> Iterator[Gap]:
    """Yield the checklist. Its first three lines are always there, and the others only where they have papers."""
    papers = paper_filter.without()
    yield _gap("doi", _("No DOI"), _("Theses, reports and some proceedings have none."), papers.filter(doi=""))
    yield _gap(
        "access",
        _("Open access unknown"),
        _("They have no status, no public PDF and no arXiv version."),
        papers.filter(holds_or_not(has_open_access(), [False]) & ~Q(open_access=CLOSED)),
    )
    yield _gap(
        "month",
        _("No month"),
        _("This matters where a period starts or ends within a year."),
        papers.filter(month=None),
    )
    yield from (gap for gap in _doubts(paper_filter, scope) if gap.total)


def _doubts(paper_filter: PaperFilter, scope: Scope) -> Iterator[Gap]:
    papers, at_any_time = paper_filter.without(), paper_filter.without("from", "to")
    at_edge = Q(year__in=scope.split_years, month=None)
    if scope.counts_once:
        advice = _("They are known only by their year, and are counted in its July.")
        yield _gap("placed", _("Placed in this period by the rule"), advice, papers.filter(at_edge))
        outside = at_any_time.filter(at_edge).exclude(pk__in=papers.values("pk"))
        yield _gap("displaced", _("Placed in another period by the rule"), advice, outside)
    else:
        advice = _("They are known only by their year, so the report before or after this one may count them too.")
        yield _gap("twice", _("May lie outside the period"), advice, papers.filter(at_edge))
    undated = paper_filter.without("from", "to", "year").filter(year=None)
    if papers.filter(year=None).exists():
        yield _gap("undated", _("Undated, and included"), _("They have no year."), undated)
    else:
        yield _gap("undated", _("Undated, and left out"), _("They may belong in the period."), undated)


def _gap(name: str, label: str, advice: str, papers: QuerySet[Paper]) -> Gap:
    newest = papers.only("slug", "title_text", "year").order_by("-sort_date", "title_key")
    return Gap(name, label, advice, papers.count(), list(newest[:MAX_NAMED]))
