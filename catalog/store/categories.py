"""The categories that most groups want, each with its place and its rule."""

from collections.abc import Collection
from typing import Any

from catalog.bibliography.record import PaperType
from catalog.bibliography.refereeing import is_unrefereed_kind
from catalog.bibliography.series import VenueKind
from catalog.models import Category
from catalog.models.papers import PAPER_TYPES

from .naming import free_slug
from .writing import Writer

# Papers without a category stand under their type at these positions, so a group's own 1, 2, 3 come before them.
TYPE_POSITIONS = {PaperType(type_): 100 + 10 * rank for rank, type_ in enumerate(PAPER_TYPES)}
WORKSHOP_POSITION = TYPE_POSITIONS[PaperType.INPROCEEDINGS] + 3
POSTER_POSITION = WORKSHOP_POSITION + 3


def _of_types(*types: PaperType, **more: Any) -> dict[str, Any]:
    return {"position": TYPE_POSITIONS[types[0]], "rule_types": [type_.value for type_ in types]} | more


USUAL_CATEGORIES: dict[str, dict[str, Any]] = {
    "Journal article": _of_types(PaperType.ARTICLE),
    "Conference paper": _of_types(PaperType.INPROCEEDINGS),
    "Workshop paper": _of_types(
        PaperType.INPROCEEDINGS, position=WORKSHOP_POSITION, rule_venue_kind=VenueKind.WORKSHOP.value
    ),
    "Poster": {"position": POSTER_POSITION, "rule_words": "poster"},
    "Magazine article": _of_types(
        PaperType.ARTICLE,
        position=POSTER_POSITION + 1,
        rule_words="magazine, magazin, newsletter, -philosophical magazine",
    ),
    "Preprint": _of_types(PaperType.PREPRINT),
    "Book chapter": _of_types(PaperType.INCOLLECTION, PaperType.INBOOK),
    "PhD thesis": _of_types(PaperType.PHDTHESIS),
    "Master's thesis": _of_types(PaperType.MASTERSTHESIS),
    "Bachelor's thesis": _of_types(
        PaperType.MASTERSTHESIS,
        PaperType.THESIS,
        position=TYPE_POSITIONS[PaperType.MASTERSTHESIS] + 3,
        rule_words="bachelor*, BSc, B.Sc",
    ),
    "Report": _of_types(PaperType.TECHREPORT),
    "Software": _of_types(PaperType.SOFTWARE),
}


def create_categories(writer: Writer, names: Collection[str]) -> list[int]:
    """Create a category for each name, and return their ids. One of the usual ones gets its place and its rule."""
    ids = []
    for name in names:
        values = {"is_refereed": not is_unrefereed_kind(name)} | USUAL_CATEGORIES.get(name, {})
        category = Category(name=name, slug=free_slug(Category, name), **values)
        writer.save(category)
        ids.append(category.pk)
    return ids
