import io

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from catalog.models import User
from catalog.operations import links
from tests.processes import PASSWORD

pytestmark = pytest.mark.django_db

SITE = "http://testserver/"
NEW = {"new_password1": "quite another phrase", "new_password2": "quite another phrase"}


def create(link, name="ada", password=PASSWORD):
    return Client().post(link, {"username": name, "password1": password, "password2": password}).status_code


def log_in(name, password, address="127.0.0.1"):
    return Client(REMOTE_ADDR=address).post("/admin/login/", {"username": name, "password": password})


def login_link(name):
    output = io.StringIO()
    call_command("login-link", name, stdout=output)
    return output.getvalue().strip()


def test_the_first_administrator_link_works_once():
    link = links.first_administrator_link(SITE)
    assert create(link + "x") == create(link.partition("?")[0]) == 403
    assert create(link, password="password") == 200
    assert create(link) == 302
    assert create(link, "eve") == 403
    assert list(User.objects.values_list("username", "is_superuser", "is_staff")) == [("ada", True, True)]


def test_links_grow_old(settings, editor, client):
    first, password = links.first_administrator_link(SITE), login_link("editor")
    settings.PASSWORD_RESET_TIMEOUT = -1
    assert client.get(first).status_code == client.get(password).status_code == 403


def test_wrong_passwords_lock_out_one_name_at_one_address(editor):
    User.objects.create_user("neighbour", password=PASSWORD, is_staff=True)
    for _ in range(5):
        log_in("editor", "guess")
    locked = log_in("editor", PASSWORD)
    assert locked.status_code == 429 and "login-link" in locked.text and locked["Retry-After"] == "900"
    assert log_in("neighbour", PASSWORD).status_code == 302
    assert log_in("editor", PASSWORD, "127.0.0.2").status_code == 302


def test_a_login_link_lifts_the_lock_and_sets_a_password_once(editor, client):
    assert "pubshelf login-link" in client.get("/admin/login/").text
    for _ in range(5):
        log_in("editor", "guess")
    link = login_link("editor")
    assert client.get(link).status_code == 200  # A mail program's preview does not spend it.
    assert client.post(link, NEW).status_code == 302
    assert client.get("/admin/").status_code == 200
    assert Client().post(link, dict.fromkeys(NEW, "yet another password")).status_code == 403
    assert log_in("editor", NEW["new_password1"]).status_code == 302


@pytest.mark.parametrize("token", ["", "-", "{id}", "{id}-a-b", "9" * 40 + "-a-b", "²-a"])
def test_a_mangled_login_link_is_refused(editor, client, token):
    assert client.get("/admin/link/new-password/", {"token": token.format(id=editor.pk)}).status_code == 403


def test_login_link_says_who_there_is(editor):
    with pytest.raises(CommandError, match="The users are: editor"):
        login_link("nobody")
    User.objects.update(is_active=False)
    with pytest.raises(CommandError, match="switched off"):
        login_link("editor")
