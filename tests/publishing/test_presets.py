import csv
import io
import re

import docx
import pytest
from django.core.management import call_command
from openpyxl import load_workbook

from catalog.curation.papers import set_tag
from catalog.models import Paper, Project
from catalog.publishing.exports import export
from catalog.publishing.reports.options import ReportOptions
from tests.publishing.aids import download, needs, pdflatex
from tests.shelf import author, change, fill, paper

MORE = """
@inproceedings{reefs, author = {Marsland, Ilka and Okoro, Benedek}, title = {Reefs}, year = 2022, month = oct,
  booktitle = {Proceedings of the Workshop on Sail Trimming}, acceptancerate = {34}, doi = {10.5555/reefs},
  oa = {green}, oa_url = {https://repository.example.org/1}, license = {https://creativecommons.org/licenses/by/4.0/}}
@inproceedings{flags, author = {Marsland, Ilka}, title = {Flags}, year = 2022, note = {Poster}, openaccess = {no},
  booktitle = {Proceedings of the Conference on Wind Craft (CWC)}}
"""


@pytest.fixture(autouse=True)
def shelf(add_bibtex):
    fill(add_bibtex)
    add_bibtex(MORE, "more.bib")
    change(author("Okoro"), role="PhD student")
    project = change(Project.objects.get(), grant_number="WT 7/1", first_year=2020, last_year=2023)
    set_tag([paper(key).pk for key in ("kites", "reefs", "flags")], project, True, None)


def markdown(client, query):
    return download(client, f"/export.md?{query}").decode()


def labels(text):
    return re.findall(r"(?m)^- \\\[(\w+)\\\]", text)


def test_a_cv(client):
    text = markdown(client, "preset=cv&author=ilka-marsland")
    assert text.startswith("# Publications of Ilka Marsland\n\nStudents are marked with an asterisk (\\*).\n")
    assert re.findall("## (.*)", text) == [
        *("Journal articles", "Conference papers", "Workshop papers", "Posters", "Books")
    ]
    assert labels(text) == ["J1", "J2", "C1", "W1", "PO1", "B1"]
    assert set(re.findall(r"\*\*(\w.*?)\*\*", text)) == {"Marsland, I."}
    assert text.count("Okoro\\*, B.") == 3 and "Best paper" in text


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("numbering=reverse", "6 5 4 3 2 1"),
        ("numbering=kind-reverse", "J2 J1 C1 W1 PO1 B1"),
        ("group=type", "J1 J2 C1 C2 C3 B1"),
        ("group=year", "J1 W1 PO1 J2 C1 B1"),
        ("numbered=0", ""),
    ],
)
def test_the_numbers_of_a_cv(client, query, expected):
    assert labels(markdown(client, f"preset=cv&author=ilka-marsland&{query}")) == expected.split()


def test_students_can_be_named_and_the_owner_is_none(client):
    named = markdown(client, "preset=cv&author=ilka-marsland&student=tobit-grunewald")
    assert "Grünewald\\*" in named and "Okoro\\*" not in named
    assert "\\*" not in markdown(client, "preset=cv&author=ilka-marsland&student=")
    assert "\\*" not in markdown(client, "preset=cv&author=benedek-okoro")


def test_a_grant_report(client):
    text = markdown(client, "preset=grant&project=aloft&from=2021-10&to=2022-10&style=nature&title=Final+report")
    heading = "# Final report\n\nProject: Aloft\n\nFunder: Wind Trust\n\nGrant number: WT 7/1\n\n"
    assert text.startswith(f"{heading}Duration: 2020 to 2023\n\nPeriod: October 2021 to October 2022\n\n")
    reefs, flags = re.findall(r"(?m)^\d\. .*", text)
    assert reefs.endswith(r"\[refereed; [open access](https://repository.example.org/1)\]")
    assert reefs.count("https://doi.org/10.5555/reefs") == 1
    assert flags.endswith(r"(2022). \[month unknown\]") and "counted in July" in text


def test_a_projects_report_says_that_it_is_narrowed_to_a_person(client):
    assert "Only papers of Benedek Okoro" in markdown(client, "preset=grant&project=aloft&author=benedek-okoro")
    assert "Only papers" not in markdown(client, "preset=grant&author=benedek-okoro")


def test_a_doi_is_added_only_where_the_style_omits_it(client):
    for style in ("apa", "nature"):
        assert markdown(client, f"year=2021&show=doi&style={style}").count("https://doi.org/10.5555/Kites.21") == 1
    assert "doi.org" not in markdown(client, "year=2021&style=nature")


def test_acceptance_rates_are_shown_on_request(client):
    assert "acceptance rate 34%" in markdown(client, "show=rates") and "34%" not in markdown(client, "")


def test_a_faculty_year_opens_with_its_counts(client):
    document = docx.Document(io.BytesIO(download(client, "/export.docx?preset=faculty&from=2021&to=2022")))
    assert [[cell.text for cell in row.cells] for row in document.tables[0].rows] == [
        ["Category", "2021", "2022", "Total"],
        ["Journal articles", "1", "0", "1"],
        ["Conference papers", "1", "0", "1"],
        ["Workshop papers", "0", "1", "1"],
        ["Posters", "0", "1", "1"],
        ["Total", "2", "2", "4"],
    ]
    assert sum(paragraph.style.name == "List Number" for paragraph in document.paragraphs) == 4


