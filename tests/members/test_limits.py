"""Every address of members' pages, object by object, as a member whose object it is not."""

import re

import pytest
from django.core.files.base import ContentFile

from catalog.models import Attachment, Author, Contribution, Paper, User
from catalog.views.members import urls
from tests.catalogue_state import edit, entry, everything
from tests.members.aids import TITLE, Visitor, manuscript, waiting
from tests.public_urls import as_text, every_public_response, urls_of
from tests.shelf import author, change, paper

OPEN_TO_ALL = ("invitation/", "login/", "logout/")
SECRETS = ("Zeppelin", "Quillon", "Concealment", "dirigibles", "reviewer two", "ilka@example.edu", "Quiet Plans")


@pytest.fixture
def addresses(ilka):
    """Each address with each object that fits it, after Ilka has proposed something."""
    edit(paper("ropes"), extras={"remark": "reviewer two"})
    ilka.box(entry(title="Quiet Plans")).send()
    ilka.edit(paper("secret")).send(volume="9")
    objects = {
        "<slug:slug>": Paper.objects.values_list("slug", flat=True),
        "<int:pk>": Contribution.objects.values_list("id", flat=True),
        "<slug:token>": ["0" * 32],
    }
    found = []
    for route in (str(pattern.pattern) for pattern in urls.urlpatterns):
        slot = re.search("<.*>", route)
        found += [route.replace(slot[0], str(value)) for value in objects[slot[0]]] if slot else [route]
    return [f"/me/{route}" for route in found if route not in OPEN_TO_ALL]


def test_a_visitor_and_a_switched_off_account_are_sent_to_log_in(addresses, benedek):
    User.objects.filter(pk=benedek.account.pk).update(is_active=False)
    for client in (Visitor().client, benedek.client):
        for address in addresses:
            assert all(send(address).url.startswith("/me/login/") for send in (client.get, client.post)), address


def test_an_account_without_a_member_gets_nothing(addresses, benedek):
    change(author("Okoro"), is_member=False)
    for address in addresses:
        assert {send(address).status_code for send in (benedek.client.get, benedek.client.post)} == {403}, address


def test_a_member_changes_only_their_own_papers_and_sees_no_secret(addresses, benedek, live):
    own = {each.slug for each in Paper.objects.filter(authorships__author=author("Okoro"))}
    others = {pk: state for pk, state in everything()["Paper"].items() if state["slug"] not in own}
    proposals = list(Contribution.objects.values())
    both = "Okoro, Benedek\nMarsland, Ilka"  # Leaving a member out would make the change wait.
    sent = {"title": "Taken Over", "type": "article", "status": "published", "authors": both}
    for address in (address for address in addresses if address != "/me/new/"):
        shown, answer = benedek.client.get(address), benedek.client.post(address, sent)
        assert not [word for word in SECRETS if word in shown.text + answer.text], address
        if slug := re.fullmatch(r"/me/papers/([^/]+)/", address):
            refused = 404 if slug[1] == paper("secret").slug else 403
            assert (shown.status_code, answer.status_code) == ((200, 302) if slug[1] in own else (refused, 403))
        elif "/proposals/" in address or paper("secret").slug in address:
            assert answer.status_code == 404, address
    assert {each.slug for each in Paper.objects.filter(title="Taken Over")} == own
    assert {pk: everything()["Paper"][pk] for pk in others} == others and len(others) == 4
    assert list(Contribution.objects.exclude(user=benedek.account).values()) == proposals
    assert paper("ropes").extras == {"remark": "reviewer two"}


def test_the_public_site_shows_a_member_no_more_than_a_visitor(addresses, benedek):
    file = Attachment.objects.create(
        paper=paper("kites"), name="paper", is_hidden=True, file=ContentFile(b"x", "x.pdf")
    )
    for address, response in every_public_response(benedek.client).items():
        assert not [word for word in SECRETS if word in as_text(response)], address
    for address in (*urls_of(paper("secret")), *urls_of(author("Quillon")), file.get_absolute_url()):
        assert benedek.client.get(address).status_code == 404, address


def test_fields_that_are_the_editors_cannot_be_sent(ilka, live):
    ilka.edit(paper("secret")).send(volume="2", is_hidden="", hidden="", selected="on", authors="Marsland, Ilka")
    ilka.open("/me/profile/").send(role="Head", family="Other", position="1", is_staff="on")
    assert (paper("secret").is_hidden, paper("secret").selected, paper("secret").volume) == (True, False, "2")
    assert (author("Marsland").role, author("Marsland").position) == ("Head", None)
    assert "Select a valid choice" in ilka.open("/me/profile/").send(selection=[paper("ropes").slug]).text


def test_a_form_does_not_show_a_name_that_was_given_up(ilka, live):
    change(author("Grünewald"), family="Lindqvist", replaces_printed_name=True)
    form = ilka.edit(paper("kites"))
    assert "Lindqvist" in form.value("authors") and "Grünewald" not in form.html
    form.send(volume="5")
    assert paper("kites").authorships.get(position=1).family == "Grünewald"


def test_adding_oneself_waits_even_where_changes_are_live(ilka, live, desk):
    with_her = entry(title=r"Ropes in C++ and C\#", author="Okoro, Benedek and Marsland, Ilka", journal=None, year=2019,
                     entry_type="inproceedings")  # fmt: skip
    claim = ilka.box(with_her, pdf=manuscript())
    assert "Is this your paper?" in claim.text
    claim.send(note_to_editors="I did the knots")
    assert waiting() == ["claim"] and ilka.edit(paper("ropes")).status == 403
    assert "who would be credited" in desk.open("/admin/inbox/").text
    desk.answer("accept")
    assert ilka.edit(paper("ropes")).status == 200 and paper("ropes").attachments.get().is_hidden


def test_a_claim_takes_the_name_that_fits(ilka, desk, add_bibtex):
    add_bibtex(entry("short", author="Marsland, I. Q."), "short.bib")
    stray = Author.objects.create(family="Marsland", given="I. Q.", slug="stray")
    paper("short").authorships.update(author=stray)
    ilka.open(f"/me/papers/{paper('short').slug}/claim/").send()
    desk.answer("accept")
    assert paper("short").authorships.get().author == author("Marsland")


def test_typing_anothers_paper_in_waits_and_gives_no_hidden_one_away(benedek, live, desk):
    form = benedek.box(entry(title="Zeppelin Plans", author="Okoro, Benedek", year=2022, doi="10.5555/secret"))
    assert "Quillon" not in form.html + form.send().html and waiting() == ["new"]
    assert "as a hidden paper" in desk.open("/admin/inbox/").text and paper("secret").authorships.count() == 2


def test_anothers_identifier_or_preprint_makes_a_change_wait(benedek, live, add_bibtex):
    benedek.edit(paper("ropes")).send(doi="10.5555/KITES.21")
    add_bibtex(entry("early", "misc", title=TITLE, journal=None, eprint="2101.00001", archiveprefix="arXiv"), "a.bib")
    benedek.box(entry(title=TITLE, author="Marsland, Ilka and Okoro, Benedek", year=2022)).send()
    assert waiting() == ["edit", "new"] and paper("early").is_listed
