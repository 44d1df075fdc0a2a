"""An editor's lasting answers to findings."""

from catalog.models import Dismissal

DUPLICATE_PAPERS = "duplicate-papers"
DUPLICATE_AUTHORS = "duplicate-authors"


def subject_of(*ids: int) -> str:
    return ":".join(map(str, sorted(ids)))


def dismissed(kind: str) -> set[str]:
    return set(Dismissal.objects.filter(kind=kind).values_list("subject", flat=True))
