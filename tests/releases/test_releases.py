"""What any release has stored, this one opens."""

import json
import shutil
from pathlib import Path

import pytest

from tests.processes import EXAMPLES, Installation

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/backup.zip"))

LOOK = """
from catalog.bibliography.record_json import fingerprint, record_from_json, record_to_json
from catalog.store.undoing import undo

assert User.objects.get(username="keeper").check_password("the fixture's password")
paper = Paper.objects.get(key="conf/europar/DietrichSGS14")
assert paper.award == "Best paper"
assert paper.attachments.get().file.read() == b"%PDF-1.4 slides"
# Or a file that is imported again would not be known by its records.
for received in Received.objects.all():
    assert fingerprint(record_to_json(record_from_json(received.record))) == received.fingerprint
undo(ChangeSet.objects.get(summary="Deleted a note").pk)
"""


def check_whole(shelf):
    shelf.python(LOOK)
    found = json.loads(shelf.run("export", "--format=csl-json", "--filter=q=marsland").stdout)
    assert [paper["title"] for paper in found] == ["A Note to Delete"]
    assert shelf.run("export", "--filter=q=tomov").stdout.count("@inproceedings") == 2
    counts = json.loads(shelf.run("import", "--json", *EXAMPLES).stdout)["counts"]
    assert (counts["new"], counts["unchanged"]) == (0, 5)


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_its_data_folder_opens(release, tmp_path):
    shelf = Installation(tmp_path)
    shutil.unpack_archive(release / "data-folder.zip", shelf.data)
    check_whole(shelf)


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_its_archive_is_restored(release, tmp_path):
    shelf = Installation.with_catalogue(tmp_path)
    shelf.run("restore", release / "backup.zip")
    check_whole(shelf)
