"""What the commands that import have in common: progress, the report and the exit status."""

import gc
import json
import sys
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from catalog.formats.reading import ImportTooLargeError
from catalog.importing.choices import Choices
from catalog.importing.inputs import Inputs
from catalog.importing.report import Report
from catalog.importing.running import dry_run, import_now
from catalog.operations.catalogue import open_catalogue
from catalog.runtime.garbage import without_collecting

SOME_FAILED, NOTHING_READ = 1, 2
MAX_NOTES_SHOWN = 30
HOW_TO_UNDO = " To take it back: pubshelf undo "


class ImportingCommand(BaseCommand):
    """The base of `import` and `add`. A subclass says in `inputs` what to import."""

    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="report what would happen, and change nothing")
        parser.add_argument("--json", action="store_true", help="print the whole report as JSON")

    def inputs(self, **options: Any) -> Inputs:
        raise NotImplementedError

    def choices(self, **options: Any) -> Choices:
        return Choices()

    @without_collecting()
    def handle(self, *args: Any, **options: Any) -> None:
        open_catalogue(create=True)
        choices, inputs = self.choices(**options), self.inputs(**options)
        tqdm.monitor_interval = 0  # With tqdm's monitor thread running, the import could not fork a helper.
        with tqdm(total=100, disable=None, leave=False, bar_format="{desc} {bar} {percentage:3.0f}%") as bar:

            def progress(stage: str, done: float) -> None:
                bar.n = round(100 * done)
                bar.set_description_str(stage)

            try:
                run = dry_run if options["dry_run"] else import_now
                report = run(inputs, choices=choices, progress=progress)
            except ImportTooLargeError as error:
                raise CommandError(str(error), returncode=NOTHING_READ) from error
        gc.freeze()  # A search for garbage on the way out would only delay the end.
        if options["json"]:
            self.stdout.write(json.dumps(report.as_printed()))
        else:
            self._summarise(report, options["verbosity"])
        if not report.has_anything_to_apply:
            sys.exit(NOTHING_READ)
        if report.counts["failed"]:
            sys.exit(SOME_FAILED)

    def _summarise(self, report: Report, verbosity: int) -> None:
        """Print the report's summary, with every failure and the first MAX_NOTES_SHOWN other notes."""
        lines, others = list(report.notes), 0
        for row in report.records:
            if row["messages"] and row["outcome"] != "failed":
                others += 1
            if row["messages"] and (row["outcome"] == "failed" or others <= MAX_NOTES_SHOWN or verbosity > 1):
                place = f"{row['file']}:{row['line']}" if row["line"] else row["file"]
                lines.append(" ".join(filter(None, (place, row["key"], f"({row['outcome']}):", *row["messages"]))))
        if others > MAX_NOTES_SHOWN and verbosity <= 1:
            lines.append(f"… and notes on {others - MAX_NOTES_SHOWN:,} more records. Use -v 2 or --json to see them.")
        if report.unused_fields:
            fields = ", ".join(f"{field['name']} ({field['count']:,})" for field in report.unused_fields[:15])
            lines.append(f"Unknown fields, kept private unless the site settings say otherwise: {fields}.")
        if report.gone:
            lines.append(f"{len(report.gone):,} papers have gone from their source. The admin's preview can hide them.")
        if report.effects:
            lines.append(" ".join(report.effects))
        if report.id is None:
            lines.append(f"Dry run: {report.summary}. Nothing was changed.")
        elif not report.has_anything_to_apply:
            lines.append("Nothing could be read, so nothing was changed.")
        else:
            lines.append(f"Imported: {report.summary}.{HOW_TO_UNDO}{report.id}")
        for line in lines:  # Control characters from a file must not reach the terminal.
            self.stdout.write("".join(character if character.isprintable() else " " for character in line))
