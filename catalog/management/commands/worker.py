import signal
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from catalog.operations.catalogue import open_catalogue
from catalog.operations.supervisor import end_with_supervisor
from catalog.operations.worker import work


class Command(BaseCommand):
    help = "Do the background work alone, beside web processes that are run some other way."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)

    def handle(self, *, supervised: bool, **options: Any) -> None:
        if supervised:
            end_with_supervisor()
        # As an exception, Ctrl-C would fail the running task and leave the worker alive.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        open_catalogue()
        work()
