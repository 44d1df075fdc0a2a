"""What a check of the followed sources asks for, and what it makes of the replies."""

import threading
from datetime import date

import pytest
from django.core.management import call_command

from catalog import tasks
from catalog.curation.authors import merge_authors
from catalog.following import inbox, sources
from catalog.following.results import last_results
from catalog.following.syncing import sync
from catalog.models import Catalogue, ChangeSet, Offer, Paper, Subscription
from catalog.operations import schedule
from tests.following.aids import add_member, entry, follow, listed, offered, offers
from tests.services.mock_server import BOT_CHALLENGE, ORCID_ID, Answer, dblp_record, orcid_work

THAW, FROST = entry("thaw", "Thaw Sensors"), entry("frost", "Frost Maps of the North")


def history():
    return ChangeSet.objects.count(), Catalogue.current().revision


def test_nothing_followed_asks_nobody(server, samples, capsys):
    add_member(orcid=ORCID_ID)
    call_command("sync")
    assert "Nothing is followed" in capsys.readouterr().out
    assert server.requests == []


def test_the_worker_checks_daily():
    assert tasks.daily_sync.module_path in schedule.DAILY


def test_an_unchanged_source_of_1000_works_takes_one_request(server):
    works = [orcid_work(n, f"Survey {n}", [f"Ada Lind{n % 90}"], 1990 + n % 30, f"10.5555/{n}") for n in range(1, 1001)]
    server.serve_orcid(works)
    follow(ORCID_ID, add_member())
    sync()
    assert (Offer.objects.count(), len(server.requests)) == (1000, 1 + 1000 // 50)
    inbox.accept(list(Offer.objects.all()), None)
    before = history()
    server.requests.clear()
    sync()
    assert (len(server.requests), offered(), history(), Paper.objects.count()) == (1, {}, before, 1000)

    works[7] = orcid_work(8, "Survey 8", ["Ada Lind8"], 2024, "10.5555/8", modified=2)
    server.serve_orcid(works)
    sync()
    assert (len(server.requests), offered()) == (3, {"Survey 8": "updated"})


def test_filling_the_inbox_is_no_change_to_the_catalogue(server, add_bibtex):
    add_bibtex(THAW)
    before = history()
    follow(server.serve_file("/group.bib", THAW + FROST))
    sync()
    first = Offer.objects.get()
    sync()
    assert (history(), Offer.objects.get().pk, offered()) == (before, first.pk, {"Frost Maps of the North": "new"})
    assert server.requests[1].headers["If-None-Match"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer("No.", 404), "nothing at that address"),
        (Answer("", 429, {"Retry-After": "3600"}), "limiting requests (HTTP 429). Try again in 60 min"),
        (Answer("", 503), "in trouble (HTTP 503)"),
        (Answer(THAW, delay=5), "did not answer in time"),
        (Answer(BOT_CHALLENGE), "upload it here"),
        (Answer(""), "empty reply"),
        (Answer(THAW, headers={"Content-Length": 5000}), "cut off"),
        (Answer(THAW + FROST[:30]), "seems cut off"),
    ],
)
def test_a_failure_is_explained_and_removes_nothing(server, settings, answer, cause):
    text = THAW + FROST + entry("rime", "Rime")
    follow(server.serve_file("/group.bib", text))
    sync()
    inbox.accept(offers("Thaw Sensors"), None)
    before = history(), offered()
    settings.SERVICES |= {"timeout": 0.5, "attempts": 1} if answer.delay else {}
    server.on("/group.bib", answer)
    sync()
    assert cause in last_results()[0].summary
    assert (history(), offered(), listed()) == (*before, ["Thaw Sensors"])


def test_a_source_recovers(server):
    follow(server.on("/group.bib", Answer(BOT_CHALLENGE), Answer("", 503), Answer(THAW)))
    sync()
    sync()
    assert last_results()[0].summary == "1 work: 1 in the inbox."


def test_a_slow_or_failing_source_does_not_hold_up_the_others(server, capsys):
    other_was_asked = threading.Event()
    follow(server.on("/slow.bib", lambda request: Answer("No.", 404 if other_was_asked.wait(10) else 403)))
    follow(server.on("/group.bib", lambda request: other_was_asked.set() or Answer(THAW)))
    with pytest.raises(SystemExit, match="1"):
        call_command("sync")
    printed = capsys.readouterr()
    assert "slow.bib" in printed.err and "HTTP 404" in printed.err
    assert "group.bib: 1 work: 1 in the inbox." in printed.out


