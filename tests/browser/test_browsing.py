import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browser.aids import WCAG_AA, accessibility_faults, fits_the_window
from tests.shelf import paper

PHONE = {"width": 360, "height": 740}

expect.set_options(timeout=20_000)


def titles(page):
    return page.locator(".entry .title")


def test_searching_filtering_and_going_back(page, site):
    page.goto(site)
    page.evaluate("window.isSamePage = true")
    page.get_by_label("Search these papers").press_sequentially("kit")
    expect(titles(page)).to_have_count(2)
    page.get_by_label("Search these papers").press_sequentially("es")
    expect(page).to_have_url(f"{site}/?q=kites")
    expect(page.locator(".title mark")).to_have_text(["Kites", "Kites"])
    page.locator("#year-2021").click()
    expect(page.locator("#total")).to_have_text("1 paper")
    page.get_by_role("link", name="Remove Search kites").click()
    expect(page).to_have_url(f"{site}/?year=2021")
    expect(page.get_by_label("Search these papers")).to_have_value("")
    page.get_by_label("Search these papers").fill("sails")
    expect(page).to_have_url(re.compile(r"\?(q=sails&year=2021|year=2021&q=sails)$"))
    assert page.evaluate("window.isSamePage")

    for count, text in [(2, ""), (1, "kites"), (2, "kites"), (12, "")]:
        with page.expect_event("load"):
            page.evaluate("history.back()")
        expect(titles(page)).to_have_count(count)
        expect(page.get_by_label("Search these papers")).to_have_value(text)


def test_long_facets_the_period_and_the_histogram(page, site):
    page.goto(site)
    page.locator("#facet-author").get_by_role("link", name="More").click()
    expect(page.locator("#choices-author a")).to_have_count(9)
    page.get_by_label("Find: Author").press_sequentially("grun")
    expect(page.locator("#choices-author a")).to_have_text(["Tobit Grünewald 2"])
    page.locator("#choices-author a").click()
    expect(page).to_have_url(f"{site}/?author=tobit-grunewald")
    page.get_by_label("From", exact=True).fill("2021-02")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{site}/?author=tobit-grunewald&from=2021-02")
    page.evaluate("window.isSamePage = true")
    page.locator(".histogram a").last.click()
    expect(titles(page)).to_have_text(["Knots for Kites"])
    expect(page).to_have_url(re.compile(r"&year=\d{4}$"))
    expect(page.locator("#total")).to_have_text("1 paper")
    assert page.evaluate("window.isSamePage")


def test_the_keyboard_alone_opens_and_copies(new_page, site):
    page = new_page(permissions=["clipboard-read"])
    page.goto(site)
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_focused()
    page.locator("#topic-wind").press("Enter")
    expect(titles(page)).to_have_count(2)
    expect(page.locator("#topic-wind")).to_be_focused()
    page.keyboard.press("/")
    page.keyboard.type("stable")
    expect(titles(page)).to_have_count(1)

    page.get_by_role("link", name="Abstract").press("Enter")
    expect(page.locator(".panel")).to_contain_text("A bridle of three lines")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.locator(".panel:has(pre) .copy").press("Enter")
    expect(page.locator(".panel .copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()").startswith("@article{kites,\n  author = {Marsland")

    page.get_by_role("link", name="Cite").press("Enter")
    page.locator("dialog .copy").first.press("Enter")
    assert page.evaluate("navigator.clipboard.readText()").startswith("Marsland, I., & Grünewald, T. (2021)")
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="Cite")).to_be_focused()


def test_formulas_are_copied_on_one_line(new_page, site, add_bibtex):
    add_bibtex(r"@misc{f, title = {Lift}, abstract = {Both $\sqrt{s+1}$ and $B_s^0=\frac{a}{2n}$ hold.}}", "f.bib")
    page = new_page(permissions=["clipboard-read"])
    page.goto(f"{site}/?q=lift")
    page.get_by_role("link", name="Abstract").click()
    page.locator(".panel .copy").click()
    assert page.evaluate("navigator.clipboard.readText()") == "Both √(s+1) and B_s^0=a/(2n) hold."
    expect(page.locator(".panel math")).to_have_count(2)


