import re

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from catalog.models import Author, Paper
from tests.catalogue_state import entry, person, records
from tests.processes import EXAMPLES, PASSWORD, Installation


def log_in(page, live_server):
    page.goto(f"{live_server.url}/admin/")
    page.get_by_label("Username").fill("editor")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.wait_for_url("**/admin/")
    return page


@pytest.fixture
def tab(page, live_server, editor):
    return log_in(page, live_server)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()
    page.wait_for_load_state()  # The next page's fields can be filled before its scripts listen to them.


def test_from_the_first_administrator_to_a_filtered_bibtex_file(page, tmp_path):
    with Installation.with_catalogue(tmp_path).serving() as server:
        page.goto(server.first_administrator_link)
        page.locator("[name=username]").fill("ada")
        for field in page.locator("[type=password]").all():
            field.fill(PASSWORD)
        page.keyboard.press("Enter")
        page.locator("[type=file]").set_input_files(EXAMPLES)
        press(page, "Preview")
        expect(page.locator(".summary")).to_contain_text("5 new, 1 repeated")
        press(page, "Apply")
        page.get_by_role("link", name="See the list").click()
        page.locator("a[href*='year=2014']:visible").first.click()
        page.wait_for_url("**year=2014*")
        page.locator("summary", has_text="Export").first.click()
        with page.expect_download() as download:
            page.locator("a[href*='export.bib?year=2014']").first.click()
        keys = re.findall(r"^@\w+\{(.*),", download.value.path().read_text(), re.MULTILINE)
    assert sorted(keys) == ["conf/europar/DietrichSGS14", "conf/sc/CaoGHLTYD14"]


def test_preview_apply_and_undo(tab, add_bibtex):
    add_bibtex(entry(), "first.bib")
    tab.get_by_label("Or paste").fill(
        entry(pages="3-9") + entry("b", title="Signal Boxes") + entry("c", title="Fog Horns")
    )
    press(tab, "Preview")
    expect(tab.locator(".differences")).to_contain_text("3–9")
    tab.get_by_label("What to do with Fog Horns").select_option("Leave out")
    assert Paper.objects.count() == 1
    press(tab, "Apply")
    expect(tab.locator(".summary")).to_contain_text("1 new, 1 updated, 1 skipped")
    assert Paper.objects.count() == 2
    press(tab, "Undo")
    expect(tab.get_by_text("This removes 1 paper")).to_be_visible()
    tab.get_by_role("button", name="Undo").dblclick()
    expect(tab.get_by_text("Undone by")).to_be_visible()
    expect(tab.locator(".messagelist .error")).to_have_count(0)
    assert Paper.objects.get().pages == ""


def test_choices_and_typing_outlast_being_logged_out(tab, live_server):
    tab.get_by_label("Or paste").fill(entry() + entry("b", title="Signal Boxes") + entry("c", title="Fog Horns"))
    press(tab, "Preview")
    tab.wait_for_url("**/admin/import/*/")
    tab.get_by_label("What to do with Fog Horns").select_option("Leave out")
    expect(tab.get_by_text("Your choices are saved")).to_be_visible()
    tab.reload()
    Session.objects.all().delete()
    tab.get_by_label("What to do with Signal Boxes").select_option("Import hidden")
    press(tab, "Apply")
    expect(tab.get_by_role("alert")).to_contain_text("You have been logged out")
    log_in(tab.context.new_page(), live_server)
    press(tab, "Apply")
    expect(tab.get_by_role("heading", name="Imported")).to_be_visible()
    assert dict(Paper.objects.values_list("key", "is_hidden")) == {"k": False, "b": True}


