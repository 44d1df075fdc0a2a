from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from catalog.bibliography.folding import tidy
from catalog.bibliography.keywords import keyword_key
from catalog.curation import tags
from catalog.models import Project, Topic
from catalog.store.topics import known_topics

from .base import CatalogueAdmin, attempt, editor_of, redirect_action
from .merging import add_merge_page
from .site import admin_site
from .versioned import VersionedForm


class TopicForm(VersionedForm[Topic]):
    def clean_name(self) -> str:
        name = tidy(self.cleaned_data["name"])
        id_, other = known_topics([name]).get(keyword_key(name), (self.instance.pk, ""))
        if id_ != self.instance.pk:
            raise forms.ValidationError(f"That name means the topic “{other}”. Merge the two instead.")
        return name


@admin.register(Topic, site=admin_site)
class TopicAdmin(CatalogueAdmin[Topic]):
    form = TopicForm
    fields = ("name", "is_hidden", "version_shown")
    list_display = ("name", "paper_count", "visibility")
    list_filter = ("is_hidden",)
    search_fields = ("name", "aliases__label")
    ordering = ("-paper_count", "name")
    actions = (redirect_action("merge-topics", "Merge topics"), "hide")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # The next import would bring a deleted topic back, whereas a hidden one stays hidden.

    @admin.display(description="", ordering="is_hidden")
    def visibility(self, topic: Topic) -> str:
        return "Hidden" if topic.is_hidden else ""

    def save_model(self, request: HttpRequest, obj: Topic, form: Any, change: bool) -> None:
        tags.save_topic(obj, editor_of(request))

    @admin.action(description="Hide for good", permissions=["change"])
    def hide(self, request: HttpRequest, ticked: QuerySet[Topic]) -> None:
        attempt(request, lambda: tags.hide_topics(list(ticked), editor_of(request)))


add_merge_page(Topic, tags.merge_topics)


@admin.register(Project, site=admin_site)
class ProjectAdmin(CatalogueAdmin[Project]):
    form = VersionedForm[Project]
    fields = ("name", "funder", "grant_number", "homepage", "version_shown")
    list_display = ("name", "funder", "grant_number", "paper_count")
    search_fields = ("name", "funder", "grant_number")
    ordering = ("name",)

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[Any, int], set[Any], list[Any]]:
        return [f"{project} (its papers stay)" for project in objs], {"projects": len(objs)}, set(), []

    def save_model(self, request: HttpRequest, obj: Project, form: Any, change: bool) -> None:
        tags.save_project(obj, editor_of(request))

    def delete_model(self, request: HttpRequest, obj: Project) -> None:
        tags.delete_projects([obj], editor_of(request))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Project]) -> None:
        tags.delete_projects(list(queryset), editor_of(request))
