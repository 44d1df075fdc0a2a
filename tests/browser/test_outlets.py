from catalog.models import Paper
from tests.browser.aids import accessibility_faults, fits_the_window


def test_the_pages_for_citing_and_for_programmers(samples, live_server, page):
    slug = Paper.objects.get(year=2020).slug
    page.set_viewport_size({"width": 375, "height": 700})
    for path in (f"/papers/{slug}/cite/", f"/page/papers/{slug}", "/api/v1/", "/sparql"):
        page.goto(live_server.url + path)
        if path == "/sparql":
            page.get_by_role("button", name="Run the query").click()
            page.get_by_role("heading", name="5 results").wait_for()
        assert accessibility_faults(page) == [], path
        assert fits_the_window(page), path

    page.get_by_role("link", name="/resource/papers/high-level").click()
    page.get_by_role("link", name="Ordinary page").click()
    page.get_by_role("link", name="Cite", exact=True).click()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("dialog").get_by_role("button", name="Copy").first.click()
    assert page.evaluate("navigator.clipboard.readText()").startswith("Remmelg, T., Hagedorn, B.")
