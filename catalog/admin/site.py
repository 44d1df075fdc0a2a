"""The admin site, whose home page starts with the import form."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.admin import AdminSite
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver, path, reverse

from catalog.curation.papers import example_papers
from catalog.following.inbox import refill_if_stale
from catalog.importing.jobs import mark_interrupted
from catalog.models import ChangeSet, ImportJob
from catalog.store.locks import exclusively

from .base import editor_of
from .checklist import checklist
from .import_forms import UploadForm
from .once import View, once

_ORDER = ("paper", "author", "venue", "topic", "project", "category", "savedreport", "importjob", "changeset")


class PubshelfAdminSite(AdminSite):
    """Django's admin site with custom pages, and with protection against forms that are submitted twice."""

    site_header = site_title = "Pubshelf"
    index_title = ""
    index_template = "admin/home.html"
    enable_nav_sidebar = False

    def __init__(self) -> None:
        super().__init__()
        self._pages: list[URLPattern] = []

    def page(self, route: str, name: str, permission: str) -> Callable[[View], View]:
        """Return a decorator that adds a view to the admin, for users who have the named permission."""

        def add(view: View) -> View:
            @wraps(view)
            def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
                if not request.user.has_perm(f"catalog.{permission}"):
                    raise PermissionDenied
                return view(request, **arguments)

            self._pages.append(path(route, self.admin_view(guarded), name=name))
            return view

        return add

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        return super().admin_view(once(view), cacheable)

    def get_urls(self) -> list[URLPattern | URLResolver]:
        # A form checks this URL before it is submitted, since a redirect to the log-in page would lose its input.
        logged_in = path("logged-in/", self.admin_view(lambda request: HttpResponse()), name="logged-in")
        return [logged_in, *self._pages, *super().get_urls()]

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        return super().each_context(request) | {"site_url": reverse("papers")}

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        apps = sorted(super().get_app_list(request, app_label), key=lambda app: app["app_label"] != "catalog")
        for app in apps:
            app["models"].sort(
                key=lambda model: (*_ORDER, model["object_name"].lower()).index(model["object_name"].lower())
            )
        return apps

    def render(self, request: HttpRequest, template: str, title: str, **context: Any) -> TemplateResponse:
        request.current_app = self.name
        return TemplateResponse(request, f"admin/{template}", self.each_context(request) | {"title": title} | context)

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        mark_interrupted()
        with exclusively("inbox"):
            refill_if_stale()
        context = {
            "form": UploadForm(),
            "has_examples": bool(example_papers()),
            "checklist": checklist(editor_of(request)),
            "open_jobs": ImportJob.objects.exclude(state=ImportJob.State.APPLIED).defer("report").order_by("-id")[:5],
            "recent": ChangeSet.objects.select_related("user").defer("created").order_by("-id")[:6],
        }
        return super().index(request, context | (extra_context or {}))


admin_site = PubshelfAdminSite()
