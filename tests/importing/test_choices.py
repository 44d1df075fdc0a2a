import pytest

from catalog.curation.authors import make_members
from catalog.curation.papers import delete_papers
from catalog.formats.reading import InputFile
from catalog.importing.choices import Action, Choices
from catalog.importing.inputs import Inputs
from catalog.importing.running import dry_run, import_now
from catalog.models import Dismissal, Paper, Project, Tombstone
from tests.catalogue_state import entry, everything, outcomes, person, records

pytestmark = pytest.mark.django_db


def add(text, **choices):
    return import_now(Inputs([InputFile("papers.bib", text.encode())]), choices=Choices(**choices))


@pytest.fixture
def member(add_bibtex):
    add_bibtex(entry("own", title="Her Own", author="Alice Quill"), "first.bib")
    make_members([person("Alice", "Quill")], None)
    return person("Alice", "Quill")


def test_a_dry_run_writes_nothing_and_promises_what_the_import_does():
    add(entry())
    before, text = everything(), entry(pages="3-9") + entry("n", title="New") + "@misc{bad, year = 1}"
    promised = dry_run(Inputs([InputFile("papers.bib", text.encode())]))
    assert everything() == before
    assert outcomes(promised) == outcomes(add(text)) == ["updated", "new", "failed"]


def test_a_field_maps_to_members_and_projects_and_is_remembered(member):
    report = add(entry(pubs="aquill, project-x"), rules={"mappings": {"pubs": "members-or-projects"}})
    assert report.unused_fields == [{"name": "pubs", "count": 1, "example": "aquill, project-x"}]
    assert outcomes(add(entry(pubs="aquill, project-x") + entry("n", title="New", pubs="Project X"))) == [
        "unchanged",
        "new",
    ]
    assert Project.objects.get().paper_count == 2
    assert member.authorships.get(role="credited").paper.key == "k"
    assert str(records()[1].authors) == "Ilka Marsland"


def test_a_rule_added_later_reaches_papers_that_are_there():
    add(entry(pdf="files/a b.pdf", area="Fog"))
    rules = {"base_url": "https://old.example.org/pubs", "mappings": {"area": "topics"}, "project": "Grant"}
    assert outcomes(add(entry(pdf="files/a b.pdf", area="Fog"), rules=rules)) == ["updated"]
    (record,) = records()
    assert (record.url("pdf"), record.keywords) == ("https://old.example.org/pubs/files/a%20b.pdf", ("Fog",))


@pytest.mark.parametrize("condition", ["type:misc", "status:submitted", "keyword:Draft", "no-member"])
def test_records_are_left_out_or_hidden_by_rule(member, condition):
    text = entry("a", author="A. Quill") + entry("b", "misc", title="B", note="Submitted", keywords="draft")
    assert outcomes(add(text, rules={"leave_out": [condition]})) == ["new", "skipped"]
    add(text, rules={"leave_out": [], "hide": [condition]})
    assert [paper.key for paper in Paper.objects.filter(is_hidden=True)] == ["b"]


def test_a_record_left_out_stays_out_until_it_is_asked_for():
    assert outcomes(add(entry(), actions={0: Action.LEAVE_OUT})) == outcomes(add(entry(note="x"))) == ["skipped"]
    assert outcomes(add(entry(), actions={0: Action.INCLUDE})) == ["new"]
    assert outcomes(add(entry())) == ["unchanged"]


def test_a_preview_lifts_a_tombstone():
    add(entry())
    delete_papers([Paper.objects.get().pk], None)
    assert outcomes(add(entry(), actions={0: Action.INCLUDE})) == ["new"]
    assert not Tombstone.objects.exists()


@pytest.mark.parametrize(("action", "papers"), [(Action.SAME, 1), (Action.DIFFERENT, 2)])
def test_an_answer_to_a_doubt_lasts(add_bibtex, action, papers):
    add_bibtex(entry(), "first.bib")
    add(entry("b", year=2021), actions={0: action})
    assert outcomes(add(entry("b", year=2021))) == ["unchanged"]
    assert (Paper.objects.filter(possible_duplicate=None).count(), Dismissal.objects.count()) == (papers, papers - 1)


@pytest.mark.parametrize("step", [1, -1], ids=["report first", "report last"])
@pytest.mark.parametrize("is_one_file", [True, False])
def test_of_two_forms_that_are_called_one_paper_the_formal_one_stands(add_bibtex, step, is_one_file):
    byline = "author = {Ilka Marsland}, year = 2020"
    first, second = [
        f"@techreport{{r, title = {{Kites}}, {byline}, month = 2, type = {{Research Report}},"
        " institution = {Polar U}, pages = 27, abstract = {They fly.}}",
        f"@inproceedings{{c, title = {{Kites}}, {byline}, booktitle = {{Wind Days}}}}",
    ][::step]
    if not is_one_file:
        add_bibtex(first, "first.bib")
    text = first + "\n" + second if is_one_file else second
    add(text, actions={int(is_one_file): Action.SAME})
    for _ in range(2):
        paper = Paper.objects.get()
        assert (paper.type, paper.container, paper.abstract) == ("inproceedings", "Wind Days", "They fly.")
        assert (paper.genre, paper.institution, paper.pages) == ("", "", "")
        add(text)


def test_a_file_can_be_preferred_to_another_source(add_bibtex):
    add_bibtex(entry(publisher="First"), "first.bib")
    assert "publisher" in add(entry(publisher="Second")).records[0]["messages"][0]
    add(entry(publisher="Second"), prefer=True)
    assert Paper.objects.get().publisher == "Second"


def test_entries_that_have_gone_are_listed_and_can_be_hidden():
    add(entry() + entry("gone", title="Signal Boxes"))
    assert [paper["title"] for paper in add(entry()).gone] == ["Signal Boxes"]
    assert Paper.objects.public().count() == 2
    add(entry(), hide_gone=True)
    assert [paper.key for paper in Paper.objects.public()] == ["k"]


def test_a_volume_that_a_member_edited_is_listed(member):
    text = (
        entry("c", "inproceedings", crossref="v")
        + "@proceedings{v, title = {Fog}, editor = {Quill, Alice}, year = 2020}"
    )
    assert outcomes(add(text)) == ["new", "new"]
    assert [row.paper.key for row in member.authorships.filter(role="editor")] == ["v"]


def test_a_correction_by_key_can_be_called_a_different_paper():
    add(entry())
    assert outcomes(add(entry(title="Deep Sea Mining"), actions={0: Action.DIFFERENT})) == ["new"]


def test_the_report_names_the_projects_that_an_import_makes(member):
    rules = {"mappings": {"pubs": "members-or-projects"}}
    text = entry(pubs="aquill, bwu, project-x") + entry("n", title="New", pubs="Project X")
    assert add(text, rules=rules).notes == [
        "New projects: project-x (2), bwu (1). A value is taken for a person only if that person is already a member."
    ]
    assert add(text + entry("o", title="Other", pubs="bwu")).notes == []