def test_a_fault_of_our_own_fails_only_its_source(server, monkeypatch, caplog):
    monkeypatch.setitem(sources.FETCHERS, Subscription.Kind.DBLP, lambda *arguments: 1 / 0)
    follow("12/345", add_member())
    follow(server.serve_file("/group.bib", THAW))
    sync()
    assert "server's log" in last_results()[0].summary and "ZeroDivisionError" in caplog.text
    assert offered() == {"Thaw Sensors": "new"}


def test_a_private_address_needs_the_setting(server, settings):
    settings.SERVICES |= {"intranet_hosts": ()}
    follow(server.serve_file("/group.bib", THAW))
    sync()
    assert "not a public address" in last_results()[0].summary
    assert server.requests == []


def test_an_unreadable_entry_is_named_until_it_is_repaired(server):
    follow(server.serve_file("/group.bib", "@article{broken, title = {Unclosed\n\n" + THAW))
    for _ in range(2):
        sync()
        assert Subscription.objects.get().warnings[0].startswith("Line 1 cannot be read.")
    server.serve_file("/group.bib", THAW)
    sync()
    assert Subscription.objects.get().warnings == []


def test_an_emptied_orcid_record_removes_nothing(server):
    server.serve_orcid([orcid_work(1, "Thaw Sensors")])
    follow(ORCID_ID, add_member())
    sync()
    server.serve_orcid([])
    sync()
    assert offered() == {"Thaw Sensors": "new"}
    assert "no public works" in Subscription.objects.get().warnings[0]


def test_only_papers_from_the_members_time(server):
    server.serve_dblp("12/345", [dblp_record(f"journals/sn/M{y}", f"Ice in {y}", year=y) for y in range(2018, 2023)])
    member = add_member(joined=date(2019, 10, 1), left=date(2021, 2, 1))
    follow("12/345", member)
    sync()
    assert sorted(offered()) == ["Ice in 2019", "Ice in 2020", "Ice in 2021"]
    assert "2 from outside a member's time" in last_results()[0].summary
    Subscription.objects.update(offers_all=True)
    sync()
    assert len(offered()) == 5


def test_in_a_file_any_members_time_will_do(server):
    add_member(joined=date(2022, 6, 1))
    add_member("Tomas", "Reyk")
    text = (
        entry("a", "Too Early", "I. Marsland", month="may")
        + entry("b", "Just in Time", month="jun")
        + entry("c", "With a Colleague", "Ilka Marsland and Tomas Reyk", 2010)
        + entry("d", "By a Collaboration", "{Polar Collaboration}", 2010)
    )
    follow(server.serve_file("/group.bib", text))
    sync()
    assert sorted(offered()) == ["By a Collaboration", "Just in Time", "With a Colleague"]


def test_a_source_stays_its_members_after_a_merge(server):
    server.serve_orcid([orcid_work(1, "Thaw Sensors", year=2010)])
    member = add_member("I.")
    follow(ORCID_ID, member)
    kept = add_member(joined=date(2020, 1, 1))
    merge_authors(kept, [member], None)
    sync()
    assert (last_results()[0].label, offered()) == ("Ilka Marsland (ORCID)", {})


def test_a_trusted_source_applies_what_is_wanted(server):
    add_member(joined=date(2020, 1, 1))
    follow(server.serve_file("/group.bib", THAW + entry("old", "Before Her Time", year=2001)), is_trusted=True)
    sync()
    assert (listed(), offered()) == (["Thaw Sensors"], {})
    assert "1 applied without asking" in last_results()[0].summary
    before = history()
    sync()
    assert history() == before


@pytest.mark.parametrize("was_uploaded", [False, True])
def test_a_corrected_entry_is_offered_as_a_change(server, add_bibtex, was_uploaded):
    text = entry("thaw", "Thaw Sensors", pages="1--9") + FROST
    if was_uploaded:
        add_bibtex(text)
    follow(server.serve_file("/group.bib", text), is_trusted=True)
    sync()
    Subscription.objects.update(is_trusted=False)
    server.serve_file("/group.bib", entry("thaw", "Thaw Sensors", pages="11--19") + FROST)
    sync()
    assert Offer.objects.get().row["changes"] == [["Pages", "1–9", "11–19"]]
    inbox.accept(offers("Thaw Sensors"), None)
    sync()
    assert (sorted(Paper.objects.values_list("pages", flat=True)), offered()) == (["", "11–19"], {})
