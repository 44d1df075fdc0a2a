"""The `pubshelf` command, which runs management commands on the catalogue and explains machine faults plainly."""

import gc
import io
import os
import signal
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError, ManagementUtility, get_commands
from django.db import DatabaseError

from catalog import __version__
from catalog.operations.faults import fault_behind
from catalog.runtime.frames import with_room_for_frames

_NEED_NO_CATALOGUE = set(
    "check collectstatic compilemessages diffsettings findstatic makemessages makemigrations optimizemigration "
    "sendtestemail spectacular squashmigrations startapp startproject test".split()
)


class Pubshelf(ManagementUtility):
    """Django's command dispatcher, with shorter help, which opens the catalogue before Django's own commands."""

    def fetch_command(self, subcommand: str) -> BaseCommand:
        self._insist_on_settings()
        command = super().fetch_command(subcommand)
        gc.freeze()  # Objects from start-up live for good, so the garbage collector need not scan them.
        gc.enable()
        wants_help = self.argv[1] == "help" or {"-h", "--help"}.intersection(self.argv)
        # Pubshelf's own commands open the catalogue themselves, since some of them may create it.
        if get_commands()[subcommand] != "catalog" and subcommand not in _NEED_NO_CATALOGUE and not wants_help:
            from catalog.operations.catalogue import open_catalogue

            open_catalogue()
        return command

    def main_help_text(self, commands_only: bool = False) -> str:
        self._insist_on_settings()
        if commands_only:
            return super().main_help_text(commands_only)
        names = sorted(name for name, app in get_commands().items() if app == "catalog")
        lines = [f"  {name:<12}{ManagementUtility.fetch_command(self, name).help}" for name in names]
        more = "`pubshelf COMMAND --help` says more. Django's commands work too: see `pubshelf help --commands`."
        return "\n".join(["Usage: pubshelf COMMAND", "", *lines, "", more])

    def _insist_on_settings(self) -> None:
        """Raise any error from loading the settings. Django would hide it, and fail later for another reason."""
        if self.settings_exception:
            raise self.settings_exception


def main() -> None:
    gc.disable()  # `fetch_command` turns it on again once the command is loaded.
    gc.set_threshold(20_000)  # A page makes thousands of objects, and hardly any garbage.
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A terminal without accents must not end an import's report.
    if sys.argv[1:] in (["--version"], ["version"]):
        print(__version__)
        return
    try:
        with_room_for_frames(Pubshelf().execute)()
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:  # As in `pubshelf export | head`. Python flushes once more on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (CommandError, ImproperlyConfigured, DatabaseError, OSError) as error:
        if "--traceback" in sys.argv:
            raise
        fault = fault_behind(error)
        print(f"{fault.message} ({error})" if fault else f"{type(error).__name__}: {error}", file=sys.stderr)
        sys.exit(2)  # For `import`, 1 would say that most records went in.
