"""Changes that wait for an editor, while the catalogue moves on."""

from django.core import mail
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from catalog.curation.paper_merging import merge_papers
from catalog.curation.papers import delete_papers
from catalog.following.digest import send_digest
from catalog.formats.pdf.files import digest_of
from catalog.formats.reading import InputFile
from catalog.importing.inputs import store_inputs
from catalog.importing.jobs import discard
from catalog.members.changes import PaperChange
from catalog.models import ChangeSet, Contribution, ImportJob, Paper, SiteSettings
from catalog.store.pdfs import stored_name
from catalog.store.undoing import undo
from tests.catalogue_state import edit, entry, everything
from tests.members.aids import TITLE, manuscript, waiting
from tests.pdfs import paper_pdf
from tests.pictures import picture
from tests.shelf import author, change, paper

ORCID = "0000-0002-1825-0097"


def test_a_change_waits_and_the_member_sees_the_answer(ilka, desk):
    before = everything()
    home = ilka.edit(paper("sails")).send(pages="5-9", note_to_editors="From the <b>proofs</b>")
    assert "Waiting" in home.text and everything() == before
    inbox = desk.open("/admin/inbox/").text
    assert all(words in inbox for words in ("Proposed by Ilka Marsland", "From the <b>proofs</b>", "5–9"))
    desk.answer("accept", reply="Thank you")
    assert paper("sails").pages == "5–9" and "Agreed" in ilka.open().text and "Thank you" in ilka.open().text
    accepted = ChangeSet.objects.latest("id")
    assert accepted.user == desk.account and accepted.summary.endswith("as Ilka Marsland proposed")
    undo(accepted.pk)
    assert everything() == before and waiting() == ["edit"]


def test_a_declined_paper_is_in_the_history_and_can_be_sent_again_with_its_pdf(ilka, desk):
    ilka.box(pdf=manuscript()).send(date="2042", is_pdf_public="on")
    proposal = Contribution.objects.get()
    assert desk.client.get(f"/admin/inbox/proposals/{proposal.pk}/upload").getvalue() == manuscript()
    desk.answer("decline", reply="The year is wrong")
    assert "Declined" in ChangeSet.objects.latest("id").summary and "The year is wrong" in ilka.open().text
    ilka.open(f"/me/proposals/{proposal.pk}/").send(date="2024")
    desk.answer("accept")
    new = Paper.objects.get(title_text=TITLE)
    assert (new.year, new.attachments.public().count(), Contribution.objects.count()) == (2024, 1, 1)


def test_a_second_edit_continues_the_waiting_one_and_a_withdrawal_ends_it(ilka, desk):
    ilka.edit(paper("sails")).send(pages="5-9")
    stale = desk.open("/admin/inbox/")
    ilka.edit(paper("sails")).send(volume="2")
    assert "replaced it" in stale.send("accept", within="/proposals/").text and not paper("sails").pages
    desk.answer("accept")
    assert (paper("sails").pages, paper("sails").volume) == ("5–9", "2")
    ilka.edit(paper("sails")).send(volume="3").send(within="/withdraw/")
    assert not waiting()


def test_an_untouched_form_changes_nothing(ilka, live):
    before = everything()
    for key in ("kites", "kites-early", "sails", "atlas", "secret"):
        assert "Nothing was changed" in ilka.edit(paper(key)).send().text
    assert "Nothing was changed" in ilka.open("/me/profile/").send().text and everything() == before


def test_accepting_keeps_later_edits_and_asks_again_about_an_unseen_one(ilka, desk):
    ilka.edit(paper("sails")).send(pages="5-9")
    seen = desk.open("/admin/inbox/")
    edit(paper("sails"), pages="6–10", volume="12")
    again = seen.send("accept", within="/proposals/", reply="Fine")
    assert "“Pages” has changed since" in again.text and paper("sails").pages == "6–10"
    again.send("accept", within="/proposals/")
    assert (paper("sails").pages, paper("sails").volume, Contribution.objects.get().reply) == ("5–9", "12", "Fine")


