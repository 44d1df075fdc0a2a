"""Replaces the catalogue with an archive, either completely or not at all."""

import uuid
from pathlib import Path
from zipfile import ZipFile

from django.apps import apps
from django.apps.registry import Apps
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command, load_command_class
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from catalog.importing.jobs import UNDER_WAY
from catalog.models import Catalogue, ChangeSet, ImportJob, Paper, User
from catalog.operations.catalogue import location, open_catalogue
from catalog.store import datestamps, derived, tables
from catalog.store.import_files import take_keys_out_of_file_names
from catalog.store.locks import exclusively
from catalog.store.pdfs import read_new_attachments
from catalog.store.pictures import clean_stored_pictures

from .archive import Manifest, checked_archive, table_file
from .folders import begin_staging, folders, names_in, settle_staged_files, stage
from .making import back_up_in_data_folder


def restore(path: Path, *, force: bool) -> Path | None:
    """Restore an archive. Return the path of a backup of the catalogue that it replaced, if there was one."""
    with checked_archive(path) as (archive, manifest):
        open_catalogue(create=True)
        replaced = None
        if any(model._base_manager.exists() for model in (Paper, ChangeSet, User)):
            if not force:
                raise CommandError(f"There is a catalogue in {location()} already. To replace it, add --force.")
            replaced = back_up_in_data_folder(f"before-restore-{timezone.localtime():%Y%m%d-%H%M%S}")
        try:
            with exclusively("migration"):
                _replace(archive, manifest, _other_files(archive) if replaced else {})
        except (ValueError, TypeError, ValidationError, IntegrityError, DataError) as error:
            raise CommandError(f"{path} cannot be restored, and nothing was changed: {error}") from error
    clean_stored_pictures()
    read_new_attachments()
    take_keys_out_of_file_names()
    return replaced


def _replace(archive: ZipFile, manifest: Manifest, outdated: dict[str, list[str]]) -> None:
    """Stage the files, commit the rows, and swap the files in. After a kill, the next command settles the files."""
    instance = uuid.uuid4()
    try:
        begin_staging(str(instance), outdated)
        for folder, storage in folders().items():
            for name in _names(archive, folder):
                with archive.open(f"{folder}/{name}") as member:
                    stage(storage, name, member)
        # SQLite migrates inside a transaction only if its checks were switched off before it began.
        with connection.constraint_checks_disabled(), transaction.atomic():
            Catalogue.objects.select_for_update().first()  # This waits for other writers, and locks them out.
            with datestamps.across_restore():
                _replace_rows(archive, manifest)
            Catalogue.objects.update_or_create(pk=1, defaults={"instance": instance, "changed_at": timezone.now()})
    finally:
        settle_staged_files()


def _replace_rows(archive: ZipFile, manifest: Manifest) -> None:
    for model in tables.all_models(apps):
        tables.empty(model)
    connection.check_constraints()  # PostgreSQL alters no table that has checks pending.

    models = tables.lasting_models(_migrate_back(manifest))
    if differing := models.keys() ^ manifest.tables.keys():
        raise ValueError(f"its tables are not those of its migrations ({', '.join(sorted(differing))})")
    for label, model in models.items():
        tables.empty(model)  # The migrations may have added rows.
        with archive.open(table_file(label)) as lines:
            tables.load(model, manifest.tables[label], lines)
    connection.check_constraints()

    ContentType.objects.clear_cache()
    call_command(load_command_class("django.core", "migrate"), verbosity=0, skip_checks=True)
    derived.rebuild()
    ImportJob.objects.filter(state__in=UNDER_WAY).update(
        state=ImportJob.State.INTERRUPTED, message="This import was under way when the backup was made."
    )


def _migrate_back(manifest: Manifest) -> Apps:
    """Give the empty tables the shape that the archive's had. Its rows are then upgraded as a database's would be."""
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    archived = set(manifest.migrations) & graph.nodes.keys()
    superseded = {parent.key for key in archived for parent in graph.node_map[key].parents if parent.key[0] == key[0]}
    newest = sorted(archived - superseded)
    executor.migrate(newest)
    return executor.loader.project_state(newest).apps


def _other_files(archive: ZipFile) -> dict[str, list[str]]:
    """Return the stored files that the archive does not have, by folder."""
    return {
        folder: sorted(set(names_in(storage)).difference(_names(archive, folder)))
        for folder, storage in folders().items()
    }


def _names(archive: ZipFile, folder: str) -> list[str]:
    names = [member.filename for member in archive.infolist() if not member.is_dir()]
    return [name.removeprefix(f"{folder}/") for name in names if name.startswith(f"{folder}/")]
