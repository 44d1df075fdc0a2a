import errno
import sqlite3
from contextlib import closing

import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.test import Client

from catalog.models import Catalogue
from catalog.operations import links
from tests.processes import PASSWORD

sqlite_only = pytest.mark.skipif(connection.vendor != "sqlite", reason="it sets SQLite's own limits")


@pytest.fixture
def visitor(transactional_db):
    yield Client(raise_request_exception=False)
    connection.close()  # And with it, whatever limit a test has set.


@sqlite_only
def test_a_blocked_write_is_told_to_come_back_and_readers_go_on(visitor, editor, caplog):
    link = links.first_administrator_link("http://testserver/")
    connection.cursor().execute("PRAGMA busy_timeout = 0")
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as other:
        other.execute("BEGIN IMMEDIATE")
        response = visitor.post(link, {"username": "ada", "password1": PASSWORD, "password2": PASSWORD})
        assert visitor.get("/").status_code == visitor.get("/healthz").status_code == 200
    assert (response.status_code, response["Retry-After"]) == (503, "30")
    assert "locked by another change" in response.text
    assert "first-administrator" in caplog.text
    assert link.partition("=")[2] not in caplog.text and PASSWORD not in caplog.text


@sqlite_only
def test_a_full_database_says_so(visitor):
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA max_page_count = 1")  # No more than it has.
    for number in range(20):
        response = visitor.post("/admin/login/", {"username": number, "password": "x", "more": "x" * 900})
    assert response.status_code == 507 and "disk is full" in response.text


@pytest.mark.parametrize(("error", "status"), [(OSError(errno.ENOSPC, "No space"), 507), (KeyError("secret"), 500)])
def test_only_the_machines_faults_are_explained(visitor, monkeypatch, error, status):
    def fail():
        raise error

    monkeypatch.setattr(Catalogue, "current", fail)
    response = visitor.get("/healthz")
    assert response.status_code == status and "secret" not in response.text


def test_an_upload_past_the_limit_is_refused_unread(editor_client, settings):
    response = editor_client.post("/admin/", CONTENT_LENGTH=str(settings.MAX_UPLOAD_BYTES + 1))
    assert response.status_code == 413 and "1024 MB" in response.text


def test_only_editors_may_send_a_folder_of_pdfs(client, django_user_model):
    client.force_login(django_user_model.objects.create_user("member"), "django.contrib.auth.backends.ModelBackend")
    response = client.post("/admin/", CONTENT_LENGTH=str(200 * 2**20))
    assert response.status_code == 413 and "100 MB" in response.text


def test_only_editors_may_send_much(editor_client):
    text = {"text": "x" * 3 * 2**20}
    assert Client().post("/admin/login/", text).status_code == 413
    assert editor_client.post("/admin/login/", text).status_code == 200


def test_the_policy_allows_no_inline_script(client, db):
    for path in ("/", "/admin/login/"):
        policy = client.get(path)["Content-Security-Policy"]
        assert "default-src 'self'" in policy and "unsafe" not in policy


def test_a_wrong_host_a_stale_form_and_too_many_files_are_explained(editor_client):
    wrong_host = Client().get("/", headers={"Host": "other.example"})
    assert wrong_host.status_code == 400 and "PUBSHELF_BASE_URL" in wrong_host.text
    stale = Client(enforce_csrf_checks=True).post("/admin/login/")
    assert stale.status_code == 403 and "reload" in stale.text
    many = editor_client.post("/admin/login/", {"files": [ContentFile(b"x", "a.bib") for _ in range(1001)]})
    assert many.status_code == 400 and "1,000 files" in many.text
