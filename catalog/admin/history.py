"""Who changed what and when, and Undo."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from catalog.curation.papers import remove_examples
from catalog.models import Change, ChangeSet, ImportJob
from catalog.store.undoing import CannotUndoError, undo

from .base import admin_url, announce, editor_of, ids_in
from .changes import changed_fields, subject
from .site import desk

_SHOWN = ("paper", "author", "venue", "topic", "project", "sitesettings")


class AboutFilter(admin.SimpleListFilter):
    """Where a thing's "History" button leads."""

    title = parameter_name = "about"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        value = self.value()
        return [(value, f"This {value.partition(':')[0]}")] if value else []

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        model, _, id_ = (self.value() or "").partition(":")
        if not ids_in([id_]):
            return queryset
        changed = Change.objects.filter(model=model, object_id=id_).values("change_set_id")
        made = [pk for pk, created in queryset.values_list("id", "created") if int(id_) in created.get(model, ())]
        return queryset.filter(Q(pk__in=changed) | Q(pk__in=made))


@admin.register(ChangeSet, site=desk)
class HistoryAdmin(admin.ModelAdmin[ChangeSet]):
    list_display = ("__str__", "who", "at", "is_undone")
    list_filter = (AboutFilter, "kind")
    search_fields = ("summary",)
    ordering = ("-id",)
    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER

    def get_queryset(self, request: HttpRequest) -> QuerySet[ChangeSet]:
        return super().get_queryset(request).select_related("user").defer("created")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "History"})

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_delete_permission = has_add_permission

    @admin.display(description="who")
    def who(self, change_set: ChangeSet) -> str:
        return str(change_set.user or "The command line, or the server")

    @admin.display(description="undone")
    def is_undone(self, change_set: ChangeSet) -> str:
        return f"by #{change_set.undone_by_id}" if change_set.undone_by_id else ""

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        change_set = self.get_object(request, object_id)
        if change_set is None:
            raise Http404
        page = Paginator(change_set.changes.filter(model__in=_SHOWN).order_by("id"), 50).get_page(
            request.GET.get("page")
        )
        return desk.render(
            request,
            "history.html",
            str(change_set),
            change_set=change_set,
            job=ImportJob.objects.defer("report").filter(change_set=change_set).first(),
            created=[(len(change_set.created[name]), name) for name in _SHOWN[:-1] if name in change_set.created],
            page=page,
            changes=[(subject(change), change.after is None, changed_fields(change)) for change in page],
        )


@desk.page("history/<int:pk>/undo/", "undo", "change_changeset")
@require_POST
def undo_change(request: HttpRequest, pk: int) -> HttpResponse:
    change_set = get_object_or_404(ChangeSet, pk=pk)
    try:
        messages.success(request, f"{undo(pk, editor_of(request)).summary}.")
    except CannotUndoError as error:
        messages.error(request, str(error))
    return redirect(admin_url(change_set))


@desk.page("examples/remove/", "remove-examples", "delete_paper")
@require_POST
def remove_the_examples(request: HttpRequest) -> HttpResponse:
    announce(request, remove_examples(editor_of(request)))
    return redirect("admin:index")
