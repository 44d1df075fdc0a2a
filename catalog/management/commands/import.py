import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from catalog.formats.contract import failure
from catalog.formats.reading import ImportTooLargeError, InputFile, refuse_oversize
from catalog.formats.table import READABLE
from catalog.importing.group.pictures import pictures_named_in
from catalog.importing.inputs import STANDARD_INPUT, Inputs
from catalog.importing.plan import Batch
from catalog.management.importing import NOTHING_READ, ImportingCommand


class Command(ImportingCommand):
    help = "Import bibliography files, all in one change that `undo` can take back."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "files", nargs="+", metavar="FILE", help="a file, a folder of files, or - for standard input"
        )
        parser.add_argument("--format", choices=READABLE, default="", help="do not recognise the format by content")
        parser.add_argument("--encoding", default="", help="for text that is not UTF-8, UTF-16 or Windows-1252")

    def inputs(self, **options: Any) -> Inputs:
        paths = [path for name in options["files"] for path in _paths(name)]
        try:
            refuse_oversize(sum(path.stat().st_size for path in paths if path.is_file()))
        except ImportTooLargeError as error:
            raise CommandError(str(error), returncode=NOTHING_READ) from error
        files, unreadable = [], []
        for path in paths:
            try:
                files.append(InputFile(STANDARD_INPUT, sys.stdin.buffer.read()) if str(path) == "-" else _read(path))
                files += pictures_named_in(path, files[-1])
            except OSError as error:
                unreadable.append(Batch(path.name, [failure(f"{path} cannot be read: {error.strerror}.")]))
        if not paths:
            raise CommandError("There are no files in that folder.", returncode=NOTHING_READ)
        return Inputs(files, unreadable, options["format"], options["encoding"])


def _paths(name: str) -> Iterator[Path]:
    path = Path(name)
    if name == "-" or not path.is_dir():
        yield path
    else:
        found = (file for file in sorted(path.rglob("*")) if file.is_file())
        yield from (file for file in found if not any(part.startswith(".") for part in file.relative_to(path).parts))


def _read(path: Path) -> InputFile:
    return InputFile(path.name, path.read_bytes())
