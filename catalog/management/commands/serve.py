import signal
from argparse import ArgumentParser
from importlib.resources import files
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand
from django.db import connection

from catalog.operations import links
from catalog.operations.catalogue import open_catalogue
from catalog.operations.server import listen, web_server
from catalog.operations.supervisor import supervised_worker

_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Command(BaseCommand):
    help = "Run the site and its background work."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
        parser.add_argument("--port", default=8000, type=int, help="the port to listen on (default: %(default)s)")
        parser.add_argument("--examples", action="store_true", help="put five papers into a brand-new catalogue")

    def handle(self, *, host: str, port: int, examples: bool, **options: Any) -> None:
        # The port is opened first, so that one in use does not leave a new catalogue without its examples.
        with listen(host, port) as listener:
            if open_catalogue(create=True) and examples:
                _import_examples()
            name = _EVERY_ADDRESS.get(host, host)
            name = f"[{name}]" if ":" in name else name
            settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, name]
            server = web_server(listener)
            # Waitress takes an interrupt as the order to finish its requests and return.
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            with supervised_worker():
                self._announce(settings.BASE_URL or f"http://{name}:{listener.getsockname()[1]}/", host)
                connection.close()
                server.run()

    def _announce(self, site_url: str, host: str) -> None:
        self.stdout.write(f"Pubshelf is at {site_url}")
        if host in _EVERY_ADDRESS and not settings.BASE_URL:
            self.stdout.write("To be reached from other machines, set PUBSHELF_BASE_URL to the address that they use.")
        if not links.has_administrator():
            self.stdout.write("Create the first administrator with this link, which works once and for a day:")
            self.stdout.write(f"  {links.first_administrator_link(site_url)}")
        self.stdout.flush()


def _import_examples() -> None:
    # Imported late: most starts need none of the readers.
    from catalog.formats.reading import InputFile
    from catalog.importing.running import import_files

    paths = sorted((files("catalog") / "examples").iterdir(), key=lambda path: path.name)
    import_files(
        [InputFile(path.name, path.read_bytes()) for path in paths if path.name.endswith(".txt")], is_examples=True
    )