def test_a_pdf_outlasts_a_mistake_on_a_phone(tab, live_server):
    tab.set_viewport_size({"width": 375, "height": 700})
    tab.goto(f"{live_server.url}/admin/catalog/paper/add/")
    tab.locator("[name=typed_title]").fill("Fog Horns")
    link = tab.locator("[name=links-0-url]")
    link.fill("example.org")
    assert link.bounding_box()["width"] > 250
    pdf = {"name": "draft.pdf", "mimeType": "application/pdf", "buffer": b"%PDF-1.7"}
    tab.locator("[name=attachments-0-file]").set_input_files(pdf)
    press(tab, "Save")
    expect(tab.get_by_label("Use draft.pdf")).to_be_checked()
    link.fill("https://example.org")
    tab.get_by_role("button", name="Save", exact=True).dblclick()
    expect(tab.get_by_text("was added successfully")).to_be_visible()
    assert Paper.objects.get().attachments.get().file.read() == b"%PDF-1.7"


def test_merge_split_and_undo(tab, add_bibtex):
    add_bibtex(entry() + entry("b", title="Signal Boxes") + entry("c", title="Fog Horns", author="Ilka Marslund"))
    tab.get_by_role("navigation", name="Editing").get_by_role("link", name="Authors").click()
    tab.locator("#action-toggle").check()
    tab.locator("[name=action]").select_option(label="Merge authors")
    press(tab, "Go")
    expect(tab.get_by_text("one author with 3 papers")).to_be_visible()
    press(tab, "Merge")
    tab.get_by_role("link", name="split").click()
    assert Author.objects.get().paper_count == 3
    tab.get_by_label("Signal Boxes").check()
    press(tab, "Split")
    tab.get_by_role("navigation", name="Editing").get_by_role("link", name="History").click()
    assert sorted(Author.objects.values_list("paper_count", flat=True)) == [1, 2]
    for change in ("Split 1 paper off", "Merged Ilka"):
        tab.get_by_role("link", name=re.compile(rf"^#\d+ {change}")).click()
        press(tab, "Undo")
        expect(tab.get_by_text("You can redo it")).to_be_visible()
        press(tab, "Undo")
        tab.get_by_role("navigation", name="Editing").get_by_role("link", name="History").click()
    assert (person("Ilka", "Marsland").paper_count, person("Ilka", "Marslund").paper_count) == (2, 1)


def test_authors_are_suggested_and_reordered_and_fields_follow_the_type(tab, live_server, add_bibtex):
    add_bibtex(entry(author="Ann One and Bo Two and Cy Three") + entry("b", title="B", author="Hugh Drum"))
    tab.goto(f"{live_server.url}/admin/catalog/paper/{Paper.objects.get(key='k').pk}/change/")
    expect(tab.get_by_label("Institution")).to_be_hidden()
    tab.get_by_label("Type").select_option("phdthesis")
    expect(tab.get_by_label("Institution")).to_be_visible()

    tab.get_by_label("Add an author").press_sequentially("dru")
    expect(tab.locator("datalist option[value='Drum, Hugh']")).to_be_attached()
    tab.get_by_label("Add an author").fill("Drum, Hugh")
    tab.get_by_label("Add an author").press("Enter")
    tab.get_by_label("Move up: Drum, Hugh").press("Enter")
    rows = tab.locator(".field-authors li")
    rows.nth(0).locator(".handle").drag_to(rows.nth(1))
    press(tab, "Save")
    expect(tab.get_by_text("was changed successfully")).to_be_visible()
    assert str(records()[0].authors) == "Bo Two, Ann One, Hugh Drum, Cy Three"
    assert person("Hugh", "Drum").paper_count == 2


def test_after_back_the_rows_of_names_are_what_will_be_saved(tab, live_server):
    tab.goto(f"{live_server.url}/admin/catalog/paper/add/")
    tab.locator("[name=typed_title]").fill("Fog")
    tab.get_by_label("Add an author").fill("Drum, Hugh")
    tab.keyboard.press("Enter")
    tab.goto(f"{live_server.url}/admin/")
    tab.go_back()
    expect(tab.get_by_label("Name of the author")).to_have_value("Drum, Hugh")
    press(tab, "Save")
    expect(tab.locator(".messagelist")).to_contain_text("added successfully")
    assert str(records()[0].authors) == "Hugh Drum"
