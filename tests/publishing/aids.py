import shutil
import subprocess

import pytest

from tests.shelf import author, change


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"not installed: {', '.join(missing)}")


def run(folder, *command, text=None):
    done = subprocess.run(command, cwd=folder, input=text, capture_output=True, encoding="utf-8", errors="replace")
    assert done.returncode == 0, done.stdout[-1500:] + done.stderr[-500:]
    return done.stdout


def pdflatex(folder, name):
    return run(folder, "pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", name)


def download(client, url, **headers):
    response = client.get(url, headers=headers)
    assert response.status_code == 200, response.getvalue()[:500]
    return response.getvalue()


def make_member(family):
    return change(author(family), is_member=True)