def test_the_earliest_of_many_years_share_a_column(client, add_bibtex):
    add_bibtex("".join(f"@misc{{m{year}, title={{Log {year}}}, year={year}}}" for year in range(2000, 2004)), "m.bib")
    text = markdown(client, "preset=faculty")
    assert "| Category | Before 2015 | 2015 | 2019 | 2021 | 2022 | 2023 | Undated | Total |" in text
    assert "| Total | 4 | 1 | 1 | 2 | 2 | 1 | 1 | 12 |" in text


def test_a_funders_table(client):
    change(paper("reefs"), title="=1+1", title_text="=1+1")
    sheet = load_workbook(io.BytesIO(download(client, "/export.xlsx?preset=funder&project=aloft"))).active
    header, *rows = sheet.values
    columns = ("DOI", "Type", "Refereed", "Open access", "Repository link", "Projects", "Own members")
    both, arxiv = "Ilka Marsland; Benedek Okoro", "https://arxiv.org/abs/2011.00042"
    assert [[row[header.index(name)] for name in columns] for row in rows] == [
        ["10.5555/Kites.21", "Journal article", "yes", "yes", arxiv, "Aloft", "Ilka Marsland"],
        [None, "Conference paper", "yes", "unknown", None, "Aloft", both],
        ["10.5555/reefs", "Conference paper", "yes", "yes", "https://repository.example.org/1", "Aloft", both],
        [None, "Conference paper", "no", "no", None, "Aloft", "Ilka Marsland"],
    ]  # fmt: skip
    assert [row[header.index("Category")] for row in rows][1:] == ["Conference papers", "Workshop papers", "Posters"]
    assert all(cell.data_type != "f" for row in sheet.rows for cell in row)


def test_a_sheet_has_its_new_columns_after_the_old_and_reads_back_unchanged(client, add_bibtex):
    text = download(client, "/export.csv").decode("utf-8-sig")
    rows = {row["Citation key"]: row for row in csv.DictReader(io.StringIO(text))}
    header = list(rows["reefs"])
    new = header[header.index("Pubshelf annex") + 1 :][:5]
    assert {name: rows["reefs"][name] for name in new} == {
        "Projects": "Aloft", "Members": "Ilka Marsland; Benedek Okoro", "Refereed": "yes", "Category": "",
        "Open access": "yes",
    }  # fmt: skip
    before = list(Paper.objects.order_by("id").values("extras", "open_access", "open_url"))
    add_bibtex(text, "back.csv")
    assert list(Paper.objects.order_by("id").values("extras", "open_access", "open_url")) == before


def test_a_hidden_project_is_in_no_sheet(client):
    change(Project.objects.get(), is_hidden=True)
    assert b"Aloft" not in download(client, "/export.csv") + download(client, "/export.csv?preset=funder")


@pytest.mark.parametrize("first_month", range(1, 13))
def test_consecutive_periods_count_each_dated_paper_once(client, first_month):
    def keys(year):
        end = f"{year + 1}-{first_month - 1}" if first_month > 1 else f"{year}-12"
        items = client.get(f"/api/v1/papers/?versions=latest&year_only=july&from={year}-{first_month}&to={end}").json()
        return [item["key"] for item in items["results"]]

    counted = [key for year in range(2018, 2024) for key in keys(year)]
    assert sorted(counted) == ["flags", "kites", "knots", "reefs", "ropes", "sails"]


@pytest.mark.parametrize("extension", ["docx", "bib", "xlsx"])
def test_a_reversed_period_gives_no_file(client, extension):
    response = client.get(f"/export.{extension}?from=2023&to=2021-05")
    assert response.status_code == 400 and "ends (2021-05) before it starts (2023)" in response.text


@pytest.mark.parametrize("query", ["preset=ode", "numbering=roman", "bold=some", "show=all", "part=0", "part=2"])
def test_a_bad_option_is_named(client, query):
    response = client.get(f"/export.md?{query}")
    assert response.status_code == 400 and response.text.startswith(query.partition("=")[0])


def test_the_numbers_of_a_long_list_run_on_through_its_parts():
    def part(number, format_name):
        options = ReportOptions(max_papers=3, part=number)
        return b"".join(export(Paper.objects.listed().order_by("id"), format_name, options=options).chunks)

    numbers = [re.findall(rb"(?m)^(\d+)\. ", part(number, "markdown")) for number in (1, 2, 3)]
    assert numbers == [[b"1", b"2", b"3"], [b"4", b"5", b"6"], [b"7", b"8"]]
    assert rb"\setcounter{enumi}{3}" in part(2, "latex")
    numbering = docx.Document(io.BytesIO(part(2, "docx"))).part.numbering_part.element
    assert set(numbering.xpath(".//w:start/@w:val")) == {"4"}


def test_the_command_takes_a_preset(tmp_path):
    call_command("export", filter="preset=cv&author=ilka-marsland&show=rates", output=str(tmp_path / "cv.md"))
    assert "acceptance rate 34%" in (tmp_path / "cv.md").read_text()


@needs("pdflatex")
def test_labels_counts_and_a_typed_title_compile(client, tmp_path):
    query = "preset=cv&project=aloft&show=counts&show=students&show=open_access&title=100%25+%5Cinput+%26+%5B_"
    (tmp_path / "cv.tex").write_bytes(download(client, f"/export.tex?{query}"))
    assert "Output written" in pdflatex(tmp_path, "cv.tex")
