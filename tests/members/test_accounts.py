"""Inviting members, logging in, and what becomes of an account when its author changes."""

import html
import re
from datetime import timedelta

from django.core import mail
from django.utils import timezone

from catalog.curation.authors import merge_authors
from catalog.curation.splitting import split_author
from catalog.members.accounts import invitation_path, invite
from catalog.members.ownership import member_of
from catalog.models import Author, ChangeSet, User
from catalog.operations.links import new_password_link
from catalog.store.undoing import undo
from tests.admin.aids import Tab, change_page
from tests.following.aids import add_member
from tests.members.aids import Visitor
from tests.processes import PASSWORD
from tests.shelf import author, paper

ACCOUNTS = "/admin/authors/accounts/"
NEW_PASSWORD = {"new_password1": PASSWORD, "new_password2": PASSWORD}


def links_on(page):
    return [
        html.unescape(link) for link in re.findall(r"<code>http://testserver(/me/invitation/.*?)</code>", page.html)
    ]


def test_all_are_invited_at_once_and_mailed_where_there_is_an_address(shelf, desk, settings):
    settings.EMAIL_HOST = "mail.invalid"
    add_member("Odile", "Vance", left=timezone.localdate() - timedelta(days=1))
    page = desk.open(ACCOUNTS).send("invite-all", **{f"member-{author('Okoro').pk}": "benedek@example.edu"})
    assert len(links_on(page)) == 2 and "1 link went by e-mail" in page.text
    (sent,) = mail.outbox
    assert sent.to == ["benedek@example.edu"] and links_on(page)[1] in sent.body
    home = Visitor().open(links_on(page)[1]).send(**NEW_PASSWORD)
    assert "Ropes in C++" in home.text and "invite-all" not in desk.open(ACCOUNTS).html
    assert not User.objects.get(email="benedek@example.edu").get_all_permissions()


def test_a_bad_or_taken_address_is_refused_and_stays_in_its_field(ilka, desk):
    field = f"member-{author('Okoro').pk}"
    for address, complaint in (("benedek@", "not an e-mail address"), ("ILKA@example.edu", "has the address")):
        page = desk.open(ACCOUNTS).send(invite=field, **{field: address})
        assert complaint in page.text and page.value(field) == address and User.objects.count() == 2


def test_an_address_may_come_with_its_name(shelf, desk):
    field = f"member-{author('Okoro').pk}"
    desk.open(ACCOUNTS).send(invite=field, **{field: "Okoro, Benedek <benedek@example.edu> "})
    assert User.objects.get(author_id=author("Okoro").pk).email == "benedek@example.edu"


def test_a_new_link_is_shown_on_a_page_that_can_be_reloaded_though_another_address_was_typed(ilka, desk):
    field = f"member-{author('Okoro').pk}"
    page = desk.open(ACCOUNTS).send(invite=f"account-{ilka.account.pk}", **{field: "benedek@example.edu"})
    assert page.response.wsgi_request.method == "GET" and page.value(field) == "benedek@example.edu"


def test_a_link_works_once_and_not_when_replaced_lapsed_or_switched_off(ilka, desk):
    account, name = ilka.account, f"account-{ilka.account.pk}"
    first = invitation_path(account)
    (second,) = links_on(desk.open(ACCOUNTS).send(invite=name))
    assert [Visitor().open(link).status for link in (first, second, second[:-2], "/me/invitation/")] == [
        403,
        200,
        403,
        403,
    ]
    form = Visitor().open(second)
    assert "too short" in form.send(new_password1="x", new_password2="x").text
    assert "Your papers" in form.send(**NEW_PASSWORD).text
    assert "Your papers" in form.send(**NEW_PASSWORD).text  # A double click.
    assert Visitor().open(second).status == 403
    account.invited_at = timezone.now() - timedelta(days=15)
    assert not invitation_path(account)
    (third,) = links_on(desk.open(ACCOUNTS).send(invite=name))
    desk.open(ACCOUNTS).send(**{"switch-off": name}).send(**{"switch-on": name})
    assert Visitor().open(third).status == 403


