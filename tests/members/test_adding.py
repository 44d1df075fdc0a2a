"""From the box to a paper, and on to its later DOI."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from catalog.curation.papers import delete_papers
from catalog.models import Author, ChangeSet, Paper
from catalog.store.undoing import undo
from tests.catalogue_state import entry, everything
from tests.members.aids import TITLE, manuscript, waiting
from tests.services.mock_server import arxiv_entry, crossref_item
from tests.shelf import author, change, paper

DOI = "10.4242/gliders.25"
IN_PRINT = {"page": "31-44", "volume": "7", "container-title": ["Journal of Tethered Flight"]}


def added():
    return Paper.objects.get(title_text=TITLE)


def serve_in_print(server, title=TITLE, year=2025):
    server.serve_doi(DOI, crossref_item(DOI, title, ("Ilka Marsland", "Odile Vance"), year, **IN_PRINT))


def test_a_pdf_fills_the_form_and_is_private_unless_ticked(ilka, live, client):
    before = everything()
    form = ilka.box(pdf=manuscript())
    assert (form.value("title"), form.value("status")) == (TITLE, "accepted") and "guessed" in form.text
    assert form.value("authors").split("\r\n") == ["Marsland, Ilka", "Vance, Odile"]
    assert "That is saved" in form.send(date="2024").text
    assert added().authorships.get(position=0).author == author("Marsland")
    assert (added().origins["abstract"], added().year) == ("guessed", 2024) and added().origins["date"] != "guessed"
    assert client.get(added().attachments.get().get_absolute_url()).status_code == 404
    latest = ChangeSet.objects.latest("id")
    assert (latest.user, latest.summary) == (ilka.account, f"Added “{TITLE}”")
    undo(latest.pk)
    assert everything() == before


def test_the_same_pdf_again_is_one_attachment_and_can_be_made_public(ilka, live, client):
    ilka.box(pdf=manuscript()).send()
    again = ilka.box(pdf=manuscript())
    assert "You have this paper already" in again.text
    again.send(is_pdf_public="on")
    assert client.get(added().attachments.get().get_absolute_url()).getvalue() == manuscript()
    ilka.edit(added()).send(public_pdfs=None)
    assert added().attachments.get().is_hidden


def test_a_pdfs_doi_is_looked_up_unless_it_is_another_works(ilka, server):
    serve_in_print(server)
    assert ilka.box(pdf=manuscript(DOI)).value("pages") == "31–44"
    serve_in_print(server, "Collected Essays on Everything")
    assert ilka.box(pdf=manuscript(DOI)).value("title") == TITLE


def test_an_unreadable_pdf_is_attached_to_what_is_typed(ilka, live):
    form = ilka.box(pdf=b"%PDF-1.4 and no more")
    assert "Nothing could be read" in form.text
    form.send(title=TITLE)
    assert added().attachments.count() == 1


def test_a_doi_an_arxiv_id_and_an_entry(ilka, live, server):
    serve_in_print(server)
    server.serve_arxiv({"2203.00007": arxiv_entry("2203.00007", "Drifting Balloons")})
    own_fields = {"keywords": "smuggled", "selected": "true", "review": "private"}
    for text in (f" https://doi.org/{DOI}\n", "arXiv:2203.00007", entry("mine22", author="I. Marsland", **own_fields)):
        ilka.box(text).send()
    assert (added().doi, added().pages, added().venue) == (DOI, "31–44", paper("kites").venue)
    assert Paper.objects.get(arxiv="2203.00007").type == "preprint"
    mine = paper("mine22")
    assert (mine.selected, mine.extras, mine.topics.count()) == (False, {}, 0)
    assert mine.authorships.get().author == Author.objects.get(family="Marsland")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "Paste something"),
        ("just my title", "no DOI, arXiv id or BibTeX"),
        ("10.5555/unknown", "The look-up found nothing"),
        ("@article{broken, title = {", "no DOI, arXiv id or BibTeX"),
        (entry("a") + entry("b", title="Another"), "one paper at a time"),
    ],
)
def test_the_box_keeps_what_it_cannot_use(ilka, server, text, complaint):
    page = ilka.box(text)
    assert complaint in page.text and page.value("text").split() == text.split()


def test_a_doi_that_is_not_registered_yet_goes_on_by_hand_with_its_pdf(ilka, live, server):
    ilka.box(DOI, pdf=manuscript()).send("by-hand").send(title=TITLE)
    assert (added().doi, added().attachments.count()) == (DOI, 1)


def test_an_error_loses_neither_text_nor_file(ilka, live):
    form = ilka.box(pdf=manuscript()).send(date="soon", doi="none", link_code="javascript:x", synopsis="It flies.")
    assert all(words in form.text for words in ("Write it as 2024", "A DOI starts with", "must start with http"))
    refused = form.send(
        date="2024", doi="", link_code="https://example.org/code", pdf=SimpleUploadedFile("a.pdf", b"x")
    )
    assert "not a PDF" in refused.text and not Paper.objects.filter(title_text=TITLE).exists()
    form.send(date="2024", doi="", link_code="https://example.org/code")
    assert (added().synopsis, added().links.get().kind, added().attachments.count()) == ("It flies.", "code", 1)


def test_the_later_doi_updates_the_same_paper_though_its_year_has_moved(ilka, live, server):
    ilka.box(pdf=manuscript()).send(date="2024", container="J. Teth. Flight")
    serve_in_print(server)
    form = ilka.box(DOI)
    assert "Choose one of the two" in form.send().text
    form.send(same_as=added().slug)
    assert (added().doi, added().year, added().pages, added().status) == (DOI, 2025, "31–44", "published")
    assert added().attachments.count() == 1


def test_the_form_fills_itself_from_a_doi_even_under_another_title(ilka, live, server):
    ilka.box(pdf=manuscript()).send()
    slug = added().slug
    serve_in_print(server, "Gliders on a Line")
    form = ilka.edit(added()).send("look-up", doi=DOI, award="Best poster")
    assert (form.value("title"), form.value("award"), added().doi) == ("Gliders on a Line", "Best poster", "")
    form.send()
    stored = Paper.objects.get(slug=slug)
    assert (stored.title, stored.status, stored.origins["award"]) == ("Gliders on a Line", "published", "manual")
    assert "pages" not in stored.origins


def test_an_import_completes_an_accepted_paper_and_leaves_a_correction(ilka, live, add_bibtex):
    ilka.box(entry(title=TITLE, pubstate="submitted")).send()
    ilka.edit(added()).send(status="accepted", volume="8")
    add_bibtex(entry("later", title=TITLE, pages="1--9", doi=DOI), "later.bib")
    assert (added().status, added().pages, added().origins["volume"]) == ("published", "1–9", "manual")


def test_a_paper_that_does_not_name_its_member_waits_as_a_credit(ilka, live, desk):
    form = ilka.box(entry(title=TITLE, author="{Kite Collaboration}")).send()
    assert "None of these names is yours" in form.text
    form.send(is_unnamed="on")
    assert waiting() == ["new"]
    desk.answer("accept")
    assert added().authorships.get(role="credited").author == author("Marsland")


def test_a_deleted_paper_comes_back_only_through_an_editor(ilka, live, desk):
    ilka.box(entry(title=TITLE)).send()
    delete_papers([added().pk], None)
    ilka.box(entry(title=TITLE)).send()
    assert "deleted or rejected this work before" in desk.open("/admin/inbox/").text
    desk.answer("accept")
    assert added().is_listed


def test_a_form_that_is_sent_twice_adds_one_paper(ilka, live):
    form = ilka.box(entry(title=TITLE))
    form.send()
    assert "sent twice" in form.send().text and added()


def test_a_large_pdf_is_taken_from_a_member(ilka):
    assert ilka.box(pdf=manuscript() + b"\n" * 2**21).status == 200


def test_a_title_gets_advice_that_a_member_can_follow_and_goes_on_by_hand(ilka):
    refused = ilka.box("Gliders & <b>Kites</b>\nat 50%")
    assert "If it is a title" in refused.text and "pubshelf add" not in refused.text
    refused.send("by-hand").send()
    assert ilka.account.contributions.get().title == "Gliders & <b>Kites</b> at 50%"


@pytest.mark.parametrize(
    ("text", "arxiv"), [("2203.00007", "2203.00007"), ("https://example.org/a", ""), (entry(), ""), ("", "")]
)
def test_what_is_no_title_does_not_become_one(ilka, text, arxiv):
    form = ilka.box(text, button="by-hand")
    assert (form.value("title"), form.value("arxiv")) == ("", arxiv)


def test_a_listed_doi_that_no_service_knows_leads_to_its_paper_unless_that_is_hidden(ilka, benedek, live, server):
    ilka.box(entry(title=TITLE, doi=DOI)).send()
    own = ilka.box(DOI.upper())
    assert own.value("title") == TITLE and "found nothing" in own.text and "You have this paper already" in own.text
    assert "Is this your paper?" in benedek.box(DOI).text
    change(added(), is_hidden=True)
    assert ilka.box(DOI).value("title") == TITLE
    refused = benedek.box(DOI)
    assert "No record was found" in refused.text and TITLE not in refused.html


@pytest.mark.parametrize("is_hidden", [False, True])
def test_the_bare_title_of_anothers_paper_waits_as_a_possible_duplicate(ilka, benedek, live, desk, is_hidden):
    ilka.box(entry(title=TITLE)).send()
    change(added(), is_hidden=is_hidden)
    form = benedek.box(TITLE, button="by-hand")
    assert added().slug not in form.html
    form.send()
    assert waiting() == ["new"]
    desk.answer("same")
    assert added().authorships.filter(author=author("Okoro")).exists()


def test_two_members_may_each_have_an_editorial(ilka, benedek, live):
    for member in (ilka, benedek):
        member.box("Editorial", button="by-hand").send()
    assert Paper.objects.filter(title_text="Editorial").count() == 2


@pytest.mark.parametrize(("kept", "lost"), [("Ilka Marsland", "Benedek Okoro"), ("Benedek Okoro", "Ilka Marsland")])
def test_taking_a_member_out_of_a_byline_waits(ilka, live, desk, kept, lost):
    ilka.box(entry(title=TITLE, author="Ilka Marsland and Benedek Okoro and Una Guest")).send()
    assert "That is saved" in ilka.edit(added()).send(authors="Benedek Okoro\nI. Marsland").text
    ilka.edit(added()).send(authors=kept)
    assert waiting() == ["edit"] and added().authorships.count() == 2
    assert f"would no longer name the member {lost}" in desk.open("/admin/inbox/").text