def test_an_open_form_neither_undoes_nor_silently_overwrites_an_edit(ilka, live):
    form = ilka.edit(paper("sails"))
    edit(paper("sails"), pages="6–10", volume="12")
    warned = form.send(pages="5-9", award="A prize")
    assert "Someone changed this to “6–10”" in warned.text and not paper("sails").award
    warned.send()
    assert (paper("sails").pages, paper("sails").volume, paper("sails").award) == ("5–9", "12", "A prize")


def test_a_proposal_follows_a_merge_and_outlasts_a_deletion(ilka, desk):
    ilka.edit(paper("knots")).send(award="A prize")
    deletion = delete_papers([paper("knots").pk], None)
    inbox = desk.open("/admin/inbox/")
    assert "has been deleted" in inbox.send("accept", within="/proposals/").text and waiting() == ["edit"]
    undo(deletion.pk)
    merge_papers(paper("sails"), paper("knots"), None)
    assert "has been merged into this paper" in desk.open("/admin/inbox/").text
    desk.answer("accept")
    assert paper("sails").award == "A prize"


def test_what_was_typed_for_a_paper_that_has_gone_is_given_back(ilka, live):
    form = ilka.edit(paper("knots"))
    delete_papers([paper("knots").pk], None)
    page = form.send(abstract="A long morning's work.")
    assert (page.status, page.value("abstract")) == (403, "A long morning's work.")


def test_a_new_paper_that_has_arrived_meanwhile_is_not_doubled(ilka, desk, add_bibtex):
    ilka.box(entry(title=TITLE, pages="1--2")).send()
    add_bibtex(entry("theirs", title=TITLE), "other.bib")
    desk.answer("accept")
    assert Paper.objects.get(title_text=TITLE).pages == "1–2"


def test_an_editor_can_say_that_a_new_paper_is_a_listed_one(ilka, desk, add_bibtex):
    ilka.box(entry(title=TITLE, pages="1--2")).send()
    add_bibtex(entry("theirs", title=TITLE, year=2021), "other.bib")
    desk.answer("same")
    assert list(Paper.objects.filter(title_text=TITLE).values_list("year", "pages")) == [(2021, "1–2")]


def test_discarding_an_import_keeps_the_pdf_of_a_proposal(ilka, django_capture_on_commit_callbacks):
    ilka.box(pdf=manuscript()).send()
    store_inputs(job := ImportJob.objects.create(state="preview"), [InputFile("same.pdf", manuscript())])
    with django_capture_on_commit_callbacks(execute=True):
        assert discard(job.pk)
    assert Contribution.objects.get().pdf.read() == manuscript()


def test_discarding_an_import_keeps_a_pdf_that_an_undo_needs(ilka, live, django_capture_on_commit_callbacks):
    ilka.box(pdf=manuscript()).send()
    delete_papers([Paper.objects.get(title_text=TITLE).pk], None)
    store_inputs(job := ImportJob.objects.create(state="preview"), [InputFile("same.pdf", manuscript())])
    with django_capture_on_commit_callbacks(execute=True):
        assert discard(job.pk)
    undo(ChangeSet.objects.latest("id").pk)
    assert Paper.objects.get(title_text=TITLE).attachments.get().file.read() == manuscript()


def test_a_pdf_goes_with_its_proposal_unless_the_next_one_has_it(ilka, django_capture_on_commit_callbacks):
    def are_stored():
        return [default_storage.exists(stored_name(digest_of(data))) for data in (first, second)]

    first, second = manuscript(), paper_pdf("Ropes That Hold in Any Weather")
    ilka.edit(paper("sails")).send(pdf=SimpleUploadedFile("wrong.pdf", first))
    with django_capture_on_commit_callbacks(execute=True):
        ilka.edit(paper("sails")).send(volume="2")
    assert are_stored() == [True, False]
    with django_capture_on_commit_callbacks(execute=True):
        home = ilka.edit(paper("sails")).send(pdf=SimpleUploadedFile("right.pdf", second))
    assert are_stored() == [False, True]
    with django_capture_on_commit_callbacks(execute=True):
        home.send(within="/withdraw/")
    assert are_stored() == [False, False]


