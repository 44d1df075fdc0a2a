"""Measuring a page. Playwright finds a page's text before its styles have come, so each of these waits for them."""

from axe_playwright_python.sync_playwright import Axe

WCAG_AA = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]}


def fits_the_window(page):
    page.wait_for_load_state()
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def accessibility_faults(page, **options):
    """Each of axe's rules that the page breaks, with the first element that does."""
    page.wait_for_load_state()
    found = Axe().run(page, options={"resultTypes": ["violations"], **options}).response["violations"]
    return [(fault["id"], fault["nodes"][0]["html"]) for fault in found]
