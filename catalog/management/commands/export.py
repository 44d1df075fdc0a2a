import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.http import QueryDict

from catalog.browsing.filters.filterset import BadFilterError
from catalog.browsing.filters.table import PARAMETERS
from catalog.operations.catalogue import open_to_read
from catalog.operations.files import write_safely
from catalog.publishing.errors import BadOptionError
from catalog.publishing.exports import BY_EXTENSION, EXPORT_FORMATS, export_matching
from catalog.publishing.group_file import group_file
from catalog.publishing.reports.options import OPTION_NAMES

# `more` and `find_author` get into a list page's URL from its facets.
_PARAMETERS = {*PARAMETERS, "page", "more", *OPTION_NAMES}


class Command(BaseCommand):
    help = "Write papers as the site exports them."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--format",
            choices=sorted([*EXPORT_FORMATS, "group"]),
            help="Default: what FILE's extension says, or else bibtex.",
        )
        parser.add_argument("--filter", default="", metavar="QUERY", help="A list page's query string.")
        parser.add_argument("--style", help="The CSL style of a docx, markdown or latex report. Default: apa.")
        parser.add_argument("--everything", action="store_true", help="Add hidden papers and private fields.")
        parser.add_argument("-o", "--output", metavar="FILE", help="Default: standard output.")

    def handle(self, *args: Any, **options: Any) -> None:
        open_to_read()
        target = Path(options["output"]) if options["output"] not in (None, "-") else None
        by_extension = BY_EXTENSION.get(target.suffix[1:].lower()) if target else None
        format_name = options["format"] or (by_extension.name if by_extension else "bibtex")
        is_group = format_name == "group" or (not options["format"] and target and target.suffix == ".toml")
        chunks = [group_file().encode()] if is_group else _papers(format_name, options)
        if target is None:
            sys.stdout.buffer.writelines(chunks)
            sys.stdout.buffer.flush()
            return
        try:
            write_safely(target, chunks)
        except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
            raise CommandError(f"Cannot write {target}: {error.strerror}.") from error


def _papers(format_name: str, options: dict[str, Any]) -> Iterable[bytes]:
    params = _query(options["filter"])
    if options["style"]:
        params["style"] = options["style"]
    try:
        return export_matching(params, format_name, everything=options["everything"], unlimited=True).chunks
    except (BadFilterError, BadOptionError) as error:
        raise CommandError(str(error)) from error


def _query(text: str) -> QueryDict:
    """Parse a filter. Unlike the site, refuse unknown parameters, since a typo would export every paper."""
    params = QueryDict(text.removeprefix("?"), mutable=True)
    if unknown := [name for name in params if name.removeprefix("find_") not in _PARAMETERS]:
        raise CommandError(
            f"There is no filter “{unknown[0]}”. Give only a query string, such as author=ilka-marsland&from=2020."
        )
    return params
