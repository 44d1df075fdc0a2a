"""One test for each rule of importing again."""

import pytest

from catalog.bibliography.richtext import RichText
from catalog.curation.authors import save_author
from catalog.curation.editing import hand_back
from catalog.curation.papers import delete_papers
from catalog.curation.tags import hide_tags
from catalog.formats import bibtex
from catalog.formats.contract import Document
from catalog.formats.table import WRITABLE
from catalog.importing.inputs import Inputs
from catalog.importing.plan import Batch
from catalog.importing.running import dry_run, import_now
from catalog.models import Author, Paper, Topic
from catalog.store.reading.records import public_records
from tests.catalogue_state import edit, entry, everything, outcomes, records
from tests.conftest import EXAMPLES

OTHERS = entry("o1", title="Signal Boxes") + entry("o2", title="Level Crossings")


def test_a_second_import_changes_nothing(add_bibtex):
    add_bibtex(entry(keywords="moss") + entry("again", pages="3-9"))
    before = everything()
    assert outcomes(add_bibtex(entry(keywords="moss") + entry("again", pages="3-9"))) == ["unchanged", "repeated"]
    assert everything() == before


@pytest.mark.parametrize("name", ["bibtex", "biblatex", "endnote", "ris", "csl-json", "csv"])
def test_importing_the_export_changes_nothing_and_raises_no_rank(samples, add_bibtex, name):
    before = records()
    report = add_bibtex("".join(WRITABLE[name].write(public_records(Paper.objects.all()))), "export")
    assert outcomes(report) == ["unchanged"] * 5
    assert records() == before


def test_a_source_that_changes_a_value_updates_it_and_can_change_it_back(add_bibtex):
    for year in (2020, 2021, 2020):
        report = add_bibtex(entry(year=year))
        assert Paper.objects.get().year == year
    assert report.records[0]["changes"] == [["Date", "2021", "2020"]]


def test_a_corrected_title_keeps_the_address_and_key(add_bibtex):
    add_bibtex(entry())
    slug = Paper.objects.get().slug
    assert outcomes(add_bibtex(entry(title="Flying Barometers"))) == ["updated"]
    assert Paper.objects.values_list("title", "slug", "key").get() == ("Flying Barometers", slug, "k")


def test_a_corrected_row_of_a_sheet_is_no_new_paper(add_bibtex):
    for year in (2020, 2021):
        add_bibtex(f"Title,Authors,Year\nKites,Ilka Marsland,{year}\n", "list.csv")
    assert Paper.objects.get().year == 2021


def test_an_empty_value_never_erases(add_bibtex):
    add_bibtex(entry(pages="3-9", keywords="moss", url="https://example.org"))
    before = records()
    assert outcomes(add_bibtex(entry())) == ["unchanged"]
    assert records() == before


def test_two_sources_that_disagree_do_not_take_turns(add_bibtex):
    for name in "abab":
        report = add_bibtex(entry(publisher=name), f"{name}.bib")
        assert Paper.objects.get().publisher == "a"
    assert outcomes(report) == ["unchanged"]


def test_a_renamed_file_is_recognised_and_its_old_copy_changes_nothing(add_bibtex):
    add_bibtex(entry(publisher="Old") + OTHERS, "pubs.bib")
    assert "later copy of pubs.bib" in add_bibtex(entry(publisher="New") + OTHERS, "pubs (1).bib").notes[0]
    add_bibtex(entry(publisher="Old") + OTHERS, "pubs.bib")
    assert Paper.objects.get(key="k").publisher == "New"


def test_a_source_can_take_back_a_keyword_but_not_another_sources(add_bibtex):
    add_bibtex(entry(keywords="moss, fog"))
    add_bibtex(entry(keywords="rain"), "other.bib")
    add_bibtex(entry(keywords="Moss"))
    assert records()[0].keywords == ("moss", "rain")


def test_a_paper_in_press_is_published_once_its_source_says_so(add_bibtex):
    add_bibtex(entry(note="In press"))
    add_bibtex(entry(publisher="Fictive"), "silent.bib")
    assert Paper.objects.get().status == "accepted"
    add_bibtex(entry())
    assert Paper.objects.values_list("status", "note").get() == ("published", "")


def test_a_manual_edit_outranks_imports_until_it_is_handed_back(add_bibtex):
    add_bibtex(entry(publisher="Old"))
    paper = Paper.objects.get()
    edit(paper, publisher="Mine", title=RichText("My Title"))
    report = add_bibtex(entry(publisher="New", pages="3-9"))
    assert ["Publisher", "Mine", "New"] in report.records[0]["held"]
    assert Paper.objects.values_list("title", "publisher", "pages").get() == ("My Title", "Mine", "3–9")
    hand_back(paper, "publisher", None)
    assert Paper.objects.get().publisher == "New"
    add_bibtex(entry(publisher="Newer"))
    assert Paper.objects.values_list("title", "publisher").get() == ("My Title", "Newer")


@pytest.mark.parametrize("order", [1, -1])
def test_full_names_and_whole_bylines_outrank_short_ones(add_bibtex, order):
    bylines = ["Marsland, I. and others", "Marsland, Ilka and Drum, Hugh"][::order]
    for number, byline in enumerate(bylines):
        add_bibtex(entry(author=byline), f"{number}.bib")
    assert str(records()[0].authors) == "Ilka Marsland, Hugh Drum"
    assert sorted(map(str, Author.objects.all())) == ["Hugh Drum", "Ilka Marsland"]


TRUE_ORDER = (
    "Allen D. Malony, Scott Biersdorff, Sameer Shende, Heike Jagode, Stanimire Tomov, Guido Juckeland, "
    "Robert Dietrich, Duncan Poole, Christopher Lamb"
)


