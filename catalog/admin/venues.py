from typing import Any

from django import forms
from django.contrib import admin
from django.db import models
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from catalog.bibliography.folding import tidy
from catalog.bibliography.series import MAX_NAME_CHARS
from catalog.curation.venues import best_first, merge_venues, save_venue
from catalog.models import Alias, Venue

from .base import CatalogueAdmin, editor_of, redirect_action
from .merging import add_merge_page
from .site import admin_site
from .versioned import VersionedForm


class VenueForm(VersionedForm[Venue]):
    other_names = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="One to a line, without year or number. Imports take each to mean this venue.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            names = self.instance.aliases.filter(kind=Alias.Kind.NAME).values_list("label", flat=True)
            self.initial["other_names"] = "\n".join(names)

    def clean_other_names(self) -> list[str]:
        return [tidy(line)[:MAX_NAME_CHARS] for line in self.cleaned_data["other_names"].splitlines() if line.strip()]

    def clean_parent(self) -> Venue | None:
        parent: Venue | None = self.cleaned_data["parent"]
        if parent and (parent.parent_id or parent == self.instance):
            raise forms.ValidationError("Choose a venue that is not itself a workshop of another.")
        return parent


@admin.register(Venue, site=admin_site)
class VenueAdmin(CatalogueAdmin[Venue]):
    form = VenueForm
    formfield_overrides = {
        models.TextField: {"widget": forms.TextInput({"class": "vLargeTextField"}), "max_length": MAX_NAME_CHARS}
    }
    fields = (
        "name",
        "short_name",
        "kind",
        "parent",
        "is_refereed",
        "homepage",
        "other_names",
        "papers",
        "version_shown",
    )
    readonly_fields = ("papers",)
    autocomplete_fields = ("parent",)
    list_display = ("name", "short_name", "kind", "parent", "paper_count")
    list_select_related = ("parent",)
    list_filter = ("kind",)
    search_fields = ("name", "short_name", "aliases__label")
    ordering = ("-paper_count", "id")
    actions = (redirect_action("merge-venues", "Merge venues"),)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def view_on_site(self, venue: Venue) -> str | None:
        return venue.get_absolute_url() if venue.has_public_paper else None

    def papers(self, venue: Venue) -> str:
        listing = f"{reverse('admin:catalog_paper_changelist')}?venue={venue.pk}"
        return format_html('<a href="{}">{} in all</a>', listing, venue.papers.count()) if venue.pk else "None yet."

    def save_model(self, request: HttpRequest, obj: Venue, form: Any, change: bool) -> None:
        names = form.cleaned_data["other_names"] if "other_names" in form.changed_data else None
        save_venue(obj, editor_of(request), other_names=names)


add_merge_page(Venue, merge_venues, best_first)
