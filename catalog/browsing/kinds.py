"""What a list grouped by category puts a paper under: its category or else its type, workshops and posters apart."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import Case, IntegerField, Q, When
from django.db.models.functions import Coalesce
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from catalog.bibliography.record import PaperType
from catalog.bibliography.series import VenueKind
from catalog.models import Category, Paper
from catalog.store.bulk import where_in
from catalog.store.categories import POSTER_POSITION, TYPE_POSITIONS, WORKSHOP_POSITION

_LAST_POSITION = 2**15


class Kind(NamedTuple):
    heading: StrOrPromise
    letter: str  # It stands before a CV's numbers, as in J1.


TYPE_KINDS = {
    PaperType.ARTICLE: Kind(_("Journal articles"), "J"),
    PaperType.INPROCEEDINGS: Kind(_("Conference papers"), "C"),
    PaperType.PREPRINT: Kind(_("Preprints"), "P"),
    PaperType.BOOK: Kind(_("Books"), "B"),
    PaperType.INCOLLECTION: Kind(_("Book chapters"), "BC"),
    PaperType.INBOOK: Kind(_("Book chapters"), "BC"),
    PaperType.PROCEEDINGS: Kind(_("Edited proceedings"), "E"),
    PaperType.PHDTHESIS: Kind(_("PhD theses"), "T"),
    PaperType.MASTERSTHESIS: Kind(_("Student theses"), "ST"),
    PaperType.THESIS: Kind(_("Theses"), "TH"),
    PaperType.TECHREPORT: Kind(_("Reports"), "R"),
    PaperType.SOFTWARE: Kind(_("Software"), "S"),
    PaperType.DATASET: Kind(_("Data sets"), "D"),
    PaperType.PATENT: Kind(_("Patents"), "PT"),
    PaperType.MANUAL: Kind(_("Manuals"), "M"),
    PaperType.BOOKLET: Kind(_("Booklets"), "BL"),
    PaperType.UNPUBLISHED: Kind(_("Unpublished work"), "U"),
    PaperType.MISC: Kind(_("Other work"), "O"),
}
# A paper without a category is of the kind at the first position whose condition it meets.
_CONDITIONS = {
    POSTER_POSITION: Q(is_poster=True),
    WORKSHOP_POSITION: Q(type=PaperType.INPROCEEDINGS, venue__kind=VenueKind.WORKSHOP),
    **{position: Q(type=type_) for type_, position in TYPE_POSITIONS.items()},
}
_BY_POSITION = {
    POSTER_POSITION: Kind(_("Posters"), "PO"),
    WORKSHOP_POSITION: Kind(_("Workshop papers"), "W"),
    **{position: TYPE_KINDS[type_] for type_, position in TYPE_POSITIONS.items()},
}
# The usual categories are named in English and in the singular, which suits no heading.
_BY_USUAL_NAME = {
    "Journal article": TYPE_KINDS[PaperType.ARTICLE],
    "Conference paper": TYPE_KINDS[PaperType.INPROCEEDINGS],
    "Workshop paper": _BY_POSITION[WORKSHOP_POSITION],
    "Poster": _BY_POSITION[POSTER_POSITION],
    "Magazine article": Kind(_("Magazine articles"), "MA"),
    "Preprint": TYPE_KINDS[PaperType.PREPRINT],
    "Book chapter": TYPE_KINDS[PaperType.INCOLLECTION],
    "PhD thesis": TYPE_KINDS[PaperType.PHDTHESIS],
    "Master's thesis": Kind(_("Master's theses"), "MT"),
    "Bachelor's thesis": Kind(_("Bachelor's theses"), "BT"),
    "Report": TYPE_KINDS[PaperType.TECHREPORT],
}
_POSITION = Case(
    When(filed_under__isnull=False, then=Coalesce("filed_under__position", _LAST_POSITION)),
    *(When(condition, then=position) for position, condition in _CONDITIONS.items()),
    output_field=IntegerField(),
)
KIND_ORDER: tuple[Any, ...] = (_POSITION, Coalesce("filed_under_id", 0, output_field=IntegerField()))


def kinds_of(paper_ids: Iterable[int]) -> dict[int, Kind]:
    """Return each paper's kind by its id, in the order of the kinds."""
    categories = {category.pk: _kind_of(category) for category in Category.objects.all()}
    rows = Paper.objects.annotate(position=_POSITION).values_list("position", "filed_under_id", "id", named=True)
    found = sorted(where_in(rows, "id", paper_ids), key=lambda row: (row.position, row.filed_under_id or 0))
    return {row.id: categories.get(row.filed_under_id or 0) or _BY_POSITION[row.position] for row in found}


def _kind_of(category: Category) -> Kind:
    name = category.translated.name
    if category.name in _BY_USUAL_NAME and name == gettext(category.name):  # The group has no word of its own for it.
        return _BY_USUAL_NAME[category.name]
    return Kind(name, category.name[:1].upper())
