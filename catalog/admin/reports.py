"""The reports that editors have saved under a name."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db import models
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.html import format_html

from catalog.curation import reports
from catalog.models import SavedReport

from .base import CatalogueAdmin, editor_of
from .site import admin_site
from .versioned import VersionedForm


class SavedReportForm(VersionedForm[SavedReport]):
    def clean_query(self) -> str:
        """Return the query string of a pasted address, if the report page can use it."""
        from catalog.publishing.reports.page import ReportPage  # CSL takes a while to load.

        typed = self.cleaned_data["query"].strip()
        is_address = typed.startswith(("http://", "https://", "/", "?"))
        page = ReportPage(QueryDict(typed.partition("?")[2] if is_address else typed), "")
        if page.problems:
            raise forms.ValidationError(page.problems)
        return page.url.query.removeprefix("?")


@admin.register(SavedReport, site=admin_site)
class SavedReportAdmin(CatalogueAdmin[SavedReport]):
    form = SavedReportForm
    fields = ("name", "query", "version_shown")
    formfield_overrides = {models.TextField: {"widget": forms.Textarea({"rows": 4})}}
    list_display = ("name", "report")
    ordering = ("name",)
    view_on_site = False

    def report(self, saved: SavedReport) -> str:
        return format_html('<a href="{}">Open</a>', saved.get_absolute_url())

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("catalog.change_paper")

    has_add_permission = has_view_permission = has_delete_permission = has_change_permission

    def response_add(self, request: HttpRequest, obj: SavedReport, post_url_continue: Any = None) -> HttpResponse:
        return redirect(obj) if "_save" in request.POST else super().response_add(request, obj, post_url_continue)

    def save_model(self, request: HttpRequest, obj: SavedReport, form: Any, change: bool) -> None:
        reports.save_report(obj, editor_of(request))

    def delete_model(self, request: HttpRequest, obj: SavedReport) -> None:
        reports.delete_reports([obj], editor_of(request))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[SavedReport]) -> None:
        reports.delete_reports(list(queryset), editor_of(request))
