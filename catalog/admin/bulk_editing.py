"""The action that edits many papers at once, with a preview."""

from collections import Counter
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.widgets import AutocompleteSelect
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from catalog.bibliography.dates import MAX_YEAR
from catalog.bibliography.record import PaperType, Status
from catalog.bibliography.record_json import fingerprint
from catalog.curation.bulk_editing import NewValues, PaperChange, changes_to, set_values
from catalog.models import Category, Paper, Venue
from catalog.models.papers import PAPER_TYPES, STATUSES

from .base import attempt, carried_selection, editor_of
from .changes import ChangedField
from .site import admin_site

MAX_PAPERS_SHOWN = 100
_KEEP = "Leave as it is"


def _choice(choices: dict[str, Any], coerce: Any) -> forms.Field:
    return forms.TypedChoiceField(choices={"": _KEEP} | choices, coerce=coerce, empty_value=None, required=False)


class NewValuesForm(forms.Form):
    year = forms.IntegerField(required=False, min_value=1000, max_value=MAX_YEAR)
    venue = forms.ModelChoiceField(
        Venue.objects.all(), required=False, widget=AutocompleteSelect(Paper._meta.get_field("venue"), admin_site)
    )
    type = _choice(PAPER_TYPES, PaperType)
    status = _choice(STATUSES, Status)
    category = forms.ModelChoiceField(Category.objects.in_order(), required=False, empty_label=_KEEP)
    refereed = _choice({"yes": "Yes", "no": "No"}, lambda answer: answer == "yes")
    selected = _choice({"yes": "Yes", "no": "No"}, lambda answer: answer == "yes")


@admin.action(description="Edit year, venue, type, status…", permissions=["change"])
def edit_many(model_admin: Any, request: HttpRequest, ticked: QuerySet[Paper]) -> HttpResponse | None:
    """Ask for the new values, show what they change, and apply just that."""
    ids = list(ticked.values_list("id", flat=True))
    form = NewValuesForm(request.POST if "asked" in request.POST else None)
    context: dict[str, Any] = {"form": form, "carried": carried_selection(request), "count": len(ids)}
    if form.is_valid():
        wanted = dict.fromkeys(ids, NewValues(**form.cleaned_data))
        rows = [(change.paper, _changed_fields(change)) for change in changes_to(wanted)]
        plan = fingerprint(repr([(paper.pk, fields) for paper, fields in rows]))
        if "apply" in request.POST:
            if request.POST.get("plan") == plan:
                attempt(request, lambda: set_values(wanted, editor_of(request)))
                return None
            messages.warning(request, "The values or the papers had changed, so nothing has been applied yet.")
        counts = Counter((field.label, field.new) for _paper, fields in rows for field in fields)
        context |= {"plan": plan, "changing": len(rows), "rows": rows[:MAX_PAPERS_SHOWN], "counts": counts.items()}
    return admin_site.render(request, "edit_many.html", "Edit many papers", **context)


def _changed_fields(change: PaperChange) -> list[ChangedField]:
    return [
        ChangedField(name.capitalize(), _in_words(name, getattr(change.paper, name)), _in_words(name, value))
        for name, value in change.values.items()
    ]


def _in_words(name: str, value: Any) -> str:
    if name in ("type", "status"):
        return str((PAPER_TYPES | STATUSES)[value])
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return "" if value is None else str(value)
