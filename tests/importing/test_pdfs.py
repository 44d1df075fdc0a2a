"""A PDF finds its paper, or makes one whose values give way to any later record."""

import io
import json
import zipfile

import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command
from msgspec.structs import replace

from catalog.bibliography.richtext import RichText
from catalog.curation.editing import current_edit, edit_paper, hand_back
from catalog.curation.paper_merging import merge_papers
from catalog.curation.papers import delete_papers, mark_manual, set_pdfs_hidden
from catalog.curation.review import KINDS
from catalog.formats.pdf.files import digest_of
from catalog.importing import unpacking
from catalog.importing.choices import Action
from catalog.models import Attachment, ChangeSet, Paper, PdfContents
from catalog.store.reading.records import stored_records
from catalog.store.undoing import CannotUndoError, undo
from catalog.store.writing import writing
from tests.catalogue_state import outcomes
from tests.pdfs import TITLE, Text, first_page, import_pdfs, paper_pdf, pdf, scan

pytestmark = pytest.mark.django_db

STAMP = Text("arXiv:2103.00042v2 [cs.RO] 4 May 2021", 560, 20, 30, is_turned=True)
LOCKED = pdf(first_page(), is_encrypted=True)


def entry(key="kites", title=TITLE, author="Marsland, Ilka and Grünewald, Tobit", **fields):
    values = {"title": title, "author": author, "journal": "Tethered Flight", "year": 2021} | fields
    return f"@article{{{key}, {', '.join(f'{name} = {{{value}}}' for name, value in values.items())}}}\n"


def attached():
    return sorted(Attachment.objects.values_list("paper__key", flat=True))


def run_import(*arguments):
    out = io.StringIO()
    try:
        call_command("import", "--json", *map(str, arguments), stdout=out)
    except SystemExit as stop:
        assert stop.code == 1
    return {row["file"]: row for row in json.loads(out.getvalue())["records"]}


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder


@pytest.mark.parametrize(
    ("listed", "data"),
    [
        (entry(), paper_pdf()),
        (entry(), paper_pdf(TITLE.upper())),
        (entry(title=f"{TITLE}: A Field Study"), paper_pdf()),
        (entry(title=TITLE.replace("Stable", "Stabel")), paper_pdf()),
        (entry(title="Steady Kites", doi="10.5555/KITES.21"), paper_pdf(doi="10.5555/kites.21")),
        (entry(title="Steady Kites", eprint="2103.00042", archiveprefix="arXiv"), paper_pdf(more=[STAMP])),
        (entry(doi="10.5555/kites.21"), paper_pdf(more=[STAMP])),
        (entry(), paper_pdf(more=[Text("Winner of the Prize for Flight", 150, 26)])),
    ],
    ids=["title", "capitals", "subtitle", "misspelt", "DOI", "arXiv id", "preprint", "wrong guess"],
)
def test_a_pdf_is_attached_privately_and_changes_nothing_else(add_bibtex, listed, data):
    add_bibtex(listed + entry("other", "Ropes That Hold in Any Weather"))
    before = stored_records(Paper.objects.values_list("id", flat=True))
    report = import_pdfs(data)
    assert (outcomes(report), attached()) == (["updated"], ["kites"])
    assert stored_records(list(before)) == before and not Attachment.objects.public()
    assert Attachment.objects.get().file.read() == data
    redo = undo(report.id)
    assert attached() == []
    undo(redo.pk)
    assert attached() == ["kites"]


@pytest.mark.parametrize(
    ("listed", "data"),
    [
        (entry(doi="10.5555/journal.21"), paper_pdf(doi="10.5555/conference.21")),
        (entry(author="Vance, Odile"), paper_pdf()),
        (entry(title=f"{TITLE} and Ice"), paper_pdf()),
        (entry(title=TITLE), paper_pdf(f"{TITLE}\nand Ice")),
        (
            entry(title="A Handbook of Flight", author="Vance, O.", doi="10.5555/book.21"),
            paper_pdf(doi="10.5555/book.21"),
        ),
    ],
    ids=["other DOI", "other authors", "longer title", "shorter title", "book's DOI"],
)
def test_a_doubtful_pdf_is_attached_only_if_an_editor_says_so(add_bibtex, listed, data):
    add_bibtex(listed)
    report = import_pdfs(data)
    assert outcomes(report) == ["new"] and Paper.objects.exclude(key="kites").get().possible_duplicate.key == "kites"
    undo(report.id)
    assert (outcomes(import_pdfs(data, actions={0: Action.SAME})), attached()) == (["updated"], ["kites"])


