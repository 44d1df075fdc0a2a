"""The form fields of a member's identifiers and links, and of their own selection of papers."""

import re
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from catalog.bibliography.identifiers import parse_orcid
from catalog.bibliography.links import clean_web_url
from catalog.browsing.lookups import by_slug
from catalog.models import Author, Paper


class OrcidField(forms.CharField):
    def clean(self, value: Any) -> str:
        typed = super().clean(value)
        if typed and not parse_orcid(typed):
            message = _("This is no ORCID iD: it needs 16 digits, of which the last checks the others.")
            raise forms.ValidationError(message)
        return parse_orcid(typed)


class DblpField(forms.CharField):
    def clean(self, value: Any) -> str:
        found = re.fullmatch(r"(?:(?:.*/pid/)?(\w{1,10}/[\w-]{1,80})(?:\.\w+)?)?", super().clean(value), re.ASCII)
        if found is None:
            raise forms.ValidationError(_("A dblp pid looks like 12/3456."))
        return found[1] or ""


class LinksField(forms.CharField):
    """Pairs of a label and a URL, typed one to a line with the URL last."""

    widget = forms.Textarea({"rows": 3, "placeholder": "GitHub https://github.com/…"})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(f"{label} {url}".strip() for label, url in value) if isinstance(value, list) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return str(self.prepare_value(initial or [])).split() != str(data or "").split()

    def clean(self, value: Any) -> list[list[str]]:
        links = []
        for line in filter(str.strip, super().clean(value).splitlines()):
            *label, url = line.split()
            if not clean_web_url(url):
                message = _("“%(line)s” must end in an address that starts with https://.")
                raise forms.ValidationError(message % {"line": line[:80]})
            links.append([" ".join(label).rstrip(":"), clean_web_url(url)])
        return links


def offer_own_papers(form: "forms.ModelForm[Author]") -> None:
    """Make the form's `selection` a list of the author's own papers to tick, with those that are selected first."""
    author = form.instance
    selected = by_slug(Paper.objects.all(), author.selection)
    form.initial["selection"] = slugs = list(
        dict.fromkeys(selected[slug].slug for slug in author.selection if slug in selected)
    )
    own = Paper.objects.filter(authorships__author=author.pk or 0) | Paper.objects.filter(slug__in=slugs)
    rows = own.order_by("-sort_date", "id").values_list("slug", "title_text", "year").distinct()
    labels = {slug: f"{title} ({year or 'undated'})" for slug, title, year in rows}
    form.fields["selection"].choices = {slug: labels[slug] for slug in slugs} | labels  # type: ignore[attr-defined]
