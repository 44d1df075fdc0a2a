"""The history pages, which show who changed what and when, and offer to undo it."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from catalog.bibliography.wording import counted
from catalog.curation.papers import remove_examples
from catalog.following import inbox
from catalog.models import Change, ChangeSet, ImportJob
from catalog.store.locks import exclusively
from catalog.store.undoing import CannotUndoError, check_undo, undo

from .base import admin_url, attempt, editor_of, ids_in
from .changes import changed_fields, subject, visible_changes
from .site import admin_site

_NOUNS = ("paper", "author", "venue", "topic", "project", "category")


class AboutFilter(admin.SimpleListFilter):
    """Narrows the history to the changes of one object. An object's "History" button leads here."""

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


@admin.register(ChangeSet, site=admin_site)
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
        return change_set.who or "The command line, or the server"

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
        page = Paginator(visible_changes(change_set), 50).get_page(request.GET.get("page"))
        return admin_site.render(
            request,
            "history.html",
            str(change_set),
            change_set=change_set,
            job=ImportJob.objects.defer("report").filter(change_set=change_set).first(),
            created=_counted({name: len(ids) for name, ids in change_set.created.items()}),
            page=page,
            changes=[(subject(change), change.after is None, changed_fields(change)) for change in page],
        )


def _counted(counts: dict[str, int]) -> str:
    """Return counts by model in words, as in “3 papers, 1 venue”."""
    return ", ".join(counted(counts[noun], noun) for noun in _NOUNS if counts.get(noun))


@admin_site.page("history/<int:pk>/undo/", "undo", "change_changeset")
def undo_change(request: HttpRequest, pk: int) -> HttpResponse:
    """Ask for confirmation on GET, and undo the change on POST. Undoing an undo makes the original change again."""
    change_set = get_object_or_404(ChangeSet, pk=pk)
    original = getattr(change_set, "undid", change_set)
    try:
        if request.method != "POST":
            check_undo(change_set)
            return _confirm_undo(request, change_set, original)
        messages.success(request, f"{undo(pk, editor_of(request)).summary}.")
    except CannotUndoError as error:
        messages.error(request, str(error))
    else:
        with exclusively("inbox"):
            inbox.refill()  # Offers whose acceptance or rejection was undone return to the inbox.
    return redirect(admin_url(original))


def _confirm_undo(request: HttpRequest, change_set: ChangeSet, original: ChangeSet) -> HttpResponse:
    by_model = visible_changes(change_set).order_by().values_list("model").annotate(count=Count("*"))
    created = {name: len(ids) for name, ids in change_set.created.items()}
    return admin_site.render(
        request,
        "undo.html",
        "Undo" if change_set == original else "Redo",
        original=original,
        removed_papers=_counted({"paper": created.pop("paper", 0)}),
        removed_if_unused=_counted(created),
        brought_back=_counted(dict(by_model.filter(after__isnull=True))),
        changed=_counted(dict(by_model.filter(after__isnull=False))),
    )


@admin_site.page("examples/remove/", "remove-examples", "delete_paper")
@require_POST
def remove_the_examples(request: HttpRequest) -> HttpResponse:
    attempt(request, lambda: remove_examples(editor_of(request)))
    return redirect("admin:index")
