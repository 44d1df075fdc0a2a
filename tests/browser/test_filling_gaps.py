"""From papers without DOIs to DOIs, abstracts and open access, and back, with the real server and its worker."""

from playwright.sync_api import expect

from tests.following.aids import entry
from tests.processes import PASSWORD, Installation
from tests.services.mock_libraries import crossref_work, openalex_work, serve_crossref, serve_openalex
from tests.services.mock_server import MockServer

PATIENTLY = {"timeout": 40_000}


def apply_preview(page, name):
    page.get_by_role("button", name=name).click(**PATIENTLY)
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_role("heading", name="Imported")).to_be_visible(**PATIENTLY)


def test_dois_abstracts_and_open_access_are_accepted_and_undone(page, tmp_path):
    with MockServer() as mock:
        thaw, frost = (
            crossref_work("10.5555/thaw", "Thaw Sensors"),
            crossref_work("10.5555/frost", "Frost Maps", year=2023),
        )
        serve_crossref(mock, [thaw, frost, crossref_work("10.5555/erratum", "Erratum: Rime on Rails")])
        open_copy = {"status": "green", "copy": "https://repo.example.org/thaw.pdf"}
        serve_openalex(mock, [openalex_work(1, "Thaw Sensors", "10.5555/thaw", "We measure meltwater.", **open_copy)])
        shelf = Installation.with_catalogue(tmp_path, **mock.variables())
        file = tmp_path / "lab.bib"
        file.write_text(entry("thaw", "Thaw Sensors") + entry("frost", "Frost Maps") + entry("rime", "Rime on Rails"))
        shelf.run("import", file)
        with shelf.serving() as server:
            before = server.get("/export.bib").text
            page.goto(server.first_administrator_link)
            page.get_by_label("Username").fill("ada")
            page.get_by_label("Password:").fill(PASSWORD)
            page.get_by_label("Password confirmation").fill(PASSWORD)
            page.get_by_role("button", name="Create and log in").click()
            page.get_by_role("link", name="Fill the gaps").click()
            gaps = page.url
            assert mock.requests == []

            page.get_by_role("button", name="Ask Crossref about 3 papers").click()
            apply_preview(page, "Preview sure matches (1)")
            page.goto(gaps)
            page.get_by_role("link", name="Review doubtful matches (1)").click()
            page.get_by_role("button", name="That is it").click()
            expect(page.get_by_text("Accepted 10.5555/frost for “Frost Maps”")).to_be_visible(**PATIENTLY)

            page.goto(gaps)
            page.get_by_role("button", name="Ask OpenAlex about 2 papers").click()
            apply_preview(page, "Preview additions (1)")

            page.goto(server.url)
            assert "10.5555/thaw" in page.content() and "10.5555/frost" in page.content()
            assert "10.5555/erratum" not in page.content()
            page.get_by_role("link", name="Thaw Sensors").click()
            expect(page.locator("#abstract")).to_contain_text("We measure meltwater.")
            expect(page.get_by_text("Green open access").first).to_be_visible()

            for change in ("Imported OpenAlex", "Accepted 10.5555/frost", "Imported Crossref"):
                page.goto(f"{server.url}/admin/")
                page.get_by_role("link", name=change).last.click()
                page.get_by_role("button", name="Undo").click()
                page.get_by_text("You can redo it afterwards.").wait_for()
                page.get_by_role("button", name="Undo").click()
                page.wait_for_load_state()
            assert "Thaw Sensors" in before and server.get("/export.bib").text == before
