from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import models
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.html import format_html

from catalog import tasks
from catalog.bibliography.folding import folded_words, tidy
from catalog.bibliography.limits import MAX_NAME_CHARS, BadValueError
from catalog.bibliography.name_additions import without_titles
from catalog.bibliography.name_parsing import parse_name
from catalog.bibliography.names import Name
from catalog.curation import authors
from catalog.curation.errors import RefusedError
from catalog.curation.splitting import split_author
from catalog.following.sources import follow_corrected_identifiers
from catalog.models import Alias, Author, AuthorAlias
from catalog.models.tags import MARKDOWN_HELP

from .base import CatalogueAdmin, admin_url, attempt, editor_of, ids_in, redirect_action
from .merging import add_merge_page
from .paper_fields import name_as_typed
from .profile_fields import DblpField, LinksField, OrcidField, offer_own_papers
from .site import admin_site
from .uploads import PictureField
from .versioned import VersionedForm

MEMBERS_OFFERED = 40


class AuthorForm(VersionedForm[Author]):
    spellings = forms.CharField(
        label="Other spellings",
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="One to a line. Imports take each to mean this person. A name that you change is added by itself.",
    )
    rekey = forms.BooleanField(
        label="Take the old name out of citation keys too",
        required=False,
        help_text="Documents that cite the old keys will need the new ones.",
    )
    photo = PictureField("photos")
    bio = forms.CharField(required=False, widget=forms.Textarea({"rows": 5}), help_text=MARKDOWN_HELP)
    links = LinksField(required=False, help_text="One to a line: a label, and then the address.")
    selection = forms.MultipleChoiceField(
        label="Selected papers",
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "scrolling"}),
        help_text="Their page opens with these.",
    )
    orcid = OrcidField(label="ORCID iD", required=False)
    dblp_pid = DblpField(label="dblp pid", required=False, help_text="Such as 12/3456, or the page's address.")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        offer_own_papers(self)
        if self.instance.pk:
            labels = (
                self.instance.aliases.filter(kind=Alias.Kind.NAME).exclude(label="").values_list("label", flat=True)
            )
            self.initial["spellings"] = "\n".join(labels)

    def clean_spellings(self) -> list[Name]:
        try:
            return [name for line in self.cleaned_data["spellings"].splitlines() if (name := parse_name(line))]
        except BadValueError as error:
            raise forms.ValidationError(str(error)) from None

    def clean(self) -> dict[str, Any] | None:
        for part in ("family", "given", "particle", "suffix"):
            if part in self.cleaned_data:
                self.cleaned_data[part] = tidy(self.cleaned_data[part])[:MAX_NAME_CHARS]
        return super().clean()


def filter_by_name(words: str, queryset: QuerySet[Author]) -> QuerySet[Author]:
    """Return the authors whose name, ORCID iD or aliases contain each of the words."""
    for word in folded_words(without_titles(words))[:10]:
        by_alias = AuthorAlias.objects.exclude(kind=Alias.Kind.SLUG).filter(value__contains=word).values("owner_id")
        own = Q(name_key__contains=word) | Q(sort_name__contains=word) | Q(orcid__contains=word)
        queryset = queryset.filter(own | Q(pk__in=by_alias))
    return queryset


