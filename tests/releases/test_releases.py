"""What any release has stored, this one opens."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

from tests import postgres
from tests.admin.test_pictures import from_a_camera
from tests.processes import EXAMPLES, Installation, wait_until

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
assert set(Datestamp.objects.filter(last_sets="").values_list("id")) == set(Paper.objects.public().values_list("id"))
undo(ChangeSet.objects.get(summary="Deleted a note").pk)
"""


def check_whole(shelf):
    shelf.python(LOOK)
    found = json.loads(shelf.run("export", "--format=csl-json", "--filter=q=marsland").stdout)
    assert [paper["title"] for paper in found] == ["A Note to Delete"]
    assert shelf.run("export", "--filter=q=tomov").stdout.count("@inproceedings") == 2
    assert shelf.run("export", "--filter=q=deleting+notes&match=best").stdout.count("A Note to Delete") == 1
    assert shelf.run("export", "--filter=q=tomov+zeppelin&match=best").stdout.count("@inproceedings") == 2
    shelf.python("from catalog.store.search import is_named; assert Author.objects.get(is_named('Tomov, S.'))")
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


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_its_archive_is_restored_to_postgresql(release, tmp_path, postgres_url):
    shelf = Installation(tmp_path, DATABASE_URL=postgres_url)
    shelf.run("restore", release / "backup.zip")
    check_whole(shelf)


@pytest.mark.parametrize("kept", sorted(Path(__file__).parent.glob("at-work/*.zip")), ids=lambda path: path.stem)
def test_its_queued_import_still_runs(kept, tmp_path, request):
    shelf = Installation(tmp_path)
    shutil.unpack_archive(kept, shelf.data)
    if (dump := shelf.data / "database.sql").exists():
        shelf.environment["DATABASE_URL"] = url = request.getfixturevalue("postgres_url")
        subprocess.run([postgres.programs() / "psql", "--quiet", "--set=ON_ERROR_STOP=1", "-f", dump, url], check=True)
    with shelf.running("worker"):
        wait_until(lambda: shelf.python("print(ImportJob.objects.latest('id').state)") == "preview")
    assert "Still in the Queue" in shelf.python("print(ImportJob.objects.latest('id').report)")
    check_whole(shelf)


def test_rules_pictures_and_editors_of_the_first_release_are_upgraded(tmp_path):
    shelf = Installation(tmp_path)
    shutil.unpack_archive(RELEASES[0] / "data-folder.zip", shelf.data)
    photo = shelf.data / "files" / "photos" / "me.jpg"
    photo.parent.mkdir()
    photo.write_bytes(from_a_camera())
    with closing(sqlite3.connect(shelf.database)) as database, database:
        ((id_, slug),) = database.execute("SELECT id, slug FROM catalog_author LIMIT 1")
        rules = json.dumps({"v": 1, "member": id_, "topic": "Fog"})
        database.execute("UPDATE catalog_source SET rules = ?", [rules])
        database.execute("UPDATE catalog_changeset SET user_id = (SELECT min(id) FROM catalog_user)")
    shelf.run("export")
    shelf.python(f"""
assert Source.objects.first().rules == {{"v": 1, "member": "{slug}", "topic": "Fog"}}
User.objects.all().delete()
assert ChangeSet.objects.first().who == "keeper (account deleted)"
""")
    with Image.open(photo) as picture:
        assert (picture.size, dict(picture.getexif())) == ((400, 600), {})
    assert (shelf.data / "files" / "originals" / "photos" / "me.jpg").read_bytes() == from_a_camera()
