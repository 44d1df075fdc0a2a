"""The admin pages for followed sources."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST
from django_tasks import TaskResultStatus
from django_tasks_db.models import DBTaskResult

from catalog import tasks
from catalog.curation.errors import RefusedError
from catalog.following import inbox, sources
from catalog.following.results import last_results
from catalog.models import Author, Subscription

from .base import CatalogueAdmin, editor_of, ids_in
from .site import admin_site
from .versioned import VersionedForm


def is_checking() -> bool:
    """Tell whether a check of the sources is queued or running."""
    paths = (tasks.check_sources.module_path, tasks.daily_sync.module_path)
    unfinished = (TaskResultStatus.READY, TaskResultStatus.RUNNING)
    return bool(DBTaskResult.objects.filter(task_path__in=paths, status__in=unfinished).exists())


class SubscriptionForm(VersionedForm[Subscription]):
    address = forms.CharField(
        label="Source",
        max_length=2000,
        widget=forms.TextInput({"class": "vLargeTextField"}),
        help_text="An ORCID iD, a dblp pid or page, “OpenAlex” and an ORCID iD, or the address of a Zotero group or "
        "collection. Or the address of a bibliography file, such as a .bib in a Git repository or "
        "the export of a PUMA or BibSonomy group.",
    )
    member = forms.ModelChoiceField(
        Author.objects.filter(is_member=True).order_by("sort_name"),
        required=False,
        empty_label="Nobody in particular",
        help_text="Whose ORCID iD or dblp pid it is. A file or a Zotero group needs nobody.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["member"] = self.instance.owner()

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        try:
            typed = sources.subscription_to(self.cleaned_data["address"])
            sources.check_member(typed, self.cleaned_data["member"], self.instance if self.instance.pk else None)
        except RefusedError as error:
            raise forms.ValidationError({"address": str(error)}) from None
        if self.cleaned_data["is_trusted"] and not typed.may_be_trusted:
            raise forms.ValidationError(
                {"is_trusted": "OpenAlex mixes namesakes, so its papers always wait in the inbox."}
            )
        if sources.is_followed(typed, self.instance):
            raise forms.ValidationError({"address": "This source is followed already."})
        # If it is now another source, the earlier one's state is dropped.
        if (typed.kind, typed.name) != (self.instance.kind, self.instance.name):
            typed.pk, typed._state = self.instance.pk, self.instance._state
            self.instance = typed
        self.cleaned_data["address"] = typed.address


@admin.register(Subscription, site=admin_site)
class SubscriptionAdmin(CatalogueAdmin[Subscription]):
    form = SubscriptionForm
    fields = ("address", "member", "is_trusted", "offers_all", "version_shown")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        context = {"results": last_results(), "unfollowed": sources.unfollowed(), "is_checking": is_checking()}
        return admin_site.render(request, "following/sources.html", "Followed sources", **context)

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[Any, int], set[Any], list[Any]]:
        notes = {False: "its papers stay", True: "its member loses this identifier, which came with it"}
        return (
            [f"{source} ({notes[sources.loses_identifier(source)]})" for source in objs],
            {"followed sources": len(objs)},
            set(),
            [],
        )

    def save_model(self, request: HttpRequest, obj: Subscription, form: Any, change: bool) -> None:
        sources.follow(obj, form.cleaned_data["member"], editor_of(request))
        tasks.check_sources.enqueue([obj.pk])

    def delete_model(self, request: HttpRequest, obj: Subscription) -> None:
        sources.unfollow(obj, editor_of(request))
        inbox.refill()

    def get_queryset(self, request: HttpRequest) -> QuerySet[Subscription]:
        """Defer the results of checks, so that saving the form cannot overwrite what a check has found meanwhile."""
        return super().get_queryset(request).defer("readings", "state")


@admin_site.page("following/check/", "check-sources", "change_subscription")
@require_POST
def check_now(request: HttpRequest) -> HttpResponse:
    tasks.check_sources.enqueue(ids_in(request.POST.getlist("source")) or None)
    return redirect("admin:catalog_subscription_changelist")


@admin_site.page("following/members/", "follow-members", "add_subscription")
@require_POST
def follow_members(request: HttpRequest) -> HttpResponse:
    names = request.POST.getlist("name")
    chosen = [(member, subscription) for member, subscription in sources.unfollowed() if subscription.name in names]
    for member, subscription in chosen:
        sources.follow(subscription, member, editor_of(request))
    if chosen:
        tasks.check_sources.enqueue([subscription.pk for _, subscription in chosen])
    else:
        messages.warning(request, "Tick the sources to follow.")
    return redirect("admin:catalog_subscription_changelist")
