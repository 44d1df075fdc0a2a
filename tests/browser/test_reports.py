import docx
from openpyxl import load_workbook
from playwright.sync_api import expect

from catalog.models import Project
from tests.shelf import author, change


def file_from(page, button, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def lines_of(path):
    return [paragraph.text for paragraph in docx.Document(path).paragraphs]


def test_from_the_report_page_to_each_presets_file(page, site, tmp_path):
    change(author("Okoro"), role="Doctoral student")
    change(Project.objects.get(), grant_number="WT 7/1")
    preview, status = page.get_by_role("region", name="Preview"), page.locator("#report-status")
    page.goto(f"{site}/report/")

    page.get_by_role("button", name="CV").click()
    page.get_by_label("Person").select_option("Ilka Marsland")
    hint = page.get_by_text("A year or a month, such as")
    page.get_by_label("From").fill("10/2021")
    expect(hint).to_be_visible()
    page.get_by_label("From").fill("2021")
    expect(hint).to_be_hidden()
    expect(status).to_have_text("3 papers")
    cv = lines_of(file_from(page, "Download for Word", tmp_path))
    assert [line[:4] for line in cv if line.startswith("[")] == ["[J1]", "[J2]", "[C1]"]
    assert cv[-1].startswith("[C1]\tMarsland, I., & Okoro*, B.")
    assert file_from(page, "BibTeX", tmp_path).read_text().count("author = ") == 3

    page.get_by_role("button", name="Grant report").click()
    page.get_by_label("Project").select_option("Aloft")
    page.get_by_label("To", exact=True).fill("2020")
    expect(page.get_by_role("alert")).to_contain_text("before it starts")
    page.get_by_label("To", exact=True).fill("2021-09")
    expect(preview).to_contain_text("Period: 2021 to September 2021")
    expect(page.locator("#gap-placed")).to_contain_text("Sails")
    grant = lines_of(file_from(page, "Download for Word", tmp_path))
    assert grant[0] == "Publications of Aloft" and "Grant number: WT 7/1" in grant[1]
    assert grant[-1].endswith("[refereed; month unknown]")

    page.get_by_role("button", name="Faculty year").click()
    page.get_by_label("Project").select_option("")
    expect(status).to_have_text("2 papers")
    page.reload()  # The address has kept up with the form.
    expect(preview.get_by_role("row").last).to_have_text("Total22")
    (counts,) = docx.Document(file_from(page, "Download for Word", tmp_path)).tables
    assert [cell.text for cell in counts.rows[-1].cells] == ["Total", "2", "2"]

    page.get_by_role("button", name="Funder's table").click()
    expect(preview.get_by_role("cell", name="10.5555/Kites.21")).to_be_visible()
    sheet = load_workbook(file_from(page, "Download for Excel", tmp_path)).active
    assert [cell.value for cell in sheet["A"]] == ["DOI", "10.5555/Kites.21", None]


def test_a_report_without_javascript(new_page, site, tmp_path):
    page = new_page(java_script_enabled=False)
    page.goto(f"{site}/report/?preset=cv")
    page.get_by_label("Person").select_option("Benedek Okoro")
    page.get_by_role("button", name="Renew the preview").click()
    expect(page.get_by_role("heading", name="Publications of Benedek Okoro")).to_be_visible()
    page.get_by_label("From").fill("2023")
    page.get_by_label("From").press("Enter")
    expect(page.locator("#report-status")).to_have_text("1 paper")
    assert "Knots for Kites" in file_from(page, "Markdown", tmp_path).read_text()


def test_the_preview_catches_up_with_what_was_typed_before_the_scripts_came(page, site):
    held = []
    page.route("**/htmx*", lambda route: held.append(route))
    with page.expect_request("**/htmx*"):
        page.goto(f"{site}/report/", wait_until="commit")
    page.get_by_label("From").fill("2023")
    page.get_by_label("To", exact=True).fill("2023")
    held.pop().continue_()
    expect(page.locator("#report-status")).to_have_text("1 paper")
