"""The form of one paper. It gives a PaperEdit, and saves nothing itself."""

import json
from typing import Any

from django import forms
from django.contrib.admin.widgets import AutocompleteSelectMultiple
from django.urls import reverse_lazy
from django.utils.html import format_html
from msgspec.structs import replace

from catalog.bibliography import identifiers
from catalog.bibliography.access import licence_named, parse_acceptance_rate
from catalog.bibliography.folding import tidy, without_controls
from catalog.bibliography.links import Link, clean_web_url
from catalog.bibliography.pages import normalise_pages
from catalog.bibliography.record import TEXT_FIELDS, PaperType, Record, Status
from catalog.bibliography.richtext import RichText
from catalog.curation.editing import PaperEdit, current_edit, likely_duplicate
from catalog.models import Author, Paper, PaperAlias, Project, Topic
from catalog.store.naming import clean_key

from .base import admin_url
from .paper_fields import AbstractField, BylineField, DateField, ExtrasField, TitleField, TypedByline
from .site import admin_site
from .uploads import PictureField
from .versioned import VersionedForm

_IN_A_VOLUME = "container venue editors series volume pages publisher address isbn"
_THESIS = "institution genre address"
# The fields that only some types show. One that holds a value is always shown.
FIELDS_BY_TYPE = {
    PaperType.ARTICLE: "container venue volume number pages publisher issn pmid",
    PaperType.INPROCEEDINGS: f"{_IN_A_VOLUME} organization",
    PaperType.PREPRINT: "container venue published_version",
    PaperType.BOOK: "editors series volume edition publisher address isbn",
    PaperType.INCOLLECTION: f"{_IN_A_VOLUME} chapter edition",
    PaperType.INBOOK: f"{_IN_A_VOLUME} chapter edition",
    PaperType.PROCEEDINGS: "venue editors series volume publisher organization address isbn",
    PaperType.PHDTHESIS: _THESIS,
    PaperType.MASTERSTHESIS: _THESIS,
    PaperType.THESIS: _THESIS,
    PaperType.TECHREPORT: "institution genre number address published_version",
    PaperType.SOFTWARE: "version publisher howpublished",
    PaperType.DATASET: "version publisher howpublished",
    PaperType.PATENT: "number genre address",
    PaperType.MANUAL: "organization edition version address",
    PaperType.BOOKLET: "howpublished address",
    PaperType.UNPUBLISHED: "howpublished published_version",
    PaperType.MISC: "howpublished genre publisher",
}
_IDENTIFIERS = {
    "doi": identifiers.find_doi,
    "arxiv": identifiers.parse_arxiv_id,
    "pmid": identifiers.parse_pmid,
    "dblp_key": identifiers.parse_dblp_key,
}


def _byline_widget(rows: int) -> forms.Textarea:
    return forms.Textarea({"rows": rows, "data-byline": reverse_lazy("admin:suggest-names")})


