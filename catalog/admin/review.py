"""The review page."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ObjectDoesNotExist
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from catalog.curation.errors import RefusedError
from catalog.curation.findings import Finding
from catalog.curation.review import KINDS
from catalog.models import Author, ChangeSet, Paper, Venue
from catalog.store.records import stored_records

from .base import admin_url, announce, editor_of, ids_in
from .site import desk

IN_OVERVIEW, ON_OWN_PAGE = 5, 50


@desk.page("review/", "review", "change_paper")
def review(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        _answer(request)
        return redirect(request.get_full_path())
    chosen = KINDS.get(request.GET.get("kind", ""))
    shown = ON_OWN_PAGE if chosen else IN_OVERVIEW
    found = {kind: kind.first(shown + 1) for kind in ([chosen] if chosen else KINDS.values())}
    glances = _glances([finding for findings in found.values() for finding in findings])
    sections = [
        (kind, [(f, [glances[f.model, id_] for id_ in f.ids]) for f in findings[:shown]], len(findings) > shown)
        for kind, findings in found.items()
        if findings
    ]
    return desk.render(request, "review.html", "Review", sections=sections, chosen=chosen, kinds=KINDS.values())


def _answer(request: HttpRequest) -> None:
    kind = KINDS.get(request.POST.get("kind", ""))
    ids, papers = (ids_in(request.POST.get(name, "").split(",")) for name in ("ids", "papers"))
    answer = kind and (kind.fix if "fix" in request.POST else kind.dismiss)
    if not answer or not ids:
        return
    try:
        answer(ids, papers, editor_of(request))
    except (ObjectDoesNotExist, IndexError):
        messages.warning(request, "That has changed in the meantime. Here is what is left.")
    except RefusedError as error:
        messages.error(request, str(error))
    else:
        announce(request, ChangeSet.objects.filter(user=editor_of(request)).latest("id"))


def _glances(findings: list[Finding]) -> dict[tuple[type[Model], int], dict[str, Any]]:
    """Enough of each thing to judge by."""

    def ids_of(model: type[Model]) -> set[int]:
        return {id_ for finding in findings if finding.model is model for id_ in finding.ids}

    glances: dict[tuple[type[Model], int], dict[str, Any]] = {}
    for id_, record in stored_records(ids_of(Paper)).items():
        names = record.creators.names
        byline = ", ".join(map(str, names[:12])) + " et al." * (len(names) > 12)
        details = (
            record.type,
            record.container or record.institution,
            record.volume,
            record.pages,
            record.year,
            record.doi,
        )
        lines = [byline, " · ".join(str(detail) for detail in details if detail)]
        glances[Paper, id_] = {"name": record.title, "url": admin_url(Paper(pk=id_)), "lines": lines}
    for thing in (*Author.objects.filter(pk__in=ids_of(Author)), *Venue.objects.filter(pk__in=ids_of(Venue))):
        papers = thing.papers if isinstance(thing, Venue) else Paper.objects.filter(authorships__author=thing)
        latest = papers.order_by("-sort_date").values_list("title_text", flat=True).first()
        lines = [f"{thing.paper_count} listed, such as “{latest}”" if latest else "No papers"]
        glances[type(thing), thing.pk] = {"name": thing, "url": admin_url(thing), "lines": lines}
    return glances
