"""The base ModelAdmin and the helpers that the admin's pages share."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode

from catalog.curation.errors import RefusedError
from catalog.models import Change, ChangeSet, User
from catalog.models.translations import WithTranslations

from .translations import translation_fields, with_translations

M = TypeVar("M", bound=Model)

MAX_MERGED_AT_ONCE = 50
CHANGED_BEFORE_MERGE = "One of them was changed in the meantime, so nothing has been merged yet. Here they are now."


def editor_of(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


def admin_url(obj: Model) -> str:
    return reverse(f"admin:catalog_{obj._meta.model_name}_change", args=[obj.pk])


def announce(request: HttpRequest, change_set: ChangeSet) -> None:
    """Show a success message for a change, with a link to its details and its undo."""
    messages.success(
        request, format_html('{}. <a href="{}">Details and undo</a>', change_set.summary, admin_url(change_set))
    )


def attempt(request: HttpRequest, change: Callable[[], ChangeSet]) -> bool:
    """Make a change and announce it, or else say why it was refused. Return whether it was made."""
    try:
        announce(request, change())
    except RefusedError as error:
        messages.warning(request, str(error))
        return False
    return True


def ids_in(values: Iterable[str]) -> list[int]:
    """Return the values that can be primary keys as integers, and drop the rest."""
    return [int(value) for value in values if value.isascii() and value.isdigit() and len(value) < 18]


def carried_selection(request: HttpRequest) -> list[tuple[str, str]]:
    """Return the hidden fields with which an action's own page runs the action again on the same rows."""
    names = ("action", "select_across", ACTION_CHECKBOX_NAME)
    return [(name, value) for name in names for value in request.POST.getlist(name)]


def last_change_set_id() -> int:
    """Return the latest change set's id, which a page sends back as `as_of` for `has_changed_since_shown`."""
    return ChangeSet.objects.order_by("-id").values_list("id", flat=True).first() or 0


def has_changed_since_shown(request: HttpRequest, model: type[Model], ids: Iterable[int]) -> bool:
    """Tell whether any of these objects was changed after the page that sent the request was shown."""
    changes = Change.objects.filter(model=model._meta.model_name, object_id__in=ids)
    return any(changes.filter(change_set__gt=as_of).exists() for as_of in ids_in(request.POST.getlist("as_of")))


class CatalogueAdmin(admin.ModelAdmin[M]):
    """A ModelAdmin that writes through the store, whose history replaces Django's admin log."""

    list_per_page = 50
    empty_value_display = ""
    show_facets = admin.ShowFacets.NEVER

    def get_fieldsets(self, request: HttpRequest, obj: M | None = None) -> Any:
        fieldsets = super().get_fieldsets(request, obj)
        if issubclass(self.model, WithTranslations) and (names := list(translation_fields(self.model))):
            advice = "Where one is empty, the page in that language shows the text above."
            return [*fieldsets, ("In other languages", {"fields": names, "description": advice})]
        return fieldsets

    def get_form(self, request: HttpRequest, obj: M | None = None, change: bool = False, **kwargs: Any) -> Any:
        if issubclass(self.model, WithTranslations):
            kwargs["form"] = with_translations(self.form, self.model)
        return super().get_form(request, obj, change, **kwargs)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": str(self.opts.verbose_name_plural).capitalize()})

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method == "POST" and self.has_change_permission(request) and not self.get_object(request, object_id):
            return self._show_unsaved(request, object_id)
        return super().change_view(request, object_id, *args, **kwargs)

    def _show_unsaved(self, request: HttpRequest, object_id: str) -> HttpResponse:
        """Show what was typed into the form of an object that has been merged or deleted meanwhile."""
        changes = Change.objects.filter(model=self.opts.model_name, object_id__in=ids_in([object_id]))
        form = self.get_form(request)(request.POST)
        boxes = (field for field in form.visible_fields() if isinstance(field.field, forms.CharField))
        context = {
            "title": f"This {self.opts.verbose_name} has gone",
            "removal": changes.filter(after__isnull=True).order_by("id").last(),
            "typed": [(field.label, field.data) for field in boxes if field.data],
        }
        return TemplateResponse(request, "admin/unsaved.html", self.admin_site.each_context(request) | context)

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        query = urlencode({"about": f"{self.opts.model_name}:{object_id}"})
        return redirect(f"{reverse('admin:catalog_changeset_changelist')}?{query}")

    def construct_change_message(self, *args: Any, **kwargs: Any) -> list[Any]:
        return []

    def log_addition(self, *args: Any, **kwargs: Any) -> Any:
        return None

    log_change = log_deletions = log_addition


def redirect_action(page: str, description: str) -> Callable[..., HttpResponse | None]:
    """Return an admin action that redirects to the named admin page, with the ids of the selected objects."""

    def action(model_admin: Any, request: HttpRequest, objects: QuerySet[Any]) -> HttpResponseRedirect | None:
        ids = list(objects.values_list("id", flat=True)[: MAX_MERGED_AT_ONCE + 1])
        if not 2 <= len(ids) <= MAX_MERGED_AT_ONCE:
            messages.warning(request, f"Tick between 2 and {MAX_MERGED_AT_ONCE} rows.")
            return None
        return redirect(f"{reverse(f'admin:{page}')}?{urlencode({'id': ids}, doseq=True)}")

    action.__name__ = page.replace("-", "_")
    return admin.action(description=description, permissions=["change"])(action)
