"""Every address of the admin, as a visitor, as a member, as staff without rights and as an editor."""

import re

import pytest
from django.contrib.auth.models import Group
from django.core.files.base import ContentFile
from django.urls import URLResolver

from catalog.admin.site import admin_site
from catalog.members.accounts import invite
from catalog.members.changes import PaperChange
from catalog.models import (
    Author,
    ChangeSet,
    Contribution,
    ImportFile,
    ImportJob,
    Paper,
    Project,
    Subscription,
    Topic,
    User,
    Venue,
)
from tests.catalogue_state import entry, everything
from tests.following.aids import add_member

# What anyone who may log in can open, and what only an administrator can.
FOR_ALL_STAFF = ("", "login/", "logout/", "password_change/", "password_change/done/", "jsi18n/", "logged-in/")
ACCOUNTS = ("auth/", "catalog/user/")


def routes(patterns, prefix=""):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        elif pattern.name and pattern.name not in ("view_on_site", "app_list"):
            yield prefix + str(pattern.pattern)


@pytest.fixture
def addresses(add_bibtex, editor):
    add_bibtex(entry(keywords="moss"))
    Project.objects.create(name="Fog", slug="fog")
    models = {"paper": Paper, "author": Author, "venue": Venue, "topic": Topic, "project": Project}
    models |= {"changeset": ChangeSet, "undo": ChangeSet, "file": ImportFile, "import": ImportJob}

    Subscription.objects.create(kind="file", name="group.bib", address="https://example.org/group.bib")
    models |= {"subscription": Subscription, "group": Group, "user": User}
    pdf = ContentFile(b"%PDF-", "sent.pdf")
    Contribution.objects.create(kind="claim", user=editor, values=PaperChange().to_json(), pdf=pdf)
    models |= {"proposals": Contribution}

    def filled(route):
        model = next((model for word, model in models.items() if word in route), Paper)
        return re.sub(r"<[^>]+>", str(model.objects.earliest("id").pk), route)

    found = [filled(route) for route in routes(admin_site.get_urls())]
    assert len(found) > 60
    return found


def test_a_visitor_is_sent_to_log_in(client, addresses):
    for address in set(addresses) - {"login/"}:
        for send in (client.get, client.post):
            response = send(f"/admin/{address}")
            assert (response.status_code, response.url.split("?")[0]) in ((302, "/admin/login/"), (302, "/admin/")), (
                address
            )


def test_staff_without_rights_see_and_change_nothing(client, django_user_model, addresses):
    client.force_login(
        django_user_model.objects.create_user("staff", is_staff=True), "django.contrib.auth.backends.ModelBackend"
    )
    before = everything()
    assert "Kites" not in client.get("/admin/").text and "papers.bib" not in client.get("/admin/").text
    for address in set(addresses) - set(FOR_ALL_STAFF):
        assert client.get(f"/admin/{address}", follow=True).status_code == 403, address
        assert client.post(f"/admin/{address}", follow=True).status_code in (403, 405), address
    assert everything() == before


def test_an_editor_has_every_page_but_the_accounts(editor_client, addresses):
    for address in set(addresses) - {"logout/", "autocomplete/"}:
        status = editor_client.get(f"/admin/{address}", follow=True).status_code
        if address.startswith(ACCOUNTS):
            assert status == 403, address
        elif address.endswith("/delete/") or address == "catalog/changeset/add/":
            assert status in (200, 403, 404), address  # People, venues, topics and history are never deleted.
        else:
            assert status in (200, 405), address


def test_a_new_account_is_an_editors(admin_client, editor, django_user_model):
    password = "another long password"
    admin_client.post("/admin/catalog/user/add/", {"username": "new", "password1": password, "password2": password})
    user = django_user_model.objects.get(username="new")
    assert user.is_staff and user.has_perm("catalog.add_importjob") and not user.has_perm("catalog.add_user")


def test_a_member_is_sent_to_log_in_from_every_page_of_every_object(client, addresses):
    client.force_login(invite(add_member(), ""), "django.contrib.auth.backends.ModelBackend")
    own = [
        f"catalog/{obj._meta.model_name}/{obj.pk}/change/"
        for model in (Paper, Author, User)
        for obj in model.objects.all()
    ]
    before = everything()
    for address in {*addresses, *own} - {"login/", "logout/"}:
        for send in (client.get, client.post):
            assert send(f"/admin/{address}").url.startswith("/admin/login/"), address
    assert everything() == before
