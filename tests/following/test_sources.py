"""Starting to follow. Nothing here is fetched, unless the mock server has it."""

import pytest
from django.urls import reverse

from catalog.following.sources import subscription_to
from catalog.following.syncing import sync
from catalog.models import Subscription
from tests.following.aids import add_member, entry, follow, offered
from tests.services.mock_server import ORCID_ID


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (f" {ORCID_ID} ", f"ORCID {ORCID_ID}"),
        (f"https://orcid.org/{ORCID_ID}", f"ORCID {ORCID_ID}"),
        ("12/345-1", "dblp 12/345-1"),
        ("https://dblp.org/pid/m/IlkaMarsland.html", "dblp m/IlkaMarsland"),
        (f"https://example.edu/{ORCID_ID}.bib", f"example.edu/{ORCID_ID}.bib"),
        ("https://github.com/lab/site/blob/main/lab.bib", "github.com/lab/site/raw/main/lab.bib"),
        ("https://me:secret@example.edu/lab.bib?ref=main&private_token=secret", "example.edu/lab.bib?ref=main"),
    ],
)
def test_what_is_typed_is_recognised(typed, name):
    assert subscription_to(typed).name == name


@pytest.mark.parametrize(
    ("address", "names_member", "message"),
    [
        ("0000-0002-1825-0098", True, "Check its digits"),
        ("Ilka Marsland", True, "Give an ORCID iD"),
        ("ftp://example.edu/lab.bib", False, "starts with https://"),
        ("99/1", False, "Choose the member"),
        ("99/1", True, "has the dblp pid 12/345"),
        (ORCID_ID, True, "belongs to Tomas Reyk"),
        ("12/345", False, "followed already"),
    ],
)
def test_refusals(editor_client, address, names_member, message):
    member = add_member()
    follow("12/345", member)
    add_member("Tomas", "Reyk", orcid=ORCID_ID)
    data = {"address": address, "member": member.pk if names_member else ""}
    assert message in editor_client.post(reverse("admin:catalog_subscription_add"), data).text
    assert Subscription.objects.count() == 1


@pytest.mark.parametrize(
    ("address", "is_refused"),
    [
        ("https://www.zotero.org/groups/123/kites/library", True),
        ("https://api.zotero.org/groups/123/items/top?key=abc", True),
        ("https://www.zotero.org/groups/123/kites/collections/ABCD2345", False),
        ("https://www.zotero.org/groups/123/kites/tags/ours", False),
        ("https://www.zotero.org/groups/1234/kites", False),
    ],
)
def test_a_zotero_list_is_followed_once_under_whichever_address(editor_client, address, is_refused):
    follow("https://www.zotero.org/groups/123/kites")
    answer = editor_client.post(reverse("admin:catalog_subscription_add"), {"address": address})
    assert ("followed already" in answer.text, Subscription.objects.count()) == (is_refused, 1 if is_refused else 2)


def test_the_order_of_zotero_tags_makes_no_other_list(editor_client):
    follow("https://www.zotero.org/groups/123/kites/tags/ours,wind")
    address = "https://api.zotero.org/groups/123/items?tag=wind&tag=ours"
    assert (
        "followed already" in editor_client.post(reverse("admin:catalog_subscription_add"), {"address": address}).text
    )


def test_members_identifiers_are_suggested(editor_client):
    add_member(orcid=ORCID_ID, dblp_pid="12/345")
    editor_client.post(reverse("admin:follow-members"), {"name": "dblp 12/345"})
    suggested = editor_client.get(reverse("admin:catalog_subscription_changelist")).context["unfollowed"]
    assert [source.name for _, source in suggested] == [f"ORCID {ORCID_ID}", f"OpenAlex {ORCID_ID}"]
    assert Subscription.objects.get().address == "12/345"


def test_editing_keeps_what_is_known_only_of_the_same_source(server, editor_client):
    source = follow(server.serve_file("/group.bib", entry("thaw", "Thaw Sensors")))
    sync()
    page = reverse("admin:catalog_subscription_change", args=[source.pk])
    editor_client.post(page, {"address": source.address, "offers_all": "on"})
    assert Subscription.objects.values_list("size", "offers_all").get() == (1, True)
    editor_client.post(page, {"address": f"{server.url}/missing.bib"})
    sync()
    assert (Subscription.objects.get().size, offered()) == (0, {})
