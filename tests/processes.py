"""The real `pubshelf` command and server, in a scratch folder.

shelf = Installation.with_catalogue(tmp_path)
shelf.run("import", path).stdout
with shelf.serving() as server:
    server.get("/").text
"""

import atexit
import functools
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = [sys.executable, str(ROOT / "manage.py")]
PASSWORD = "a long enough password"
EXAMPLES = sorted((ROOT / "catalog" / "examples").glob("*.txt"))


def wait_until(condition, seconds=60):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def submit(client, url, files=None, **fields):
    """Opens a page with an httpx client and posts its form, as a browser would."""
    page = client.get(url, follow_redirects=True).raise_for_status()
    fields["csrfmiddlewaretoken"] = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1]
    origin = f"{page.url.scheme}://{page.url.netloc.decode()}"
    return client.post(page.url, data=fields, files=files, headers={"Origin": origin})


def log_in(client, first_administrator_link):
    response = submit(client, first_administrator_link, username="ada", password1=PASSWORD, password2=PASSWORD)
    assert response.status_code == 302, response.text
    return response


class Server:
    def __init__(self, process, port, log_file):
        self.process, self.port, self._log_file = process, port, log_file
        self.url = f"http://127.0.0.1:{port}"
        self.client = httpx.Client(base_url=self.url, trust_env=False, timeout=60)
        self.get = self.client.get

    @property
    def log(self):
        return self._log_file.read_text()

    @property
    def first_administrator_link(self):
        return re.search(r"http\S+first-administrator\S+", self.log)[0]

    def is_up(self):
        assert self.process.poll() is None, self.log
        with suppress(httpx.TransportError):
            return self.get("/healthz").status_code == 200
        return False


class Installation:
    """A folder to run `pubshelf` in, with no catalogue yet. Keyword arguments are environment variables."""

    def __init__(self, home, program=PROGRAM, **variables):
        self.home, self.program = Path(home), program
        self.home.mkdir(parents=True, exist_ok=True)
        self.data = self.home / "data"
        self.database = self.data / "catalogue.sqlite3"
        ours = ("PUBSHELF_", "DJANGO_", "DATABASE_URL")
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.environment |= {"PUBSHELF_DATA_DIR": str(self.data), **variables}

    @classmethod
    def with_catalogue(cls, home, **variables):
        """An empty one, on SQLite. It is copied, which is quicker than migrating."""
        installation = cls(home, **variables)
        shutil.copytree(_empty_data_folder(), installation.data)
        return installation

    def run(self, *arguments, status=0, **options):
        """Waits for the command and checks its exit status, unless `status` is None."""
        done = subprocess.run(
            **self._call(arguments),
            capture_output=True,
            encoding="utf-8",
            timeout=options.pop("timeout", 120),
            **options,
        )
        assert status in (None, done.returncode), f"exit status {done.returncode}: {done.stderr}"
        return done

    def python(self, code):
        """Runs code with the models imported, and returns what it prints."""
        return self.run("shell", "--verbosity=0", "--command", code).stdout.strip()

    @contextmanager
    def running(self, *arguments, **options):
        """The command as a `Popen`, which is ended on the way out."""
        with subprocess.Popen(**self._call(arguments), encoding="utf-8", **options) as process:
            try:
                yield process
            finally:
                process.terminate()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(15)
                process.kill()

    @contextmanager
    def serving(self, *arguments, port=None):
        port = port or free_port()
        log_file = self.home / f"serve-{port}.log"
        with (
            log_file.open("w") as log,
            self.running("serve", "--port", port, *arguments, stdout=log, stderr=log) as process,
        ):
            server = Server(process, port, log_file)
            with server.client:
                wait_until(server.is_up)
                yield server

    def _call(self, arguments):
        return {"args": [*self.program, *map(str, arguments)], "env": self.environment, "cwd": self.home}


@functools.cache
def _empty_data_folder():
    installation = Installation(tempfile.mkdtemp(prefix="pubshelf-empty-"))
    atexit.register(shutil.rmtree, installation.home, ignore_errors=True)
    installation.run("migrate")
    return installation.data
