import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from catalog.building.folder import BuildError
from catalog.building.launching import run_pubshelf
from catalog.management.importing import HOW_TO_UNDO, NOTHING_READ
from catalog.operations.catalogue import open_catalogue


class Command(BaseCommand):
    help = "Write the public site as plain files, for any web space."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("out", metavar="OUT", type=Path, help="the folder to write into")
        parser.add_argument(
            "files", metavar="FILE", nargs="*", help="build from these files, and not from the catalogue"
        )
        parser.add_argument("--base-url", metavar="URL", help="the site's public address. Default: PUBSHELF_BASE_URL")

    def handle(self, *args: Any, out: Path, files: list[str], base_url: str | None, **options: Any) -> None:
        changes = {"PUBSHELF_BASE_URL": base_url} if base_url else {}
        if base_url and not base_url.startswith(("https://", "http://")):
            raise CommandError("--base-url must start with https://, as in https://example.org/papers/.", returncode=2)
        if files:
            sys.exit(_build_from_files(out, files, changes))
        if changes:
            sys.exit(_build_elsewhere(out, changes))
        self._build(out)

    def _build(self, out: Path) -> None:
        from catalog.building.site import build_site  # Other commands and `--help` need not wait for all the views.

        open_catalogue()
        try:
            count = build_site(out)
        except BuildError as error:
            raise CommandError(str(error), returncode=2) from error
        self.stdout.write(f"Wrote {count:,} files to {out}.")
        if not settings.BASE_URL:
            self.stderr.write(
                "Feeds, the sitemap and the page for a wrong address need --base-url. The rest works anywhere."
            )


def _build_elsewhere(out: Path, changes: dict[str, str]) -> int:
    """Build in a process with other settings, and return the exit status. It is never 1, which means a built site."""
    return 2 if run_pubshelf("build", "--", out, changes=changes).returncode else 0


def _build_from_files(out: Path, files: list[str], changes: dict[str, str]) -> int:
    """Import the files into a scratch catalogue and build that. Return the exit status."""
    with TemporaryDirectory() as data:
        changes = changes | {"PUBSHELF_DATA_DIR": data, "DATABASE_URL": "", "PUBSHELF_STORAGE": ""}
        for group_file in (Path(name) for name in files if Path(name).name == "pubshelf.toml"):
            for own in (group_file.resolve().parent / name for name in ("templates", "locale")):
                if own.is_dir():
                    (Path(data) / own.name).symlink_to(own)
        imported = run_pubshelf("import", "--", *files, changes=changes, capture_output=True)
        # The scratch catalogue, and how to undo an import into it, are of no use to the reader.
        for line in (imported.stdout + imported.stderr).splitlines():
            if not line.startswith("Created a catalogue"):
                print(line.partition(HOW_TO_UNDO)[0], flush=True)
        if HOW_TO_UNDO not in imported.stdout:  # A crash has the same exit status as an import with a bad entry.
            return NOTHING_READ
        return _build_elsewhere(out, changes) or imported.returncode
