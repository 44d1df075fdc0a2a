"""Following Zotero, OpenAlex and dblp."""

import json
from importlib import import_module
from pathlib import Path

import pytest
from django.apps import apps
from django.urls import reverse

from catalog import migrations, tasks
from catalog.curation.errors import RefusedError
from catalog.following import inbox, sources
from catalog.following.syncing import sync
from catalog.models import Authorship, Change, ChangeSet, ImportFile, ImportJob, Offer, Paper, Source, Subscription
from catalog.store.import_files import take_keys_out_of_file_names
from catalog.store.undoing import undo
from tests.following.aids import add_member, entry, follow, listed, offered, offers
from tests.services.mock_libraries import FAILURES, openalex_work, serve_openalex, zotero_item, zotero_library
from tests.services.mock_server import ORCID_ID, dblp_record

GROUP, ITEMS = "https://www.zotero.org/groups/77/ice_lab", "/zotero/groups/77/items/top"
# For each service: what to follow, the path that it asks, and how to serve papers with some titles.
SERVICES = {
    "zotero": (
        GROUP,
        ITEMS,
        lambda server, titles: server.on(ITEMS, zotero_library([zotero_item(t, t) for t in titles], 9 - len(titles))),
    ),
    "openalex": (
        f"OpenAlex {ORCID_ID}",
        "/openalex/works",
        lambda server, titles: serve_openalex(server, [openalex_work(1, t) for t in titles]),
    ),
    "dblp": (
        "12/345",
        "/dblp_sparql/sparql",
        lambda server, titles: server.serve_dblp("12/345", [dblp_record("journals/sn/M22", t) for t in titles]),
    ),
}


def recorded():
    """Every text that an editor can be shown outside the source's own form."""
    rows = [list(model.objects.values()) for model in (Source, ChangeSet, Change, ImportJob, Offer)]
    rows += [list(Subscription.objects.values("name", "error", "warnings")), list(ImportFile.objects.values("name"))]
    return json.dumps(rows, default=str)


@pytest.mark.parametrize("failure", [*FAILURES, "no papers"])
@pytest.mark.parametrize("service", SERVICES)
def test_no_failure_loses_what_a_source_listed(server, settings, service, failure):
    address, path, serve = SERVICES[service]
    serve(server, ["Thaw"])
    follow(address, add_member())
    sync()
    if failure == "no papers":
        serve(server, [])
        words = "lists no"
    else:
        answer, words = FAILURES[failure]
        server.on(path, answer)
        settings.SERVICES |= {"timeout": 0.05} if answer.delay else {}
    sync()
    source = Subscription.objects.get()
    assert words in f"{source.error} {source.warnings}"
    assert (source.size, offered()) == (1, {"Thaw": "new"})


def test_a_zotero_item_is_followed_through_a_new_title_and_stays_when_it_goes(server):
    frost = zotero_item("BBBBBBBB", "Frost Maps")
    server.on(ITEMS, zotero_library([zotero_item("AAAAAAAA", "Thaw Sensors"), frost]))
    follow(GROUP, is_trusted=True)
    sync()
    server.on(ITEMS, zotero_library([zotero_item("AAAAAAAA", "Cheap Sensors for Spring", version=2), frost]))
    sync()
    server.on(ITEMS, zotero_library([frost], version=3))
    sync()
    assert (listed(), Subscription.objects.get().size) == (["Cheap Sensors for Spring", "Frost Maps"], 1)


def test_a_zotero_key_is_in_no_name_history_digest_or_log(server, editor, settings, mailoutbox, caplog):
    settings.EMAIL_HOST = "mail.example.org"
    editor.wants_digest, editor.email = True, "editor@example.org"
    editor.save()
    server.on(ITEMS, zotero_library([zotero_item("AAAAAAAA", "Thaw"), zotero_item("BBBBBBBB", "Rime")], key="Sesame42"))
    follow("https://api.zotero.org/groups/77/items?format=bibtex&key=Sesame42")
    follow("https://api.zotero.org/groups/78/items?key=Sesame42")
    caplog.set_level("DEBUG")
    tasks.daily_sync.call()
    inbox.accept(offers("Thaw"), editor)
    assert listed() == ["Thaw"] and "groups/78" in mailoutbox[0].body
    assert "Sesame" not in recorded() + mailoutbox[0].body + caplog.text


