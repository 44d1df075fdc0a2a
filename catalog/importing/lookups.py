"""Looking up DOIs and arXiv ids, and turning the answers into the Batches of an import."""

from collections.abc import Sequence
from functools import cache

from django.conf import settings

from catalog.bibliography.identifiers import find_doi, parse_arxiv_id
from catalog.formats.contract import Reading, failure
from catalog.models import Source
from catalog.services.client import Client
from catalog.services.contract import ServiceSettings
from catalog.services.lookup import MAX_IDENTIFIERS, look_up
from catalog.store.bulk import chunks

from .plan import Batch, Outcome
from .planning import Progress, no_progress, plan_import
from .report import Report

DOI_ORG, ARXIV = "doi.org", "arXiv"

_client_for = cache(Client)


def service_client() -> Client:
    """Return the process's shared HTTP client, which remembers the hosts that asked for a pause."""
    return _client_for(ServiceSettings(**settings.SERVICES))


def looked_up(identifiers: Sequence[str], progress: Progress = no_progress) -> list[Batch]:
    """Look up the identifiers, and return a Batch for each service. `progress` goes from 0 to 1."""
    batches: dict[str, Batch] = {}
    for text, reading in zip(identifiers, _readings(identifiers, progress), strict=True):
        name = ARXIV if parse_arxiv_id(text.strip("<>.")) and not find_doi(text) else DOI_ORG
        batches.setdefault(name, Batch(name, [], Source.Kind.SERVICE, is_whole=False)).readings.append(reading)
    return list(batches.values())


def failed_identifiers(report: Report) -> list[str]:
    """Return the identifiers that got no record, and might get one another time."""
    failed = (row for row in report.records if row["outcome"] == Outcome.FAILED and row["file"] in (ARXIV, DOI_ORG))
    return [row["key"] for row in failed if find_doi(row["key"]) or parse_arxiv_id(row["key"])]


def retry_failures(batches: Sequence[Batch], progress: Progress) -> Sequence[Batch]:
    """Look up again what failed. Each answer takes its failure's place, so that the rows keep their numbers."""
    failed = [(batch, index) for batch in batches for index, old in enumerate(batch.readings) if old.record is None]
    identifiers = [batch.readings[index].key for batch, index in failed]
    for (batch, index), reading in zip(failed, _readings(identifiers, progress), strict=True):
        batch.readings[index] = reading
    return batches


def _readings(identifiers: Sequence[str], progress: Progress) -> list[Reading]:
    done = 0

    def on_done(count: int) -> None:
        nonlocal done
        done += count
        progress("Looking up", done / len(identifiers))

    progress("Looking up", 0)
    parts = chunks(identifiers, MAX_IDENTIFIERS)
    return [reading for part in parts for reading in look_up(service_client(), part, on_done)]


def keep_to_listed_papers(batches: Sequence[Batch]) -> None:
    """Turn each reading that would add a paper into a failure, since its DOI is mistyped or that of the whole book."""
    rows = iter(plan_import(batches).rows)
    for batch in batches:
        for index, row in zip(range(len(batch.readings)), rows, strict=False):
            if row.record and row.outcome in (Outcome.NEW, Outcome.REPEATED) and row.paper and row.paper.id is None:
                batch.readings[index] = failure(
                    f"The DOI {row.record.doi} belongs to “{row.record.title}”, which does not fit the paper that "
                    "has it here. Check that paper's DOI.",
                    key=row.record.doi,
                )
