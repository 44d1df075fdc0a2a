from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.template.defaultfilters import filesizeformat, pluralize

from catalog.operations.backups.archive import is_archive
from catalog.operations.backups.folders import names_in
from catalog.operations.backups.making import back_up, damaged_files, lost_files
from catalog.operations.catalogue import open_to_read


class Command(BaseCommand):
    help = "Write everything, attachments included, into one archive. The site can stay in use."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="the archive to write, such as pubshelf.zip")

    def handle(self, *, file: Path, **options: Any) -> None:
        open_to_read()
        _check_target(file)
        lost, has_no_file = lost_files(), not any(names_in(default_storage))
        if lost and has_no_file and connection.vendor != "sqlite":  # The data folder is probably the wrong one.
            raise CommandError(
                f"None of the catalogue's files is there, such as {lost[0]}. "
                "Set PUBSHELF_DATA_DIR or PUBSHELF_STORAGE as for the server."
            )
        papers = back_up(file).tables["catalog.paper"].rows
        for name in lost:
            self.stderr.write(f"The file {name} is lost, so it is not in the archive.")
        for fault in damaged_files():
            self.stderr.write(f"{fault} The archive has it as it is now, so keep your earlier backups.")
        self.stdout.write(
            f"Backed up {papers:,} paper{pluralize(papers)} to {file} ({filesizeformat(file.stat().st_size)})"
        )


def _check_target(file: Path) -> None:
    if not file.parent.is_dir():
        raise CommandError(f"There is no folder {file.parent}.")
    if file.resolve().is_relative_to(settings.MEDIA_ROOT):
        raise CommandError(f"{file} is among the files to be backed up. Choose another folder.")
    if file.is_dir():
        raise CommandError(f"{file} is a folder. Give the archive's name too, as in {file / 'pubshelf.zip'}.")
    if file.exists() and not (file.is_file() and (file.stat().st_size == 0 or is_archive(file))):
        raise CommandError(f"{file} exists and is not an earlier archive. Choose another name.")
