"""A member's way from the invitation to a public paper, on a phone."""

import re

from playwright.sync_api import expect

from tests.browser.aids import accessibility_faults, fits_the_window
from tests.members.aids import TITLE, manuscript
from tests.processes import PASSWORD

PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True}


def join(page, link):
    page.goto(link)
    page.get_by_label("New password", exact=True).fill(PASSWORD)
    page.get_by_label("New password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Save and log in").click()
    expect(page.get_by_role("heading", name="Your papers")).to_be_visible()


def check_fits_and_is_accessible(page):
    assert fits_the_window(page)
    assert accessibility_faults(page) == []


def test_from_the_invitation_to_a_public_paper_that_a_second_member_cannot_change(
    site, editor, new_page, browser_faults
):
    desk, ilka, benedek, visitor = new_page(), new_page(**PHONE), new_page(), new_page()
    desk.goto(f"{site}/admin/")
    desk.get_by_label("Username").fill("editor")
    desk.get_by_label("Password").fill(PASSWORD)
    desk.get_by_role("button", name="Log in").click()
    desk.get_by_role("link", name="Invite members").click()
    for name in ("Ilka Marsland", "Benedek Okoro"):
        desk.get_by_role("group", name=name).get_by_role("button", name="Invite").click()
        expect(desk.get_by_role("group", name=name).get_by_role("button", name="New link")).to_be_visible()
    ilkas_link, benedeks_link = desk.locator(".invitation").all_inner_texts()

    join(ilka, ilkas_link)
    check_fits_and_is_accessible(ilka)
    pdf = {"name": "gliders.pdf", "mimeType": "application/pdf", "buffer": manuscript()}
    ilka.get_by_label("Or drop the PDF here").set_input_files(pdf)
    ilka.get_by_role("button", name="Continue").click()
    expect(ilka.get_by_label("Title")).to_have_value(TITLE)
    check_fits_and_is_accessible(ilka)
    ilka.get_by_label("This PDF may be public").check()
    ilka.get_by_label("Year or date").fill("2026")
    cookies = ilka.context.cookies()
    ilka.context.clear_cookies(name="pubshelf_session")
    ilka.get_by_role("button", name="Send to the editors").click()
    expect(ilka.get_by_text("You have been logged out")).to_be_visible()
    ilka.context.add_cookies(cookies)
    ilka.get_by_label("Year or date").press("Enter")
    expect(ilka.get_by_text("Waiting")).to_be_visible()
    visitor.goto(site)
    expect(visitor.get_by_role("link", name=TITLE)).to_have_count(0)

    desk.get_by_role("link", name="Inbox").click()
    expect(desk.get_by_text("Proposed by Ilka Marsland")).to_be_visible()
    desk.get_by_label("A reply to the member").fill("Well done")
    desk.get_by_role("button", name="Accept").click()
    expect(desk.get_by_text("as Ilka Marsland proposed")).to_be_visible()
    ilka.reload()
    expect(ilka.get_by_text("Well done")).to_be_visible()
    visitor.reload()
    visitor.get_by_role("link", name=TITLE).click()
    download = visitor.locator(".paper .actions").get_by_role("link", name="PDF").get_attribute("href")
    assert visitor.request.get(site + download).body() == manuscript()

    join(benedek, benedeks_link)
    benedek.goto(visitor.url)
    expect(benedek.get_by_role("link", name="I am an author")).to_be_visible()
    assert benedek.goto(visitor.url.replace("/papers/", "/me/papers/")).status == 403
    expect(benedek.get_by_role("heading", name="This is not one of your papers")).to_be_visible()
    assert "403" in browser_faults.pop()
    benedek.goto(f"{site}/admin/catalog/paper/")
    expect(benedek).to_have_url(re.compile("/admin/login/"))
    ilka.goto(visitor.url)
    ilka.get_by_role("link", name="Edit", exact=True).click()
    expect(ilka.get_by_label("Year or date")).to_have_value("2026")
