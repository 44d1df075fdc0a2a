"""Fetching what papers lack, by their DOIs."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from catalog.models import Paper

from .imports import start_import
from .site import desk


@admin.action(description="Complete from their DOIs", permissions=["change"])
def complete(model_admin: Any, request: HttpRequest, ticked: QuerySet[Paper]) -> HttpResponse | None:
    if not request.user.has_perm("catalog.add_importjob"):
        raise PermissionDenied
    dois = {doi.lower(): doi for doi in ticked.exclude(doi="").values_list("doi", flat=True)}
    if not dois:
        messages.warning(request, "None of these papers has a DOI.")
        return None
    return start_import(request, identifiers=list(dois.values()), only_completes=True)


@desk.page("following/complete/", "complete-all", "change_paper")
@require_POST
def complete_all(request: HttpRequest) -> HttpResponse:
    return complete(None, request, Paper.objects.order_by("id")) or redirect("admin:index")
