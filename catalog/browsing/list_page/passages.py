"""Why a paper was found, where its title, names and venue do not show it."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from django.utils.functional import cached_property
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from catalog.browsing.display.highlighting import excerpt, highlighted
from catalog.browsing.display.links import place_of
from catalog.store.reading.pdfs import public_texts
from catalog.store.reading.records import LoadedPaper
from catalog.store.search import Part, Query, Term, tags_of, venue_names

from .pdf_passages import pdf_excerpt

MAX_PASSAGES = 2


class Passage(NamedTuple):
    label: str  # This is empty for a stretch of the abstract.
    html: SafeString


class PassageFinder:
    """The finder of the passages of some papers. It reads their tags, venues and PDFs only if one needs it."""

    def __init__(self, query: Query, papers: Collection[LoadedPaper], with_pdf: Collection[int]) -> None:
        self._query, self._papers, self._with_pdf = query, papers, with_pdf

    def passages(self, paper: LoadedPaper) -> list[Passage]:
        """Return the texts that hold the terms which the paper's entry does not show."""
        unseen, found = set(self._query.terms), []
        for part, text in _shown_texts(paper):
            unseen = unseen and unseen - self._terms_in(text, part)
        if unseen and paper.record.abstract:
            abstract = paper.record.abstract.on_one_line().as_plain()
            occurrences = self._query.occurrences(abstract, Part.REST)
            if sought := [occurrence for occurrence in occurrences if occurrence.term in unseen]:
                found.append(Passage("", excerpt(abstract, sought, self._query)))
                unseen -= {occurrence.term for occurrence in sought}
        # In a ranking most unseen terms are not in the paper at all, so one that is seen is reason enough.
        is_explained = not unseen or (not self._query.needs_every_term and len(unseen) < len(self._query.terms))
        for label, part, text in () if is_explained else self._other_texts(paper):
            if terms := unseen & self._terms_in(text, part):
                found.append(Passage(label, highlighted(text, self._query, part)))
                unseen -= terms
        is_ranked_by_pdf = unseen and not self._query.needs_every_term and paper.id in self._with_pdf
        if is_ranked_by_pdf and (html := pdf_excerpt(self._pdf_texts[paper.id], unseen)):
            found.append(Passage(_("In the PDF"), html))
        return found[:MAX_PASSAGES]

    def _terms_in(self, text: str, part: Part) -> set[Term]:
        return {occurrence.term for occurrence in self._query.occurrences(text, part)}

    def _other_texts(self, paper: LoadedPaper) -> Iterator[tuple[str, Part, str]]:
        record, tagged, appeared = paper.record, _("Filed under"), _("Appeared in")
        yield from ((tagged, Part.REST, tag) for tag in self._tags[paper.id])
        places = [record.container, record.venue_abbreviation, record.series, record.institution]
        places += self._venue_names[paper.venue.slug] if paper.venue else []
        yield from ((appeared, Part.VENUE, place) for place in places if place)
        identifiers = {"DOI": record.doi, "arXiv": record.arxiv, "PubMed": record.pmid, "ISBN": record.isbn}
        yield from ((label, Part.REST, value) for label, value in identifiers.items() if value)

    @cached_property
    def _pdf_texts(self) -> dict[int, str]:
        return public_texts(self._with_pdf)

    @cached_property
    def _tags(self) -> dict[int, list[str]]:
        return tags_of([paper.id for paper in self._papers])

    @cached_property
    def _venue_names(self) -> dict[str, list[str]]:
        return venue_names("slug", {paper.venue.slug for paper in self._papers if paper.venue})


def _shown_texts(paper: LoadedPaper) -> Iterator[tuple[Part, str]]:
    record = paper.record
    yield Part.TITLE, record.title.as_plain()
    yield Part.AUTHOR, ", ".join(str(person.name) for person in paper.people)
    yield Part.VENUE, paper.venue.label if paper.venue else place_of(record)
    yield Part.REST, f"{record.year or ''} {record.award}"
