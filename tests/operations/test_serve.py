import os
import signal
import socket
import sqlite3
import subprocess
from contextlib import closing

import pytest
from filelock import FileLock, Timeout

from catalog.operations import supervisor
from tests.processes import Installation, wait_until

ENQUEUE = "from catalog.operations.schedule import daily_backup; daily_backup.enqueue()"


def is_working(shelf):
    try:
        with FileLock(shelf.data / "locks/worker.lock", timeout=0):
            return False
    except Timeout:
        return True


def worker_of(server):
    found = subprocess.run(["pgrep", "-P", str(server.process.pid)], capture_output=True, text=True).stdout
    return int(found) if found else None


def test_a_first_start_has_examples_and_a_link_and_stops_cleanly(tmp_path):
    shelf = Installation(tmp_path)
    with shelf.serving("--examples") as server:
        assert f"Created a catalogue in {shelf.data}" in server.log and f"is at {server.url}/" in server.log
        assert server.get("/export.bib").text.count("@inproceedings") == 5
        assert server.get(server.first_administrator_link).status_code == 200
        assert "Choose another" in shelf.run("serve", "--port", server.port, status=1).stderr
        wait_until(lambda: is_working(shelf))
        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(20) == 0
    assert not is_working(shelf)
    assert "Traceback" not in server.log


def test_the_answer_to_head_has_a_length_but_no_body(shelf):
    with shelf.serving() as server, socket.create_connection(("127.0.0.1", server.port)) as line:
        line.sendall(b"HEAD /robots.txt HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
        headers, _, body = line.makefile("rb").read().partition(b"\r\n\r\n")
        length = len(server.get("/robots.txt", headers={"Host": "localhost"}).content)
    assert f"Content-Length: {length}".encode() in headers.splitlines() and body == b""


def test_a_broken_template_of_the_group_is_named_and_the_admin_works(shelf):
    (shelf.data / "templates/site").mkdir(parents=True)
    (shelf.data / "templates/site/header.html").write_text("{% if %}")
    with shelf.serving() as server:
        assert server.get("/").status_code == 500
        wait_until(lambda: "TemplateSyntaxError" in server.log)
        assert server.get("/admin/login/").status_code == 200


def test_a_worker_that_cannot_start_is_tried_again(monkeypatch, tmp_path, caplog):
    monkeypatch.setattr(supervisor, "get_child_arguments", lambda: [str(tmp_path / "missing"), "serve"])
    monkeypatch.setattr("sys.argv", ["pubshelf", "serve"])
    with supervisor.supervised_worker():
        wait_until(lambda: caplog.text.count("could not be started") > 1)


def test_the_worker_is_restarted_and_ends_with_a_killed_server(shelf):
    with shelf.serving("--examples") as server:
        assert "@" not in server.get("/export.bib").text  # The catalogue is empty, but not brand new.
        os.kill(wait_until(lambda: worker_of(server)), signal.SIGKILL)
        shelf.python(ENQUEUE)
        wait_until(lambda: list(shelf.data.glob("backups/daily-*.zip")))
        assert "starts again" in server.log
        server.process.kill()
        wait_until(lambda: not is_working(shelf))


def test_a_worker_outlasts_a_locked_database_and_fails_what_was_left_running(shelf):
    shelf.environment["PUBSHELF_LOCK_SECONDS"] = "0"
    shelf.python(f"{ENQUEUE}; DBTaskResult.objects.update(status='RUNNING'); {ENQUEUE}")
    with closing(sqlite3.connect(shelf.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        with shelf.running("worker", stderr=subprocess.PIPE) as worker:
            assert "waiting for the database" in worker.stderr.readline()
            other.rollback()
            statuses = "SELECT status FROM django_tasks_database_dbtaskresult ORDER BY enqueued_at"
            wait_until(lambda: other.execute(statuses).fetchall() == [("FAILED",), ("SUCCESSFUL",)])


@pytest.mark.parametrize("has_catalogue", [True, False])
def test_the_wsgi_application_needs_a_catalogue(tmp_path, has_catalogue):
    shelf = Installation.with_catalogue(tmp_path) if has_catalogue else Installation(tmp_path)
    shelf.program = [shelf.program[0], "-c"]
    done = shelf.run("from config.wsgi import application", status=0 if has_catalogue else 1)
    assert ("no catalogue" in done.stderr) != has_catalogue