def test_each_version_gets_its_own_pdf(add_bibtex):
    add_bibtex(entry() + entry("early", journal="arXiv:2103.00042"))
    import_pdfs(paper_pdf(more=[STAMP]))
    assert attached() == ["early"]
    import_pdfs(paper_pdf())
    assert attached() == ["early", "kites"]


def test_the_same_file_is_one_attachment_and_another_file_a_second():
    report = import_pdfs(paper_pdf(), paper_pdf(), paper_pdf(text="Revised"))
    assert outcomes(report) == ["new", "repeated", "repeated"]
    assert outcomes(import_pdfs(("renamed", paper_pdf()))) == ["unchanged"]
    assert sorted(Paper.objects.get().attachments.values_list("name", flat=True)) == ["paper", "paper-2"]
    assert (
        len({name for name in Attachment.objects.values_list("file", flat=True) if default_storage.exists(name)}) == 2
    )


@pytest.mark.parametrize("order", [1, -1])
def test_a_pdf_beside_the_record_of_its_paper_guesses_nothing(order):
    report = import_pdfs(*[("kites.pdf", paper_pdf()), ("papers.bib", entry())][::order])
    assert (outcomes(report)[::order], attached()) == (["repeated", "new"], ["kites"])
    assert "guessed" not in Paper.objects.get().origins.values() and not Paper.objects.get().abstract


def test_a_pdf_is_left_out_with_its_record_but_not_the_record_with_its_pdf():
    files = ("kites.pdf", paper_pdf()), ("papers.bib", entry())
    assert outcomes(import_pdfs(*files, actions={1: Action.LEAVE_OUT})) == ["skipped", "skipped"]
    assert outcomes(import_pdfs(*files, actions={0: Action.LEAVE_OUT, 1: Action.INCLUDE})) == ["skipped", "new"]
    assert attached() == []


@pytest.mark.parametrize(
    ("data", "title"),
    [
        (paper_pdf(authors="Ilka Marsland, Port Leeward", more=[Text("© 1999 Leeward Press", 750)]), TITLE),
        (paper_pdf("Winner of the Prize for Flight", doi="10.5555/kites.21"), TITLE),
        (paper_pdf(authors="Port Leeward"), TITLE),
        (paper_pdf(more=[STAMP]), f"{TITLE}: A Field Study"),
    ],
    ids=["author and year", "title", "all authors", "preprint"],
)
def test_wrong_guesses_give_way_to_a_later_record(add_bibtex, data, title):
    import_pdfs(data)
    report = add_bibtex(entry(title=title, doi="10.5555/kites.21"))
    (record,) = stored_records(Paper.objects.values_list("id", flat=True)).values()
    assert (outcomes(report), record.title.as_plain(), record.year) == (["updated"], title, 2021)
    assert (record.type, record.container) == ("article", "Tethered Flight")
    assert [name.family for name in record.authors] == ["Marsland", "Grünewald"]
    assert Paper.objects.get().origins["abstract"] == "guessed" and record.abstract
    assert not [kind for kind in KINDS.values() if any("went into" in found.evidence for found in kind.first(None))]
    # The record's values are no guesses, so they give way neither to another record nor to the PDF.
    add_bibtex(entry(title=title, doi="10.5555/kites.21", year=2020), "other.bib")
    assert outcomes(import_pdfs(data)) == ["unchanged"] and Paper.objects.get().year == 2021


def test_a_record_of_another_work_leaves_a_guess_alone(add_bibtex):
    import_pdfs(paper_pdf(doi="10.5555/kites.21"))
    others = entry(doi="10.5555/journal.21") + entry("ropes", "Stable Kites in Gusty Weather, and Their Ropes")
    assert outcomes(add_bibtex(others)) == ["new", "new"]


