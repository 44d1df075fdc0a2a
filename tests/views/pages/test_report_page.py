import html
import re
from dataclasses import replace

import pytest

from catalog.models import ChangeSet, SavedReport
from catalog.publishing.reports.options import ReportOptions
from catalog.store.undoing import undo
from tests.shelf import author, body, change, words

pytestmark = pytest.mark.usefixtures("shelf")


def checklist(response):
    """The titles under each line of the checklist."""
    found = re.findall(r'id="gap-(\w+)"(.*?)(?=id="gap-|</section>)', response.text, re.DOTALL)
    return {name: re.findall(r'<a href="/papers/[^"]*">(\w+)', part) for name, part in found}


def test_the_checklist_names_the_papers_with_gaps(client):
    assert checklist(client.get("/report/?from=2021-02&to=2023")) == {
        "doi": ["Knots", "Sails"],
        "access": ["Knots", "Sails"],
        "month": ["Sails"],
        "twice": ["Sails"],
        "undated": ["Loose"],
    }
    assert "twice" not in checklist(client.get("/report/?from=2021-01&to=2021-12"))
    assert "Undated, and included" in words(client.get("/report/"))


def test_the_checklist_says_what_the_rule_placed(client):
    first, second = (client.get(f"/report/?preset=grant&from={y}-10&to={y + 1}-09") for y in (2020, 2021))
    assert checklist(first)["placed"] == checklist(second)["displaced"] == ["Sails"]
    assert "placed" not in checklist(second)


@pytest.mark.parametrize(("extension", "entry"), [("bib", r"(?m)^@\w+\{\w"), ("ris", "ER  -"), ("md", r"(?m)^\d+\. ")])
def test_every_format_gives_the_papers_of_the_preview(client, extension, entry):
    query = "author=ilka-marsland&project=&from=2020&to=2021-06&year_only=any"  # The preprint is from 2020.
    assert "2 papers" in words(client.get(f"/report/?{query}"))
    file = client.get(f"/report/?{query}&download={extension}", follow=True)
    assert len(re.findall(entry, body(file))) == 2 and not file.cookies


@pytest.mark.parametrize(
    ("query", "message"),
    [("from=2023&to=2019", "before it starts"), ("from=soon", "neither a year"), ("style=ode", "no style “ode”")],
)
def test_a_mistake_keeps_the_form_and_gives_no_file(client, query, message):
    pressed = client.get(f"/report/?{query}&download=docx")
    linked = client.get(f"/export.docx?{query}", headers={"accept": "text/html"})
    assert (pressed.status_code, linked.status_code) == (200, 400)
    for page in (pressed, linked):
        assert message in words(page) and f'value="{query.rpartition("=")[2]}"' in page.text


def test_a_list_past_the_limit_is_offered_in_parts(client, monkeypatch):
    from_query = ReportOptions.from_query
    monkeypatch.setattr(ReportOptions, "from_query", lambda params: replace(from_query(params), max_papers=4))
    for page in (client.get("/report/?download=md"), client.get("/export.md", headers={"accept": "text/html"})):
        links = map(html.unescape, re.findall(r'href="(/export\.md[^"]*)"', page.text))
        assert [re.findall(r"(?m)^(\d)\. ", body(client.get(link))) for link in links] == [[*"1234"], [*"56"]]
    assert client.get("/report/?download=bib").status_code == 302


def test_another_preset_keeps_the_papers_and_sets_the_layout_anew(client):
    page = client.get("/report/?topic=wind&author=ilka-marsland&numbering=none&show=none&switch=cv", follow=True)
    assert "[C1]" in words(page) and "2 papers" in words(page) and "Topic: wind" in words(page)


def test_students_follow_their_roles_until_one_is_ticked_or_unticked(client):
    change(author("Okoro"), role="PhD student")
    own_cv = client.get("/report/?preset=cv&author=benedek-okoro")
    assert 'name="student" value="benedek-okoro" checked' in own_cv.text  # For when another person is picked.
    assert "student" not in client.get("/report/?student=&student=benedek-okoro&download=md").url
    assert "student=" in client.get("/report/?student=&download=md").url


def test_the_preview_of_a_long_list_says_what_it_leaves_out(client, monkeypatch):
    monkeypatch.setattr("catalog.publishing.reports.page.PREVIEW_ENTRIES", 3)
    text = words(client.get("/report/"))
    assert text.count("The file has 1 more paper here.") == 3 and "Loose Notes. " not in text


def test_an_editor_saves_a_report_that_visitors_do_not_see(editor_client):
    form = editor_client.get("/report/?preset=grant&project=aloft&from=2021&save=1", follow=True)
    query = form.context["adminform"].form["query"].value()
    add = "/admin/catalog/savedreport/add/"
    page = editor_client.post(add, {"name": "Renewal", "query": query, "_save": "Save"}, follow=True)
    assert "Publications of Aloft" in words(page) and "Period: from 2021" in words(page) and "Renewal" in words(page)
    refused = editor_client.post(add, {"name": "Other", "query": "https://example.org/report/?from=soon"})
    assert "neither a year" in words(refused)
    assert "Renewal" in words(editor_client.get("/admin/catalog/savedreport/"))
    editor_client.logout()
    assert "Renewal" not in words(editor_client.get("/report/"))
    undo(ChangeSet.objects.latest("id").pk)
    assert not SavedReport.objects.exists()
