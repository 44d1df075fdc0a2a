"""A paper as an entry of a report: its citation, with the marks that the options ask for."""

import re
from collections.abc import Collection, Iterator

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from catalog.bibliography.identifiers import doi_url
from catalog.bibliography.links import clean_web_url
from catalog.bibliography.record import Record
from catalog.models import Author

from ..citations.spans import Span
from ..citations.styles import Style
from .options import ReportOptions
from .scope import Scope

_STUDENT = re.compile(
    r"\b(?:under)?grad(?:uate)?$|student|candidate|(?<!post)(?<!post-)(?:doctoral|doktorand)|^ph\.? ?d\.?$|studierend",
    re.IGNORECASE,
)


def students_by_role() -> frozenset[str]:
    """Return the slugs of the members whose role says that they are students."""
    return frozenset(member.slug for member in Author.objects.filter(is_member=True) if _STUDENT.search(member.role))


def student_slugs(options: ReportOptions) -> frozenset[str]:
    return students_by_role() if options.students is None else options.students


def _starred_slugs(options: ReportOptions, scope: Scope) -> Collection[str]:
    """Return the students to mark. The owner of a CV is not one of them."""
    owners = {person.slug for person in scope.people} if options.preset == "cv" else set()
    return student_slugs(options) - owners if "students" in options.shown else ()


def _bold_slugs(options: ReportOptions, scope: Scope) -> Collection[str]:
    if options.bold == "members":
        return set(Author.objects.filter(is_member=True).values_list("slug", flat=True))
    return {person.slug for person in scope.people} if options.bold == "owner" else ()


class Citer:
    def __init__(self, options: ReportOptions, scope: Scope) -> None:
        self._style, self._shown, self._scope = Style(options.style, get_language()), options.shown, scope
        self._bold = _bold_slugs(options, scope)
        self.students = _starred_slugs(options, scope)

    def spans(self, record: Record) -> list[Span]:
        spans = self._style.cite(record, bold=self._bold, starred=self.students).spans
        link = doi_url(record.doi)
        if "doi" in self._shown and record.doi and all(span.url != link for span in spans):
            spans = [*spans, Span(" "), Span(link, url=link)]
        marks = list(self._marks(record))
        for index, mark in enumerate(marks):
            spans += [Span("; " if index else " ["), mark]
        return [*spans, Span("]")] if marks else spans

    def _marks(self, record: Record) -> Iterator[Span]:
        standing = record.standing
        if "refereed" in self._shown and standing.is_refereed:
            yield Span(_("refereed"))
        if "open_access" in self._shown and standing.is_open:
            yield Span(_("open access"), url=clean_web_url(standing.open_copy))
        if "rates" in self._shown and record.acceptance_rate:
            yield Span(_("acceptance rate %(rate)s") % {"rate": record.acceptance_rate})
        if "awards" in self._shown and record.award:
            yield Span(record.award, frozenset({"i"}))
        if self._scope.is_placed_by_rule(record.date):
            yield Span(_("month unknown"))
