"""Each correction survives the original file, imported again as it was or retouched, and can be undone."""

import pytest

from catalog.curation import authors, papers, tags, venues
from catalog.curation.errors import RefusedError
from catalog.curation.paper_merging import merge_papers
from catalog.curation.splitting import split_author
from catalog.formats import bibtex
from catalog.models import Author, ChangeSet, Paper, Topic, Venue
from catalog.store.reading.records import public_records
from catalog.store.undoing import undo
from tests.catalogue_state import entry, everything, outcomes, person, records


def original(**retouch):
    return (
        entry("marsland2020", author="Marsland, Ilka and Wang, Wei", keywords="moss, todo", **retouch)
        + entry(
            "b",
            title="Signal Boxes",
            author="Wang, Wei and Marslund, Ilka",
            journal="Tidal Notes",
            keywords="mosses",
            **retouch,
        )
        + entry("c", title="Kites as Barometers", author="Drum, Hugh", year=2021, **retouch)
        + entry("d", title="Kites for Weather", journal="arXiv:2101.00001", **retouch)
    )


def paper(key):
    return Paper.objects.get(key=key)


def rename(replace=False):
    author = person("Ilka", "Marsland")
    author.family, author.replaces_printed_name = "Newby", replace
    authors.save_author(author, None, rekey=replace)


def rename_topic():
    topic = Topic.objects.get(name="moss")
    topic.name = "Bryophytes"
    tags.save_topic(topic, None)


CORRECTIONS = {
    "merge authors": lambda: authors.merge_authors(person("Ilka", "Marsland"), [person("Ilka", "Marslund")], None),
    "split an author": lambda: split_author(person("Wei", "Wang"), [paper("b").pk], None),
    "rename an author": rename,
    "replace a name": lambda: rename(replace=True),
    "credit a member": lambda: authors.credit(person("Hugh", "Drum"), [paper("b").pk], None),
    "merge venues": lambda: venues.merge_venues(Venue.objects.get(name="Tides"), [paper("b").venue], None),
    "merge topics": lambda: tags.merge_tags(Topic.objects.get(name="moss"), [Topic.objects.get(name="mosses")], None),
    "rename a topic": rename_topic,
    "hide a topic": lambda: tags.hide_tags([Topic.objects.get(name="todo")], None),
    "remove a topic": lambda: papers.set_tag([paper("b").pk], Topic.objects.get(name="mosses"), False, None),
    "merge papers": lambda: merge_papers(paper("marsland2020"), paper("c"), None, picks={"date": paper("c").pk}),
    "link a preprint": lambda: papers.link_versions([(paper("d").pk, paper("marsland2020").pk)], None),
    "hide a paper": lambda: papers.set_hidden([paper("b").pk], True, None),
    "delete a paper": lambda: papers.delete_papers([paper("c").pk], None),
}


def as_visitors_see_it():
    listed = public_records(Paper.objects.listed().order_by("id"))
    shown = [(r.key, r.title, r.date, r.authors, r.keywords, r.placement) for r in listed]
    return shown, dict(Author.objects.values_list("slug", "paper_count"))


@pytest.mark.parametrize("name", CORRECTIONS)
def test_a_correction_can_be_undone_and_outlasts_imports(add_bibtex, name):
    add_bibtex(original())
    before, uncorrected = everything(), as_visitors_see_it()
    CORRECTIONS[name]()
    undo(ChangeSet.objects.latest("id").pk)
    assert everything() == before

    CORRECTIONS[name]()
    corrected = as_visitors_see_it()
    assert corrected != uncorrected or name == "rename an author"
    for text, source in ((original(), "papers.bib"), (original(note="Retouched"), "papers.bib"), (original(), "x.bib")):
        assert "new" not in outcomes(add_bibtex(text, source))
        assert as_visitors_see_it() == corrected


def test_merged_spellings_and_old_names_match_new_papers(add_bibtex):
    add_bibtex(original())
    CORRECTIONS["merge authors"]()
    rename()
    add_bibtex(entry("x", title="X", author="Ilka Marslund") + entry("y", title="Y", author="Ilka Marsland"), "new.bib")
    assert person("Ilka", "Newby").paper_count == 5


def test_a_replaced_name_is_in_no_export_and_the_export_is_no_news(add_bibtex):
    add_bibtex(
        original() + entry("e", "incollection", title="E", author="Al Bo", editor="Ilka Marsland", booktitle="Fog")
    )
    rename(replace=True)
    export = "".join(bibtex.write(public_records(Paper.objects.all())))
    assert "marsland" not in export.lower() and export.count("Newby") == 3
    assert person("Ilka", "Newby").slug == "ilka-newby"
    assert set(outcomes(add_bibtex(export, "export.bib"))) == {"unchanged"}


def test_two_names_of_one_paper_cannot_be_merged(add_bibtex):
    add_bibtex(original())
    with pytest.raises(RefusedError, match="names two of them"):
        authors.merge_authors(person("Wei", "Wang"), [person("Ilka", "Marsland")], None)


def test_a_merged_paper_takes_the_chosen_fields_and_the_report_says_where_its_record_went(add_bibtex):
    add_bibtex(original())
    CORRECTIONS["merge papers"]()
    assert (str(records()[0].title), records()[0].year) == ("Kites as Weather Stations", 2021)
    assert "merged" in add_bibtex(original()).records[2]["messages"][0]
