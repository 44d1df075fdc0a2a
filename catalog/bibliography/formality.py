"""Which of two forms of one work stands for it, such as a conference paper and its report."""

from collections.abc import Container

from msgspec.structs import replace

from .record import PaperType, Record

# These describe one form of a work, so a conference paper does not take them from its extended abstract or report.
FIELDS_OF_A_FORM = (
    "genre", "howpublished", "institution", "number", "note", "container", "series", "volume", "pages",
)  # fmt: skip
# From the least to the most formal. Every other type stands above these.
INFORMAL_TYPES = (PaperType.UNPUBLISHED, PaperType.MISC, PaperType.PREPRINT, PaperType.TECHREPORT)


def formality(record: Record) -> int:
    """Return a number that is higher for a more formal type of publication."""
    return (*INFORMAL_TYPES, record.type).index(record.type)


def without_its_form(record: Record, keeping: Container[str] = ()) -> Record:
    """Return the record without the fields that describe only this form of its work."""
    return replace(record, **{name: "" for name in FIELDS_OF_A_FORM if name not in keeping})
