from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from django_tasks_db.models import DBTaskResult

from catalog import tasks
from catalog.enquiring import running
from catalog.importing import lookups
from catalog.models import Enquiry, FoundRecord, Service, User
from catalog.services import crossref
from catalog.services.client import Client
from tests.catalogue_state import everything, records
from tests.enquiring.aids import enquire, page, press, work
from tests.following.aids import entry
from tests.services.mock_libraries import FAILURES, crossref_work, openalex_work, serve_crossref, serve_openalex
from tests.services.mock_server import BOT_CHALLENGE, Answer

TITLES = ["Thaw Sensors", "Frost Maps", "Rime on Rails"]


@pytest.fixture
def three(server, add_bibtex, monkeypatch):
    """Three accepted papers, which both services have and are asked about one by one, in a turn each."""
    add_bibtex("".join(entry(f"k{n}", title, doi=f"10.5555/{n}", note="in press") for n, title in enumerate(TITLES)))
    monkeypatch.setattr(running, "TURN_SECONDS", 0)
    one_by_one = running._QUESTIONS[Service.OPENALEX]._replace(at_once=1)
    monkeypatch.setitem(running._QUESTIONS, Service.OPENALEX, one_by_one)
    serve_both(server)


def serve_both(server):
    serve_crossref(server, [crossref_work(f"10.5555/{n}", title, volume="4") for n, title in enumerate(TITLES)])
    serve_openalex(server, [openalex_work(n, title, f"10.5555/{n}", "Ice.") for n, title in enumerate(TITLES)])


def test_an_enquiry_shows_its_progress_and_can_be_stopped_and_resumed(three, server, editor_client):
    press(editor_client, "crossref", "start")
    press(editor_client, "crossref", "start")
    work(turns=1)
    assert "Asking: 1 of 3 papers done" in page(editor_client)
    press(editor_client, "crossref", "stop")
    work()
    assert "Stopped: 1 of 3" in page(editor_client) and "Preview sure matches (1)" in page(editor_client)
    press(editor_client, "crossref", "resume")
    work()
    assert [request.query["query.bibliographic"] for request in server.requests] == TITLES
    assert "Preview sure matches (3)" in page(editor_client)


def test_an_enquiry_whose_worker_died_can_be_resumed(three, editor_client):
    press(editor_client, "crossref", "start")
    work(turns=1)
    DBTaskResult.objects.update(status="FAILED")
    assert "Interrupted: 1 of 3" in page(editor_client) and 'name="resume"' in page(editor_client)


@pytest.mark.parametrize("reply", [Answer(BOT_CHALLENGE), Answer(status=403), Answer(status=404)])
def test_a_refusal_gives_advice_that_can_be_followed_here(three, server, editor_client, reply):
    server.on("/crossref/works", reply)
    enquire(editor_client, "crossref")
    shown = page(editor_client)
    assert "Interrupted: 0 of 3" in shown and "PUBSHELF_CROSSREF_URL" in shown and "upload it" not in shown


def test_other_work_goes_before_the_next_turn(three, editor_client):
    press(editor_client, "crossref", "start")
    work(turns=1)
    tasks.daily_sync.using(priority=-1).enqueue()
    DBTaskResult.objects.filter(priority=-2).update(run_after=timezone.now() - timedelta(seconds=1))
    assert [task.task_name for task in DBTaskResult.objects.ready()] == ["daily_sync", "continue_enquiry"]


@pytest.mark.parametrize("failure", FAILURES)
@pytest.mark.parametrize("service", Service.values)
def test_no_failure_loses_an_answer_or_skips_a_paper(three, server, settings, editor_client, service, failure):
    before, (reply, words) = everything(), FAILURES[failure]
    press(editor_client, service, "start")
    work(turns=1)
    server.on(f"/{service}/works", reply)
    healthy = settings.SERVICES
    settings.SERVICES = healthy | ({"timeout": 0.05} if reply.delay else {})
    work(turns=1)
    assert (Enquiry.objects.get().asked, FoundRecord.objects.count(), everything()) == (1, 1, before)
    if reply.status == 429:  # It waits in the queue, and goes on by itself.
        assert "This goes on at" in page(editor_client)
        assert DBTaskResult.objects.get().run_after > timezone.now() + timedelta(minutes=59)
    else:
        assert words in page(editor_client) and not DBTaskResult.objects.exists()
        press(editor_client, service, "resume")
    settings.SERVICES = healthy
    lookups._client_for.cache_clear()
    serve_both(server)
    work()
    assert (Enquiry.objects.get().message, FoundRecord.objects.count()) == ("", 3)


@pytest.mark.parametrize(("service", "serve"), [("crossref", serve_crossref), ("openalex", serve_openalex)])
def test_a_reply_without_results_erases_no_earlier_answer(three, server, editor_client, service, serve):
    enquire(editor_client, service)
    serve(server, [])
    enquire(editor_client, service)
    assert (Enquiry.objects.get().is_finished, FoundRecord.objects.count()) == (True, 3)


def test_a_refused_question_is_named_and_does_not_block_the_others(three, server, editor_client):
    server.on("/crossref/works", Answer({"status": "failed", "message": [{"type": "validation-failure"}]}, 400))
    enquire(editor_client, "crossref")
    assert "refused the question about “Thaw Sensors”" in page(editor_client)
    serve_both(server)
    press(editor_client, "crossref", "resume")
    work()
    assert FoundRecord.objects.count() == 2


@pytest.mark.parametrize(
    ("headers", "seconds"), [({}, 1), ({"x-rate-limit-limit": 1, "x-rate-limit-interval": "4s"}, 4)]
)
def test_searches_keep_the_pace_that_crossref_asks_for(three, server, headers, seconds):
    server.on("/crossref/works", Answer({"message": {"items": []}}, headers=headers))
    waits = []
    client = Client(server.settings(pace=1), sleep=waits.append)
    for paper in records()[:2]:
        crossref.search(client, paper)
    assert waits == [pytest.approx(seconds, abs=0.9)]


def test_nothing_is_asked_until_an_editor_says_so(three, server, editor_client):
    page(editor_client)
    editor_client.get(reverse("admin:review"))
    tasks.refresh_citation_counts.call()
    tasks.daily_sync.call()
    work()
    assert server.requests == []


def test_staff_without_the_right_to_import_cannot_start_one(three, client):
    client.force_login(User.objects.create_user("reader", is_staff=True), "django.contrib.auth.backends.ModelBackend")
    assert (press(client, "crossref", "start").status_code, Enquiry.objects.count()) == (403, 0)