@pytest.mark.parametrize("order", [1, -1])
def test_a_d2r_page_and_bibtex_become_one_paper_in_either_order(add_bibtex, order):
    page = next(path for path in EXAMPLES if "malony" in path.name).read_text()
    full = entry(
        "malony2011",
        "inproceedings",
        author=TRUE_ORDER.replace(", ", " and "),
        title="Parallel Performance Measurement of Heterogeneous Parallel Systems with {GPUs}",
        journal=None,
        booktitle="International Conference on Parallel Processing, ICPP 2011",
        year=2011,
    )
    for number, text in enumerate([page, full][::order]):
        add_bibtex(text, str(number))
    (record,) = records()
    assert (str(record.authors), record.authors.order) == (TRUE_ORDER, "known")
    assert record.container == "International Conference on Parallel Processing, ICPP 2011"
    assert str(Paper.objects.get().venue) == "International Conference on Parallel Processing (ICPP)"
    assert Author.objects.count() == 9


@pytest.mark.parametrize("text", [entry(), entry("other", pages="3-9"), entry(title="Kites as Wether Stations")])
def test_a_deleted_paper_does_not_come_back(add_bibtex, text):
    add_bibtex(entry())
    delete_papers([Paper.objects.get().pk], None)
    (row,) = add_bibtex(text).records
    assert (row["outcome"], Paper.objects.count()) == ("skipped", 0)
    assert "deleted" in row["messages"][0]


def test_the_full_export_keeps_hidden_papers_hidden_in_a_new_catalogue(add_bibtex):
    add_bibtex(entry(hidden="true", annote="private"))
    (reading,) = bibtex.write(records(), everything=True)
    assert "hidden = {true}" in reading and "annote = {private}" in reading
    assert not Paper.objects.public().exists()


def exported():
    return "".join(bibtex.write(public_records(Paper.objects.all())))


def test_the_export_changes_nothing_where_two_files_shared_a_key(add_bibtex):
    add_bibtex(entry(memo="x"), "a.bib")
    add_bibtex(entry(title="Sea Mining") + OTHERS, "b.bib")
    before = records()
    add_bibtex(exported(), "export.bib")
    assert records() == before


def test_the_export_changes_nothing_under_a_known_name_though_it_masks_names_and_topics(add_bibtex):
    add_bibtex(entry(keywords="wind, sea"))
    hide_tags([Topic.objects.get(name="sea")], None)
    author = Author.objects.get()
    author.given, author.replaces_printed_name = "Noor", True
    save_author(author, None)
    before = records()
    assert outcomes(add_bibtex(exported())) == ["unchanged"]
    assert records() == before


@pytest.mark.parametrize(
    "first",
    [{"journal": "arXiv:2101.00001"}, {"entry_type": "inproceedings", "booktitle": "ICPP", "doi": "10.5555/a"}],
)
def test_another_version_under_the_same_key_and_file_name_is_another_paper(add_bibtex, first):
    add_bibtex(entry(**first), "scholar.bib")
    assert outcomes(add_bibtex(entry(doi="10.5555/b", pages="3-9"), "scholar.bib")) == ["new"]


def test_a_kept_list_can_turn_its_preprint_into_the_article(add_bibtex):
    add_bibtex(entry(journal="arXiv:2101.00001") + OTHERS)
    assert outcomes(add_bibtex(entry() + OTHERS))[0] == "updated"
    assert Paper.objects.get(key="k").type == "article"


def test_a_keyword_stays_while_any_source_gives_it(add_bibtex):
    add_bibtex(entry(keywords="moss, fog"))
    add_bibtex(entry(keywords="fog"), "other.bib")
    add_bibtex(entry(keywords="moss"))
    assert records()[0].keywords == ("fog", "moss")


def test_a_field_is_handed_back_to_the_source_that_came_first(add_bibtex):
    for text, name in ((entry(publisher="A"), "a"), (entry(publisher="B"), "b"), (entry(publisher="A", note="x"), "a")):
        add_bibtex(text, name)
    edit(paper := Paper.objects.get(), publisher="Mine")
    hand_back(paper, "publisher", None)
    assert Paper.objects.get().publisher == "A"


def test_the_export_does_not_erase_the_marks_that_it_cannot_hold(add_bibtex):
    add_bibtex(entry(author="Marsland*, Ilka and Drum, Hugh"))
    assert outcomes(add_bibtex(exported())) == ["unchanged"]


def test_a_source_can_correct_where_a_family_name_starts(add_bibtex):
    add_bibtex(entry(author="Nuria Arrieta Valdemoro"))
    assert outcomes(add_bibtex(entry(author="Arrieta Valdemoro, Nuria"))) == ["updated"]
    assert records()[0].authors.names[0].family == "Arrieta Valdemoro"


@pytest.mark.parametrize(("kind", "gone"), [("upload", 1), ("followed", 0)])
def test_what_an_inbox_hands_over_is_not_all_of_its_source(db, kind, gone):
    readings = bibtex.read([Document("", entry() + OTHERS)])[0]
    import_now(Inputs(answers=[Batch("list", readings, kind)]))
    assert len(dry_run(Inputs(answers=[Batch("list", readings[1:], kind)])).gone) == gone


@pytest.mark.parametrize("order", [1, -1])
def test_a_stated_degree_outranks_a_plain_thesis(add_bibtex, order):
    for kind in ["thesis", "phdthesis"][::order]:
        add_bibtex(entry(entry_type=kind, journal=None, school="Leeward College"), f"{kind}.bib")
    assert Paper.objects.get().type == "phdthesis"
