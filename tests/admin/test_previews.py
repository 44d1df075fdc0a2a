"""Apply does exactly what the preview showed."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from catalog.curation.authors import make_members
from catalog.curation.papers import delete_papers, set_hidden
from catalog.importing import jobs
from catalog.models import ChangeSet, ImportJob, Paper
from tests.admin.aids import Tab, preview_of
from tests.catalogue_state import edit, entry, outcomes, person
from tests.services.mock_server import crossref_item

KITES, TWIN = entry(), entry("twin", pages="3-9")
BOXES, HORNS = entry("b", title="Signal Boxes"), entry("c", title="Fog Horns")
MORE = entry("d", title="Level Crossings") + entry("e", title="Moss Gardens")
PREPRINT = entry("pre", journal="arXiv:2101.00001")


@pytest.fixture
def preview(editor_client):
    return lambda *arguments: preview_of(editor_client, *arguments)


def keys(papers):
    return sorted(papers.values_list("key", flat=True))


@pytest.mark.parametrize("row", [0, 1])
def test_leaving_out_one_row_leaves_out_the_work_and_shows_that_first(preview, add_bibtex, row):
    tab = preview(KITES + TWIN + BOXES).apply({f"action-{row}": "leave-out"})
    assert "nothing has been applied yet" in tab.text and "1 new, 2 skipped" in tab.text
    assert not Paper.objects.exists()
    tab.apply()
    assert keys(Paper.objects) == ["b"]
    assert outcomes(add_bibtex(TWIN + entry("third", volume=4) + BOXES)) == ["skipped", "skipped", "unchanged"]


@pytest.mark.parametrize("was_deleted", [False, True])
def test_asking_for_one_row_brings_the_whole_work(preview, add_bibtex, was_deleted):
    if was_deleted:
        add_bibtex(KITES + TWIN)
        delete_papers([Paper.objects.get().pk], None)
    else:
        preview(KITES + TWIN).send({"action-0": "leave-out"}).apply()
    assert "1 new, 1 repeated" in preview(KITES + TWIN).send({"action-1": "include"}).apply().text
    assert outcomes(add_bibtex(KITES + TWIN)) == ["unchanged", "repeated"]


def test_a_choice_that_changes_only_its_own_row_is_applied_at_once(preview):
    preview(KITES + BOXES + HORNS).apply({"action-0": "leave-out", "action-1": "hide"})
    assert (keys(Paper.objects), keys(Paper.objects.public())) == (["b", "c"], ["c"])


def test_choices_outlast_a_mistake_in_the_rules(preview):
    tab = preview(KITES + BOXES + HORNS)
    tab.apply({"action-0": "leave-out", "action-1": "hide"}, base_url="no address", topic="Fog")
    assert "Enter a valid URL" in tab.text and tab.data["base_url"] == ["no address"]
    tab.apply(base_url="https://old.example.org/")
    assert (keys(Paper.objects.filter(topics__name="Fog")), keys(Paper.objects.public())) == (["b", "c"], ["c"])


def test_a_choice_is_saved_as_it_is_made_and_can_be_taken_back(preview, editor_client):
    tab = preview(KITES + BOXES)
    saved = editor_client.post(tab.address, tab.data | {"action-0": "leave-out", "action-1": "hide", "save": ""})
    assert Tab(editor_client, tab.address).data["action-0"] == ["leave-out"]
    tab.apply({"action-0": "leave-out", "action-1": ""}, shown=saved.json()["shown"])
    assert keys(Paper.objects.public()) == ["b"]


def test_apply_on_an_older_page_keeps_the_newer_choices_and_shows_them(preview, editor_client):
    newer = preview(KITES + BOXES + HORNS)
    older = Tab(editor_client, newer.address)
    newer.send({"action-0": "leave-out"}, topic="Fog")
    older.apply({"action-0": "", "action-1": "hide"})
    assert "changed on another page" in older.text and not Paper.objects.exists()
    older.apply()
    assert (keys(Paper.objects.filter(topics__name="Fog")), keys(Paper.objects.public())) == (["b", "c"], ["c"])


def test_a_page_whose_import_was_applied_meanwhile_is_told(preview, editor_client):
    first = preview(KITES)
    second = Tab(editor_client, first.address)
    first.apply()
    assert "applied already, with other choices" in second.apply({"action-0": "leave-out"}).text


def test_a_file_does_not_inherit_from_its_extract(preview, add_bibtex):
    preview(KITES, "extract.bib").apply(project="X")
    tab = preview(KITES + BOXES + HORNS, "whole.bib")
    assert "Is whole.bib a later copy of extract.bib?" in tab.text and "put every paper in the project X" in tab.text
    tab.apply()
    assert "does not get its rules" in add_bibtex(KITES + MORE, "other.bib").notes[0]
    assert (Paper.objects.count(), keys(Paper.objects.filter(projects__name="X"))) == (5, ["k"])


def test_two_members_lists_that_share_a_paper_share_no_credit(preview, add_bibtex):
    add_bibtex(entry("own", title="Her Own", author="Alice Quill"), "first.bib")
    make_members([person("Alice", "Quill")], None)
    tab = preview(KITES + BOXES, "alice.bib")
    tab.apply(member=tab.response.context["form"].fields["member"].choices[1][0])
    assert add_bibtex(KITES + HORNS, "hugh.bib").gone == []
    assert keys(Paper.objects.filter(authorships__role="credited")) == ["b", "k"]


@pytest.mark.parametrize(("answer", "public"), [("yes", ["b", "c", "k"]), ("no", ["b", "c", "k", "web"])])
def test_a_renamed_copy_is_asked_about(preview, answer, public):
    text = KITES + BOXES + entry("web", "misc", title="A Web Page")
    preview(text).send(leave_out="type:misc").apply()
    tab = preview(text + HORNS, "papers (1).bib").apply()
    assert "First say whether" in tab.text and Paper.objects.count() == 2
    tab.send({"copy-0": answer}).apply()
    assert keys(Paper.objects) == public


def test_without_a_preview_a_plain_copy_inherits_though_most_of_it_is_left_out(preview, add_bibtex):
    text = KITES + BOXES + "".join(entry(f"w{n}", "misc", title=f"Web Page {n}") for n in range(9))
    preview(text).send(leave_out="type:misc").apply()
    assert add_bibtex(text + HORNS, "renamed.bib").summary == "1 new, 2 unchanged, 9 skipped"


def test_files_of_one_import_keep_their_own_rules(preview, editor_client):
    preview(KITES, "a.bib").apply(project="X")
    files = [SimpleUploadedFile("a.bib", (KITES + HORNS).encode()), SimpleUploadedFile("b.bib", BOXES.encode())]
    tab = Tab(editor_client, "/admin/import/").send(files=files)
    assert "a.bib has rules of its own" in tab.text
    tab.apply(topic="Fog").apply()
    assert keys(Paper.objects.filter(projects__name="X")) == ["c", "k"]


@pytest.mark.parametrize("other", [{"eprint": "2101.00002"}, {"year": 2021}])
def test_two_downloads_with_one_name_and_key_are_two_papers(add_bibtex, other):
    arxiv = {"journal": None, "archiveprefix": "arXiv", "eprint": "2101.00001"} if "eprint" in other else {}
    add_bibtex(entry(**arxiv), "citations.bib")
    assert outcomes(add_bibtex(entry(title="Deep Sea Mining", **arxiv | other), "citations.bib")) == ["new"]


def test_a_row_shows_the_paper_and_not_the_values_that_lost(add_bibtex):
    add_bibtex(entry(pages="3-9", doi="10.5555/a"), "first.bib")
    for _ in range(2):
        (row,) = add_bibtex(entry(pages="4-9", doi="10.5555/a")).records
        assert (row["outcome"], row["details"]) == ("unchanged", "Tides, 3–9, 2020")
        assert row["overruled"] == [["Pages", "3–9", "4–9"]]


def test_a_row_says_that_a_deleted_value_stays_and_one_deleted_by_hand_does_not_return(add_bibtex):
    add_bibtex(entry(doi="10.5555/a", volume=7))
    edit(Paper.objects.get(), volume="")
    (row,) = add_bibtex(entry(volume=7)).records
    assert (row["doi"], row["details"], row["held"]) == ("10.5555/a", "Tides, 2020", [["Volume", "", "7"]])
    assert "never erases: DOI" in row["messages"][0]


def test_a_row_says_that_its_paper_stays_public_or_hidden(preview, add_bibtex):
    add_bibtex(KITES + BOXES)
    set_hidden([Paper.objects.get(key="b").pk], True, None)
    tab = preview(KITES + BOXES).apply({"action-0": "leave-out"})
    assert "stays public" in tab.text and "is hidden, and stays so" in tab.text and "Nothing has changed" in tab.text


def test_the_summary_counts_preprints_and_rows_explain_themselves(preview):
    chapter = entry("ch", "inproceedings", title="Moss", crossref="v") + "@proceedings{v, title = {Fog}, year = 2020}"
    text = preview(KITES + TWIN + PREPRINT + chapter).text
    assert (
        "The public list gains 2 papers. New papers that are preprints of others, and are listed under those: 1."
        in text
    )
    assert "same work as k in papers.bib, line 1" in text and "A volume that other entries refer to" in text


def test_hiding_a_paper_in_a_preview_tells_of_its_preprint(preview, add_bibtex):
    add_bibtex(KITES + PREPRINT)
    assert (
        "listed again, since their published version is hidden: 1"
        in preview(KITES, "x.bib").apply({"action-0": "hide"}).text
    )


def test_gone_papers_are_hidden_singly_and_the_report_says_so(preview, add_bibtex):
    add_bibtex(KITES + BOXES + HORNS + MORE + entry("f", title="Rime"))
    add_bibtex(HORNS, "other.bib")
    tab = preview(KITES + BOXES + entry("f", title="Rime"))
    assert [paper["title"] for paper in tab.response.context["report"].gone] == ["Level Crossings", "Moss Gardens"]
    tab.apply(gone_to_hide=Paper.objects.get(key="d").pk)
    assert keys(Paper.objects.filter(is_hidden=True)) == ["d"]
    assert "and 1 was hidden" in tab.text and "1 gone and hidden" in ChangeSet.objects.latest("id").summary


def test_an_earlier_copy_of_the_same_list_does_not_keep_a_paper_from_having_gone(add_bibtex):
    for name in ("pubs.bib", "pubs (1).bib"):
        add_bibtex(KITES + BOXES + HORNS, name)
    assert [paper["title"] for paper in add_bibtex(KITES + BOXES, "pubs (2).bib").gone] == ["Fog Horns"]


@pytest.mark.parametrize("corrected", [{"year": 2021}, {"key": "k2021", "year": 2021}, {"title": "Kites as Stations"}])
def test_an_entry_that_was_left_out_stays_out_when_it_is_corrected(preview, add_bibtex, corrected):
    preview(KITES + BOXES).apply({"action-0": "leave-out"})
    assert outcomes(add_bibtex(entry(**corrected) + BOXES)) == ["skipped", "unchanged"]


@pytest.mark.parametrize("was_deleted", [False, True])
def test_next_years_talk_is_not_taken_for_a_correction(preview, add_bibtex, was_deleted):
    preview(KITES).apply({} if was_deleted else {"action-0": "leave-out"})
    if was_deleted:
        delete_papers([Paper.objects.get().pk], None)
    assert outcomes(add_bibtex(KITES + entry("k2021", year=2021))) == ["skipped", "new"]


def test_what_has_nothing_to_import_cannot_be_applied(preview):
    tab = preview("Dear colleague,")
    assert 'name="apply"' not in tab.text
    assert "Nothing here can be imported" in tab.apply().text and not ChangeSet.objects.exists()


def test_an_import_that_changes_no_paper_does_not_say_imported(preview):
    assert "<h1>No paper was added or changed" in preview(KITES).apply({"action-0": "leave-out"}).text


def test_a_job_that_died_under_another_host_name_can_be_run_again(preview, editor_client):
    address = preview(KITES).address
    ImportJob.objects.update(state="applying", stage="Writing", host="an-earlier-container")
    assert "Run it again" in Tab(editor_client, address).text


def worked_on(tab):
    jobs.work_on(ImportJob.objects.latest("id").pk)
    return Tab(tab.client, tab.address)


def test_dois_beside_an_entry_are_looked_up_and_a_failed_one_is_tried_again(server, editor_client):
    server.serve_doi("10.5555/a", crossref_item("10.5555/a", "Thaw Sensors"))
    tab = worked_on(Tab(editor_client, "/admin/import/").send(text=f"{KITES}10.5555/late\n10.5555/a"))
    assert "2 new, 1 failed" in tab.text and "Try the failed look-ups again" in tab.text
    server.serve_doi("10.5555/late", crossref_item("10.5555/late", "Frost Maps"))
    worked_on(tab.send({"action-2": "leave-out"}, retry="")).apply()
    assert sorted(map(str, Paper.objects.all())) == ["Frost Maps", "Kites as Weather Stations"]


def test_failed_look_ups_of_an_applied_import_start_a_new_one(server, editor_client):
    tab = worked_on(Tab(editor_client, "/admin/import/").send(text=f"{KITES}10.5555/late")).apply()
    editor_client.post(f"/admin/import/{ImportJob.objects.get().pk}/retry/")
    assert "Try the failed" in tab.text and ImportJob.objects.latest("id").identifiers == ["10.5555/late"]


@pytest.mark.parametrize("others", ["", BOXES + HORNS])
def test_another_paper_under_the_same_key_and_authors_replaces_nothing(add_bibtex, others):
    add_bibtex(KITES + others)
    assert outcomes(add_bibtex(entry(title="Tidal Engines for Yachts", year=2024) + others))[0] == "new"


def test_another_paper_under_the_key_of_one_that_was_left_out_comes_in(preview, add_bibtex):
    preview(KITES + BOXES).apply({"action-0": "leave-out"})
    assert outcomes(add_bibtex(entry(title="Tidal Engines for Yachts") + BOXES))[0] == "new"


def test_apply_waits_for_an_answer_where_an_earlier_file_left_papers_out(preview):
    preview(KITES + BOXES).apply({"action-0": "leave-out"})
    assert "First say whether" in preview(KITES + BOXES + HORNS + MORE, "longer.bib").apply().text


def test_a_choice_that_overrules_one_from_another_page_says_so(preview, editor_client):
    mine = preview(KITES + BOXES)
    Tab(editor_client, mine.address).send({"action-0": "leave-out"})
    assert "replaces one from another page, for: Kites" in mine.send({"action-0": "hide"}).text


def test_a_publication_is_not_corrected_into_its_deleted_preprint(add_bibtex):
    add_bibtex(KITES + PREPRINT + BOXES)
    delete_papers([Paper.objects.get(key="pre").pk], None)
    assert outcomes(add_bibtex(entry(journal="arXiv:2101.00001") + BOXES))[0] == "skipped"
