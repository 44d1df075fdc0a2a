from typing import Any, ClassVar

from django import forms
from django.contrib import admin, messages
from django.db import models
from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import mark_safe

from catalog.bibliography.record import text_fields_except
from catalog.bibliography.wording import field_label
from catalog.curation.editing import edit_paper
from catalog.curation.papers import delete_papers
from catalog.importing.pdfs.attaching import keep_out_of_imports
from catalog.models import Attachment, Authorship, ChangeSet, Paper
from catalog.store.search import matching
from catalog.store.updates import GUESSED, MANUAL
from catalog.store.writing import writing

from . import paper_actions, paper_pages
from .base import CatalogueAdmin, announce, editor_of, redirect_action
from .paper_filters import PdfFilter
from .paper_form import PaperForm
from .paper_parts import AttachmentInline, LinkInline
from .site import admin_site

__all__ = ["PaperAdmin", "paper_pages"]

_WHERE = ["type", "date", "status", "container", "institution", "howpublished", "volume", "number", "pages", "doi"]
_ABOUT = ["typed_abstract", "topics", "projects", "category", "credits", "is_hidden"]
_SHOWCASE = ["synopsis", "picture", "picture_text", "selected", "award"]
_DETAILS = """venue editors genre series chapter edition version publisher organization address
    published_version refereed note""".split()
_ACCESS = ["open_access", "open_url", "licence", "acceptance_rate"]
_IDENTIFIERS = ["arxiv", "pmid", "isbn", "issn", "citation_key"]
_PLACED = [*_WHERE, *_ABOUT, *_SHOWCASE, *_DETAILS, *_ACCESS, *_IDENTIFIERS]
_MORE = [*text_fields_except(*_PLACED), "typed_extras", "sources"]


class CategoryFilter(admin.RelatedFieldListFilter):
    """Django's filter, with a label for the papers that have no category."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.empty_value_display = mark_safe("None")

    def has_output(self) -> bool:
        return bool(self.lookup_choices)


class YearFilter(admin.AllValuesFieldListFilter):
    """Django's filter, with a label for the papers that have no year."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.empty_value_display = mark_safe("None")


@admin.register(Paper, site=admin_site)
class PaperAdmin(CatalogueAdmin[Paper]):
    form = PaperForm
    inlines = (AttachmentInline, LinkInline)
    autocomplete_fields = ("venue", "topics", "projects", "published_version")
    formfield_overrides = {models.TextField: {"widget": forms.TextInput({"class": "vLargeTextField"})}}
    readonly_fields = ("sources",)
    fieldsets: ClassVar[Any] = (
        (None, {"fields": ("typed_title", "authors")}),
        (None, {"classes": ["where"], "fields": _WHERE}),
        ("Abstract, topics, projects and visibility", {"classes": ["collapse"], "fields": _ABOUT}),
        ("Summary, picture, award and selection", {"classes": ["collapse"], "fields": _SHOWCASE}),
        ("Venue, editors, publisher and note", {"classes": ["collapse"], "fields": _DETAILS}),
        ("Open access, licence and acceptance rate", {"classes": ["collapse"], "fields": _ACCESS}),
        ("Identifiers and citation key", {"classes": ["collapse"], "fields": _IDENTIFIERS}),
        ("More, and where each field came from", {"classes": ["collapse"], "fields": _MORE}),
        (None, {"classes": ["hidden"], "fields": ("version_shown", "is_known_duplicate")}),
    )

    list_display = ("title_text", "byline", "where", "year", "type", "visibility")
    list_filter = (
        "is_hidden",
        "type",
        "status",
        "selected",
        PdfFilter,
        ("filed_under", CategoryFilter),
        "projects",
        ("year", YearFilter),
    )
    search_fields = ("title_text",)
    search_help_text = "As on the public site: words, “phrases”, author:, title:, venue: and year:"
    ordering = ("-sort_date", "title_key", "id")
    actions = (redirect_action("merge-papers", "Merge two papers"), *paper_actions.ACTIONS)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Paper]:
        first_names = Authorship.objects.filter(position__lt=4).exclude(author=None).exclude(role="credited")
        return (
            super()
            .get_queryset(request)
            .select_related("venue")
            .prefetch_related(Prefetch("authorships", first_names.order_by("role", "position"), "first_names"))
        )

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Paper], search_term: str
    ) -> tuple[QuerySet[Paper], bool]:
        return matching(queryset, search_term) if search_term.strip() else queryset, False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest) -> bool:
        return lookup in ("authorships__author", "venue", "topics") or super().lookup_allowed(lookup, value, request)

    def view_on_site(self, paper: Paper) -> str:
        return paper.get_absolute_url()

    @admin.display(description="authors")
    def byline(self, paper: Any) -> str:
        names = ", ".join(row.family for row in paper.first_names[:3])
        return f"{names} et al." if len(paper.first_names) > 3 else names

    @admin.display(description="venue")
    def where(self, paper: Paper) -> str:
        return paper.venue.label if paper.venue else paper.institution or paper.publisher

    @admin.display(description="hidden", ordering="is_hidden")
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

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        origins = context["original"].origins if context.get("original") else {}
        context["guessed_fields"] = [
            field_label(name) for name, origin in origins.items() if origin == GUESSED and name != "status"
        ]
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Paper, form: Any, change: bool) -> None:
        """Do nothing, since `save_related` writes the paper with its links and files, as one change."""

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        attachments, link_forms = formsets if formsets else (None, None)
        with writing(ChangeSet.Kind.EDIT, "", editor_of(request)) as writer:
            paper = edit_paper(writer, form.instance.pk, form.edit(link_forms.links() if link_forms else []))
            form.instance.pk = paper.pk
            form.instance.refresh_from_db()
            form.instance._state.adding = False
            if attachments:
                files = Attachment.objects.filter(paper=paper).values_list("file", flat=True)
                earlier = set(files)
                attachments.save()
                keep_out_of_imports(writer, earlier.difference(files.all()))
        for doubt in (*form.fields["authors"].doubts, *form.fields["editors"].doubts):
            messages.warning(request, doubt)
        if writer.side_effect:
            messages.warning(request, f"{writer.side_effect}.")

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[Any, int], set[Any], list[Any]]:
        """List only the papers. Their rows of names and links go without saying, and Undo brings them all back."""
        titles = [str(paper) for paper in objs]
        return titles[:100], {"papers": len(titles)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Paper) -> None:
        self.delete_queryset(request, Paper.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Paper]) -> None:
        announce(request, delete_papers(list(queryset.values_list("id", flat=True)), editor_of(request)))
