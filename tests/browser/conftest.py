"""`page` is a Chromium tab. Use it with pytest-django's `live_server`, or with a server of tests/processes.py."""

import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from tests.shelf import fill, numbered_papers

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# Playwright clicks as soon as a button is there, which after a link can be before the page's scripts are.
NO_CLICKS_UNTIL_LOADED = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("* { pointer-events: none !important }");
  document.adoptedStyleSheets = [sheet];
  addEventListener("load", () => sheet.replaceSync(""));
}"""


@pytest.fixture(scope="module")
def browser():
    """For a module at a time, since no other event loop can run in this thread while Playwright's does."""
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not program:
        pytest.skip("there is no Chromium on PATH")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")  # Django mistakes that loop for asynchronous code.
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def browser_faults():
    """What would fail the test. A test that provokes an error checks this list and clears it."""
    return []


@pytest.fixture
def new_page(browser, browser_faults):
    """Opens a tab with Playwright's context options, such as `java_script_enabled=False` or a `viewport`."""
    contexts = []

    def is_outside(url):
        return urlsplit(url).hostname not in ("localhost", "127.0.0.1", None)

    def refuse(route):
        browser_faults.append(f"a request to another host: {route.request.url}")
        route.abort()

    def note_error(message):
        # htmx logs it as an error when a request gives way to a newer one.
        is_cancellation = message.text.startswith(("htmx:sendAbort", "htmx:afterRequest"))
        url = message.location["url"]
        # Chromium's own request for a tab's icon can lose its connection, probably as the next page loads.
        is_icon = url.endswith("/favicon.ico") or ("/icon.svg" in url and "net::ERR_" in message.text)
        if message.type == "error" and not is_cancellation and not is_icon:
            browser_faults.append(f"{message.text} ({url})")

    def open_tab(**options):
        context = browser.new_context(**options)
        contexts.append(context)
        context.set_default_timeout(20_000)
        if options.get("java_script_enabled", True):
            context.add_init_script(NO_CLICKS_UNTIL_LOADED)
        context.route(is_outside, refuse)
        context.on("console", note_error)
        context.on("weberror", lambda error: browser_faults.append(str(error.error)))
        return context.new_page()

    yield open_tab
    for context in contexts:
        context.close()
    assert not browser_faults


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def site(live_server, add_bibtex):
    """The address of a server with the shelf's papers, and enough others to make the facets long."""
    fill(add_bibtex)
    add_bibtex(numbered_papers(6), "more.bib")
    return live_server.url