@admin.register(Author, site=admin_site)
class AuthorAdmin(CatalogueAdmin[Author]):
    form = AuthorForm
    formfield_overrides = {models.TextField: {"widget": forms.TextInput({"class": "vTextField"})}}
    readonly_fields = ("papers", "account")
    fieldsets = (
        (None, {"fields": ("given", "family", ("particle", "suffix"), "is_organisation", "papers")}),
        ("In the group", {"fields": ("is_member", "role", "position", ("joined", "left"), "account")}),
        ("Their page", {"fields": ("photo", "bio", "homepage", "orcid", "dblp_pid", "links", "selection")}),
        ("Other names", {"fields": ("spellings", "former_name", "replaces_printed_name", "rekey", "version_shown")}),
    )
    list_display = ("inverted_name", "paper_count", "membership", "orcid")
    list_filter = ("is_member", "is_organisation")
    search_fields = ("sort_name",)
    ordering = ("-paper_count", "id")
    actions = (redirect_action("merge-authors", "Merge authors"), "keep_apart", "make_members")

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Author], search_term: str
    ) -> tuple[QuerySet[Author], bool]:
        return filter_by_name(search_term, queryset), False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def view_on_site(self, author: Author) -> str | None:
        return author.get_absolute_url() if author.has_public_paper or author.is_member else None

    @admin.display(description="name", ordering="sort_name")
    def inverted_name(self, author: Author) -> str:
        return author.name.inverted

    @admin.display(description="in the group", ordering="is_member")
    def membership(self, author: Author) -> str:
        return "Alumnus" if author.is_alumnus else (author.role or "Member") if author.is_member else ""

    def papers(self, author: Author) -> str:
        if not author.pk:
            return "None yet."
        listing = f"{reverse('admin:catalog_paper_changelist')}?authorships__author={author.pk}"
        split = reverse("admin:split-author", args=[author.pk])
        links = '<a href="{}">{} in all</a> · <a href="{}">Some are someone else’s: split</a>'
        return format_html(links, listing, author.authorships.count(), split)

    def account(self, author: Author) -> str:
        return format_html('<a href="{}">Invite members to keep their own papers</a>', reverse("admin:member-accounts"))

    def save_model(self, request: HttpRequest, obj: Author, form: Any, change: bool) -> None:
        data = form.cleaned_data
        spellings = data["spellings"] if "spellings" in form.changed_data else None
        authors.save_author(obj, editor_of(request), spellings=spellings, rekey=data["rekey"])
        for subscription in follow_corrected_identifiers(obj, form.initial):
            messages.info(request, f"The followed source is now {subscription}.")
            tasks.check_sources.enqueue([subscription.pk])
        for other in authors.left_under_old_name(obj):
            merging = reverse("admin:merge-authors", query={"id": [obj.pk, other.pk]})
            warning = (
                '{} is another author here, and keeps that name. If it is the same person, <a href="{}">merge them</a>.'
            )
            messages.warning(request, format_html(warning, other, merging))

    @admin.action(description="These are different people", permissions=["change"])
    def keep_apart(self, request: HttpRequest, ticked: QuerySet[Author]) -> None:
        attempt(request, lambda: authors.keep_apart(list(ticked), editor_of(request)))

    @admin.action(description="Mark as members", permissions=["change"])
    def make_members(self, request: HttpRequest, ticked: QuerySet[Author]) -> None:
        attempt(request, lambda: authors.make_members(list(ticked), editor_of(request)))


add_merge_page(Author, authors.merge_authors, authors.best_first)


@admin_site.page("authors/<int:pk>/split/", "split-author", "change_author")
def split(request: HttpRequest, pk: int) -> HttpResponse:
    author = get_object_or_404(Author, pk=pk)
    namesakes = Author.objects.filter(family_key=author.family_key).exclude(pk=pk).order_by("sort_name")
    to = namesakes.filter(pk__in=ids_in(request.POST.getlist("to"))).first()
    if request.method == "POST":
        try:
            other = split_author(author, ids_in(request.POST.getlist("paper")), editor_of(request), to=to)
            messages.success(request, "The papers are now this author's. The history can undo it.")
            return redirect(admin_url(other))
        except RefusedError as error:
            messages.error(request, str(error))
    rows = author.authorships.select_related("paper__venue").order_by("-paper__sort_date", "paper_id")
    return admin_site.render(
        request, "split.html", f"Split {author}", author=author, rows=rows, namesakes=namesakes, to=to
    )


@admin_site.page("authors/members/", "choose-members", "change_author")
def choose_members(request: HttpRequest) -> HttpResponse:
    others = Author.objects.filter(is_member=False, is_organisation=False)
    if request.method == "POST":
        if ticked := list(others.filter(pk__in=ids_in(request.POST.getlist("member")))):
            attempt(request, lambda: authors.make_members(ticked, editor_of(request)))
        return redirect("admin:index")
    frequent = others.order_by("-paper_count", "sort_name")[:MEMBERS_OFFERED]
    return admin_site.render(request, "members.html", "Who is in the group?", authors=frequent)


@admin_site.page("authors/suggest/", "suggest-names", "view_author")
def suggest_names(request: HttpRequest) -> HttpResponse:
    found = filter_by_name(request.GET.get("q", ""), Author.objects.order_by("-is_member", "-paper_count", "id"))[:8]
    names = [
        {"name": name_as_typed(author.name), "slug": author.slug, "papers": author.paper_count} for author in found
    ]
    return JsonResponse({"names": names})
