"""The page on which an editor has Crossref and OpenAlex fill the gaps of listed papers."""

from dataclasses import dataclass
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django_tasks import TaskResultStatus
from django_tasks_db.models import DBTaskResult

from catalog import tasks
from catalog.curation.review import KINDS
from catalog.enquiring import crossref_matches, openalex_facts, running
from catalog.importing.plan import Batch
from catalog.models import CitationCount, Enquiry, Paper, Service
from catalog.store import dismissals

from .imports import start_import
from .site import admin_site

_REVIEWED_AS = {Service.CROSSREF: dismissals.FOUND_AT_CROSSREF, Service.OPENALEX: dismissals.ACKNOWLEDGED_GRANTS}


@dataclass(frozen=True)
class Panel:
    """One service's part of the page. Each number is worked out when the template asks for it."""

    service: Service
    enquiry: Enquiry | None
    is_under_way: bool

    @classmethod
    def of(cls, service: Service) -> "Panel":
        enquiry = Enquiry.objects.filter(service=service).first()
        unfinished = (TaskResultStatus.READY, TaskResultStatus.RUNNING)
        turns = DBTaskResult.objects.filter(task_path=tasks.continue_enquiry.module_path, status__in=unfinished)
        queued = [arguments["args"] for arguments in turns.values_list("args_kwargs", flat=True)]
        return cls(service, enquiry, bool(enquiry and not enquiry.is_finished and [service, enquiry.run] in queued))

    @property
    def review_kind(self) -> str:
        return _REVIEWED_AS[self.service]

    def to_ask(self) -> int:
        return len(running.papers_to_ask(self.service))

    def to_preview(self) -> int:
        return len(_waiting_batch(self.service).readings)

    def to_review(self) -> int:
        return len(KINDS[self.review_kind].first(None))


def _waiting_batch(service: Service) -> Batch:
    if service == Service.OPENALEX:
        return openalex_facts.waiting_batch()
    return crossref_matches.as_batch(match for match in crossref_matches.waiting_matches() if not match.doubt)


@admin_site.page("gaps/", "enquiries", "change_paper")
def show_enquiries(request: HttpRequest) -> HttpResponse:
    if not request.user.has_perm("catalog.add_importjob"):
        raise PermissionDenied
    if request.method == "POST" and request.POST.get("service") in Service.values:
        return _answer(request, Panel.of(Service(request.POST["service"]))) or redirect(request.path)
    panels = {service.value: Panel.of(service) for service in Service}
    return admin_site.render(
        request, "enquiries/page.html", "Fill the gaps", **panels, counts=CitationCount.objects.current()
    )


def _answer(request: HttpRequest, panel: Panel) -> HttpResponse | None:
    """Do what the pressed button says. Return a redirect if that opens a preview."""
    service = panel.service
    if "preview" in request.POST:
        if (batch := _waiting_batch(service)).readings:
            return start_import(request, answers=[batch])
        messages.warning(request, "That has been accepted in the meantime.")
    elif "stop" in request.POST and panel.is_under_way:
        running.stop(service)
    elif "resume" in request.POST and panel.enquiry and not panel.is_under_way:
        tasks.queue_turn(running.resume(service))
    elif "start" in request.POST and not panel.is_under_way:
        tasks.queue_turn(running.start(service, running.papers_to_ask(service)))
    return None


@admin.action(description="Find them at Crossref by title", permissions=["change"])
def find_by_title(model_admin: Any, request: HttpRequest, ticked: QuerySet[Paper]) -> HttpResponse | None:
    if not request.user.has_perm("catalog.add_importjob"):
        raise PermissionDenied
    if not (ids := running.papers_to_ask(Service.CROSSREF, ticked)):
        messages.warning(request, "None of these papers lacks a DOI that Crossref could have, or awaits publication.")
        return None
    panel = Panel.of(Service.CROSSREF)
    # They go to the front of an enquiry that is under way.
    rest = panel.enquiry.papers[panel.enquiry.asked :] if panel.enquiry and panel.is_under_way else []
    tasks.queue_turn(running.start(Service.CROSSREF, list(dict.fromkeys([*ids, *rest]))))
    return redirect("admin:enquiries")
