import sys
from typing import Any

from django.core.management import CommandError, CommandParser
from tqdm import tqdm

from catalog.importing.inputs import Inputs
from catalog.importing.lookups import looked_up
from catalog.management.importing import NOTHING_READ, ImportingCommand
from catalog.services.lookup import MAX_IDENTIFIERS, identifiers_in


class Command(ImportingCommand):
    help = "Look up DOIs and arXiv ids, and import them."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "identifiers", nargs="+", metavar="IDENTIFIER", help="a DOI, an arXiv id, its URL, or - for standard input"
        )

    def inputs(self, **options: Any) -> Inputs:
        text = "\n".join(sys.stdin.read() if given == "-" else given for given in options["identifiers"])
        identifiers = identifiers_in(text) or [
            item for line in text.splitlines() if line.strip() for item in identifiers_in(line) or [line]
        ]
        if not 0 < len(identifiers) <= MAX_IDENTIFIERS:
            raise CommandError(f"Give between 1 and {MAX_IDENTIFIERS:,} identifiers.", returncode=NOTHING_READ)
        with tqdm(total=1, desc="Looking up", disable=None, leave=False, bar_format="{desc} {bar}") as bar:

            def progress(stage: str, done: float) -> None:
                bar.update(done - bar.n)

            return Inputs(answers=looked_up(identifiers, progress))
