"""What OpenAlex knows of the papers with a DOI: abstracts, open access, retractions, grants and citation counts."""

import re
from collections.abc import Sequence

from django.db.models import QuerySet
from django.db.models.functions import Lower
from django.utils import timezone
from msgspec.structs import replace

from catalog.bibliography.access import CLOSED, is_open
from catalog.bibliography.record import Record, Status
from catalog.bibliography.record_json import record_from_json, record_to_json
from catalog.bibliography.richtext import RichText
from catalog.bibliography.titles import titles_plainly_differ
from catalog.formats.contract import Reading
from catalog.importing.lookups import service_client
from catalog.importing.merging import merge
from catalog.importing.plan import Batch
from catalog.models import CitationCount, FoundRecord, Paper, Received, Service, Source
from catalog.services import openalex
from catalog.store.bulk import where_in
from catalog.store.reading.records import stored_records
from catalog.store.updates import GUESSED, Origins

from .answers import PATIENCE_SECONDS, Answers, batch_of, left_out_by_editor

_RETRACTION_NOTICE = re.compile(r"^\W*(?:retracted|withdrawn)(?: article| chapter)?\W+", re.IGNORECASE)


def papers_to_ask(among: QuerySet[Paper]) -> list[int]:
    return list(among.exclude(doi="").order_by("-sort_date", "id").values_list("id", flat=True))


def ask(paper_ids: Sequence[int]) -> Answers:
    """Look the papers up by their DOIs. A work with another title is passed over: the DOI may be the whole book's."""
    papers = {id_: paper for id_, paper in stored_records(paper_ids).items() if paper.doi}
    dois = list(dict.fromkeys(paper.doi.lower() for paper in papers.values()))
    works, answers = openalex.works_with(service_client(), dois, PATIENCE_SECONDS), Answers()
    for id_, paper in papers.items():
        work = works.get(paper.doi.lower())
        if work and _fits(work.record, paper):
            about = {"paper_id": id_, "service": Service.OPENALEX, "doi": paper.doi.lower()}
            answers.records.append(FoundRecord(**about, record=record_to_json(work.record), grants=work.grants))
            if work.citations is not None:
                answers.counts.append(CitationCount(**about, count=work.citations, counted_on=timezone.localdate()))
    return answers


def _fits(work: Record, paper: Record) -> bool:
    # Publishers put a notice before the title of a paper that they retract.
    title = RichText(_RETRACTION_NOTICE.sub("", work.title.markup)) if work.status == Status.RETRACTED else work.title
    return not titles_plainly_differ(replace(work, title=title), paper)


def current_records() -> QuerySet[FoundRecord]:
    """Return the stored answers whose paper still has the DOI that was asked about."""
    return FoundRecord.objects.filter(service=Service.OPENALEX, doi=Lower("paper__doi")).order_by("id")


def waiting_batch() -> Batch:
    """Return the answers that would change their papers, and that no editor has left out."""
    found = dict(current_records().values_list("paper_id", "record"))
    received = Received.objects.filter(source__kind=Source.Kind.SERVICE, source__name=Service.OPENALEX.label)
    earlier = dict(received.order_by("id").values_list("paper_id", "record"))
    origins = dict(where_in(Paper.objects.values_list("id", "origins"), "id", found))
    is_left_out = left_out_by_editor(Service.OPENALEX)
    readings = []
    for id_, paper in stored_records(found).items():
        offered = _offered(record_from_json(found[id_]), paper, origins[id_])
        previous = record_from_json(earlier[id_]) if id_ in earlier else None
        is_news = merge(paper, origins[id_], offered, previous, 0).record != paper
        if is_news and offered != previous and not is_left_out(offered):
            readings.append(Reading(offered, key=paper.doi, paper=id_))
    return batch_of(Service.OPENALEX, readings)


def _offered(work: Record, paper: Record, origins: Origins) -> Record:
    """Return what is taken from a work. It repeats the paper's title and status, so as not to dispute them."""
    return Record(
        title=work.title if origins.get("title") == GUESSED else paper.title,
        status=Status.RETRACTED if work.status == Status.RETRACTED else paper.status,
        doi=paper.doi,
        abstract=work.abstract,
        # OpenAlex may not know of the copy on the group's own site.
        open_access="" if work.open_access == CLOSED and is_open(paper) else work.open_access,
        open_url=work.open_url,
        licence=work.licence,
    )
