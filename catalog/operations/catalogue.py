"""Finding, creating and migrating the catalogue that a command works on."""

import gc
import pkgutil
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import CommandError, call_command, load_command_class
from django.db import OperationalError, connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from catalog import __version__
from catalog.store import search
from catalog.store.import_files import take_keys_out_of_file_names
from catalog.store.locks import exclusively
from catalog.store.pdfs import read_new_attachments
from catalog.store.pictures import clean_stored_pictures
from catalog.store.traits import refresh_all_traits

from .backups.folders import has_staged_files, settle_staged_files
from .files import whole_or_not_at_all
from .new_database import set_up_database

Migrations = set[tuple[str, str]]  # Each is an app label and a migration name.


def open_catalogue(*, create: bool = False) -> bool:
    """Make the catalogue ready for use, and say whether it is brand new."""
    applied = applied_migrations()
    if not create and not _holds_a_catalogue(applied):
        raise CommandError(
            f"There is no catalogue in {location()}. Set PUBSHELF_DATA_DIR or DATABASE_URL to where yours is, "
            "or start one with `pubshelf serve`."
        )
    _refuse_newer(applied)
    has_key = settings.SECRET_KEY_IS_GIVEN or settings.SECRET_KEY_FILE.exists()
    if has_key and applied >= known_migrations() and search.is_index_current() and not has_staged_files():
        _adopt_secret_key()
        return False
    with migrating() as is_new:
        if not connection.introspection.table_names():
            set_up_database(known_migrations())
        elif known_migrations() - applied_migrations():  # Else another process has done it while this one waited.
            call_command(load_command_class("django.core", "migrate"), verbosity=0, skip_checks=True)
    return is_new


def open_to_read() -> None:
    """Open the catalogue for a command that only reads, even if its disk is full."""
    try:
        open_catalogue()
        return
    except OperationalError as error:
        if not getattr(error.__cause__, "sqlite_errorname", "").startswith("SQLITE_IOERR_SHM"):
            raise
    gc.collect()  # Django leaves the failed connection open, and its lock with it.
    # SQLite's first connection makes a file to share with later ones. One that locks them out needs none.
    options = connection.settings_dict["OPTIONS"]
    options["init_command"] = f"PRAGMA locking_mode=EXCLUSIVE;{options['init_command']}"
    open_catalogue()


@contextmanager
def migrating() -> Iterator[bool]:
    """Wrap a migration with the data folder, lock, secret key and SQLite copy. Yield whether the catalogue is new."""
    settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    with exclusively("migration"):
        applied = applied_migrations()
        _refuse_newer(applied)
        if not settings.SECRET_KEY_IS_GIVEN and not settings.SECRET_KEY_FILE.exists():
            with whole_or_not_at_all(settings.SECRET_KEY_FILE) as draft:
                draft.write_text(settings.SECRET_KEY)
        _adopt_secret_key()
        is_new = not _holds_a_catalogue(applied)
        if not is_new and known_migrations() - applied:
            print(f"Upgrading the catalogue in {location()} to Pubshelf {__version__}.", file=sys.stderr)
            if connection.vendor == "sqlite":
                print(f"The database as it was is kept in {_copy_database()}", file=sys.stderr)
        yield is_new
        settle_staged_files()  # A restore may have been killed.
        clean_stored_pictures()
        if applied_migrations() >= known_migrations() and not search.is_index_current():
            refresh_all_traits()
            search.rebuild_index()
            read_new_attachments()
            take_keys_out_of_file_names()
        if is_new and _holds_a_catalogue(applied_migrations()):
            print(f"Created a catalogue in {location()}", file=sys.stderr)


def location() -> str:
    """Return where the database is, in words for a message."""
    name = connection.settings_dict["NAME"]
    return str(Path(name).parent) if connection.vendor == "sqlite" else f"the PostgreSQL database {name}"


def applied_migrations() -> Migrations:
    if connection.vendor == "sqlite":
        # Connecting would create the file and switch it to WAL, which must wait for the migration's lock.
        file = Path(connection.settings_dict["NAME"])
        if not file.exists() or not file.stat().st_size:
            return set()
    return set(MigrationRecorder(connection).applied_migrations())


def known_migrations() -> Migrations:
    """Return this release's migrations. They are found by file name, since loading them would slow every command."""
    return {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules([str(Path(app.path) / "migrations")])
    }


def are_from_newer_release(migrations: Migrations) -> bool:
    return _holds_a_catalogue(migrations - known_migrations())


def _holds_a_catalogue(migrations: Migrations) -> bool:
    return any(app == "catalog" for app, _ in migrations)


def _refuse_newer(applied: Migrations) -> None:
    if are_from_newer_release(applied):
        raise CommandError(
            f"The catalogue in {location()} has been used by a newer release than this one, {__version__}. "
            "Nothing was changed. Upgrade Pubshelf to open it."
        )


def _adopt_secret_key() -> None:
    """Read the secret key file again, since another process may have written it after the settings were loaded."""
    if not settings.SECRET_KEY_IS_GIVEN:
        settings.SECRET_KEY = settings.SECRET_KEY_FILE.read_text().strip()


def _copy_database() -> Path:
    settings.BACKUP_DIR.mkdir(exist_ok=True)
    target: Path = settings.BACKUP_DIR / f"before-{__version__}-{timezone.localtime():%Y%m%d-%H%M%S}.sqlite3"
    with whole_or_not_at_all(target) as draft, closing(sqlite3.connect(draft)) as copy:
        connection.connection.backup(copy)
    return target