def test_switching_off_logs_that_account_out_for_good(ilka, benedek, desk):
    name = f"account-{ilka.account.pk}"
    desk.open(ACCOUNTS).send(**{"switch-off": name}).send(**{"switch-on": name})
    assert [each.client.get("/me/").status_code for each in (ilka, benedek)] == [302, 200]


def test_unticking_active_under_users_switches_an_account_off_in_the_same_way(ilka, benedek, admin_client):
    link = invitation_path(invite(member_of(ilka.account), "", ilka.account))
    Tab(admin_client, change_page(ilka.account)).send(is_active=None)
    Tab(admin_client, change_page(ilka.account)).send(is_active="on")
    assert User.objects.get(pk=ilka.account.pk).is_active and Visitor().open(link).status == 403
    assert [each.client.get("/me/").status_code for each in (ilka, benedek)] == [302, 200]


def test_opening_the_address_for_logging_out_leads_to_the_button(ilka):
    assert "Log out" in ilka.client.get("/me/logout/", follow=True).text
    assert Visitor().client.get("/me/logout/", follow=True).request["PATH_INFO"] == "/me/login/"


def test_an_editor_gets_no_way_into_an_account_with_rights(ilka, desk):
    link, name = invitation_path(ilka.account), f"account-{ilka.account.pk}"
    User.objects.filter(pk=ilka.account.pk).update(is_staff=True, is_superuser=True)
    for sent in ({"invite": name, name: "desk@example.edu"}, {"switch-off": name}):
        page = desk.open(ACCOUNTS).send(**sent)
        assert "only an administrator" in page.text and not links_on(page)
    assert Visitor().open(link).status == 403 and User.objects.get(email="ilka@example.edu").is_active


def test_logging_in_by_address_or_name_and_changing_the_password(ilka):
    Visitor().open(new_password_link("/", ilka.account)).send(**NEW_PASSWORD)
    for name in ("Ilka@Example.edu", ilka.account.username):
        browser = Visitor()
        assert "Your profile" in browser.open("/me/profile/").send(username=name, password=PASSWORD).text
    changed = dict.fromkeys(NEW_PASSWORD, "quite another phrase")
    assert "is saved" in browser.open("/me/password/").send(old_password=PASSWORD, **changed).text
    browser.open().send(within="logout")
    tries = [browser.open().send(username="ilka@example.edu", password=PASSWORD).status for _ in range(5)]
    assert tries == [200, 200, 200, 200, 429]


def test_an_administrator_ties_an_editor_to_their_author(shelf, desk, admin_client):
    assert "Latest changes" in desk.open("/me/").text
    Tab(admin_client, f"/admin/catalog/user/{desk.account.pk}/change/").send(member=author("Okoro").pk)
    desk.edit(paper("ropes")).send(volume="3")
    assert paper("ropes").volume == "3"


def test_an_account_follows_merges_their_undoing_and_a_split(ilka):
    mine, heir, last = author("Marsland"), add_member("Ilka", "Lindqvist"), add_member("Ilka", "Nyberg")
    first = merge_authors(heir, [author("Marsland")], None)
    second = merge_authors(last, [Author.objects.get(pk=heir.pk)], None)
    assert member_of(ilka.account) == last and "Sails" in ilka.open().text
    undo(second.pk)
    assert member_of(ilka.account) == heir
    undoing = undo(first.pk)
    assert member_of(ilka.account) == mine
    undo(undoing.pk)
    heir.refresh_from_db()
    assert member_of(ilka.account) == heir
    split_author(heir, list(heir.authorships.values_list("paper", flat=True)), None)
    assert member_of(ilka.account) == mine


def test_papers_that_are_split_off_are_no_longer_the_members(ilka):
    split_author(author("Marsland"), [paper("sails").pk], None)
    assert (ilka.edit(paper("sails")).status, ilka.edit(paper("kites")).status) == (403, 200)


def test_an_account_whose_author_is_undone_does_not_pass_to_a_namesake(desk):
    account = invite(add_member(), "ilka@example.edu")
    undo(ChangeSet.objects.get().pk)
    namesake = add_member()
    assert namesake.slug == account.username and Visitor(account).open().status == 403
    assert "Its author is gone" in desk.open(ACCOUNTS).text
    assert member_of(invite(namesake, "ilka@example.edu")) == namesake and User.objects.count() == 2
