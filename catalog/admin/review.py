"""The review page, on which an editor fixes or dismisses likely duplicates and other findings."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ObjectDoesNotExist
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from catalog.bibliography.record import Record
from catalog.curation.errors import RefusedError
from catalog.curation.findings import Finding
from catalog.curation.paper_merging import PaperMerge
from catalog.curation.review import KINDS, FindingKind, link_as_versions, merge_order, version_order
from catalog.models import Author, ChangeSet, Paper, Venue
from catalog.store.reading.records import stored_records

from .base import admin_url, announce, editor_of, has_changed_since_shown, ids_in, last_change_set_id
from .site import admin_site

IN_OVERVIEW, ON_OWN_PAGE = 5, 50

_CHANGED = "That was changed or answered in the meantime, so nothing was done. Here is how it stands now."

Summaries = dict[tuple[type[Model], int], dict[str, Any]]


@admin_site.page("review/", "review", "change_paper")
def review(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        _answer(request)
        return redirect(request.get_full_path())
    chosen = KINDS.get(request.GET.get("kind", ""))
    shown = ON_OWN_PAGE if chosen else IN_OVERVIEW
    found = {kind: kind.first(shown + 1) for kind in ([chosen] if chosen else KINDS.values())}
    summaries = _summaries([finding for findings in found.values() for finding in findings])
    sections = [
        (kind, [_card(kind, finding, summaries) for finding in findings[:shown]], len(findings) > shown)
        for kind, findings in found.items()
        if findings
    ]
    context = {"sections": sections, "chosen": chosen, "kinds": KINDS.values(), "as_of": last_change_set_id()}
    return admin_site.render(request, "review.html", "Review", **context)


def _answer(request: HttpRequest) -> None:
    kind = KINDS.get(request.POST.get("kind", ""))
    ids, papers = (ids_in(request.POST.get(name, "").split(",")) for name in ("ids", "papers"))
    answer = kind and (kind.fix if "fix" in request.POST else kind.dismiss)
    answer = link_as_versions if "link" in request.POST else answer
    if not kind or not answer or not ids:
        return
    if has_changed_since_shown(request, kind.model, ids) or kind.is_dismissed(ids):
        messages.warning(request, _CHANGED)
        return
    try:
        answer(ids, papers, editor_of(request))
    except (ObjectDoesNotExist, IndexError):
        messages.warning(request, _CHANGED)
    except RefusedError as error:
        messages.error(request, str(error))
    else:
        announce(request, ChangeSet.objects.filter(user=editor_of(request)).latest("id"))


def _card(kind: FindingKind, finding: Finding, summaries: Summaries) -> dict[str, Any]:
    """Return the context for a finding's card. For a merge, it includes the result."""
    card: dict[str, Any] = {"finding": finding, "summaries": [summaries[finding.model, id_] for id_ in finding.ids]}
    if kind.merge_page:
        keep, other = merge_order(finding.model, finding.ids)
        card["merge_url"] = reverse(f"admin:{kind.merge_page}", query={"id": finding.ids})
        card["result"] = {"name": keep}
        if isinstance(keep, Paper) and isinstance(other, Paper):
            card["result"] = _paper_summary(PaperMerge(keep, other).result())
            card["later_version"] = version_order(finding.ids)[1]
    return card


def _paper_summary(record: Record) -> dict[str, Any]:
    names = record.creators.names
    byline = ", ".join(map(str, names[:12])) + (" et al." if len(names) > 12 else "")
    where = (record.container or record.institution, record.volume, record.pages, record.year, record.doi)
    details = ("Hidden" if record.hidden else "", record.type, *where)
    return {"name": record.title, "lines": [byline, " · ".join(str(detail) for detail in details if detail)]}


def _summaries(findings: list[Finding]) -> Summaries:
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
