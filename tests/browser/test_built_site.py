"""The built site in a browser, from a plain file server, under a path that the build did not know."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.browser.aids import WCAG_AA, accessibility_faults, fits_the_window
from tests.building.aids import serving_folder, write_files
from tests.processes import Installation


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    shelf = Installation.with_catalogue(tmp_path_factory.mktemp("built"))
    shelf.run("import", *write_files(shelf.home / "files"))
    shelf.run("build", "www/some/lab")
    with serving_folder(shelf.home / "www") as server:
        yield f"{server}/some/lab/"


def titles(page):
    return expect(page.locator(".entry .title:visible"))


def test_search_and_facets_combine_and_live_in_the_address(page, site):
    page.goto(site)
    page.locator("#q").fill("kite")
    expect(page.locator("#total")).to_have_text("2 papers")
    page.locator("#type-article").click()
    titles(page).to_have_text(["Tethered Kites"])
    expect(page.locator("#type-inproceedings")).to_have_text("Conference paper 1")
    page.reload()
    titles(page).to_have_text(["Tethered Kites"])
    page.get_by_role("link", name="Remove Search kite").click()
    page.locator("#topic-wind").click()
    titles(page).to_have_text(["Tethered Kites", "Sails"])
    assert page.url == f"{site}?type=article&topic=wind"
    page.go_back()
    expect(page.locator("#topic-wind")).not_to_have_attribute("aria-current", "true")
    page.locator("#q").fill("kasler gusts")
    expect(page.locator("#total")).to_have_text("2 papers")
    page.locator("#q").fill("hushed")
    expect(page.locator("#found")).to_contain_text("No papers match")


@pytest.mark.parametrize(("query", "typed"), [("", "tethered"), ("?q=tethered", "")])
def test_the_box_and_the_list_agree_if_the_script_comes_late(page, site, query, typed):
    held = []
    page.route("**/static-list*", lambda route: held.append(route))
    with page.expect_request("**/static-list*"):
        page.goto(site + query, wait_until="commit")
    page.locator("#q").fill(typed)
    held.pop().continue_()
    expect(page.locator("#q")).to_have_value("tethered")
    titles(page).to_have_text(["Tethered Kites"])


def test_the_search_takes_words_as_people_type_them(page, site):
    for text, expected in {
        "zzzz": [],
        "papers about sailing": ["Sails"],
        "Kaesler et al. 2021": ["Tethered Kites"],
        "author:mikolaj": ["Sails"],
        "Mikołaj’s": ["Sails"],
        '"tethered kites"': ["Tethered Kites"],
        "teth": ["Tethered Kites"],
    }.items():
        page.goto(f"{site}?{urlencode({'q': text})}")
        expect(page.locator("#found .chip")).to_be_visible()
        titles(page).to_have_text(expected)


def test_a_member_s_page_filters_their_papers_and_cites_them(page, site):
    page.goto(f"{site}authors/ilka-marsland/?author=jorg-kasler")
    titles(page).to_have_text(["Tethered Kites"])
    page.locator("#found").get_by_role("link", name="Cite").click()
    expect(page.locator("dialog")).to_contain_text("Marsland, I., & Käsler, J. (2021)")
    link = page.locator("dialog").get_by_role("link", name="BibTeX")
    assert "@article{kites" in page.request.get(link.evaluate("link => link.href")).text()


def test_a_chart_leads_to_its_papers(page, site):
    page.goto(f"{site}?from=2019&to=2020&venue=gusts")
    titles(page).to_have_text(["Sails"])


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_group_s_pages_are_accessible_on_a_phone(new_page, site, scheme):
    page = new_page(color_scheme=scheme, viewport={"width": 360, "height": 700})
    for path in ("overview/", "projects/", "projects/aloft/", "topics/", "authors/ilka-marsland/", "?q=kites"):
        page.goto(site + path, wait_until="networkidle")
        assert accessibility_faults(page, **WCAG_AA) == [], path
        assert fits_the_window(page), path