class PaperForm(VersionedForm[Paper]):
    typed_title = TitleField(
        label="Title",
        widget=forms.Textarea({"rows": 2}),
        help_text=r"LaTeX works here and in the abstract: \emph{italics}, $math$, and {Braces} that keep a capital.",
    )
    authors = BylineField(
        required=False,
        widget=_byline_widget(5),
        help_text="Put * after an equal contributor, {braces} round an organisation, and “others” last for “et al.”",
    )
    editors = BylineField(required=False, widget=_byline_widget(2))
    date = DateField(required=False, widget=forms.TextInput({"placeholder": "2024, or 2024-05-17"}))
    typed_abstract = AbstractField(label="Abstract", required=False, widget=forms.Textarea({"rows": 6}))
    typed_extras = ExtrasField(
        label="Other fields",
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="name = value. Private, unless the site settings make a name public.",
    )
    citation_key = forms.CharField(required=False, max_length=180, help_text="People's LaTeX documents cite it.")
    credits = forms.ModelMultipleChoiceField(
        Author.objects.filter(is_member=True).order_by("sort_name"),
        label="Credited members",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Members whom the byline omits, as in a large collaboration.",
    )
    picture = PictureField("pictures")
    is_known_duplicate = forms.BooleanField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.before = current_edit(self.instance) if self.instance.pk else PaperEdit(Record(title=RichText()))
        record = self.before.record
        typed = {
            "typed_title": record.title,
            "authors": TypedByline(record.authors, {}),
            "editors": TypedByline(record.editors, {}),
            "date": record.date,
            "typed_abstract": record.abstract,
            "typed_extras": record.extras,
        }
        for name, value in typed.items():
            self.initial[name] = self.fields[name].show(value)  # type: ignore[attr-defined]
        self.initial.update(citation_key=record.key, credits=list(self.before.credits))
        # Someone who was credited and is no longer a member must not lose the credit by a save.
        self.fields["credits"].queryset |= Author.objects.filter(pk__in=self.before.credits)  # type: ignore[attr-defined]
        if "category" in self.fields and not self.instance.category_id and self.instance.filed_under:
            self.fields["category"].help_text = f"Without one, a rule files it under “{self.instance.filed_under}”."
        if "type" in self.fields:
            self.fields["type"].widget.attrs["data-fields-by-type"] = json.dumps(FIELDS_BY_TYPE)

    def clean_citation_key(self) -> str:
        key: str = self.cleaned_data["citation_key"]
        if key != clean_key(key):
            raise forms.ValidationError("Use only plain letters, digits and _ : / . + -")
        others = Paper.objects.exclude(pk=self.instance.pk or 0)
        was_used = PaperAlias.objects.filter(kind=PaperAlias.Kind.KEY, value=key.lower(), owner__in=others).exists()
        if was_used or others.filter(key__iexact=key).exists():
            raise forms.ValidationError("Another paper has, or had, this citation key.")
        return key

    def clean_published_version(self) -> Paper | None:
        published: Paper | None = self.cleaned_data["published_version"]
        if published and (published == self.instance or published.published_version_id):
            raise forms.ValidationError("Choose a paper that is not itself the preprint of another.")
        return published

    def clean_open_url(self) -> str:
        typed: str = self.cleaned_data["open_url"]
        if typed and not clean_web_url(typed):
            raise forms.ValidationError("Give an address that starts with https:// or http://.")
        return clean_web_url(typed)

    def clean_licence(self) -> str:
        typed: str = self.cleaned_data["licence"]
        return licence_named(typed) or typed

    def clean_acceptance_rate(self) -> str:
        return parse_acceptance_rate(self.cleaned_data["acceptance_rate"])

    def clean(self) -> dict[str, Any] | None:
        for name, parse in _IDENTIFIERS.items():
            if typed := self.cleaned_data.get(name):
                self.cleaned_data[name] = typed if typed == getattr(self.before.record, name) else parse(typed)
                if not self.cleaned_data[name]:
                    self.add_error(name, f"This is no {self.instance._meta.get_field(name).verbose_name}.")  # type: ignore[union-attr]
        cleaned = super().clean()
        if not self.errors and not self.instance.pk and not self.cleaned_data["is_known_duplicate"]:
            self._warn_of_duplicate()
        return cleaned

    def _warn_of_duplicate(self) -> None:
        if paper := likely_duplicate(self.edit([]).record):
            self.replace_sent_value("is_known_duplicate", "on")
            warning = 'The catalogue has <a href="{}">{}</a> already. If this is another paper, save again.'
            raise forms.ValidationError(format_html(warning, admin_url(paper), paper))

    def edit(self, links: list[Link]) -> PaperEdit:
        data, before = self.cleaned_data, self.before.record
        text = {name: tidy(without_controls(data[name])) for name in TEXT_FIELDS}
        if text["pages"] != before.pages:
            text["pages"] = normalise_pages(text["pages"])
        keywords = tuple(sorted((topic.name for topic in data["topics"]), key=str.casefold))
        authors, editors = data["authors"], data["editors"]
        record = replace(
            before,
            **text,
            key=data["citation_key"],
            type=PaperType(data["type"]),
            status=Status(data["status"]),
            title=data["typed_title"],
            abstract=data["typed_abstract"],
            authors=authors.byline,
            editors=editors.byline,
            date=data["date"],
            links=tuple(links),
            keywords=keywords,
            selected=data["selected"],
            hidden=data["is_hidden"],
            extras=data["typed_extras"],
        )
        return PaperEdit(
            record,
            chosen_people=(authors if authors.byline else editors).chosen_people,
            venue=data["venue"] and data["venue"].pk,
            projects=[project.pk for project in data["projects"]],
            category=data["category"] and data["category"].pk,
            credits=[member.pk for member in data["credits"]],
            published_version=data["published_version"] and data["published_version"].pk,
            refereed=data["refereed"],
            picture=(data["picture"] or "") if "picture" in self.changed_data else self.before.picture,
            picture_text=data["picture_text"],
        )


class TagChoiceForm(forms.Form):
    """Asks which topic, project or member a bulk action is about."""

    def __init__(self, data: Any, model: type[Topic | Project | Author]) -> None:
        super().__init__(data)
        if model is Author:
            members = Author.objects.filter(is_member=True).order_by("sort_name")
            self.fields["chosen"] = forms.ModelMultipleChoiceField(members, widget=forms.CheckboxSelectMultiple)
        else:
            widget = AutocompleteSelectMultiple(Paper._meta.get_field(f"{model._meta.model_name}s"), admin_site)
            self.fields["chosen"] = forms.ModelMultipleChoiceField(model._default_manager.all(), widget=widget)
        self.fields["chosen"].label = "Members" if model is Author else str(model._meta.verbose_name_plural).title()
