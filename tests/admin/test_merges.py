"""A merge keeps the better record, and shows its result first."""

import pytest

from catalog.curation.papers import link_versions, set_hidden
from catalog.curation.review import KINDS
from catalog.models import Attachment, Paper, Venue
from tests.admin.aids import Tab, act_on, change_page
from tests.catalogue_state import edit, entry, everything, records

DRAFT = entry("draft", "unpublished", journal=None, type="Extended Abstract", url="https://example.org/draft")
TALK = entry("talk", "inproceedings", journal=None, booktitle="Workshop on Tides")
SECRETS = {"note": "Reviewer 2 is wrong", "abstract": "Under embargo.", "keywords": "todo"}


def review(client, kind="duplicate-papers"):
    return Tab(client, f"/admin/review/?kind={kind}")


def paper(key):
    return Paper.objects.get(key=key)


def merge_page(client):
    return Tab(client, "/admin/papers/merge/?" + "&".join(f"id={one.pk}" for one in Paper.objects.all()))


@pytest.mark.parametrize("text", [DRAFT + TALK, TALK + DRAFT])
@pytest.mark.parametrize("field_by_field", [False, True])
def test_the_published_record_stays_whichever_came_first(add_bibtex, editor_client, text, field_by_field):
    add_bibtex(text)
    tab = merge_page(editor_client) if field_by_field else review(editor_client)
    heading, type_ = ("The result", "inproceedings") if field_by_field else ("Merged, they become", "Conference paper")
    assert type_ in tab.text.partition(heading)[2]
    tab.send(fix="")
    add_bibtex(text.replace("2020", "2020}, publisher = {Fictive"))
    (record,) = records()
    assert (record.key, record.type, record.genre, record.url()) == (
        "talk",
        "inproceedings",
        "",
        "https://example.org/draft",
    )


def test_an_edit_by_hand_outranks_the_better_record(add_bibtex, editor_client):
    add_bibtex(DRAFT + TALK.replace("2020", "2020}, publisher = {Theirs"))
    edit(paper("draft"), publisher="Mine")
    review(editor_client).send(fix="")
    assert Paper.objects.get().publisher == "Mine"


def test_the_result_follows_the_choices_before_anything_is_merged(add_bibtex, editor_client):
    add_bibtex(DRAFT + TALK)
    tab = merge_page(editor_client).send(type=paper("draft").pk, show="")
    assert "unpublished" in tab.text.partition("The result")[2] and Paper.objects.count() == 2
    tab.send()
    assert Paper.objects.get().type == "unpublished"


@pytest.mark.parametrize("order", [1, -1])
def test_the_well_spelt_venue_stays(add_bibtex, editor_client, order):
    names = ["Künstliche Intellienz", "Künstliche Intelligenz"][::order]
    add_bibtex(entry(journal=names[0]) + entry("b", title="Signal Boxes", journal=names[1]))
    tab = review(editor_client, "duplicate-venues")
    assert 'they become</span> <span class="title">Künstliche Intelligenz' in tab.text
    tab.send(fix="")
    assert Venue.objects.get().name == "Künstliche Intelligenz"
    assert "1 venue" in Tab(editor_client, "/admin/catalog/venue/?q=intellienz").text


@pytest.mark.parametrize("hidden_is_first", [True, False])
@pytest.mark.parametrize("keeps", ["secret", "k", None])
def test_a_hidden_twin_neither_hides_the_paper_nor_is_published(add_bibtex, editor_client, hidden_is_first, keeps):
    entries = [entry("secret", year=2021, **SECRETS), entry()]
    add_bibtex("".join(entries if hidden_is_first else entries[::-1]))
    set_hidden([paper("secret").pk], True, None)
    Attachment.objects.create(paper=paper("secret"), name="draft", file="papers/draft.pdf")
    (merge_page(editor_client) if keeps else review(editor_client)).send(fix="", keep=keeps and paper(keeps).pk)
    add_bibtex(entry("secret", year=2021, volume=3, **SECRETS) + entry())
    (record,) = records()
    assert (record.hidden, record.note, str(record.abstract), record.keywords) == (False, "", "", ())
    assert not Attachment.objects.public().exists()


def test_a_hidden_twins_abstract_can_be_chosen(add_bibtex, editor_client):
    add_bibtex(entry("secret", year=2021, **SECRETS) + entry())
    set_hidden([paper("secret").pk], True, None)
    merge_page(editor_client).send(abstract=paper("secret").pk)
    assert Paper.objects.values_list("abstract", "note").get() == ("Under embargo.", "")


def test_the_evidence_names_other_authors(add_bibtex):
    add_bibtex(entry(author="Ilka Marsland and Hugh Drum") + entry("b", author="Hugh Drum and Bo Wu"))
    assert KINDS["duplicate-papers"].first(1)[0].evidence == "The same title, but they differ in: Authors."


def test_a_pair_can_be_linked_as_versions_and_is_then_not_offered(add_bibtex, editor_client):
    add_bibtex(TALK + DRAFT)
    tab = review(editor_client)
    assert "Link as versions" in tab.text
    assert "Nothing here needs a human" in tab.send(link="").text
    assert (Paper.objects.listed().get().key, Paper.objects.count()) == ("talk", 2)


def test_versions_make_no_chain(add_bibtex):
    add_bibtex(DRAFT + TALK + entry(year=2022))
    link_versions([(paper("draft").pk, paper("talk").pk), (paper("talk").pk, paper("k").pk)], None)
    assert paper("k").preprints.count() == 2


@pytest.mark.parametrize("way", ["action", "form", "deletion"])
def test_taking_a_paper_off_the_site_tells_of_its_preprint(add_bibtex, editor_client, way):
    add_bibtex(entry() + entry("pre", journal="arXiv:2101.00001"))
    if way == "form":
        text = Tab(editor_client, change_page(paper("k"))).send(is_hidden="on").text
    else:
        text = act_on(editor_client, [paper("k")], "hide" if way == "action" else "delete_selected", post="yes")
    assert "The preprint “Kites as Weather Stations” is listed again" in text


@pytest.mark.parametrize("page", [review, merge_page])
def test_a_merge_waits_if_a_paper_has_changed_since_it_was_shown(add_bibtex, editor_client, page):
    add_bibtex(DRAFT + TALK)
    tab = page(editor_client)
    edit(paper("draft"), publisher="Mine")
    assert "in the meantime" in tab.send(fix="").text and Paper.objects.count() == 2
    tab.send(fix="")
    assert Paper.objects.get().publisher == "Mine"


@pytest.mark.parametrize(("first", "second"), [("dismiss", "fix"), ("link", "fix"), ("fix", "dismiss")])
def test_a_card_that_was_answered_on_another_page_does_nothing(add_bibtex, editor_client, first, second):
    add_bibtex(DRAFT + TALK)
    tab = review(editor_client)
    review(editor_client).send({first: ""})
    before = everything()
    assert "answered in the meantime" in tab.send({second: ""}).text and everything() == before
