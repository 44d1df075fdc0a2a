import shutil
import subprocess

import pytest

from catalog.models import Author
from catalog.store.writing import writing


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"not installed: {', '.join(missing)}")


def run(folder, *command, text=None):
    done = subprocess.run(command, cwd=folder, input=text, capture_output=True, encoding="utf-8", errors="replace")
    assert done.returncode == 0, done.stdout[-1500:] + done.stderr[-500:]
    return done.stdout


def pdflatex(folder, name):
    return run(folder, "pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", name)


def body(response):
    return response.getvalue()


def download(client, url, **headers):
    response = client.get(url, headers=headers)
    assert response.status_code == 200, body(response)[:500]
    return body(response)


def change(thing, **values):
    with writing("edit", "A test's change") as writer:
        for name, value in values.items():
            setattr(thing, name, value)
        writer.save(thing)
    return thing


def make_member(family):
    return change(Author.objects.get(family=family), is_member=True)
