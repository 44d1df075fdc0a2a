"""`python -m tests.releases.make` keeps small catalogues of this release, for every later one to open.

`VERSION/` has a data folder and a backup. `at-work/` has the same catalogue with an import still queued, on SQLite and
on PostgreSQL. With the path of an earlier release's `manage.py` as an argument, only what that release lacks is made.
"""

import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests import postgres
from tests.processes import EXAMPLES, PROGRAM, Installation

FOLDER = Path(__file__).resolve().parent

# Later releases' tests expect all this of every fixture, so only add to it.
EDITS = """
from django.core.files.base import ContentFile
from catalog.store.writing import writing

user = User.objects.create_superuser("keeper", password="the fixture's password")
with writing(ChangeSet.Kind.EDIT, "An award and a PDF", user) as writer:
    paper = Paper.objects.get(key="conf/europar/DietrichSGS14")
    writer.watch(Paper, [paper.pk])
    paper.award = "Best paper"
    paper.save()
    Attachment.objects.create(paper=paper, name="slides", file=ContentFile(b"%PDF-1.4 slides", "slides.pdf"))
with writing(ChangeSet.Kind.DELETION, "Deleted a note", user) as writer:
    writer.delete(Paper, [Paper.objects.get(key="note").pk])
"""
NOTE = "@misc{note, author = {Ilka Märsland}, title = {A Note to Delete}, year = 1999}"
QUEUED_IMPORT = """
from catalog import tasks
from catalog.formats.reading import InputFile
from catalog.importing.inputs import store_inputs

ImportJob.objects.update(host="")
job = ImportJob.objects.create(user=User.objects.get())
store_inputs(job, [InputFile("queued.bib", b"@misc{queued, author = {Hugh Drum}, title = {Still in the Queue}}")])
tasks.work_on_import.enqueue(job.pk)
"""


@contextmanager
def filled_catalogue(program, **variables):
    with tempfile.TemporaryDirectory() as home:
        shelf = Installation(home, program, **variables)
        shelf.run("import", *EXAMPLES)
        shelf.run("import", "-", input=NOTE)
        shelf.python(EDITS)
        yield shelf


def keep_data_folder(shelf, target):
    (shelf.data / "secret-key").unlink()
    for derived in ("locks", "cache"):
        shutil.rmtree(shelf.data / derived, ignore_errors=True)
    shutil.make_archive(target, "zip", shelf.data)


def make_release(program, target):
    with filled_catalogue(program) as shelf:
        target.mkdir()
        shelf.run("backup", target / "backup.zip")
        keep_data_folder(shelf, target / "data-folder")


def make_at_work(program, version):
    with filled_catalogue(program) as shelf:
        shelf.python(QUEUED_IMPORT)
        keep_data_folder(shelf, FOLDER / "at-work" / f"{version}-sqlite")
    with postgres.server() as url, filled_catalogue(program, DATABASE_URL=url) as shelf:
        shelf.python(QUEUED_IMPORT)
        dump = [postgres.programs() / "pg_dump", "--no-owner", f"--file={shelf.data / 'database.sql'}", url]
        subprocess.run(dump, check=True)
        keep_data_folder(shelf, FOLDER / "at-work" / f"{version}-postgres")


if __name__ == "__main__":
    program = [sys.executable, sys.argv[1]] if sys.argv[1:] else PROGRAM
    version = subprocess.check_output([*program, "--version"], text=True).strip()
    if not (FOLDER / version).exists():
        make_release(program, FOLDER / version)
    if not (FOLDER / "at-work" / f"{version}-sqlite.zip").exists():
        make_at_work(program, version)
