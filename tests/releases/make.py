"""`python -m tests.releases.make` keeps a small catalogue of this release, for every later one to open."""

import shutil
import tempfile
from pathlib import Path

from catalog import __version__
from tests.processes import EXAMPLES, Installation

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


def make_release(target):
    with tempfile.TemporaryDirectory() as home:
        shelf = Installation(home)
        shelf.run("import", *EXAMPLES)
        shelf.run("import", "-", input=NOTE)
        shelf.python(EDITS)
        target.mkdir(exist_ok=True)
        shelf.run("backup", target / "backup.zip")
        (shelf.data / "secret-key").unlink()
        shutil.rmtree(shelf.data / "locks")
        shutil.make_archive(target / "data-folder", "zip", shelf.data)


if __name__ == "__main__":
    folder = Path(__file__).resolve().parent / __version__
    make_release(folder)
    print(f"Wrote {folder}")
