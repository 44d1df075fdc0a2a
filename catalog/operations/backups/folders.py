"""The files that a backup holds beside the rows, and how a restore swaps them in."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, Storage, default_storage

from catalog.models import Catalogue
from catalog.operations.files import UNFINISHED, whole_or_not_at_all

_STAGED = f"{UNFINISHED}restore/"  # It lies in each storage, so that its files can be moved and need not be copied.


def folders() -> dict[str, Storage]:
    """Return the storages to back up, by the name of their folder in the archive."""
    own = {name: FileSystemStorage(settings.DATA_DIR / name) for name in ("templates", "locale")}
    return {"files": default_storage, **own}


def names_in(storage: Storage, folder: str = "") -> Iterator[str]:
    """Yield the paths of all files in a storage's folder and its subfolders."""
    try:
        subfolders, files = storage.listdir(folder)
    except FileNotFoundError:  # Nothing has been saved yet.
        return
    yield from (folder + name for name in sorted(files))
    for name in sorted(subfolders):
        if not name.startswith(UNFINISHED):
            yield from names_in(storage, f"{folder}{name}/")


def _note() -> Path:
    """Return the file that, while files are staged, names their catalogue's instance and the files to delete."""
    return Path(settings.DATA_DIR) / "restoring"


def has_staged_files() -> bool:
    return _note().exists()


def begin_staging(instance: str, outdated: dict[str, list[str]]) -> None:
    """Record which instance of the catalogue the staged files belong to, and which files to delete with the swap."""
    with whole_or_not_at_all(_note()) as draft:
        draft.write_text(json.dumps({"instance": instance, "outdated": outdated}))


def stage(storage: Storage, name: str, content: IO[bytes]) -> None:
    """Save a file out of sight, until `settle_staged_files` gives it its name."""
    staged = storage.save(_STAGED + name, File(content))
    if isinstance(storage, FileSystemStorage):
        with Path(storage.path(staged)).open("rb+") as written:
            os.fsync(written.fileno())


def settle_staged_files() -> None:
    """Swap the staged files in if their rows were committed, and else delete them. It can be stopped and run again."""
    if not has_staged_files():
        return
    note = json.loads(_note().read_text())
    is_committed = note["instance"] == str(Catalogue.objects.values_list("instance", flat=True).first())
    for folder, storage in folders().items():
        for staged in list(names_in(storage, _STAGED)):
            if is_committed:
                _move(storage, staged, staged.removeprefix(_STAGED))
            storage.delete(staged)
        for name in note["outdated"].get(folder, ()) if is_committed else ():
            storage.delete(name)
        if isinstance(storage, FileSystemStorage):
            with suppress(FileNotFoundError):
                shutil.rmtree(storage.path(_STAGED))
    _note().unlink()


def _move(storage: Storage, staged: str, name: str) -> None:
    if isinstance(storage, FileSystemStorage):
        Path(storage.path(name)).parent.mkdir(parents=True, exist_ok=True)
        Path(storage.path(staged)).replace(storage.path(name))
        return
    storage.delete(name)  # Otherwise the storage would choose another name.
    with storage.open(staged) as file:
        storage.save(name, file)
