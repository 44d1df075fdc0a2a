"""Making an archive while the site is in use."""

import hashlib
import json
import logging
import shutil
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage
from django.db.models import FileField
from django.utils import timezone

from catalog import __version__
from catalog.models import PdfContents
from catalog.operations.catalogue import applied_migrations
from catalog.operations.files import whole_or_not_at_all
from catalog.store import tables

from .archive import FORMAT_VERSION, MANIFEST, Manifest, table_file
from .folders import folders, names_in

logger = logging.getLogger(__name__)


def back_up(target: Path) -> Manifest:
    with whole_or_not_at_all(target) as draft, ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        with tables.one_moment():
            dumped = {}
            for label, model in tables.lasting_models(apps).items():
                with archive.open(table_file(label), "w", force_zip64=True) as member:
                    dumped[label] = tables.dump(model, member)
            now = timezone.now().isoformat(timespec="seconds")
            manifest = Manifest(FORMAT_VERSION, __version__, now, sorted(applied_migrations()), dumped)
        archive.writestr(MANIFEST, json.dumps(asdict(manifest), indent=1))
        # Files are copied after the rows. A file is saved before the row that names it, so only one that
        # has been deleted with its row meanwhile is missed.
        for folder, storage in folders().items():
            for name in names_in(storage):
                with (
                    suppress(FileNotFoundError),  # Deleted since it was listed.
                    storage.open(name) as file,
                    archive.open(f"{folder}/{name}", "w", force_zip64=True) as member,
                ):
                    shutil.copyfileobj(file, member)
    return manifest


def lost_files() -> list[str]:
    """Return the names of the files that the catalogue's rows refer to, and that the storage does not have."""
    in_use = {
        name
        for model in tables.lasting_models(apps).values()
        for field in model._meta.concrete_fields
        if isinstance(field, FileField)
        for name in model._base_manager.exclude(**{field.name: ""}).values_list(field.name, flat=True)
    }
    return sorted(in_use.difference(names_in(default_storage)))


def damaged_files() -> list[str]:
    """Return a sentence for each stored PDF that no longer has the size and hash with which it was attached."""
    faults = []
    for name, size, digest in PdfContents.objects.order_by("id").values_list("file_name", "size", "digest"):
        with suppress(FileNotFoundError), default_storage.open(name) as file:
            if file.size != size:
                faults.append(f"The file {name} is damaged: it has {file.size:,} bytes, and should have {size:,}.")
            elif hashlib.file_digest(file, "sha256").hexdigest() != digest:
                faults.append(f"The file {name} is damaged: its contents have changed.")
    return faults


def back_up_in_data_folder(name: str) -> Path:
    settings.BACKUP_DIR.mkdir(parents=True, exist_ok=True)
    target: Path = settings.BACKUP_DIR / f"{name}.zip"
    back_up(target)
    return target


def make_daily_backup() -> None:
    """Make today's backup, if daily backups are on, and only then delete the oldest ones."""
    name = f"daily-{timezone.localdate()}"
    # After a restore this runs a second time, and must not replace the backup that has the later work.
    if not settings.DAILY_BACKUPS or (settings.BACKUP_DIR / f"{name}.zip").exists():
        return
    back_up_in_data_folder(name)
    if faults := damaged_files():
        logger.warning("%s Older backups may have it whole, so none was deleted.", " ".join(faults))
        return
    lost = lost_files()
    for file in lost:
        logger.warning("The file %s is lost. A backup that has it is not deleted.", file)
    for old in sorted(settings.BACKUP_DIR.glob("daily-????-??-??.zip"))[: -settings.DAILY_BACKUPS]:
        if not (lost and _has_one_of(old, lost)):
            old.unlink()


def _has_one_of(backup: Path, files: list[str]) -> bool:
    with suppress(BadZipFile), ZipFile(backup) as archive:
        return not {f"files/{name}" for name in files}.isdisjoint(archive.namelist())
    return False
