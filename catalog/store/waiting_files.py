"""Keeping the uploads of a form that failed validation, until the form is sent again."""

import uuid
from contextlib import suppress
from datetime import timedelta

from django.core import signing
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile, UploadedFile
from django.utils import timezone

FOLDER = "waiting"

_KEPT_FOR = timedelta(days=2)


def keep(upload: "UploadedFile[bytes]") -> str:
    """Store an upload, and return the ticket that fetches it."""
    upload.seek(0)
    stored = default_storage.save(f"{FOLDER}/{timezone.localdate()}-{uuid.uuid4().hex}", upload)
    return signing.dumps([stored, upload.name], salt=FOLDER)


def fetch(ticket: str) -> SimpleUploadedFile:
    """Return a kept upload. One that is no longer there is empty, so that its form says so."""
    name = "The file chosen earlier"
    with suppress(signing.BadSignature, FileNotFoundError):
        stored, name = signing.loads(ticket, salt=FOLDER)
        with default_storage.open(stored) as file:
            return SimpleUploadedFile(name, file.read())
    return SimpleUploadedFile(name, b"")


def clear_old() -> None:
    with suppress(FileNotFoundError):
        for name in default_storage.listdir(FOLDER)[1]:
            if name < str(timezone.localdate() - _KEPT_FOR):
                default_storage.delete(f"{FOLDER}/{name}")
