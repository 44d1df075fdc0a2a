from typing import Any

from django.core.management.commands import migrate

from catalog.operations.catalogue import migrating


class Command(migrate.Command):
    help = "Create a catalogue, or bring an older one up to date. Other commands do the latter when they need to."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        with migrating():
            super().handle(*args, **options)
