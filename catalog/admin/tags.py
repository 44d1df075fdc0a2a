from typing import Any, ClassVar

from django import forms
from django.contrib import admin
from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from catalog.bibliography.folding import tidy
from catalog.bibliography.keywords import keyword_key
from catalog.curation import tags
from catalog.models import Category, Project, Topic
from catalog.models.papers import PAPER_TYPES
from catalog.store.topics import known_topics

from .base import CatalogueAdmin, attempt, editor_of, redirect_action
from .merging import add_merge_page
from .site import admin_site
from .uploads import PictureField
from .versioned import VersionedForm

_RULE_HELP = (
    "A paper that was given no category comes here if it meets every part that you fill in. Of several rules that it "
    "meets, one with words wins, then one with a kind of venue, then the first. A word with a minus before it "
    "keeps a paper out."
)


class TopicForm(VersionedForm[Topic]):
    def clean_name(self) -> str:
        name = tidy(self.cleaned_data["name"])
        id_, other = known_topics([name]).get(keyword_key(name), (self.instance.pk, ""))
        if id_ != self.instance.pk:
            raise forms.ValidationError(f"That name means the topic “{other}”. Merge the two instead.")
        return name


class ProjectForm(VersionedForm[Project]):
    picture = PictureField("pictures")


class CategoryForm(VersionedForm[Category]):
    rule_types = forms.MultipleChoiceField(
        label="Types", choices=PAPER_TYPES, required=False, widget=forms.CheckboxSelectMultiple
    )


@admin.display(description="hidden", ordering="is_hidden")
def visibility(tag: Topic | Project) -> str:
    return "Hidden" if tag.is_hidden else ""


@admin.action(description="Hide for good", permissions=["change"])
def hide(model_admin: Any, request: HttpRequest, ticked: QuerySet[Any]) -> None:
    attempt(request, lambda: tags.hide_tags(list(ticked), editor_of(request)))


@admin.register(Topic, site=admin_site)
class TopicAdmin(CatalogueAdmin[Topic]):
    form = TopicForm
    fields = ("name", "description", "is_featured", "is_hidden", "version_shown")
    list_display = ("name", "paper_count", "is_featured", visibility)
    list_filter = ("is_featured", "is_hidden")
    search_fields = ("name", "aliases__label")
    ordering = ("-paper_count", "name")
    actions = (redirect_action("merge-topics", "Merge topics"), hide)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # The next import would bring a deleted topic back, whereas a hidden one stays hidden.

    def save_model(self, request: HttpRequest, obj: Topic, form: Any, change: bool) -> None:
        tags.save_topic(obj, editor_of(request))


class GroupingAdmin(CatalogueAdmin[Any]):
    """The admin of projects or categories, which editors make and may delete."""

    ordering: ClassVar[Any] = ("name",)

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[Any, int], set[Any], list[Any]]:
        return [f"{obj} (its papers stay)" for obj in objs], {self.opts.verbose_name_plural: len(objs)}, set(), []

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        tags.save_grouping(obj, editor_of(request))

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        tags.delete_groupings([obj], editor_of(request))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        tags.delete_groupings(list(queryset), editor_of(request))


@admin.register(Project, site=admin_site)
class ProjectAdmin(GroupingAdmin):
    form = ProjectForm
    fields: ClassVar[
        Any
    ] = """name description picture picture_text funder grant_number first_year last_year homepage is_featured
        is_hidden version_shown""".split()
    list_display = ("name", "funder", "grant_number", "paper_count", "is_featured", visibility)
    list_filter = ("is_featured", "is_hidden")
    search_fields = ("name", "funder", "grant_number", "aliases__label")
    actions = (redirect_action("merge-projects", "Merge projects"), hide)


@admin.register(Category, site=admin_site)
class CategoryAdmin(GroupingAdmin):
    form = CategoryForm
    fieldsets: ClassVar[Any] = (
        (None, {"fields": ("name", "position", "is_refereed", "version_shown")}),
        ("Rule", {"description": _RULE_HELP, "fields": ("rule_types", "rule_venue_kind", "rule_words")}),
    )
    list_display = ("name", "position", "rule", "paper_count")
    ordering = (F("position").asc(nulls_last=True), "id")
    change_list_template = "admin/categories.html"

    def rule(self, category: Category) -> str:
        types = ", ".join(str(PAPER_TYPES[type_]) for type_ in category.rule_types)
        venue = category.rule_venue_kind and f"venue: {category.get_rule_venue_kind_display()}"
        words = category.rule_words and f"words: {category.rule_words}"
        return "; ".join(filter(None, (types, venue, words)))


@admin_site.page("categories/usual/", "usual-categories", "add_category")
@require_POST
def add_usual_categories(request: HttpRequest) -> HttpResponse:
    attempt(request, lambda: tags.add_usual_categories(editor_of(request)))
    return redirect("admin:catalog_category_changelist")


add_merge_page(Topic, tags.merge_tags)
add_merge_page(Project, tags.merge_tags)
