import io

import docx
import pytest

from catalog.models import Paper
from catalog.publishing.errors import BadOptionError
from catalog.publishing.exports import export
from catalog.publishing.reports.options import ReportOptions
from tests.publishing.aids import download, make_member, needs, run
from tests.shelf import change


def markdown(client, query):
    return download(client, f"/export.md?{query}").decode()


def test_numbers_run_on_through_the_groups_and_members_are_bold(awkward, client):
    make_member("Marsland")
    assert markdown(client, "author=ilka-marsland&group=type") == (
        "# Publications\n\n"
        "## Journal articles\n\n1. **Marsland, I.** (2024). Soon. *Seasonal Notes*. In press.\n\n"
        "## Edited proceedings\n\n2. **Marsland, I.** (Ed.). (2020). *Thaw 2020*. Springer.\n\n"
        "## Student theses\n\n"
        "3. **Marsland, I.** (2019). *Thaw sensors* \\[Bachelor's thesis\\]. University of Oslo.\n"
    )


def test_options(awkward, client):
    make_member("Marsland")
    plain = markdown(client, "year=2019&group=none&numbered=0&bold=0&style=ieee")
    assert plain == "# Publications\n\n- I. Marsland, “Thaw sensors,” Bachelor's thesis, University of Oslo, 2019.\n"
    assert "1. **Marsland" in markdown(client, "year=2019&numbered=0&numbered=1")
    headings = [line for line in markdown(client, "group=year").splitlines() if line.startswith("## ")]
    assert headings == ["## 2024", "## 2021", "## 2020", "## 2019", "## Undated"]
    assert "## Seasonal Notes" in markdown(client, "group=venue")


@pytest.mark.parametrize("query", ["style=nonsense", "numbered=perhaps", "group=colour"])
def test_a_bad_option_is_named(db, client, query):
    response = client.get(f"/export.docx?{query}")
    assert response.status_code == 400 and response.text.startswith(query.partition("=")[0])


def test_word(awkward, client):
    make_member("Kim")
    document = docx.Document(io.BytesIO(download(client, "/export.docx?year=2021&group=type")))
    styles = [paragraph.style.name for paragraph in document.paragraphs]
    assert styles == ["Heading 1", "Heading 2", "List Number", "Heading 2", "List Number"]
    entry = document.paragraphs[2]
    assert [run.text for run in entry.runs if run.bold] == ["Kim, J.-H."]
    assert [run.text for run in entry.runs if run.italic] == ["Escherichia coli", "J. Odd Res.", "3"]
    assert [run.text for run in entry.runs if run.font.subscript] == ["2"]
    assert [run.text for run in entry.runs if run.font.superscript] == ["n"]
    assert [link.url for link in entry.hyperlinks] == ["https://doi.org/10.1000/a_b"]


def test_a_report_takes_a_preprint_and_its_paper_once_and_a_data_export_both(awkward, client):
    change(Paper.objects.get(key="code"), published_version=Paper.objects.get(key="soon"))
    assert "thawlib" not in markdown(client, "")
    assert b"thawlib" in download(client, "/export.bib")


def test_a_list_past_the_limit_is_refused(awkward):
    with pytest.raises(BadOptionError, match="may hold 6 papers, and this list has 7"):
        export(Paper.objects.all(), "docx", options=ReportOptions(max_papers=6))


@needs("pandoc")
@pytest.mark.parametrize("flavour", ["commonmark", "markdown-smart"])
def test_titles_stay_text_in_markdown(add_bibtex, client, tmp_path, flavour):
    titles = ["# *a* _b_ `c` [d](e) ![f](g) $h$ @i ~j~ ^k^ \\l &copy; <hr> {m}", "12. Twelve", "- dash", "(a) list"]
    add_bibtex("".join(f"TY  - JOUR\nTI  - {title}\nER  - \n\n" for title in ["x" * n for n in (3, 5, 7, 9)]), "a.ris")
    for paper, title in zip(Paper.objects.all(), titles, strict=True):
        change(paper, title=title.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"))
    source = markdown(client, "style=nature&group=none&numbered=0")
    shown = run(tmp_path, "pandoc", "-f", flavour, "-t", "plain", "--wrap=none", text=source)
    assert sorted(line[1:].strip() for line in shown.splitlines()[2:]) == sorted(f"{title}." for title in titles)
