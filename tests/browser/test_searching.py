"""The list on a slow or broken line, and by keyboard."""

from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.shelf import paper

expect.set_options(timeout=20_000)


class SlowLine:
    """Holds back each request for a list until `deliver`, so that no test depends on a clock."""

    def __init__(self, page):
        self.page, self.held = page, []
        page.route(lambda url: urlsplit(url).path == "/", lambda route: self.held.append(route))

    def wait_for(self, **params):
        """Wait until the last request is for just these parameters."""
        for _ in range(200):
            if self.held and parse_qs(urlsplit(self.held[-1].request.url).query) == params:
                return
            self.page.wait_for_timeout(50)
        raise AssertionError([route.request.url for route in self.held])

    def deliver(self, **params):
        """Let the requests through, the last first, until the page shows the list with these parameters."""
        self.wait_for(**params)
        for _ in range(200):
            while self.held:
                self.held.pop().continue_()
            self.page.wait_for_timeout(50)
            is_busy = self.held or self.page.locator(".htmx-request, .htmx-settling").count()
            if not is_busy and parse_qs(urlsplit(self.page.url).query) == params:
                return
        raise AssertionError(self.page.url)


def titles(page):
    return page.locator("#results > .group .title")


def test_ticks_show_at_once_and_the_last_state_wins(page, site):
    page.goto(site)
    line = SlowLine(page)
    for choice in ("#year-2021", "#type-article", "#year-2023", "#year-2023"):
        page.locator(choice).click()
    assert page.locator("#facets [aria-current]").evaluate_all("all => all.map(a => a.id)") == [
        "year-2021",
        "type-article",
    ]
    line.deliver(year=["2021"], type=["article"])
    expect(titles(page)).to_have_text(["Stable Kites in Gusty Wind"])

    page.get_by_role("link", name="Remove Year 2021").click()
    page.locator("#menu-1").click()
    page.get_by_role("link", name="Oldest first").click()
    page.get_by_role("link", name="Title", exact=True).click()
    line.deliver(type=["article"], sort=["title"])


def test_what_was_typed_before_the_scripts_came_is_searched(page, site):
    held = []
    page.route("**/htmx*", lambda route: held.append(route))
    with page.expect_request("**/htmx*"):
        page.goto(site, wait_until="commit")
    page.locator("#q").fill("atlas")
    held.pop().continue_()
    expect(titles(page)).to_have_text(["An Atlas of Breezes"])


def test_typing_and_ticking_keep_each_other(page, site):
    page.goto(site)
    line, box = SlowLine(page), page.locator("#q")
    page.locator("#period-from").fill("19")
    box.fill("kites")
    page.locator("#year-2023").click()
    line.deliver(q=["kites"], year=["2023"])
    expect(box).to_have_value("kites")
    expect(page.locator("#period-from")).to_have_value("19")

    page.locator("#year-2021").click()
    box.fill("stable")
    line.deliver(q=["stable"], year=["2023", "2021"])
    expect(titles(page)).to_have_text(["Stable Kites in Gusty Wind"])


def test_finding_a_name_does_not_cancel_a_tick(page, site):
    page.goto(site)
    line = SlowLine(page)
    page.locator("#author-ilka-marsland").click()
    page.get_by_label("Find: Author").fill("grun")
    line.wait_for(find_author=["grun"])
    line.held.pop().continue_()
    expect(page.locator(".find.htmx-request")).to_have_count(0)
    line.wait_for(author=["ilka-marsland"])
    line.held.pop().continue_()
    line.wait_for(author=["ilka-marsland"], find_author=["grun"])
    line.held.pop().continue_()
    expect(page.locator("#choices-author a")).to_have_text(["Tobit Grünewald 2", "Ilka Marsland 10"])
    expect(titles(page)).to_have_count(10)
    expect(page.get_by_label("Find: Author")).to_be_focused()


def test_offline_the_page_stays_and_catches_up(page, site, browser_faults):
    page.goto(site)
    page.context.set_offline(True)
    page.locator("#year-2021").click()
    page.locator("#q").fill("kites")
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    expect(titles(page)).to_have_count(12)
    page.context.set_offline(False)
    expect(titles(page)).to_have_text(["Stable Kites in Gusty Wind"])
    expect(page.get_by_role("alert")).to_be_hidden()
    assert all("ERR_INTERNET_DISCONNECTED" in fault or fault.startswith("htmx:") for fault in browser_faults)
    browser_faults.clear()


def test_the_filters_are_a_few_tabs_from_the_search_box(page, site):
    page.goto(site)
    page.keyboard.press("/")
    for _ in range(4):
        page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip the filters")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator("#year-2023")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    expect(titles(page).first).to_be_focused()

    page.locator("#facet-author").get_by_role("link", name="More").press("Enter")
    expect(page.locator("#choices-author li a").nth(6)).to_be_focused()
    page.get_by_label("Find: Author").fill("Gruenewald, T.")
    expect(page.locator("#choices-author a")).to_have_count(1)
    page.keyboard.press("Tab")
    expect(page.locator("#author-tobit-grunewald")).to_be_focused()


def test_suggestions_by_keyboard_and_by_mouse(page, site):
    page.goto(site)
    box = page.get_by_role("combobox")
    box.fill("okoro")
    expect(page.get_by_role("option").first).to_contain_text("Benedek Okoro")
    page.keyboard.press("Escape")
    expect(page.get_by_role("listbox")).to_be_hidden()
    expect(box).to_have_value("okoro")
    page.keyboard.press("ArrowDown")
    expect(box).to_have_attribute("aria-expanded", "true")
    for key in ("ArrowDown", "ArrowDown", "ArrowUp"):
        page.keyboard.press(key)
    expect(box).to_have_attribute("aria-activedescendant", "suggestion-1-1")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{site}/authors/benedek-okoro/")
    box.fill("atlas")
    page.get_by_role("option", name="An Atlas of Breezes").click()
    expect(page).to_have_url(site + paper("atlas").get_absolute_url())


def test_a_citation_is_copied_without_the_colours_of_a_dark_page(new_page, site):
    page = new_page(permissions=["clipboard-read"], color_scheme="dark")
    page.goto(f"{site}/?q=stable")
    page.get_by_role("link", name="Cite").click()
    expect(page.get_by_role("dialog", name="Cite Stable Kites in Gusty Wind")).to_be_visible()
    page.locator("dialog .copy").first.click()
    copied = page.evaluate("navigator.clipboard.read().then(([it]) => it.getType('text/html')).then(b => b.text())")
    assert "<i>Journal of Tethered Flight</i>" in copied
    assert "style=" not in copied
    assert page.evaluate("navigator.clipboard.readText()").startswith("Marsland, I., & Grünewald, T. (2021). Stable")
