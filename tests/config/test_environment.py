import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured

from catalog.admin.site import admin_site
from tests.processes import Installation


@pytest.fixture
def settings_with(monkeypatch):
    def read(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        with pytest.warns(RuntimeWarning, match="found in sys.modules"):
            return runpy.run_module("config.settings")

    return read


@pytest.mark.parametrize("typed", ["https://example.edu/lab/pubs/", " HTTPS://Example.edu/lab/pubs "])
def test_the_base_url_decides_hosts_paths_and_cookies(settings_with, typed):
    found = settings_with(PUBSHELF_BASE_URL=typed)
    assert found["BASE_URL"] == "https://example.edu/lab/pubs/"
    assert (found["FORCE_SCRIPT_NAME"], found["STATIC_URL"]) == ("/lab/pubs", "/lab/pubs/static/")
    assert found["SESSION_COOKIE_PATH"] == found["CSRF_COOKIE_PATH"] == "/lab/pubs/"
    assert found["SESSION_COOKIE_SECURE"] and found["CSRF_COOKIE_SECURE"]
    assert "example.edu" in found["ALLOWED_HOSTS"]


def test_plain_http_asks_for_no_tls(settings_with):
    found = settings_with(PUBSHELF_BASE_URL="http://lab:8000", PUBSHELF_ALLOWED_HOSTS="a.example, b.example")
    assert (found["BASE_URL"], found["FORCE_SCRIPT_NAME"]) == ("http://lab:8000/", None)
    assert not (found["SESSION_COOKIE_SECURE"] or found["SECURE_SSL_REDIRECT"] or found["SECURE_HSTS_SECONDS"])
    assert {"lab", "a.example", "b.example"} <= set(found["ALLOWED_HOSTS"])


def test_mail(settings_with):
    found = settings_with(PUBSHELF_MAIL_URL="smtp+starttls://ada%40lab:p%2Fw@mail.example")
    parts = [found[f"EMAIL_{part}"] for part in ("HOST", "PORT", "HOST_USER", "HOST_PASSWORD", "USE_TLS", "USE_SSL")]
    assert parts == ["mail.example", 587, "ada@lab", "p/w", True, False]


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PUBSHELF_BASE_URL", "example.edu/lab"),
        ("PUBSHELF_OIDC_ISSUER", "http://login.example.edu"),
        ("PUBSHELF_OIDC_ISSUER", "https://login.example.edu"),  # It lacks a client.
        ("PUBSHELF_BASE_URL", "https://example.edu/our lab/"),
        ("PUBSHELF_BASE_URL", "https://example.edu/~m%C3%BCller/"),
        ("PUBSHELF_BASE_URL", "https://example.edu:port/"),
        ("PUBSHELF_BASE_URL", "https://example.edu/?lab"),
        ("PUBSHELF_TIME_ZONE", "Europe"),
        ("PUBSHELF_DAILY_BACKUPS", "-1"),
        ("PUBSHELF_STORAGE_OPTIONS", "{key: hunter2}"),
        ("PUBSHELF_STORAGE_OPTIONS", "[]"),
        ("PUBSHELF_MAIL_URL", "imap://ada:hunter2@mail.example"),
        ("PUBSHELF_MAIL_URL", "smtps://ada:hunter2/x@mail.example"),
        ("PUBSHELF_MAIL_URL", "smtps://ada:hunter2%C3%A4@mail.example"),
        ("PUBSHELF_MAIL_FROM", "Lab, Pubs <pubs@example.edu>"),
        ("DATABASE_URL", "mysql://ada:hunter2@localhost/pubs"),
        ("DATABASE_URL", "postgres://ada:hunter2/#@localhost/pubs"),
        ("DATABASE_URL", "pubs"),
    ],
)
def test_a_bad_value_names_its_variable_and_no_password(settings_with, name, value):
    with pytest.raises(ImproperlyConfigured, match=name) as raised:
        settings_with(**{name: value})
    assert "hunter2" not in str(raised.value)


def test_a_bad_value_stops_a_command_in_one_line(tmp_path):
    (line,) = Installation(tmp_path, PUBSHELF_TIME_ZONE="Mars").run("migrate", status=2).stderr.splitlines()
    assert "PUBSHELF_TIME_ZONE" in line


def test_a_storage_that_is_not_installed_stops_the_server_at_once(tmp_path):
    shelf = Installation.with_catalogue(tmp_path, PUBSHELF_STORAGE="no.such.Storage")
    assert "no.such.Storage" in shelf.run("serve", "--port=0", status=2).stderr


def test_the_admin_passes_its_checks():
    """`check` may come to the admin before the URLs have imported it."""
    assert admin_site.check(None) == []


def test_the_deployment_check_is_clean_with_https(tmp_path):
    shelf = Installation(tmp_path, PUBSHELF_BASE_URL="https://example.edu/lab/")
    assert "no issues" in shelf.run("check", "--deploy", "--fail-level=WARNING").stdout
