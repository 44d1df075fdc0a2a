import pytest

from catalog.curation.authors import credit, merge_authors
from catalog.curation.papers import delete_papers, example_papers, remove_examples
from catalog.formats.reading import InputFile
from catalog.importing.running import import_files
from catalog.models import Author, ChangeSet, Paper
from catalog.store.undoing import CannotUndoError, undo
from tests.catalogue_state import edit, entry, everything, outcomes, person, records
from tests.conftest import EXAMPLES


def test_an_undone_import_leaves_no_trace_on_matching_slugs_or_keys(add_bibtex):
    empty, text = everything(), entry(keywords="moss") + entry("w", "inproceedings", title="B", booktitle="FOG@SEA")
    report = add_bibtex(text)
    first = [(record.key, record.placement) for record in records()]
    undo(report.id)
    assert everything() == empty
    assert outcomes(add_bibtex(text)) == ["new", "new"]
    assert [(record.key, record.placement) for record in records()] == first


def test_later_manual_edits_stay(add_bibtex):
    add_bibtex(entry())
    update = add_bibtex(entry(publisher="Theirs", pages="3-9"))
    edit(Paper.objects.get(), publisher="Mine")
    undo(update.id)
    paper = Paper.objects.get()
    assert (paper.publisher, paper.pages, paper.origins["publisher"]) == ("Mine", "", "manual")


def test_what_is_in_the_way_is_named_and_nothing_changes(add_bibtex):
    first = add_bibtex(entry())
    edited = edit(Paper.objects.get(), publisher="Mine")
    before = everything()
    with pytest.raises(CannotUndoError, match=f"Kites as Weather Stations.*First undo: #{edited.pk} "):
        undo(first.id)
    assert everything() == before
    undo(edited.pk)
    undo(first.id)
    assert not Paper.objects.exists()


def test_people_and_venues_that_a_later_import_uses_outlive_the_undo(add_bibtex):
    first = add_bibtex(entry(author="Marsland, Ilka and Drum, Hugh"))
    second = add_bibtex(entry("b", title="Signal Boxes"), "other.bib")
    undo(first.id)
    assert [(str(author), author.paper_count) for author in Author.objects.all()] == [("Ilka Marsland", 1)]
    assert Paper.objects.get().venue.name == "Tides"
    undo(second.id)
    assert not Author.objects.exists()


def test_a_deletion_cannot_be_undone_while_its_author_is_merged_away(add_bibtex):
    add_bibtex(entry() + entry("b", title="B") + entry("c", title="C", author="Drum, Hugh"))
    deletion = delete_papers([Paper.objects.get(key="k").pk], None)
    merge = merge_authors(person("Hugh", "Drum"), [person("Ilka", "Marsland")], None)
    with pytest.raises(CannotUndoError, match=f"#{merge.pk} Merged"):
        undo(deletion.pk)


def test_a_deletion_cannot_be_undone_while_its_key_is_taken(add_bibtex):
    add_bibtex(entry())
    deletion = delete_papers([Paper.objects.get().pk], None)
    add_bibtex(entry(title="Signal Boxes", author="Drum, Hugh"), "other.bib")
    with pytest.raises(CannotUndoError, match="in use again"):
        undo(deletion.pk)


def test_nothing_is_undone_twice(add_bibtex):
    report = add_bibtex(entry())
    undone = undo(report.id)
    for id_, message in ((report.id, "already"), (undone.pk + 1, "no change")):
        with pytest.raises(CannotUndoError, match=message):
            undo(id_)


def test_the_examples_go_but_not_one_that_the_group_has_imported_too(add_bibtex):
    import_files([InputFile(path.name, path.read_bytes()) for path in EXAMPLES], is_examples=True)
    add_bibtex(EXAMPLES[0].read_text(), "ours.txt")
    remove_examples(None)
    assert (Paper.objects.count(), Author.objects.count(), example_papers()) == (1, 7, [])


def test_a_later_credit_does_not_keep_a_wrong_byline(add_bibtex):
    add_bibtex(entry() + entry("b", title="B", author="Hugh Drum"))
    wrong = add_bibtex(entry(author="Ilka Marsland and Guy Wrong"))
    credit(person("Hugh", "Drum"), [Paper.objects.get(key="k").pk], None)
    undo(wrong.id)
    assert (str(records()[0].authors), person("Hugh", "Drum").paper_count) == ("Ilka Marsland", 2)


def test_undoing_out_of_order_ends_where_it_began(add_bibtex):
    add_bibtex(entry(publisher="One"))
    update = add_bibtex(entry(publisher="Two"))
    edited = edit(Paper.objects.get(), publisher="Three")
    undo(update.id)
    undo(edited.pk)
    assert Paper.objects.get().publisher == "One"


def test_a_time_within_the_first_millisecond_comes_back_the_same(add_bibtex):
    add_bibtex(entry())
    Paper.objects.update(added_at="2026-01-02T03:04:05.000400Z")
    before = everything()
    delete_papers(list(Paper.objects.values_list("id", flat=True)), None)
    undo(ChangeSet.objects.latest("id").pk)
    assert everything() == before
