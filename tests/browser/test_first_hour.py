"""An editor's way from a group's files to a finished site."""

import pytest
from playwright.sync_api import expect

from catalog.models import Paper
from tests.browser.aids import WCAG_AA, accessibility_faults, fits_the_window
from tests.browser.test_admin import log_in, press
from tests.group_files import GROUP, PARENTS


def file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def test_one_import_and_a_short_review_make_a_finished_site(page, live_server, editor):
    log_in(page, live_server)
    page.locator("[type=file]").set_input_files(file("group.bib", GROUP))
    press(page, "Preview")
    page.get_by_label("Add that file").set_input_files(file("parents.bib", PARENTS))
    expect(page.locator(".summary")).to_contain_text("parents.bib")
    for advice in ("Sort its values", "Sort the keywords", "Leave them out", "Leave it out"):
        with page.expect_navigation():
            press(page, advice)
    page.get_by_label("gusts").select_option("topic")
    page.get_by_label("Tobit Grünewald").first.check()
    expect(page.locator("[data-saved]")).to_contain_text("saved")
    press(page, "Apply")

    page.locator(".summary").get_by_role("link", name="Review").click()
    page.get_by_role("link", name="No year").click()
    expect(page.get_by_label("Year of Calm")).to_be_focused()
    page.keyboard.type("2018\n")
    page.get_by_role("link", name="Next: Inferred authors").click()
    expect(page.locator(".finding")).to_contain_text("“T. Grünewald” on 1 paper")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Next: No DOI").click()
    press(page, "They have none")
    expect(page.get_by_role("link", name="See what else there is")).to_be_visible()

    page.locator(".brand").click()
    page.get_by_role("link", name="Give the site the group's name").click()
    page.get_by_label("Group's name").fill("Kite Lab")
    press(page, "Save")
    page.locator(".brand").click()
    expect(page.locator(".checklist .done")).to_have_count(4)
    page.get_by_role("link", name="Publish it").click()
    press(page, "The site is published")
    expect(page.locator(".checklist")).to_have_count(0)

    page.get_by_role("link", name="View site").click()
    expect(page.locator("#total")).to_have_text("14 papers")
    expect(page.locator("#facet-year")).not_to_contain_text("Undated")
    expect(page.locator("#choices-topic a")).to_have_text(["kites 12", "gusts 6"])
    expect(page.locator("#choices-author .member")).to_have_count(3)


def test_findings_are_settled_by_keyboard_without_a_page_load(page, live_server, editor, add_bibtex):
    add_bibtex(GROUP, "group.bib")
    log_in(page, live_server).goto(f"{live_server.url}/admin/review/?kind=missing-year")
    loads, count = [], page.locator("#count-missing-year")
    page.on("load", loads.append)
    page.get_by_label("Year of Our Wiki").fill("19")  # What is typed on another card outlasts every renewal.
    page.locator(".finding").first.focus()
    page.keyboard.press("Enter")
    expect(count).to_have_text("5")
    page.keyboard.press("u")
    expect(count).to_have_text("6")
    press(page, "Accept the 2 sure ones")
    expect(count).to_have_text("4")
    page.get_by_label("Year of Our Wiki").press("Enter")
    expect(page.locator(".finding .errornote:visible")).to_contain_text("“19” is not a year.")
    page.keyboard.type("2019\n")
    expect(count).to_have_text("3")
    page.keyboard.press("n")
    expect(count).to_have_text("2")
    assert (Paper.objects.exclude(year=None).count(), loads) == (13, [])


def test_the_usual_fields_of_a_paper_fit_a_laptop_screen(new_page, live_server, editor, add_bibtex):
    authors = " and ".join(f"Ann Vance{letter}" for letter in "abcdefgh")
    add_bibtex(
        f"@article{{k, title = {{Kites}}, author = {{{authors}}}, journal = {{J}}, url = {{https://example.org}}}}"
    )
    page = log_in(new_page(viewport={"width": 1366, "height": 650}), live_server)
    page.goto(f"{live_server.url}/admin/catalog/paper/{Paper.objects.get().pk}/change/")
    for name in ("typed_title", "container", "date", "pages", "doi", "attachments-0-file", "links-0-url", "_save"):
        expect(page.locator(f"[name={name}]")).to_be_in_viewport(ratio=1)
    expect(page.locator("[name=typed_abstract]")).to_be_hidden()


@pytest.mark.parametrize(
    "options", [{"color_scheme": "light"}, {"color_scheme": "dark", "viewport": {"width": 375, "height": 700}}]
)
def test_the_admin_is_readable_and_fits_the_screen(new_page, live_server, editor, add_bibtex, options):
    add_bibtex(GROUP, "group.bib")
    page = log_in(new_page(**options), live_server)
    page.locator("[type=file]").set_input_files(file("group.bib", GROUP))
    press(page, "Preview")
    with page.expect_navigation():
        press(page, "Sort its values")
    paths = ("", "review/", "catalog/paper/", f"catalog/paper/{Paper.objects.first().pk}/change/", "settings/")
    for url in (page.url, *(f"{live_server.url}/admin/{path}" for path in paths)):
        page.goto(url)
        assert accessibility_faults(page, **WCAG_AA, preload=False) == [], url
        assert fits_the_window(page), url