@pytest.mark.parametrize(
    ("ending", "kept"),
    [
        ("?key=Sesame42", ""),
        ("&key=Sesame42", ""),
        ("/key=Sesame42", ""),
        (" key=Sesame42", ""),
        ("#top?key=Sesame42", ""),
        ("?Key=Sesame42&tag=ice", "?tag=ice"),
        ("?tag=ice?key=Sesame42", "?tag=ice"),
        ("?itemKey=AB12CD34?key=Sesame42", "?itemKey=AB12CD34"),
    ],
)
def test_a_zotero_key_is_used_and_not_shown_however_it_is_appended(server, ending, kept):
    server.on(ITEMS, zotero_library([zotero_item("AAAAAAAA", "Thaw")], key="Sesame42"))
    source = follow(GROUP + ending)
    sync()
    assert (f"https://{source.name}", offered()) == (GROUP + kept, {"Thaw": "new"})


@pytest.mark.parametrize(("ending", "advice"), [("", "end its address with ?key="), ("?key=Sesame", "key is whole")])
def test_a_missing_zotero_key_is_told_from_a_wrong_one(server, ending, advice):
    server.on(ITEMS, zotero_library([], key="Sesame42"))
    follow(GROUP + ending)
    sync()
    assert advice in Subscription.objects.get().error


def test_a_key_that_the_first_release_put_into_names_is_taken_out(server):
    name = "api.zotero.org/groups/77/items?format=bibtex&key=Sesame42"
    file = server.serve_file("/items", entry("thaw", "Thaw Sensors"))
    Subscription.objects.create(kind="file", address=file, name=name, is_trusted=True)
    sync()
    undo(undo(ChangeSet.objects.get().pk).pk)
    Subscription.objects.update(address=f"https://{name}")
    stored = ImportFile.objects.get().file
    content = Path(stored.path).read_bytes()
    assert "sesame42" in stored.name
    Source.objects.create(kind="followed", name=name.replace("Sesame42", "Sesame4"))
    (path,) = [
        path for path in Path(migrations.__path__[0]).glob("*.py") if "take_keys_out_of_names" in path.read_text()
    ]

    import_module(f"catalog.migrations.{path.stem}").take_keys_out_of_names(apps, None)
    take_keys_out_of_file_names()

    renamed = Path(ImportFile.objects.get().file.path)
    assert "sesame" not in renamed.name and renamed.read_bytes() == content and not Path(stored.path).exists()
    source = Subscription.objects.get()
    assert "Sesame" not in recorded()
    assert (source.kind, source.name) == ("zotero", sources.subscription_to(source.address).name)
    server.on(
        ITEMS,
        zotero_library([zotero_item("AAAAAAAA", "Thaw Sensors"), zotero_item("BBBBBBBB", "Rime")], key="Sesame42"),
    )
    sync()
    assert (listed(), Source.objects.count()) == (["Rime", "Thaw Sensors"], 2)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("https://www.zotero.org/groups/ice_lab", "lacks the number"),
        (f"{GROUP}?key=Sesame 42", "letters and digits"),
        ("https://openalex.org/works/W123", "profile"),
        ("OpenAlex 0000-0002-1825-0098", "ORCID iD"),
    ],
)
def test_a_wrong_address_is_refused_with_its_cause(text, words):
    with pytest.raises(RefusedError, match=words):
        sources.subscription_to(text)


@pytest.mark.parametrize("text", ["https://openalex.org/authors/a123?page=2", "openalex.org/A123", "openalex:A123"])
def test_a_profile_in_openalex_is_known_by_its_id(text):
    assert sources.subscription_to(text).name == "OpenAlex A123"


def test_papers_from_openalex_always_wait_in_the_inbox(server, editor_client):
    member = add_member("Hugh", "Drummelow", orcid=ORCID_ID)
    serve_openalex(server, [openalex_work(1, "Thaw Sensors")])
    form = {"address": f"OpenAlex {ORCID_ID}", "is_trusted": "on"}
    assert "always wait in the inbox" in editor_client.post(reverse("admin:catalog_subscription_add"), form).text
    follow(form["address"], is_trusted=True)
    sync()
    assert (offered(), Paper.objects.count()) == ({"Thaw Sensors": "new"}, 0)
    inbox.accept(offers("Thaw Sensors"), None)
    assert Authorship.objects.get(role="credited").author == member


def test_an_orcid_id_stays_while_openalex_is_followed_by_it(server):
    member = add_member()
    at_orcid = follow(ORCID_ID, member)
    at_openalex = follow(f"OpenAlex {ORCID_ID}")
    sources.unfollow(at_orcid, None)
    assert at_openalex.owner() == member


def test_the_export_of_one_zotero_item_does_not_stand_for_its_library():
    source = sources.subscription_to("https://api.zotero.org/groups/77/items/AB12CD34?format=bibtex&key=Sesame42")
    assert (source.kind, source.name) == ("file", "api.zotero.org/groups/77/items/AB12CD34?format=bibtex")
