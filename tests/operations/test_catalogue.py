"""Creating, refusing and upgrading, with the real command."""

import resource
import sqlite3
import subprocess
from contextlib import ExitStack, closing

import pytest

from catalog import __version__
from tests.processes import EXAMPLES, Installation


def ask(database, statement):
    with closing(sqlite3.connect(database)) as connection, connection:
        return connection.execute(statement).fetchall()


@pytest.mark.parametrize("command", [["backup", "x.zip"], ["worker"], ["login-link", "ada"], ["dumpdata"]])
def test_without_a_catalogue_a_command_refuses_and_leaves_nothing(tmp_path, command):
    shelf = Installation(tmp_path)
    done = shelf.run(*command, status=None)
    (line,) = done.stderr.splitlines()
    assert done.returncode and f"no catalogue in {shelf.data}" in line
    assert not list(tmp_path.iterdir())


def test_checking_the_settings_leaves_nothing(tmp_path):
    Installation(tmp_path).run("check", "--deploy")
    assert not list(tmp_path.iterdir())


def test_help_and_version_need_no_catalogue(tmp_path):
    shelf = Installation(tmp_path)
    assert "login-link" in shelf.run("--help").stdout
    assert "--username" in shelf.run("createsuperuser", "--help").stdout
    assert shelf.run("--version").stdout.strip() == __version__


def test_two_at_once_create_one_catalogue(tmp_path):
    shelf = Installation(tmp_path)
    with ExitStack() as stack:
        pipes = {"stderr": subprocess.PIPE, "stdout": subprocess.DEVNULL}
        both = [stack.enter_context(shelf.running("import", path, **pipes)) for path in EXAMPLES[:2]]
        said = "".join(process.communicate()[1] for process in both)
    assert [process.returncode for process in both] == [0, 0]
    assert said == f"Created a catalogue in {shelf.data}\n"
    assert ask(shelf.database, "SELECT count(*) FROM catalog_paper") == [(2,)]
    assert ask(shelf.database, "PRAGMA journal_mode") == [("wal",)]
    assert (shelf.data / "secret-key").stat().st_mode & 0o077 == 0


def test_an_older_catalogue_is_copied_and_then_migrated(shelf):
    shelf.run("migrate", "catalog", "0001")
    assert "kept in" in shelf.run("export").stderr
    (copy,) = (shelf.data / "backups").iterdir()
    has_index = "SELECT count(*) FROM sqlite_master WHERE name = 'catalog_search'"
    assert (ask(copy, has_index), ask(shelf.database, has_index)) == ([(0,)], [(1,)])
    assert shelf.run("export").stderr == ""


def test_an_index_of_another_version_or_an_unfinished_one_is_built_again(shelf):
    shelf.run("import", *EXAMPLES)
    ranked = shelf.run("export", "--filter=q=tomov+zeppelin&match=best").stdout
    for table in ("catalog_stem", "catalog_search_version"):
        ask(shelf.database, f"DELETE FROM {table}")
    assert shelf.run("export", "--filter=q=tomov+zeppelin&match=best").stdout == ranked != ""


def test_a_newer_catalogue_is_left_alone(shelf):
    ask(shelf.database, "INSERT INTO django_migrations (app, name, applied) VALUES ('catalog', '9999_x', '2099-01-01')")
    before = shelf.database.read_bytes()
    for command in ("export", "migrate"):
        assert "newer release" in shelf.run(command, status=1).stderr
    assert shelf.database.read_bytes() == before


def test_a_locked_database_stops_a_writer_and_no_reader(shelf):
    shelf.environment["PUBSHELF_LOCK_SECONDS"] = "0"
    with closing(sqlite3.connect(shelf.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        (line,) = shelf.run("import", *EXAMPLES, status=2).stderr.splitlines()
        shelf.run("backup", "backup.zip")
    assert "locked by another change" in line


def test_a_disk_that_takes_no_more_loses_nothing(shelf):
    def limit_files_to(size):
        return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    shelf.run("import", *EXAMPLES)
    shelf.run("backup", "backup.zip")
    archive = (shelf.home / "backup.zip").read_bytes()
    many = "".join(f"@misc{{k{n}, title = {{Note {n}}}, author = {{A. Writer{n}}}}}\n" for n in range(1000))
    (line,) = shelf.run("import", "-", input=many, status=2, preexec_fn=limit_files_to(400_000)).stderr.splitlines()
    assert "Make room" in line
    assert ask(shelf.database, "SELECT count(*) FROM catalog_paper") == [(5,)]
    assert "Make room" in shelf.run("backup", "backup.zip", status=2, preexec_fn=limit_files_to(5000)).stderr
    assert (shelf.home / "backup.zip").read_bytes() == archive
    assert sorted(path.name for path in shelf.home.iterdir()) == ["backup.zip", "data"]
    (shelf.home / "all.bib").write_text("An earlier export")
    assert "Make room" in shelf.run("export", "-o", "all.bib", status=2, preexec_fn=limit_files_to(500)).stderr
    assert (shelf.home / "all.bib").read_text() == "An earlier export"
