"""The one-time links and the log-in page, in a browser and so under the content security policy."""

from playwright.sync_api import expect

from tests.processes import PASSWORD, Installation


def test_from_the_first_link_to_a_forgotten_password(page, tmp_path):
    shelf = Installation.with_catalogue(tmp_path)
    with shelf.serving() as server:
        page.goto(server.first_administrator_link)
        page.get_by_label("Username").fill("ada")
        page.get_by_label("Password:").fill(PASSWORD)
        page.get_by_label("Password confirmation").fill(PASSWORD)
        page.get_by_role("button", name="Create and log in").click()
        expect(page).to_have_url(f"{server.url}/admin/")
        page.get_by_role("button", name="Log out").click()

        page.goto(f"{server.url}/admin/")
        expect(page.get_by_text("pubshelf login-link")).to_be_visible()
        shelf.environment["PUBSHELF_BASE_URL"] = server.url
        page.goto(shelf.run("login-link", "ada").stdout.strip())
        page.get_by_label("New password:").fill("quite another phrase")
        page.get_by_label("New password confirmation").fill("quite another phrase")
        page.get_by_role("button", name="Save and log in").click()
        expect(page).to_have_url(f"{server.url}/admin/")
        page.close()  # Before the server, which would cut off its last requests.
