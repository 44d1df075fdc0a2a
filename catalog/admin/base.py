"""What the admin's pages for papers, people, venues and tags have in common."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from django import forms
from django.contrib import admin, messages
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.safestring import SafeString

from catalog.models import Catalogue, Change, ChangeSet, User

from .changes import changed_fields

M = TypeVar("M", bound=Model)

MAX_MERGED_AT_ONCE = 50


def editor_of(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


def admin_url(thing: Model) -> str:
    return reverse(f"admin:catalog_{thing._meta.model_name}_change", args=[thing.pk])


def announce(request: HttpRequest, change_set: ChangeSet) -> None:
    messages.success(
        request, format_html('{}. <a href="{}">Details and undo</a>', change_set.summary, admin_url(change_set))
    )


def ids_in(values: Iterable[str]) -> list[int]:
    return [int(value) for value in values if value.isascii() and value.isdigit() and len(value) < 18]


class VersionedForm(forms.ModelForm[M]):
    """Refuses, once, to save over a change that was made while the form was open."""

    seen_change = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        latest = self._changes().last()
        self.initial["seen_change"] = latest.pk if latest else 0

    def _changes(self) -> QuerySet[Change]:
        changes = Change.objects.filter(model=self.instance._meta.model_name, object_id=self.instance.pk or 0)
        return changes.select_related("change_set__user").order_by("id")

    def confirm_next_time(self, **values: object) -> None:
        """Saving the form again is to go through."""
        self.data = self.data.copy()  # type: ignore[attr-defined]
        for name, value in values.items():
            self.data[name] = value

    def clean(self) -> dict[str, Any] | None:
        list(Catalogue.objects.select_for_update())  # Nobody may write between this check and the save.
        unseen = self._changes().filter(pk__gt=self.cleaned_data.get("seen_change") or 0)
        visible = [change for change in unseen if changed_fields(change)]
        if visible:
            self.confirm_next_time(seen_change=visible[-1].pk)
            change_set = visible[-1].change_set
            now = "; ".join(f"{label} is now “{new[:200]}”" for c in visible for label, _, new in changed_fields(c))
            raise forms.ValidationError(
                f"{change_set.user or 'An import'} changed this at {timezone.localtime(change_set.at):%H:%M}, while "
                f"you were editing: {now}. Nothing was saved. Bring your form up to date, and save again."
            )
        return super().clean()


class DeskAdmin(admin.ModelAdmin[M]):
    """Its writes go through the store, whose history takes the place of Django's log."""

    list_per_page = 50
    empty_value_display = ""
    show_facets = admin.ShowFacets.NEVER

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": str(self.opts.verbose_name_plural).capitalize()})

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        query = urlencode({"about": f"{self.opts.model_name}:{object_id}"})
        return redirect(f"{reverse('admin:catalog_changeset_changelist')}?{query}")

    def construct_change_message(self, *args: Any, **kwargs: Any) -> list[Any]:
        return []

    def log_addition(self, *args: Any, **kwargs: Any) -> Any:
        return None

    log_change = log_deletions = log_addition


def leads_to(page: str, description: str) -> Callable[..., HttpResponse | None]:
    """An action that takes the ticked things to a page of their own."""

    def action(model_admin: Any, request: HttpRequest, things: QuerySet[Any]) -> HttpResponseRedirect | None:
        ids = list(things.values_list("id", flat=True)[: MAX_MERGED_AT_ONCE + 1])
        if not 2 <= len(ids) <= MAX_MERGED_AT_ONCE:
            messages.warning(request, f"Tick between 2 and {MAX_MERGED_AT_ONCE} rows.")
            return None
        return redirect(f"{reverse(f'admin:{page}')}?{urlencode({'id': ids}, doseq=True)}")

    action.__name__ = page.replace("-", "_")
    return admin.action(description=description, permissions=["change"])(action)


class PictureInput(forms.ClearableFileInput):
    """Without Django's link to the stored file, which has no address of its own."""

    template_name = "admin/widgets/picture.html"

    def is_initial(self, value: Any) -> bool:
        return bool(getattr(value, "instance", None) and value)

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        return render_to_string(self.template_name, self.get_context(name, value, attrs))
