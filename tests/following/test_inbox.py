"""Accepting and rejecting."""

import pytest
from django.urls import reverse

from catalog import tasks
from catalog.curation.papers import mark_manual
from catalog.following import inbox
from catalog.following.syncing import sync
from catalog.models import ImportJob, Offer, Paper, Subscription, Tombstone
from catalog.store.undoing import undo
from tests.following.aids import add_member, entry, follow, listed, offered, offers
from tests.services.mock_server import ORCID_ID, dblp_record, orcid_work

THAW, FROST = entry("thaw", "Thaw Sensors"), entry("frost", "Frost Maps")


@pytest.fixture
def two_offers(server):
    follow(server.serve_file("/group.bib", THAW + FROST))
    sync()


def test_a_paper_of_several_sources_is_one_offer(server):
    server.serve_orcid([orcid_work(1, "Thaw Sensors", doi="10.5555/thaw")])
    server.serve_dblp("12/345", [dblp_record("journals/sn/Marsland22", "Thaw Sensors")])
    member = add_member()
    follow(ORCID_ID, member)
    follow("12/345", member)
    sync()
    assert Offer.objects.get().subscriptions.count() == 2
    inbox.accept(offers("Thaw Sensors"), None)
    sync()
    paper = Paper.objects.get()
    assert (paper.doi, paper.dblp_key, offered()) == ("10.5555/thaw", "journals/sn/Marsland22", {})


def test_a_work_that_names_no_author_is_credited_to_the_member(server):
    server.serve_orcid([orcid_work(1, "Thaw Sensors", authors=())])
    member = add_member()
    follow(ORCID_ID, member, is_trusted=True)
    sync()
    member.refresh_from_db()
    assert (member.paper_count, member.orcid) == (1, ORCID_ID)


def test_a_rejection_holds_for_any_source_until_it_is_undone(server, two_offers, add_bibtex):
    rejection = inbox.reject(offers("Thaw Sensors"), None)
    server.serve_orcid([orcid_work(1, "THAW SENSORS", ["I. Marsland"], doi="10.5555/thaw")])
    follow(ORCID_ID, add_member())
    sync()
    assert offered() == {"Frost Maps": "new"}
    assert "An editor rejected it" in add_bibtex(THAW).records[0]["messages"][0]
    undo(rejection.pk)
    sync()
    assert "Thaw Sensors" in offered()


def test_an_undone_accept_is_offered_again(two_offers):
    undo(inbox.accept(offers("Thaw Sensors"), None).pk)
    sync()
    assert (listed(), sorted(offered())) == ([], ["Frost Maps", "Thaw Sensors"])


def test_a_rejected_change_is_remembered_and_the_paper_stays(server, add_bibtex):
    add_bibtex(THAW)
    follow(server.serve_file("/one.bib", entry("one", "Thaw Sensors", volume=7)))
    sync()
    rejection = inbox.reject(offers("Thaw Sensors"), None)
    follow(server.serve_file("/other.bib", entry("other", "Thaw sensors", volume=7)))
    sync()
    assert (offered(), listed(), Tombstone.objects.count()) == ({}, ["Thaw Sensors"], 0)
    undo(rejection.pk)
    sync()
    inbox.reject(offers("Thaw Sensors"), None)

    follow(server.serve_file("/third.bib", entry("third", "Thaw Sensors", pages="3--4")))
    sync()
    inbox.accept(offers("Thaw Sensors"), None)
    assert Paper.objects.values_list("volume", "pages").get() == ("", "3–4")


def test_a_change_to_a_field_edited_by_hand_is_not_offered(server, add_bibtex):
    add_bibtex(THAW)
    mark_manual([Paper.objects.get().pk], "volume")
    follow(server.serve_file("/group.bib", entry("thaw", "Thaw Sensors", volume=7)))
    sync()
    assert offered() == {}


def test_a_paper_listed_in_the_meantime_is_not_buried(two_offers, add_bibtex):
    stale = offers("Thaw Sensors")
    add_bibtex(THAW)
    inbox.reject(stale, None)
    assert not Tombstone.objects.exists()


def test_the_published_version_of_a_listed_preprint(server, add_bibtex, editor_client):
    add_bibtex("@misc{pre, title={Thaw Sensors}, author={Ilka Marsland}, year=2021, eprint={2101.00001}}")
    follow(server.serve_file("/group.bib", THAW))
    sync()
    assert offered() == {"Thaw Sensors": "published"}
    assert "The published version of the preprint" in editor_client.get(reverse("admin:inbox")).text
    inbox.accept(offers("Thaw Sensors"), None)
    assert Paper.objects.get(key="pre").published_version == Paper.objects.listed().get()


def test_accepting_one_of_two_entries_with_one_key_leaves_the_other_alone(server):
    follow(server.serve_file("/group.bib", entry("twice", "Thaw Sensors") + entry("twice", "Frost Maps")))
    sync()
    for title in ("Thaw Sensors", "Frost Maps"):
        inbox.accept(offers(title), None)
    assert listed() == ["Frost Maps", "Thaw Sensors"]


