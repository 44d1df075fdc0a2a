from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from catalog.following.inbox import refill
from catalog.operations.catalogue import open_catalogue
from catalog.store.undoing import CannotUndoError, undo


class Command(BaseCommand):
    help = "Take back an import, merge, split, edit or deletion. Taking back an undo makes the change again."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "id", type=int, metavar="ID", help="the number that the import printed, or the history shows"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        open_catalogue()
        try:
            done = undo(options["id"])
        except CannotUndoError as error:
            raise CommandError(str(error)) from error
        self.stdout.write(done.summary)
        if not done.is_redo:
            self.stdout.write(f"To make the change again: pubshelf undo {done.pk}")
        refill()  # Offers whose acceptance or rejection was undone return to the inbox.