def test_a_profile_waits_with_its_photo(ilka, desk):
    photo = SimpleUploadedFile("me.png", picture())
    form = ilka.open("/me/profile/").send(photo=photo, bio="I fly.\r\n\r\nOften.", links="not an address")
    assert "must end in an address" in form.text
    form.send(links="Code https://example.org/ilka", selection=[paper("sails").slug])
    ilka.open("/me/profile/").send(role="Head")
    assert not author("Marsland").photo and waiting() == ["profile"]
    assert desk.client.get(f"/admin/inbox/proposals/{Contribution.objects.get().pk}/upload").status_code == 200
    desk.answer("accept")
    now = author("Marsland")
    assert (now.role, now.bio, now.selection) == ("Head", "I fly.\n\nOften.", [paper("sails").slug])
    assert now.photo.width == 600 and now.links == [["Code", "https://example.org/ilka"]]


def test_a_live_profile_holds_back_only_its_identifier(ilka, live, desk):
    ilka.open("/me/profile/").send(photo=SimpleUploadedFile("me.png", picture()), orcid=f"https://orcid.org/{ORCID}")
    assert author("Marsland").photo and not author("Marsland").orcid
    other = change(author("Grünewald"), orcid=ORCID)
    assert "Tobit Grünewald has the identifier" in desk.answer("accept").text
    change(other, orcid="")
    desk.answer("accept")
    ilka.open("/me/profile/").send(**{"photo-clear": "on"})
    assert (author("Marsland").orcid, author("Marsland").photo.name) == (ORCID, "")


def test_an_open_profile_does_not_silently_overwrite_an_edit(ilka, live):
    form = ilka.open("/me/profile/")
    change(author("Marsland"), role="Dean", bio="By the editor.")
    warned = form.send(role="Head")
    assert "Someone changed this to “Dean”" in warned.text
    warned.send()
    assert (author("Marsland").role, author("Marsland").bio) == ("Head", "By the editor.")


def test_the_page_says_what_each_paper_lacks(ilka):
    text = ilka.open().text
    assert "2021 No DOI No pages No abstract No public PDF" in text and "Journal of Tethered Flight, 2021 Edit" in text
    assert "Hidden" in text and "Ropes" not in text


def test_the_digest_names_a_proposal_once(ilka, editor, settings):
    settings.EMAIL_HOST, editor.email, editor.wants_digest = "mail.invalid", "desk@example.edu", True
    editor.save()
    ilka.edit(paper("knots")).send(volume="2")
    for _ in range(2):
        send_digest("/admin/inbox/")
    (digest,) = mail.outbox
    assert "1 proposal" in digest.subject and "Knots for Kites" in digest.body


def test_a_member_writes_their_text_in_a_further_language(ilka, desk, settings):
    settings.FURTHER_LANGUAGES = {"de": "de"}
    ilka.open("/me/profile/").send(bio_de="Ich fliege.")
    desk.answer("accept")
    assert author("Marsland").translations == {"de": {"bio": "Ich fliege."}}


def test_a_second_tab_or_a_later_entry_loses_nothing_that_waits(ilka, desk):
    one, other = ilka.edit(paper("sails")), ilka.edit(paper("sails"))
    one.send(pages="5-9")
    other.send(volume="2")
    ilka.box(pdf=manuscript()).send(synopsis="It flies.")
    ilka.box(entry(title=TITLE, pages="1--2")).send()
    assert waiting() == ["edit", "edit", "new"]
    for _ in range(3):
        desk.answer("accept")
    new = Paper.objects.get(title_text=TITLE)
    assert (paper("sails").pages, paper("sails").volume) == ("5–9", "2")
    assert (new.synopsis, new.pages, new.attachments.count()) == ("It flies.", "1–2", 1)


def test_a_second_form_for_a_paper_keeps_the_note_that_makes_the_first_wait(ilka, live, add_bibtex):
    add_bibtex(entry("solo", title=TITLE), "solo.bib")
    pdf = SimpleUploadedFile("mine.pdf", manuscript())
    ilka.edit(paper("solo")).send(pdf=pdf, is_pdf_public="on", note_to_editors="May this be public?")
    ilka.box(button="by-hand").send(title=TITLE, date="2020", pages="1-5").send(same_as=paper("solo").slug)
    assert Contribution.objects.get().note == "May this be public?" and not paper("solo").attachments.exists()