def test_a_doubtful_offer_can_be_the_same_paper(server, add_bibtex, editor_client):
    add_bibtex(entry("mine", "Thaw Sensors", year=2021))
    follow(server.serve_file("/group.bib", entry("thaw", "Thaw Sensors", volume=7)))
    sync()
    assert "May be the same as" in editor_client.get(reverse("admin:inbox")).text
    editor_client.post(reverse("admin:inbox"), {"same": Offer.objects.get().pk})
    sync()
    assert (Paper.objects.get().volume, offered()) == ("7", {})


@pytest.mark.parametrize(("button", "papers"), [("accept-all", 2), ("reject-all", 0)])
def test_all_means_those_that_were_shown(server, two_offers, editor_client, button, papers):
    latest = editor_client.get(reverse("admin:inbox")).context["latest"]
    server.serve_file("/group.bib", entry("rime", "Rime") + THAW + FROST)
    sync()
    editor_client.post(reverse("admin:inbox"), {button: latest})
    again = editor_client.post(reverse("admin:inbox"), {button: latest}, follow=True)
    assert "answered already" in again.text
    sync()
    assert (offered(), len(listed())) == ({"Rime": "new"}, papers)


@pytest.mark.parametrize(("is_overtaken", "state", "papers"), [(False, "applied", 51), (True, "preview", 1)])
def test_accepting_very_many_is_left_to_the_worker(server, editor_client, add_bibtex, is_overtaken, state, papers):
    text = "".join(entry(f"k{n}", f"Survey {n}", abstract="Ice. " * 3000) for n in range(51))
    follow(server.serve_file("/group.bib", text))
    sync()
    latest = editor_client.get(reverse("admin:inbox")).context["latest"]
    progress = editor_client.post(reverse("admin:inbox"), {"accept-all": latest}, follow=True)
    assert ("Waiting for its turn" in progress.text, offered(), listed()) == (True, {}, [])
    job = ImportJob.objects.get()
    if is_overtaken:
        add_bibtex(THAW)
    tasks.work_on_import.call(job.pk)
    job.refresh_from_db()
    sync()
    assert (job.state, len(listed()), len(offered())) == (state, papers, 51 * is_overtaken)


def test_all_of_one_source(server, two_offers, editor_client):
    other = follow(server.serve_file("/other.bib", entry("rime", "Rime")))
    sync()
    address = f"{reverse('admin:inbox')}?source={other.pk}"
    editor_client.post(address, {"accept-all": editor_client.get(address).context["latest"]})
    assert listed() == ["Rime"]


def test_the_inbox_drops_what_came_in_another_way(two_offers, add_bibtex, editor_client):
    add_bibtex(THAW)
    assert "Thaw Sensors" not in editor_client.get(reverse("admin:inbox")).text


def test_unfollowing_keeps_the_papers_and_drops_the_offers(two_offers, editor_client):
    inbox.accept(offers("Thaw Sensors"), None)
    address = reverse("admin:catalog_subscription_delete", args=[Subscription.objects.get().pk])
    editor_client.post(address, {"post": "yes"})
    assert (listed(), offered(), Subscription.objects.count()) == (["Thaw Sensors"], {}, 0)


def test_the_home_page_shows_the_count_and_each_result(server, two_offers, editor_client):
    follow(f"{server.url}/missing.bib")
    sync()
    text = editor_client.get(reverse("admin:index")).text
    assert all(part in text for part in ("2 papers to accept or reject", "2 works: 2 in the inbox.", "HTTP 404"))


def test_the_digest_names_each_offer_once(server, two_offers, settings, editor_client, mailoutbox):
    editor_client.post(reverse("admin:digest"), {"wants_digest": "on", "email": "editor@example.edu"})
    tasks.daily_sync.call()
    assert mailoutbox == [] and "Send me an e-mail" not in editor_client.get(reverse("admin:inbox")).text

    settings.EMAIL_HOST, settings.BASE_URL = "mail.example.edu", "https://example.edu/"  # Tests keep mail in memory.
    tasks.daily_sync.call()
    tasks.daily_sync.call()
    server.serve_file("/group.bib", THAW + FROST + entry("rime", r"Rime \& Hoar"))
    tasks.daily_sync.call()
    first, second = mailoutbox
    assert (first.to, first.subject) == (["editor@example.edu"], "Pubshelf: 2 papers to accept or reject")
    assert "https://example.edu/admin/inbox/" in first.body and "Thaw Sensors" in first.body
    assert "Rime & Hoar" in second.body and "Thaw Sensors" not in second.body


def test_a_digest_that_was_refused_is_sent_next_time(two_offers, settings, editor_client, mailoutbox, monkeypatch):
    def refuse(*arguments):
        raise ConnectionRefusedError

    settings.EMAIL_HOST = "mail.example.edu"
    editor_client.post(reverse("admin:digest"), {"wants_digest": "on", "email": "editor@example.edu"})
    with monkeypatch.context() as patch:
        patch.setattr("catalog.following.digest.send_mail", refuse)
        tasks.daily_sync.call()
    tasks.daily_sync.call()
    assert len(mailoutbox) == 1


def test_pages_keep_to_their_source(server, editor_client):
    source = follow(server.serve_file("/group.bib", "".join(entry(f"k{n}", f"Survey {n}") for n in range(51))))
    sync()
    first = editor_client.get(reverse("admin:inbox"), {"source": source.pk})
    assert f'href="?source={source.pk}&amp;page=2"' in first.text and "Accept all 51" in first.text
