import sys
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from catalog.bibliography.limits import BadValueError
from catalog.formats.reading import ImportTooLargeError, InputFile
from catalog.formats.table import READABLE
from catalog.importing.choices import EVERY_SOURCE, Choices
from catalog.importing.inputs import STANDARD_INPUT, Inputs
from catalog.importing.owners import parse_owner
from catalog.importing.unpacking import Unpacked
from catalog.management.importing import NOTHING_READ, ImportingCommand


class Command(ImportingCommand):
    help = "Import bibliography files and PDFs, all in one change that `undo` can take back."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "files", nargs="+", metavar="FILE", help="a file, a folder, a zip archive, or - for standard input"
        )
        parser.add_argument("--format", choices=READABLE, default="", help="do not recognise the format by content")
        parser.add_argument("--encoding", default="", help="for text that is not UTF-8, UTF-16 or Windows-1252")
        parser.add_argument("--owner", metavar="NAME", help="the person whom a Hugo site's papers call “admin”")
        parser.add_argument("--public-pdfs", action="store_true", help="let visitors see the PDFs that are attached")

    def inputs(self, **options: Any) -> Inputs:
        unpacked = Unpacked(are_several=len(options["files"]) > 1)
        try:
            for name in options["files"]:
                if name == "-":
                    unpacked.add_file(InputFile(STANDARD_INPUT, sys.stdin.buffer.read()))
                else:
                    unpacked.add_path(Path(name))
        except ImportTooLargeError as error:
            raise CommandError(str(error), returncode=NOTHING_READ) from error
        return Inputs(unpacked.files, unpacked.batches(), options["format"], options["encoding"])

    def choices(self, **options: Any) -> Choices:
        choices = Choices(pdfs_are_public=options["public_pdfs"])
        if options["owner"] is None:
            return choices
        try:
            parse_owner(options["owner"])
        except BadValueError as error:
            raise CommandError(f"--owner: {error}", returncode=NOTHING_READ) from error
        choices.owners[EVERY_SOURCE] = options["owner"]
        return choices
