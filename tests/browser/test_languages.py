"""The switch, and the texts that scripts write, on a server and in a built site."""

from playwright.sync_api import expect

from catalog.models import SiteSettings
from tests.browser.aids import accessibility_faults, fits_the_window
from tests.building.aids import serving_folder, write_files
from tests.processes import Installation
from tests.shelf import change


def test_the_switch_keeps_the_filters_that_were_set_in_place(new_page, site, bilingual):
    page = new_page(viewport={"width": 1280, "height": 800})
    page.goto(site)
    page.locator("#type-book").click()
    expect(page.locator("#total")).to_have_text("1 paper")
    page.get_by_role("link", name="Deutsch").click()
    expect(page).to_have_url(f"{site}/de/?type=book")
    page.locator("#type-article").click()
    expect(page.locator("#total")).to_have_text("9 Publikationen")
    assert accessibility_faults(page) == []


def test_long_german_words_fit_a_phone(new_page, site, bilingual):
    change(SiteSettings.current(), translations={"de": {"name": "Höchstleistungsrechenzentrum"}})
    page = new_page(viewport={"width": 320, "height": 640})
    for path in ("", "overview/", "stats/", "report/", "venues/", "papers/stable-kites-in-gusty-wind-2021/"):
        page.goto(f"{site}/de/{path}")
        assert fits_the_window(page), path


def test_a_built_site_is_searched_in_german(page, tmp_path):
    shelf = Installation(tmp_path, PUBSHELF_LANGUAGES="de")
    shelf.run("build", "www/lab", *write_files(shelf.home / "files"))
    with serving_folder(shelf.home / "www") as server:
        page.goto(f"{server}/lab/")
        page.locator("#q").fill("kite")
        expect(page.locator("#total")).to_have_text("2 papers")
        page.get_by_role("link", name="Deutsch").click()
        expect(page.locator("#total")).to_have_text("2 Publikationen")
        page.get_by_role("link", name="Zeitschriftenartikel").click()
        expect(page.locator("#total")).to_have_text("1 Publikation")
        expect(page.locator("#found")).to_contain_text("Zitieren")
        page.locator("#found .title").click()
        expect(page).to_have_url(f"{server}/lab/de/papers/tethered-kites-2021/")
