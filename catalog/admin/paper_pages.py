"""A paper's sources, merging two papers, and the full export."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import content_disposition_header

from catalog.bibliography.wording import field_label, value_text
from catalog.curation.editing import TIES, hand_back
from catalog.curation.errors import RefusedError
from catalog.curation.paper_merging import disagreements, merge_papers
from catalog.formats.table import WRITABLE
from catalog.importing.merging import FIELDS
from catalog.models import Paper, Source
from catalog.publishing.exports import export_matching
from catalog.store.records import stored_records
from catalog.store.updates import MANUAL

from .base import admin_url, announce, editor_of, ids_in
from .site import desk


@desk.page("papers/<int:pk>/sources/", "paper-sources", "change_paper")
def show_sources(request: HttpRequest, pk: int) -> HttpResponse:
    paper = get_object_or_404(Paper, pk=pk)
    if paper.origins.get(request.POST.get("hand_back")) == MANUAL:
        try:
            announce(request, hand_back(paper, request.POST["hand_back"], editor_of(request)))
        except RefusedError as error:
            messages.error(request, str(error))
        return redirect(request.path)
    record = stored_records([pk])[pk]
    sources = Source.objects.in_bulk([origin for origin in paper.origins.values() if origin != MANUAL])
    fields = [
        (name, field_label(name), value_text(getattr(record, name, ""))[:500], sources.get(paper.origins[name]))
        for name in (*FIELDS, *TIES)
        if paper.origins.get(name) == MANUAL or paper.origins.get(name) in sources
    ]
    received = paper.received.select_related("source").order_by("id")
    return desk.render(request, "sources.html", f"Sources of “{paper}”", paper=paper, fields=fields, received=received)


@desk.page("papers/merge/", "merge-papers", "delete_paper")
def merge_two_papers(request: HttpRequest) -> HttpResponse:
    papers = list(Paper.objects.filter(pk__in=ids_in(request.GET.getlist("id"))).order_by("id"))
    if len(papers) != 2:
        messages.warning(request, "Papers are merged two at a time.")
        return redirect("admin:catalog_paper_changelist")
    records = stored_records([paper.pk for paper in papers])
    names = disagreements(*(records[paper.pk] for paper in papers))
    if request.method == "POST":
        keep, other = papers[::-1] if request.POST.get("keep") == str(papers[1].pk) else papers
        take = [name for name in names if request.POST.get(name) == str(other.pk)]
        announce(request, merge_papers(keep, other, editor_of(request), take=take))
        return redirect(admin_url(keep))
    fields = [
        (n, field_label(n), [(p.pk, value_text(getattr(records[p.pk], n))[:2000]) for p in papers]) for n in names
    ]
    return desk.render(request, "merge_papers.html", "Merge two papers", papers=papers, fields=fields)


@desk.page("export/", "export-everything", "view_paper")
def export_everything(request: HttpRequest) -> HttpResponseBase:
    if request.GET.get("format") not in WRITABLE:
        return desk.render(request, "export.html", "Export everything", formats=WRITABLE.values())
    export = export_matching(QueryDict(), request.GET["format"], everything=True)
    disposition = content_disposition_header(True, export.file_name) or ""
    return StreamingHttpResponse(export.chunks, export.media_type, headers={"Content-Disposition": disposition})
