import sys
from typing import Any

from django.core.management import BaseCommand

from catalog import tasks
from catalog.following.results import last_results
from catalog.models import Offer
from catalog.operations.catalogue import open_catalogue


class Command(BaseCommand):
    help = "Check the followed sources now, and fill the inbox."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        open_catalogue()
        tasks.daily_sync.call()
        results = last_results()
        if not results:
            self.stdout.write("Nothing is followed. Add a source in the admin, under Inbox.")
            return
        for result in results:
            has_failed = bool(result.subscription.error)
            line = " ".join([f"{result.label}:", result.summary, *(() if has_failed else result.subscription.warnings)])
            # Control characters from a source must not reach the terminal.
            printable = "".join(character if character.isprintable() else " " for character in line)
            (self.stderr if has_failed else self.stdout).write(printable)
        self.stdout.write(f"In the inbox: {Offer.objects.count():,}.")
        if failed := sum(bool(result.subscription.error) for result in results):
            sys.exit(1 if failed < len(results) else 2)
