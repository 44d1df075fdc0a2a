"""The command line, and what real processes do to each other."""

import json
import os
import sqlite3
import subprocess
from contextlib import closing
from functools import partial

import pytest

from benchmarks.workload import write_bibtex
from tests.catalogue_state import entry
from tests.processes import Installation, log_in, submit, wait_until


@pytest.fixture
def shelf(tmp_path):
    return Installation.with_catalogue(tmp_path)


def query(shelf, statement):
    with closing(sqlite3.connect(shelf.database)) as connection:
        return connection.execute(statement).fetchall()


def many(shelf, name, numbers):
    path = shelf.home / name
    path.write_text("".join(entry(f"k{n}", title=f"Paper {n}", author=f"Ann Lee{n}x and Bo Wu") for n in numbers))
    return path


def is_writing(shelf):
    with closing(sqlite3.connect(shelf.database, timeout=0)) as connection:
        try:
            connection.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return bool(query(shelf, "SELECT 1 FROM catalog_importfile"))
    return False


def test_the_exit_status_and_the_report(shelf):
    (shelf.home / "folder").mkdir()
    (shelf.home / "folder" / "a.txt").write_text(entry() + "@misc{bad, year = 1}")
    report = json.loads(shelf.run("import", "--json", "folder", "-", input=entry("again"), status=1).stdout)
    assert [(row["file"], row["line"], row["outcome"]) for row in report["records"]] == [
        ("a.txt", 1, "new"),
        ("a.txt", 6, "failed"),
        ("Standard input", 1, "repeated"),
    ]
    assert "missing.bib cannot be read" in shelf.run("import", "missing.bib", status=2).stdout
    shelf.run("undo", report["id"])
    assert query(shelf, "SELECT count(*) FROM catalog_paper") == [(0,)]


def test_an_import_killed_while_it_writes_changes_nothing_and_can_be_run_again(shelf):
    with shelf.running("import", many(shelf, "many.bib", range(1500)), stdout=subprocess.DEVNULL) as process:
        wait_until(lambda: is_writing(shelf))
        process.kill()
    assert query(shelf, "SELECT count(*) FROM catalog_paper UNION SELECT count(*) FROM catalog_changeset") == [(0,)]
    with shelf.serving() as server:
        log_in(server.client, server.first_administrator_link)
        assert "Interrupted" in server.get("/admin/import/1/").text
        token = {"csrfmiddlewaretoken": server.client.cookies["csrftoken"]}
        server.client.post("/admin/import/1/again/", data=token)
        wait_until(lambda: "1,500 new" in server.get("/admin/import/1/").text)
        submit(server.client, "/admin/import/1/", apply="")
        wait_until(lambda: server.get("/").status_code == 200 and query(shelf, "SELECT 1 FROM catalog_changeset"))
    assert query(shelf, "SELECT count(*) FROM catalog_paper") == [(1500,)]


def test_two_imports_at_once_give_what_one_after_the_other_would(shelf):
    files = [many(shelf, "a.bib", range(400)), many(shelf, "b.bib", range(300, 700))]
    with (
        shelf.running("import", "--json", files[0], stdout=subprocess.PIPE) as one,
        shelf.running("import", "--json", files[1], stdout=subprocess.PIPE) as other,
    ):
        counts = [json.loads(process.communicate()[0])["counts"] for process in (one, other)]
    assert sorted((count["new"], count["unchanged"]) for count in counts) == [(300, 100), (400, 0)]
    assert query(shelf, "SELECT count(*) FROM catalog_paper UNION ALL SELECT count(*) FROM catalog_author") == [
        (700,),
        (701,),
    ]


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs Linux")
def test_a_long_import_gives_the_same_on_two_cores_as_on_one(tmp_path):
    path = write_bibtex(tmp_path / "long.bib", 2500)
    path.write_text(path.read_text() + "@article{broken, title = {{Never closed},\n" + entry(journal="\\unknown"))
    results = []
    for cores in (os.sched_getaffinity(0), {min(os.sched_getaffinity(0))}):
        shelf = Installation.with_catalogue(tmp_path / str(len(results)))
        done = shelf.run("import", "--json", path, status=1, preexec_fn=partial(os.sched_setaffinity, 0, cores))
        tables = [query(shelf, f"SELECT * FROM catalog_{name}") for name in ("received", "author", "authorship")]
        results.append((json.loads(done.stdout), tables))
    assert results[0] == results[1]
    assert results[0][0]["counts"]["new"] == 2501
