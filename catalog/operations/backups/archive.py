"""The format: a zip file of `manifest.json`, `tables/<model>.jsonl`, `files/`, `templates/` and `locale/`."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from zipfile import BadZipFile, ZipFile

from django.core.management import CommandError

from catalog.operations.catalogue import are_from_newer_release
from catalog.store.tables import Table

FORMAT_VERSION = 1
MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Manifest:
    """An archive's table of contents, with the release and the migrations that it was made with."""

    format_version: int
    pubshelf_version: str
    made_at: str
    migrations: list[tuple[str, str]]  # They tell a later release what the tables meant.
    tables: dict[str, Table]


def table_file(label: str) -> str:
    return f"tables/{label}.jsonl"


def is_archive(path: Path) -> bool:
    """Tell whether a file is a Pubshelf backup, by its table of papers. Other zip files may have a manifest too."""
    try:
        with ZipFile(path) as archive:
            return table_file("catalog.paper") in archive.namelist()
    except BadZipFile:
        return False


@contextmanager
def checked_archive(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    """Open an archive and yield it with its manifest. It is read in full first, to find damage before any change."""
    try:
        archive = ZipFile(path)
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from error
    except BadZipFile as error:
        raise CommandError(f"{path} is not a Pubshelf backup, or is cut short.") from error
    with archive:
        names = archive.namelist()
        if MANIFEST not in names:
            raise CommandError(f"{path} is not a Pubshelf backup: it has no {MANIFEST}.")
        try:
            if damaged := archive.testzip():
                raise BadZipFile(f"the checksum of {damaged} is wrong")
            manifest = _manifest(archive)
            if missing := {table_file(label) for label in manifest.tables}.difference(names):
                raise BadZipFile(f"{min(missing)} is missing")
            for name in map(PureWindowsPath, names):  # Windows paths are stricter, since either slash separates.
                if name.anchor or ".." in name.parts:
                    raise BadZipFile(f"{name.as_posix()} lies outside it")
        except (BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
            raise CommandError(f"{path} is damaged: {error}. Nothing was changed.") from error
        yield archive, manifest


def _manifest(archive: ZipFile) -> Manifest:
    too_new = CommandError(f"{archive.filename} was made by a newer release. Upgrade Pubshelf to restore it.")
    try:
        found = json.loads(archive.read(MANIFEST))
        if found["format_version"] > FORMAT_VERSION:
            raise too_new
        found["migrations"] = [(app, name) for app, name in found["migrations"]]
        found["tables"] = {label: Table(**table) for label, table in found["tables"].items()}
        manifest = Manifest(**found)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise BadZipFile(f"its {MANIFEST} is not a backup's") from error
    if are_from_newer_release(set(manifest.migrations)):
        raise too_new
    return manifest
