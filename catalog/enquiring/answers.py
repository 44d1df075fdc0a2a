"""What the modules for Crossref and OpenAlex share: storing a service's answers, and offering them as an import."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from catalog.bibliography.record import Record
from catalog.formats.contract import Reading
from catalog.importing.choices import Rules
from catalog.importing.leaving_out import marks_of
from catalog.importing.plan import Batch
from catalog.models import CitationCount, FoundRecord, Paper, Service, SiteSettings, Source
from catalog.store.writing import raise_revision

# A longer pause that a service asks for is spent in the queue, where it keeps no other work waiting.
PATIENCE_SECONDS = 5


@dataclass(slots=True)
class Answers:
    """What a service has said about some papers, not yet saved."""

    records: list[FoundRecord] = field(default_factory=list)
    counts: list[CitationCount] = field(default_factory=list)


def store(service: Service, answers: Answers) -> None:
    """Save the answers in place of the earlier ones. A paper that has none this time keeps what it had."""
    answered = {found.paper_id for found in answers.records}
    FoundRecord.objects.filter(service=service, paper__in=answered).delete()
    FoundRecord.objects.bulk_create(answers.records)
    CitationCount.objects.filter(paper__in=[count.paper_id for count in answers.counts]).delete()
    CitationCount.objects.bulk_create(answers.counts)
    if answers.counts and SiteSettings.current().shows_citation_counts:
        raise_revision()


def forget_deleted_papers(service: Service) -> None:
    for model in (FoundRecord, CitationCount):
        model.objects.filter(service=service).exclude(paper__in=Paper.objects.values("id")).delete()


def batch_of(service: Service, readings: Iterable[Reading]) -> Batch:
    return Batch(service.label, list(readings), Source.Kind.SERVICE, is_whole=False)


def left_out_by_editor(service: Service) -> Callable[[Record], bool]:
    """Return a test for the records of a service that an editor has left out in a preview."""
    rules = Source.objects.filter(kind=Source.Kind.SERVICE, name=service.label).values_list("rules", flat=True).first()
    marks = {mark for entry in Rules.from_json(rules or {}).left_out for mark in entry.split()}
    return lambda record: bool(marks) and not marks.isdisjoint(marks_of(record).split())
