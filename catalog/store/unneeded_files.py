"""Deleting the files of a discarded import or proposal. A PDF is stored once, for everything that has it."""

from collections.abc import Iterable
from functools import partial

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import TextField
from django.db.models.functions import Cast

from catalog.models import Attachment, Change, Contribution, ImportFile

from .bulk import where_in
from .pdfs import FOLDER

_HOLDERS = ((ImportFile, "file"), (Attachment, "file"), (Contribution, "pdf"))


def delete_if_unneeded(names: Iterable[str]) -> None:
    """Delete those of these files that nothing needs once the transaction has been committed."""
    transaction.on_commit(partial(_delete, set(filter(None, names))))


def _delete(names: set[str]) -> None:
    for model, column in _HOLDERS:
        names.difference_update(where_in(model.objects.values_list(column, flat=True), column, list(names)))
    for name in names - _needed_by_history(names):
        default_storage.delete(name)


def _needed_by_history(names: set[str]) -> set[str]:
    """Return those of these files that an undo would attach to a paper again."""
    if not (pdfs := {name for name in names if name.startswith(f"{FOLDER}/")}):
        return set()
    states = Change.objects.annotate(text=Cast("before", TextField())).filter(text__contains=f"{FOLDER}/")
    return {name for text in states.values_list("text", flat=True).iterator() for name in pdfs if name in text}
