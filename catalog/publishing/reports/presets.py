"""The kinds of report that people are asked for. Each is a set of defaults for a report's query string."""

from typing import NamedTuple

from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise


class Preset(NamedTuple):
    label: StrOrPromise
    summary: StrOrPromise
    defaults: str


_FOR_A_PERIOD = "versions=latest&group=category&year_only=july"
PRESETS = {
    "list": Preset(_("Plain list"), _("Numbered citations, with the members in bold"), ""),
    "cv": Preset(
        _("CV"),
        _("Numbered J1, C1, with students and awards"),
        "versions=latest&group=category&numbering=kind&bold=owner&show=students&show=awards",
    ),
    "grant": Preset(
        _("Grant report"),
        _("With grant number, period, marks and DOIs"),
        f"{_FOR_A_PERIOD}&show=refereed&show=open_access&show=doi",
    ),
    "faculty": Preset(
        _("Faculty year"), _("Counts by category and year, then the list"), f"{_FOR_A_PERIOD}&show=counts"
    ),
    "funder": Preset(
        _("Funder's table"),
        _("A spreadsheet with a row for each paper"),
        f"{_FOR_A_PERIOD}&show=refereed&show=open_access&show=doi",
    ),
}


def with_preset(params: QueryDict) -> QueryDict:
    """Return a copy of the parameters, with their preset's defaults for those that are not given."""
    preset = PRESETS.get(params.get("preset", "").strip().lower(), PRESETS["list"])
    filled = params.copy()
    for name, values in QueryDict(preset.defaults).lists():
        if not any(params.getlist(name)):
            filled.setlist(name, values)
    return filled
