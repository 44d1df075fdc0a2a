from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from zipfile import is_zipfile

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.template.defaultfilters import filesizeformat, pluralize

from catalog.operations.backups.making import back_up
from catalog.operations.catalogue import open_catalogue


class Command(BaseCommand):
    help = "Write everything, attachments included, into one archive. The site can stay in use."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="the archive to write, such as pubshelf.zip")

    def handle(self, *, file: Path, **options: Any) -> None:
        open_catalogue()
        if not file.parent.is_dir():
            raise CommandError(f"There is no folder {file.parent}.")
        if file.resolve().is_relative_to(settings.MEDIA_ROOT):
            raise CommandError(f"{file} is among the files to be backed up. Choose another folder.")
        if file.is_dir():
            raise CommandError(f"{file} is a folder. Give the archive's name too, as in {file / 'pubshelf.zip'}.")
        if file.exists() and not (file.is_file() and (is_zipfile(file) or file.stat().st_size == 0)):
            raise CommandError(f"{file} exists and is not an earlier archive. Choose another name.")
        papers = back_up(file).tables["catalog.paper"].rows
        self.stdout.write(
            f"Backed up {papers:,} paper{pluralize(papers)} to {file} ({filesizeformat(file.stat().st_size)})"
        )
