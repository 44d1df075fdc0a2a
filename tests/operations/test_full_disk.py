"""A disk that takes nothing more, as a limit on the size of files makes it seem. It spares the tests a mount."""

import resource
import signal
import sys

import pytest

from catalog.publishing.sparql import snapshots
from tests.processes import EXAMPLES, Installation


def no_file_over(size):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return limit


@pytest.fixture
def filled(tmp_path):
    shelf = Installation.with_catalogue(tmp_path)
    shelf.run("import", *EXAMPLES)
    return shelf


def test_backup_and_export_work_where_sqlite_cannot_make_its_shared_file(filled):
    too_small = no_file_over(30_000)  # That file has 32,768 bytes, and the archive has fewer.
    assert "disk" in filled.run("undo", 1, status=2, preexec_fn=too_small).stderr
    assert "Backed up 5 papers" in filled.run("backup", "backup.zip", preexec_fn=too_small).stdout
    assert filled.run("export", preexec_fn=too_small).stdout.count("\n@") >= 4


@pytest.mark.django_db
def test_sparql_says_that_the_disk_is_full(samples, data_folder, client, monkeypatch):
    limit = (
        "import os, resource, sys; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100));"
        "os.execv(sys.argv[1], sys.argv[1:])"
    )
    monkeypatch.setattr(snapshots, "ENGINE", (sys.executable, "-c", limit, *snapshots.ENGINE))
    client.raise_request_exception = False
    response = client.get("/sparql", {"query": "ASK {}"})
    assert response.status_code == 507 and "The disk is full" in response.text
    assert not (snapshots.snapshots_folder() / "unfinished").exists()
