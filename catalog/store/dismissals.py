"""An editor's lasting answers to findings."""

from django.db.models import Model, Q

from catalog.bibliography.record_json import fingerprint
from catalog.models import Author, Dismissal, Paper, Venue

from .writing import Writer

DUPLICATE_PAPERS = "duplicate-papers"
DUPLICATE_AUTHORS = "duplicate-authors"
DUPLICATE_VENUES = "duplicate-venues"
FUSED_PAPERS = "fused-papers"
MISREAD_VENUES = "misread-venues"
PREPRINTS = "preprints"
UNCERTAIN_ORDER = "uncertain-order"
MISSING_YEAR = "missing-year"
MISSING_DOI = "missing-doi"
FOUND_AT_CROSSREF = "found-at-crossref"
ACKNOWLEDGED_GRANTS = "acknowledged-grants"
# A rejected change is known by its records, and by its paper and values, which another source may repeat.
REJECTED_RECORD = "rejected-record"
REJECTED_VALUE = "rejected-value"

# The kinds whose subjects hold the ids of each model.
_KINDS_ABOUT: dict[type[Model], tuple[str, ...]] = {
    Paper: (
        DUPLICATE_PAPERS,
        FUSED_PAPERS,
        PREPRINTS,
        UNCERTAIN_ORDER,
        MISSING_YEAR,
        MISSING_DOI,
        REJECTED_VALUE,
        FOUND_AT_CROSSREF,
        ACKNOWLEDGED_GRANTS,
    ),
    Author: (DUPLICATE_AUTHORS,),
    Venue: (DUPLICATE_VENUES, MISREAD_VENUES),
}


def subject_of(*ids: int) -> str:
    return ":".join(map(str, sorted(ids)))


def number_for(text: str) -> int:
    """Return a number that stands in a subject for something that is no paper, such as a DOI. It exceeds every id."""
    return 2**48 + int(fingerprint(text)[:12], 16)


def dismissed(kind: str) -> set[str]:
    return set(Dismissal.objects.filter(kind=kind).values_list("subject", flat=True))


def dismiss(writer: Writer, kind: str, subject: str) -> None:
    if not Dismissal.objects.filter(kind=kind, subject=subject).exists():
        writer.save(Dismissal(kind=kind, subject=subject))


def inherit_dismissals(writer: Writer, heir: Model, merged: Model) -> None:
    """Copy the dismissals about `merged` to `heir`. The originals stay, in case the merge is undone."""
    old = str(merged.pk)
    names_it = Q(subject=old) | Q(subject__startswith=f"{old}:") | Q(subject__endswith=f":{old}")
    for dismissal in Dismissal.objects.filter(names_it, kind__in=_KINDS_ABOUT[type(heir)]):
        rest = [part for part in dismissal.subject.split(":") if part != old]
        if dismissal.kind == REJECTED_VALUE:
            dismiss(writer, dismissal.kind, f"{heir.pk}:{rest[0]}")
        elif str(heir.pk) not in rest:
            dismiss(writer, dismissal.kind, subject_of(heir.pk, *map(int, rest)))