def test_a_guess_that_was_edited_stands_until_it_is_handed_back(add_bibtex):
    import_pdfs(paper_pdf())
    mark_manual([Paper.objects.get().pk], "abstract")
    add_bibtex(entry(abstract="Bridles damp."))
    assert Paper.objects.get().abstract.startswith("We show")
    hand_back(Paper.objects.get(), "abstract", None)
    assert Paper.objects.get().abstract == "Bridles damp."


def test_a_revised_pdf_finds_the_paper_whose_guesses_an_editor_has_corrected():
    import_pdfs(paper_pdf())
    with writing(ChangeSet.Kind.EDIT, "") as writer:
        edit = current_edit(Paper.objects.get())
        edit.record = replace(edit.record, title=RichText("Steady Wings"))
        edit_paper(writer, Paper.objects.get().pk, edit)
    assert outcomes(import_pdfs(paper_pdf(text="Revised"))) == ["updated"]


def test_in_a_merge_a_record_wins_over_a_guess(add_bibtex):
    import_pdfs(paper_pdf("Winner of the Prize for Flight", doi="10.5555/kites.21"))
    add_bibtex(f"@misc{{kites, title = {{{TITLE}}}}}")
    merge_papers(*Paper.objects.order_by("id"), None)
    assert (Paper.objects.get().title, Paper.objects.get().attachments.count()) == (TITLE, 1)


def test_an_import_is_not_undone_while_that_would_leave_its_pdf_behind(add_bibtex):
    add_bibtex(entry())
    report = import_pdfs(paper_pdf())
    published = set_pdfs_hidden([Paper.objects.get().pk], False, None)
    with pytest.raises(CannotUndoError, match=f"a PDF of .* has changed since. First undo: #{published.pk}"):
        undo(report.id)
    undo(published.pk)
    undo(report.id)
    assert attached() == []


@pytest.mark.parametrize("earlier", [("papers.bib", entry()), paper_pdf()], ids=["record", "same file"])
def test_the_row_of_a_pdf_can_hide_its_paper(earlier):
    import_pdfs(earlier)
    report = import_pdfs(paper_pdf(), actions={0: Action.HIDE}, pdfs_are_public=True)
    assert outcomes(report) == ["updated"] and Paper.objects.get().is_hidden and not Attachment.objects.public()
    undo(report.id)
    assert not Paper.objects.get().is_hidden


def test_a_paper_hidden_on_the_row_of_a_copy_stays_hidden_when_its_record_comes(add_bibtex):
    import_pdfs(paper_pdf(), paper_pdf(), actions={1: Action.HIDE})
    assert outcomes(add_bibtex(entry())) == ["updated"] and Paper.objects.get().is_hidden


def test_a_pdf_that_may_be_of_a_hidden_paper_makes_no_public_one():
    import_pdfs(("papers.bib", entry(title=f"{TITLE} and Ice")), actions={0: Action.HIDE})
    report = import_pdfs(paper_pdf())
    assert outcomes(report) == ["new"] and not Paper.objects.public() and "still see" not in str(report.effects)
    undo(report.id)
    assert "abstract of 1 new paper" in import_pdfs(paper_pdf(), actions={0: Action.DIFFERENT}).effects[-1]
    assert Paper.objects.public().count() == 1


@pytest.mark.parametrize("data", [paper_pdf(), LOCKED], ids=["readable", "encrypted"])
def test_a_file_that_was_left_out_stays_out_but_another_of_its_paper_comes_in(add_bibtex, data):
    add_bibtex(entry())
    import_pdfs(("kites.pdf", data), actions={0: Action.LEAVE_OUT})
    assert outcomes(import_pdfs(("kites.pdf", data), paper_pdf(text="Accepted"))) == ["skipped", "updated"]
    assert outcomes(import_pdfs(("kites.pdf", data), actions={0: Action.INCLUDE})) == ["updated"]