def test_a_report_on_a_phone(new_page, site):
    page = new_page(viewport=PHONE)
    page.goto(site)
    page.get_by_role("button", name="Filters").click()
    page.locator("#author-benedek-okoro").click()
    page.get_by_role("button", name="Show 4 papers").click()
    page.get_by_text("Export").click()
    page.get_by_role("link", name="List for a CV or report").click()
    page.get_by_label("From").fill("2021-05")
    expect(page.locator("#gap-twice")).to_contain_text("May lie outside the period 1")
    page.get_by_text("Style, numbers and marks").click()
    page.get_by_label("Headings").select_option("By year")
    with page.expect_download() as download:
        page.get_by_role("button", name="Markdown").click()
    report = download.value.path().read_text()
    assert re.findall(r"(?m)^#+ (\d+)$", report) == ["2023", "2021"]
    assert "Stable Kites" not in report


def test_without_javascript(new_page, site):
    page = new_page(java_script_enabled=False, viewport=PHONE)
    page.goto(site)
    page.get_by_role("button", name="Filters").click()
    page.get_by_label("Find: Author").fill("grun")
    page.keyboard.press("Enter")
    page.wait_for_url("**find_author=grun**")
    page.get_by_role("button", name="Filters").click()
    page.locator("#author-tobit-grunewald").click()
    page.get_by_label("Search these papers").fill("gust")
    page.keyboard.press("Enter")
    expect(titles(page)).to_have_text(["Stable Kites in Gusty Wind"])
    page.locator(".entry").get_by_role("link", name="BibTeX").click()
    expect(page.locator("#bibtex pre")).to_be_in_viewport()
    expect(page.locator("#bibtex .copy")).to_be_hidden()


@pytest.mark.parametrize(
    "options", [{"color_scheme": "light"}, {"color_scheme": "dark", "viewport": PHONE}], ids=["laptop", "dark phone"]
)
def test_every_page_is_accessible_and_fits(new_page, site, options):
    page, faults = new_page(**options), {}
    visits = {
        "/?q=kites&type=article": ["[data-panel=bibtex]", "#menu-export"],
        "/?q=kitse": ["text=Filters >> visible=true" if "viewport" in options else "#menu-1"],
        "/?year=2021": ["#menu-export", "text=Embed this list"],
        "/report/?from=2021-02": [],
        paper("kites").get_absolute_url(): [],
        "/authors/": [],
        "/authors/ilka-marsland/": [],
        "/venues/": [],
        "/venues/cwc/?year=soon": [],
        "/stats/": ["#years-table summary", "#network-table summary"],
    }
    for path, clicks in visits.items():
        page.goto(site + path)
        for selector in clicks:
            page.locator(selector).first.click()
            page.wait_for_function("() => !document.querySelector('[aria-busy]')")
        faults[path] = accessibility_faults(page, **WCAG_AA)
        if not fits_the_window(page):
            faults[path].append("too wide")
    assert {path: found for path, found in faults.items() if found} == {}


def test_the_embed_script_tries_again_while_the_site_is_busy(page, site, browser_faults):
    busy = {"status": 429, "headers": {"Retry-After": "1"}}
    page.route("**/embed/?*", lambda route: route.fulfill(**busy), times=2)
    page.goto(f"{site}/healthz")
    page.add_script_tag(url=f"{site}/embed.js?year=2019")
    expect(page.locator(".pubshelf-title")).to_have_text("Ropes in C++ and C#", timeout=15_000)
    assert [fault for fault in browser_faults if "429" not in fault] == []
    browser_faults.clear()


def test_two_embeds_and_a_frame_in_another_sites_page(page, site):
    snippets = []
    for query in ("year=2021", "author=benedek-okoro&year=2019"):
        page.goto(f"{site}/embed/snippets/?{query}")
        snippets.append(page.locator("pre").all_text_contents())
    expect(page.frame_locator(".preview").locator(".pubshelf-title")).to_have_count(1)
    host_page = (
        f'<!doctype html><body style="font-family: monospace">{snippets[0][0]}<hr>{snippets[1][0]}{snippets[1][1]}'
    )

    class Host(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(host_page.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Host) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        server.shutdown()
    embedded = page.locator(".pubshelf-title")
    expect(embedded).to_have_text([re.compile("^Stable Kites"), re.compile("^Sails"), "Ropes in C++ and C#"])
    expect(embedded.first).to_have_css("font-family", "monospace")
    expect(embedded.first).to_have_css("font-weight", "600")
    page.frame_locator("iframe").locator(".pubshelf-title").click()
    expect(page).to_have_url(site + paper("ropes").get_absolute_url())
