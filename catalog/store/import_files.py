"""The files that an import keeps of what it was given."""

from pathlib import PurePosixPath

from django.core.files.base import ContentFile

from catalog.bibliography.folding import slug_of
from catalog.models import ImportFile, Source


def save_import_file(stored: ImportFile, data: bytes) -> None:
    """Save the row, and its data in a file that is named after it."""
    stored.file.save(f"{stored.job_id}/{_file_name(stored)}", ContentFile(data))


def take_keys_out_of_file_names() -> None:
    """Rename the files that release 1.0.0 named after a followed address with its `key=`.

    A migration cleans the sources' names. It cannot do this too, since a restore puts the files in place after it.
    """
    for stored in ImportFile.objects.filter(source_kind=Source.Kind.FOLLOWED, file__contains="-key-"):
        storage, old = stored.file.storage, stored.file.name or ""
        if PurePosixPath(old).name != _file_name(stored) and storage.exists(old):
            with storage.open(old) as file:
                save_import_file(stored, file.read())
            storage.delete(old)


def _file_name(stored: ImportFile) -> str:
    return slug_of(stored.name) or "file"