@pytest.mark.parametrize(
    ("typed", "outcome", "keys"), [("https://doi.org/10.5555/ROPES.1", "updated", ["ropes"]), ("rope", "failed", [])]
)
def test_a_pdf_goes_to_the_paper_that_an_editor_names_or_to_none(add_bibtex, typed, outcome, keys):
    add_bibtex(entry("ropes", "Ropes That Hold", doi="10.5555/ropes.1"))
    report = import_pdfs(paper_pdf(), papers_of_pdfs={digest_of(paper_pdf()): typed})
    assert (outcomes(report), attached(), Paper.objects.count()) == ([outcome], keys, 1)


def test_a_deleted_paper_does_not_come_back_with_its_pdf(add_bibtex):
    add_bibtex(entry())
    delete_papers([Paper.objects.get().pk], None)
    assert outcomes(import_pdfs(paper_pdf())) == ["skipped"]
    assert outcomes(import_pdfs(paper_pdf(), actions={0: Action.INCLUDE})) == ["new"]


@pytest.mark.parametrize("data", [LOCKED, scan(), b"%PDF-1.4 and no more"], ids=["encrypted", "scanned", "broken"])
def test_an_unreadable_pdf_fails_unless_its_name_leads_to_a_paper(add_bibtex, data):
    add_bibtex(entry("Marsland:21", file=":Papers/scan 7.pdf:PDF"))
    (row,) = import_pdfs(data).records
    assert row["outcome"] == "failed" and "citation key" in row["messages"][0]
    for name in ("marsland21.pdf", "Scan 7.PDF", f"Marsland - 2021 - {TITLE}.pdf"):
        report = import_pdfs((name, data))
        assert (outcomes(report), attached()) == (["updated"], ["Marsland:21"])
        undo(report.id)


@pytest.mark.parametrize("is_zipped", [False, True])
def test_a_folder_of_pdfs_is_one_import_past_the_limit_on_other_files(tmp_path, monkeypatch, is_zipped):
    monkeypatch.setattr("catalog.formats.reading.MAX_IMPORT_BYTES", 1000)
    monkeypatch.setattr(unpacking, "MAX_PDF_BYTES", 20_000)
    files = {
        "2021/paper.pdf": paper_pdf(),
        "2022/paper.pdf": b"\n" + paper_pdf("Ropes That Hold in Any Weather"),
        "login.pdf": b"<html>Sign in</html>",
        "huge.pdf": paper_pdf(text="x" * 20_000),
        "papers.bib": entry(),
    }
    given = write(tmp_path / "pdfs", files)
    if is_zipped:
        with zipfile.ZipFile(given := tmp_path / "pdfs.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files.items():
                archive.writestr(name, data)
    assert run_import(given, "--dry-run")["2022/paper.pdf"]["outcome"] == "new" and not PdfContents.objects.exists()
    rows = run_import(given, "--public-pdfs")
    assert [rows[name]["outcome"] for name in files] == ["repeated", "new", "failed", "failed", "new"]
    assert "not a PDF" in rows["login.pdf"]["messages"][0] and "may hold" in rows["huge.pdf"]["messages"][0]
    assert Attachment.objects.public().count() == 2


def test_the_pdfs_of_a_site_are_attached_but_make_no_paper(tmp_path):
    page = "---\ntitle: {}\nauthors: [Ilka Marsland]\ndate: 2021-01-01\npublication: Tethered Flight\n{}\n---\n"
    site = {
        "hugo.yaml": "title: Lab",
        "content/publication/kites/index.md": page.format(TITLE, ""),
        "content/publication/ropes/index.md": page.format("Ropes", ""),
        "content/publication/ropes/ropes-scan.pdf": scan(),
        "content/publication/sails/index.md": page.format("Sails", "url_pdf: files/s21.pdf"),
        "static/files/s21.pdf": LOCKED,
        "static/files/draft.pdf": paper_pdf(),
        "static/files/cv.pdf": paper_pdf("Curriculum Vitae of a Kite Maker"),
        "content/teaching/sheet.pdf": paper_pdf("Exercises for the First Week"),
    }
    rows = run_import(write(tmp_path / "site", site))
    assert rows["cv.pdf"]["outcome"] == "skipped" and "sheet.pdf" not in rows
    assert sorted(Attachment.objects.values_list("paper__title", flat=True)) == ["Ropes", "Sails", TITLE]
    assert Paper.objects.count() == 3 and not Attachment.objects.public()
