"""`python -m tests.messages` gathers the marked texts into `locale/`, and compiles each translation there."""

import os
import subprocess
import sys

from tests.processes import ROOT

_LEFT_OUT = ("tests", "benchmarks", "static", "pubshelf-data", "templates/admin")


def django_admin(folder, *arguments):
    """Without Pubshelf's settings, by which Django would write into the data folder."""
    environment = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    subprocess.run([sys.executable, "-m", "django", *arguments], cwd=folder, env=environment, check=True)


def gather(folder):
    options = "--all --keep-pot --no-obsolete --add-location=file --extension=py,html,txt,js".split()
    django_admin(folder, "makemessages", *options, *(f"--ignore={name}" for name in _LEFT_OUT))


if __name__ == "__main__":
    gather(ROOT)
    django_admin(ROOT, "compilemessages", "--ignore=.*", "--ignore=pubshelf-data")
