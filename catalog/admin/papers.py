from typing import Any, ClassVar

from django import forms
from django.contrib import admin
from django.db import models
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from catalog.bibliography.links import Link, LinkKind
from catalog.bibliography.wording import field_label
from catalog.curation.editing import edit_paper
from catalog.curation.papers import delete_papers
from catalog.models import Attachment, Authorship, ChangeSet, Paper, PaperLink
from catalog.store.search import matching
from catalog.store.updates import MANUAL
from catalog.store.writing import writing

from . import paper_actions, paper_pages
from .base import DeskAdmin, editor_of, leads_to
from .paper_form import AttachmentForm, LinkForm, LinkFormSet, PaperForm
from .site import desk

__all__ = ["PaperAdmin", "paper_pages"]


class PartOfPaper(admin.TabularInline[Any, Paper]):
    """Whoever may edit the paper may edit these."""

    extra = 0

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("catalog.change_paper")

    has_add_permission = has_delete_permission = has_change_permission


class LinkInline(PartOfPaper):
    model = PaperLink
    form = LinkForm
    formset = LinkFormSet
    fields = ("kind", "url")
    ordering = ("position",)


class AttachmentInline(PartOfPaper):
    model = Attachment
    form = AttachmentForm
    fields = ("file", "name", "label", "embargo_until", "is_hidden")
    formfield_overrides = {models.FileField: {"widget": forms.FileInput({"accept": ".pdf,application/pdf"})}}

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        return super().formfield_for_dbfield(
            db_field, request, **options | ({"initial": "paper"} if db_field.name == "name" else {})
        )


@admin.register(Paper, site=desk)
class PaperAdmin(DeskAdmin[Paper]):
    form = PaperForm
    inlines = (LinkInline, AttachmentInline)
    autocomplete_fields = ("venue", "topics", "projects", "published_version")
    formfield_overrides = {models.TextField: {"widget": forms.TextInput({"class": "vLargeTextField"})}}
    readonly_fields = ("sources",)
    fieldsets: ClassVar[Any] = (
        (None, {"fields": ("type", "typed_title", "authors", "date", "status", "is_hidden", "sources")}),
        (
            "Where it appeared",
            {
                "fields": """container venue editors institution genre series volume number pages chapter edition
                version publisher organization howpublished address published_version note""".split()
            },
        ),
        ("About it", {"fields": ("typed_abstract", "topics", "projects", "credits", "award", "selected", "refereed")}),
        ("Identifiers", {"fields": ("doi", "arxiv", "pmid", "isbn", "issn", "citation_key")}),
        ("More", {"classes": ["collapse"], "fields": ("language", "venue_abbreviation", "dblp_key", "typed_extras")}),
        (None, {"classes": ["hidden"], "fields": ("seen_change", "is_known_duplicate")}),
    )

    list_display = ("title_text", "byline", "where", "year", "type", "visibility")
    list_filter = ("is_hidden", "type", "status", "selected", "projects", "year")
    search_fields = ("title_text",)
    search_help_text = "As on the public site: words, “phrases”, author:, title:, venue: and year:"
    ordering = ("-sort_date", "title_key", "id")
    actions = (leads_to("merge-papers", "Merge two papers"), *paper_actions.ACTIONS)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Paper]:
        first_names = Authorship.objects.filter(position__lt=4).exclude(author=None).order_by("role", "position")
        return (
            super()
            .get_queryset(request)
            .select_related("venue")
            .prefetch_related(Prefetch("authorships", first_names, "first_names"))
        )

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Paper], search_term: str
    ) -> tuple[QuerySet[Paper], bool]:
        return matching(queryset, search_term) if search_term.strip() else queryset, False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest) -> bool:
        return lookup in ("authorships__author", "venue", "topics") or super().lookup_allowed(lookup, value, request)

    def view_on_site(self, paper: Paper) -> str | None:
        return None if paper.is_hidden else paper.get_absolute_url()

    @admin.display(description="authors")
    def byline(self, paper: Any) -> str:
        return ", ".join(row.family for row in paper.first_names[:3]) + " et al." * (len(paper.first_names) > 3)

    @admin.display(description="venue")
    def where(self, paper: Paper) -> str:
        return paper.venue.label if paper.venue else paper.institution or paper.publisher

    @admin.display(description="", ordering="is_hidden")
    def visibility(self, paper: Paper) -> str:
        return "Hidden" if paper.is_hidden else ""

    @admin.display(description="sources")
    def sources(self, paper: Paper) -> str:
        if not paper.pk:
            return "Entered by hand."
        manual = [field_label(name) for name, origin in paper.origins.items() if origin == MANUAL]
        note = f"Imports leave alone what was edited by hand: {', '.join(manual)}." if manual else ""
        link = reverse("admin:paper-sources", args=[paper.pk])
        return format_html('<a href="{}">Where each field came from</a>. {}', link, note)

    def save_model(self, request: HttpRequest, obj: Paper, form: Any, change: bool) -> None:
        """`save_related` writes the paper with its links and files, as one change."""

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        link_forms, attachments = formsets if formsets else (None, None)
        rows = [row for row in link_forms.cleaned_data if row and not row["DELETE"]] if link_forms else []
        links = dict.fromkeys(Link(LinkKind(row["kind"]), row["url"]) for row in rows)
        with writing(ChangeSet.Kind.EDIT, "", editor_of(request)) as writer:
            paper = edit_paper(writer, form.instance.pk, form.edit(list(links)))
            form.instance.pk = paper.pk
            form.instance.refresh_from_db()
            form.instance._state.adding = False
            if attachments:
                attachments.save()

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[Any, int], set[Any], list[Any]]:
        """Only the papers: their rows of names and links are no news, and Undo brings them all back."""
        titles = [str(paper) for paper in objs]
        return titles[:100], {"papers": len(titles)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Paper) -> None:
        delete_papers([obj.pk], editor_of(request))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Paper]) -> None:
        delete_papers(list(queryset.values_list("id", flat=True)), editor_of(request))
