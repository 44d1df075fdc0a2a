"""Several real processes on one PostgreSQL database."""

import subprocess

import psycopg

from catalog.models import SiteSettings
from tests.processes import EXAMPLES, Installation, free_port, log_in, submit, wait_until

SETTINGS = "/admin/settings/"


def test_a_catalogue_moves_to_postgresql_and_back(postgres_url, shelf, tmp_path):
    shelf.run("import", *EXAMPLES)
    shelf.run("backup", tmp_path / "there.zip")
    moved = Installation(tmp_path / "moved", DATABASE_URL=postgres_url)
    assert "no catalogue in the PostgreSQL database" in moved.run("backup", "x.zip", status=1).stderr
    assert "Created a catalogue" in moved.run("restore", tmp_path / "there.zip").stderr
    assert moved.run("export", "--everything").stdout == shelf.run("export", "--everything").stdout
    moved.run("import", "-", input="@misc{new, author = {Stanimire Tomov}, title = {With a Fresh Id}}")
    assert moved.run("export", "--filter=q=tomov").stdout.count("\n}") == 3
    moved.run("backup", tmp_path / "back.zip")
    wrong_folder = Installation(tmp_path / "elsewhere", DATABASE_URL=postgres_url)
    assert "PUBSHELF_DATA_DIR" in wrong_folder.run("backup", tmp_path / "back.zip", status=1).stderr
    shelf.run("restore", tmp_path / "back.zip", "--force")
    assert shelf.run("export", "--everything").stdout == moved.run("export", "--everything").stdout


def test_two_web_processes_share_edits_and_a_worker(postgres_url, tmp_path):
    shelf = Installation(tmp_path, DATABASE_URL=postgres_url, PUBSHELF_LOCK_SECONDS="1")
    shelf.run("import", *EXAMPLES)
    with (
        psycopg.connect(postgres_url, autocommit=True) as database,
        shelf.running("worker", stderr=subprocess.DEVNULL) as worker,
    ):

        def worker_locks():
            rows = database.execute(
                "SELECT granted FROM pg_locks JOIN pg_database ON database = oid "
                "WHERE locktype = 'advisory' AND datname = current_database() ORDER BY granted"
            )
            return [granted for (granted,) in rows]

        wait_until(lambda: worker_locks() == [True])
        with shelf.serving() as one, shelf.serving() as other:
            wait_until(lambda: worker_locks() == [False, False, True])
            tag = other.get("/").headers["ETag"]
            assert one.get("/", headers={"If-None-Match": tag}).status_code == 304

            log_in(one.client, one.first_administrator_link)
            form = {"name": "The Stencil Group", "accent_colour": "#123456", "citation_style": "apa"}
            form["name_leads_to"] = SiteSettings.Front.LIST.value
            with database.transaction():
                database.execute("SELECT * FROM catalog_catalogue FOR UPDATE")
                assert submit(one.client, SETTINGS, **form).status_code == 503
            assert submit(one.client, SETTINGS, **form).status_code == 302
            assert "The Stencil Group" in other.get("/", headers={"If-None-Match": tag}).text

            worker.kill()
            shelf.python("from catalog.operations.schedule import daily_backup; daily_backup.enqueue()")
            wait_until(lambda: list(shelf.data.glob("backups/daily-*.zip")))


def test_an_unreachable_database_is_named_without_its_password(tmp_path):
    shelf = Installation(tmp_path, DATABASE_URL=f"postgres://ada:hunter2@127.0.0.1:{free_port()}/pubs")
    said = shelf.run("export", status=2).stderr
    assert said.startswith("The database cannot be reached") and "hunter2" not in said
