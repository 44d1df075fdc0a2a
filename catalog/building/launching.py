"""Building in a process of its own, since Django's settings fix the base URL and the data folder for a process."""

import os
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.conf import settings

from catalog.operations.files import whole_or_not_at_all

from .folder import MANIFEST, BuildError


def run_pubshelf(*arguments: object, changes: Mapping[str, str], **options: Any) -> "subprocess.CompletedProcess[str]":
    """Run a `pubshelf` command with some environment variables changed."""
    command = [sys.executable, "-P", "-c", "from config.cli import main; main()", *map(str, arguments)]
    places = os.pathsep.join(filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]))
    return subprocess.run(
        command, env={**os.environ, "PYTHONPATH": places, **changes}, text=True, check=False, **options
    )


def zip_path() -> Path:
    return Path(settings.DATA_DIR) / "site.zip"


def build_zip(base_url: str) -> None:
    """Build the site for a base URL into the data folder's zip, or raise BuildError."""
    with TemporaryDirectory() as scratch:
        site = Path(scratch) / "site"
        changes = {"PUBSHELF_BASE_URL": base_url, "PUBSHELF_DATA_DIR": str(settings.DATA_DIR)}
        done = run_pubshelf("build", site, changes=changes, capture_output=True)
        if done.returncode:
            raise BuildError(done.stderr.strip().rpartition("\n")[2].removeprefix("CommandError: "))
        (site / MANIFEST).unlink()
        with whole_or_not_at_all(zip_path()) as draft:
            shutil.copyfile(shutil.make_archive(str(site), "zip", site), draft)
