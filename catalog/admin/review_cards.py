"""The cards of the review page: what each shows of its finding."""

import json
from collections.abc import Collection, Sequence
from typing import Any

from django.db.models import Model
from django.urls import reverse

from catalog.bibliography.identifiers import doi_url
from catalog.bibliography.record import Record
from catalog.bibliography.record_json import fingerprint
from catalog.curation.findings import Finding
from catalog.curation.gaps import Gap
from catalog.curation.leads import Lead
from catalog.curation.paper_merging import PaperMerge
from catalog.curation.review import FindingKind, merge_order, version_order
from catalog.models import Author, Paper, Project, Venue
from catalog.models.papers import PAPER_TYPES
from catalog.store.reading.records import stored_records

from .base import admin_url

Summaries = dict[tuple[type[Model], int], dict[str, Any]]


def cards_of(kind: FindingKind, findings: Sequence[Finding], sure: Collection[Finding]) -> list[dict[str, Any]]:
    """Return the template's context for each finding's card."""
    summaries = _summaries(findings)
    return [_card(kind, finding, summaries, is_sure=finding in sure) for finding in findings]


def _card(kind: FindingKind, finding: Finding, summaries: Summaries, *, is_sure: bool) -> dict[str, Any]:
    suggestions = finding.suggestions if isinstance(finding, Gap) else {}
    values = {id_: suggestion.value for id_, suggestion in suggestions.items()}
    known = summaries
    if isinstance(finding, Lead):
        known = {
            (Paper, finding.ids[0]): summaries[Paper, finding.ids[0]],
            (Paper, finding.ids[1]): _suggested(finding),
        }
    card: dict[str, Any] = {
        "finding": finding,
        "summaries": [known[finding.model, id_] | {"id": id_, "value": values.get(id_, "")} for id_ in finding.ids],
        "suggestion": next(iter(suggestions.values()), None),
        "is_sure": is_sure,
        "answered": json.dumps([finding.ids, finding.papers, values]),
    }
    if kind.merge_page:
        keep, other = merge_order(finding.model, finding.ids)
        card["merge_url"] = reverse(f"admin:{kind.merge_page}", query={"id": finding.ids})
        card["result"] = {"name": keep}
        if isinstance(keep, Paper) and isinstance(other, Paper):
            card["result"] = _paper_summary(PaperMerge(keep, other).result())
            card["later_version"] = version_order(finding.ids)[1]
    # The page's script keeps a card that is still the same, with whatever is being typed on it.
    return card | {"id": f"{kind.name}-{fingerprint(repr(card))[:16]}"}


def _suggested(lead: Lead) -> dict[str, Any]:
    """Return the summary of what a service suggests for a paper."""
    what = lead.suggested
    if isinstance(what, Project):
        return {"name": what, "url": admin_url(what), "lines": [f"{what.funder} {what.grant_number}"]}
    summary = _paper_summary(what)
    byline, details = summary["lines"]
    return summary | {"url": doi_url(what.doi), "lines": [byline, f"At Crossref: {details}"]}


def _paper_summary(record: Record) -> dict[str, Any]:
    names = record.creators.names
    byline = ", ".join(map(str, names[:12])) + (" et al." if len(names) > 12 else "")
    where = (record.container or record.institution, record.volume, record.pages, record.year, record.doi)
    details = ("Hidden" if record.hidden else "", PAPER_TYPES[record.type], *where)
    return {"name": record.title, "lines": [byline, " · ".join(str(detail) for detail in details if detail)]}


def _summaries(findings: Sequence[Finding]) -> Summaries:
    """Return a name, a URL and a few lines of detail for each object in the findings, by model and id."""

    def ids_of(model: type[Model]) -> set[int]:
        return {id_ for finding in findings if finding.model is model for id_ in finding.ids}

    summaries: Summaries = {}
    for id_, record in stored_records(ids_of(Paper)).items():
        summaries[Paper, id_] = _paper_summary(record) | {"url": admin_url(Paper(pk=id_))}
    for obj in (*Author.objects.filter(pk__in=ids_of(Author)), *Venue.objects.filter(pk__in=ids_of(Venue))):
        papers = obj.papers if isinstance(obj, Venue) else Paper.objects.filter(authorships__author=obj)
        latest = papers.order_by("-sort_date").values_list("title_text", flat=True).first()
        lines = [f"{obj.paper_count} listed, such as “{latest}”" if latest else "No papers"]
        summaries[type(obj), obj.pk] = {"name": obj, "url": admin_url(obj), "lines": lines}
    return summaries