def test_a_proposal_whose_pdf_is_lost_can_be_opened_and_is_not_accepted(ilka, desk):
    ilka.edit(paper("sails")).send(pdf=SimpleUploadedFile("mine.pdf", paper_pdf("Soon to Be Lost")))
    default_storage.delete(Contribution.objects.get().pdf.name)
    assert ilka.edit(paper("sails")).status == 200
    assert "PDF is lost" in desk.answer("accept").text and not paper("sails").attachments.exists()


def test_a_file_that_a_merged_paper_has_twice_can_be_made_private(ilka, live):
    ilka.edit(paper("sails")).send(pdf=SimpleUploadedFile("mine.pdf", manuscript()), is_pdf_public="on")
    ilka.edit(paper("secret")).send(pdf=SimpleUploadedFile("mine.pdf", manuscript()))
    merge_papers(paper("sails"), paper("secret"), None)
    ilka.edit(paper("sails")).send(public_pdfs=None)
    assert list(paper("sails").attachments.values_list("is_hidden", flat=True)) == [True, True]


def test_a_refused_file_does_not_cost_the_pdf_that_the_proposal_has(ilka):
    ilka.edit(paper("sails")).send(pdf=SimpleUploadedFile("mine.pdf", manuscript()))
    refused = ilka.edit(paper("sails")).send(pdf=SimpleUploadedFile("draft.docx", b"PK"), volume="2")
    assert "“draft.docx” is not a PDF" in refused.text and "Use draft.docx" not in refused.text
    refused.send()
    assert Contribution.objects.get().pdf.read() == manuscript()


def test_an_older_tab_asks_before_it_replaces_a_proposal_that_has_changed(ilka):
    ilka.box(pdf=manuscript()).send()
    address = f"/me/proposals/{Contribution.objects.get().pk}/"
    one, other = ilka.open(address), ilka.open(address)
    one.send(volume="2")
    asked = other.send(pages="5-9")
    assert "sent another version" in asked.text and Contribution.objects.count() == 1
    asked.send()
    assert PaperChange.from_json(Contribution.objects.get().values).after.pages == "5–9"


def test_a_proposal_that_is_gone_is_explained(ilka):
    home = ilka.box(pdf=manuscript()).send()
    address = f"/me/proposals/{Contribution.objects.get().pk}/"
    ilka.open().send(within="/withdraw/")
    for page in (ilka.open(address), home.send(within="/withdraw/")):
        assert "changed or withdrawn" in page.text and "My page" in page.text


def test_a_note_keeps_its_proposal_waiting_after_the_group_stops_asking_for_that(ilka):
    ilka.edit(paper("sails")).send(pages="5-9", note_to_editors="Hold until May")
    change(SiteSettings.current(), members_changes_wait=False)
    form = ilka.edit(paper("sails"))
    assert "Send to the editors" in form.text
    form.send(volume="2")
    assert Contribution.objects.get().note == "Hold until May" and not paper("sails").pages


def test_an_older_tab_of_a_claim_keeps_what_the_newer_one_sent(ilka):
    address = reverse("member-claim", args=[paper("ropes").slug])
    older = ilka.open(address)
    ilka.open(address).send(pdf=SimpleUploadedFile("mine.pdf", manuscript()), note_to_editors="I wrote part 2.")
    older.send(note_to_editors="Thank you.")
    claim = Contribution.objects.get()
    assert (claim.note, claim.pdf.read()) == ("I wrote part 2.\n\nThank you.", manuscript())
    ilka.open(address).send(note_to_editors="", **{"pdf-kept": None})
    assert list(Contribution.objects.values_list("note", "pdf")) == [("", "")]


def test_an_older_tab_of_the_profile_keeps_the_note_that_it_did_not_show(ilka):
    older = ilka.open("/me/profile/")
    ilka.open("/me/profile/").send(
        bio="I move on.", links="Code https://example.org/a", note_to_editors="Not before May"
    )
    older.send(role="Chair")
    assert Contribution.objects.get().note == "Not before May"
    ilka.open("/me/profile/").send(note_to_editors="")
    assert Contribution.objects.get().note == ""
