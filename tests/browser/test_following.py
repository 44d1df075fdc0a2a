"""The real server and its worker, with the mock in place of every outside service."""

from playwright.sync_api import expect

from tests.following.aids import entry
from tests.processes import PASSWORD, Installation
from tests.services.mock_server import MockServer, crossref_item

PATIENTLY = {"timeout": 30_000}


def test_add_by_doi_follow_accept_and_reject(page, tmp_path):
    with MockServer() as mock:
        mock.serve_doi("10.5555/thaw", crossref_item("10.5555/thaw", "Thaw Sensors"))
        entries = entry("thaw", "Thaw Sensors") + entry("frost", "Frost Maps") + entry("rime", "Rime on Rails")
        shelf = Installation.with_catalogue(tmp_path, PUBSHELF_INTRANET_HOSTS=mock.host, **mock.variables())
        with shelf.serving() as server:
            page.goto(server.first_administrator_link)
            page.get_by_label("Username").fill("ada")
            page.get_by_label("Password:").fill(PASSWORD)
            page.get_by_label("Password confirmation").fill(PASSWORD)
            page.get_by_role("button", name="Create and log in").click()

            page.get_by_label("Or paste entries, DOIs or arXiv ids").fill("https://doi.org/10.5555/thaw")
            page.get_by_role("button", name="Preview").click()
            expect(page.get_by_text("Thaw Sensors")).to_be_visible(**PATIENTLY)
            page.get_by_role("button", name="Apply").click()
            expect(page.get_by_role("heading", name="Imported")).to_be_visible(**PATIENTLY)

            page.goto(f"{server.url}/admin/")
            page.get_by_role("link", name="Follow a source").click()
            page.get_by_role("link", name="Follow a source").click()
            page.get_by_label("Source:").fill(mock.serve_file("/group.bib", entries))
            page.get_by_role("button", name="Save", exact=True).click()
            expect(page.get_by_text("3 works: 2 in the inbox.")).to_be_visible(**PATIENTLY)

            page.get_by_role("link", name="See its offers").click()
            page.get_by_role("group", name="Frost Maps").get_by_role("button", name="Accept").click()
            page.get_by_role("group", name="Rime on Rails").get_by_role("button", name="Reject").click()
            expect(page.get_by_text("Nothing is waiting")).to_be_visible(**PATIENTLY)

            assert "3 works: nothing new.\nIn the inbox: 0." in shelf.run("sync").stdout
            assert [request.path for request in mock.requests].count("/group.bib") == 2
            public = server.get("/").text
            assert "Thaw Sensors" in public and "Frost Maps" in public and "Rime on Rails" not in public
