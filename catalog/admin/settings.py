"""The pages for setting up the site: its name, look and links, which unknown fields are public, and the checklist."""

from typing import Any

from django import forms
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import capfirst
from django.views.decorators.http import require_POST

from catalog.models import ChangeSet, Paper, SiteSettings
from catalog.models.site import ALWAYS_PUBLIC_FIELDS
from catalog.publishing.errors import BadOptionError
from catalog.store.writing import writing

from .base import announce, editor_of
from .checklist import STEPS, tick_off
from .site import admin_site
from .translations import with_translations
from .uploads import PictureField
from .versioned import VersionedForm


class SettingsForm(VersionedForm[SiteSettings]):
    logo = PictureField("site")
    public_fields = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Imported fields that Pubshelf has no place for. Visitors get only the ticked ones.",
    )

    class Meta:
        model = SiteSettings
        fields = """name introduction logo accent_colour home_url name_leads_to lists_show_pictures lists_show_summaries
        shows_citation_counts
        citation_style legal_notice_url privacy_url accessibility_url members_changes_wait public_fields""".split()
        widgets = {"accent_colour": forms.ColorInput, "introduction": forms.Textarea({"rows": 4})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        names = set(self.instance.public_fields).union(*Paper.objects.values_list("extras", flat=True))
        self.fields["public_fields"].choices = [(name, name) for name in sorted(names - ALWAYS_PUBLIC_FIELDS)]  # type: ignore[attr-defined]

    def clean_citation_style(self) -> str:
        from catalog.publishing.citations.styles import Style  # CSL takes a while to load.

        try:
            Style(name := self.cleaned_data["citation_style"])
        except BadOptionError as error:
            raise forms.ValidationError(capfirst(str(error).removeprefix("style: "))) from None
        return str(name)


@admin_site.page("settings/", "settings", "change_sitesettings")
def edit_settings(request: HttpRequest) -> HttpResponse:
    form_class = with_translations(SettingsForm, SiteSettings)
    if request.method != "POST":
        form = form_class(instance=SiteSettings.current())
        return admin_site.render(request, "settings.html", "Site settings", form=form)
    with transaction.atomic():
        # Creating the row first records even the first save as a change, which other open forms can then detect.
        stored, _ = SiteSettings.objects.select_for_update().get_or_create(pk=1)
        form = form_class(request.POST, request.FILES, instance=stored)
        if not form.is_valid():
            return admin_site.render(request, "settings.html", "Site settings", form=form)
        with writing(ChangeSet.Kind.EDIT, "Changed the site settings", editor_of(request)) as writer:
            writer.save(form.instance)
    announce(request, writer.change_set)
    return redirect(request.path)


@admin_site.page("checklist/", "tick-off", "change_paper")
@require_POST
def tick_off_step(request: HttpRequest) -> HttpResponse:
    for step in (step for step in STEPS if step.name == request.POST.get("step")):
        tick_off(step, editor_of(request))
    return redirect("admin:index")
