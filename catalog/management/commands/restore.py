from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand
from django.template.defaultfilters import pluralize

from catalog.models import Paper
from catalog.operations.backups.restoring import restore
from catalog.operations.catalogue import location


class Command(BaseCommand):
    help = "Bring back a catalogue from an archive that `backup` wrote."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="the archive")
        parser.add_argument("--force", action="store_true", help="replace the catalogue that is there")

    def handle(self, *, file: Path, force: bool, **options: Any) -> None:
        replaced = restore(file, force=force)
        papers = Paper.objects.count()
        self.stdout.write(f"Restored {papers:,} paper{pluralize(papers)} to {location()}")
        if replaced:
            self.stdout.write(f"The catalogue that was there is kept in {replaced}")
