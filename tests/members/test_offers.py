"""A member's answers to what their own sources offer."""

import pytest

from catalog.following.syncing import sync
from catalog.models import Offer, Paper, Tombstone
from tests.following.aids import entry, follow
from tests.members.aids import TITLE, waiting
from tests.services.mock_server import ORCID_ID, orcid_work
from tests.shelf import author, change, paper


@pytest.fixture
def offer(ilka, server):
    """Makes Ilka's ORCID record list these works."""

    def offer(*works):
        server.serve_orcid(works)
        follow(ORCID_ID, author("Marsland"), offers_all=True)
        sync()

    return offer


def test_a_member_takes_one_offer_and_rejects_another(ilka, benedek, live, offer):
    offer(orcid_work(1, TITLE, year=2023), orcid_work(2, "A Namesake's Essay"))
    token = Offer.objects.earliest("id").token
    assert TITLE not in benedek.open().text
    benedek.client.post(f"/me/offers/{token}/", {"wanted": ""})
    assert Offer.objects.count() == 2 and not waiting()
    ilka.open().send("wanted", within="/offers/").send("unwanted", within="/offers/")
    assert Paper.objects.get(title_text=TITLE).is_listed and Tombstone.objects.count() == 1


def test_an_answer_that_waits_stands_beside_its_offer(ilka, desk, offer):
    offer(orcid_work(1, TITLE))
    assert "Found for you" not in ilka.open().send("wanted", within="/offers/").text
    assert "Ilka Marsland asks you to accept this" in desk.open("/admin/inbox/").text
    desk.client.post("/admin/inbox/", {"reject": Offer.objects.get().pk})
    assert "Declined" in ilka.open().text and not waiting()


def test_an_offer_of_anothers_paper_waits_and_that_of_a_hidden_one_is_not_shown(ilka, live, offer):
    change(paper("notes"), is_hidden=True)
    ropes = orcid_work(
        1, "Ropes in C++ and C#", ("Benedek Okoro",), 2019, type="conference-paper", **{"journal-title": None}
    )
    offer(ropes, orcid_work(2, "Loose Notes", ("Benedek Okoro",)))
    assert {offer.kind for offer in Offer.objects.all()} == {"updated"} and "Loose Notes" not in ilka.open().text
    ilka.open().send("wanted", within="/offers/")
    assert waiting() == ["wanted-offer"] and paper("ropes").authorships.count() == 1


def test_a_member_cannot_reject_what_the_groups_file_offers_too(ilka, live, offer, server):
    follow(server.serve_file("/group.bib", entry("g", TITLE, doi="10.5555/g")))
    offer(orcid_work(1, TITLE, doi="10.5555/g"))
    ilka.open().send("unwanted", within="/offers/")
    assert waiting() == ["unwanted-offer"] and not Tombstone.objects.exists()
