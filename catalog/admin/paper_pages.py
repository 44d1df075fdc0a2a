"""The pages that show a paper's sources, merge two papers, and export everything."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import content_disposition_header

from catalog.bibliography.wording import field_label, value_text
from catalog.curation.editing import RELATIONS, hand_back
from catalog.curation.paper_merging import PaperMerge, best_first, merge_papers
from catalog.formats.table import WRITABLE
from catalog.importing.merging import FIELDS
from catalog.models import Paper, Source
from catalog.publishing.exports import export_matching
from catalog.store.reading.records import stored_records
from catalog.store.updates import GUESSED, MANUAL

from .base import (
    CHANGED_BEFORE_MERGE,
    admin_url,
    announce,
    attempt,
    editor_of,
    has_changed_since_shown,
    ids_in,
    last_change_set_id,
)
from .site import admin_site


@admin_site.page("papers/<int:pk>/sources/", "paper-sources", "change_paper")
def show_sources(request: HttpRequest, pk: int) -> HttpResponse:
    paper = get_object_or_404(Paper, pk=pk)
    if paper.origins.get(request.POST.get("hand_back")) == MANUAL:
        attempt(request, lambda: hand_back(paper, request.POST["hand_back"], editor_of(request)))
        return redirect(request.path)
    record = stored_records([pk])[pk]
    sources: dict[int | str, object] = {GUESSED: "Guessed from a PDF"}
    sources.update(Source.objects.in_bulk([origin for origin in paper.origins.values() if isinstance(origin, int)]))
    fields = [
        (name, field_label(name), value_text(getattr(record, name, ""))[:500], sources.get(paper.origins[name]))
        for name in (*FIELDS, *RELATIONS)
        if paper.origins.get(name) == MANUAL or paper.origins.get(name) in sources
    ]
    received = paper.received.select_related("source").order_by("id")
    return admin_site.render(
        request, "sources.html", f"Sources of “{paper}”", paper=paper, fields=fields, received=received
    )


@admin_site.page("papers/merge/", "merge-papers", "delete_paper")
def merge_two_papers(request: HttpRequest) -> HttpResponse:
    papers = list(Paper.objects.filter(pk__in=ids_in(request.GET.getlist("id"))).order_by("id"))
    if len(papers) != 2:
        messages.warning(request, "Papers are merged two at a time.")
        return redirect("admin:catalog_paper_changelist")
    papers = best_first(papers)
    merging, ids = PaperMerge(*papers), {str(paper.pk): paper.pk for paper in papers}
    picks = {name: ids[request.POST[name]] for name in merging.options if request.POST.get(name) in ids}
    keep, other = papers[::-1] if request.POST.get("keep") == str(papers[1].pk) else papers
    is_merging = request.method == "POST" and "show" not in request.POST
    if is_merging and has_changed_since_shown(request, Paper, ids.values()):
        messages.warning(request, CHANGED_BEFORE_MERGE)
        return redirect(request.get_full_path())
    if is_merging:
        announce(request, merge_papers(keep, other, editor_of(request), picks=picks))
        return redirect(admin_url(keep))
    winners, result = merging.proposed | picks, merging.result(picks)
    choices = [
        (name, field_label(name), [(p.pk, value_text(options[p.pk])[:2000], p.pk == winners[name]) for p in papers])
        for name, options in merging.options.items()
    ]
    fields = [(field_label(name), value_text(value)[:2000]) for name in FIELDS if (value := getattr(result, name))]
    context = {"papers": papers, "keep": keep, "choices": choices, "result": result, "fields": fields}
    return admin_site.render(request, "merge_papers.html", "Merge two papers", as_of=last_change_set_id(), **context)


@admin_site.page("export/", "export-everything", "view_paper")
def export_everything(request: HttpRequest) -> HttpResponseBase:
    if request.GET.get("format") not in WRITABLE:
        return admin_site.render(request, "export.html", "Export everything", formats=WRITABLE.values())
    export = export_matching(QueryDict(), request.GET["format"], everything=True)
    disposition = content_disposition_header(True, export.file_name) or ""
    return StreamingHttpResponse(export.chunks, export.media_type, headers={"Content-Disposition": disposition})
