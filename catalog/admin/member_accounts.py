"""The page on which editors invite members, and switch their accounts off."""

import re
from typing import NamedTuple

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from catalog.bibliography.wording import counted
from catalog.curation.errors import RefusedError
from catalog.members import accounts
from catalog.models import Author, SiteSettings, User
from catalog.publishing.site_url import absolute_url

from .site import admin_site

_UNUSED_ADDRESSES = "unused_addresses"  # The session's key for what was typed in rows that were not invited.
_NAME_AND_ADDRESS = re.compile(r"[^<>]*<([^<>]+)>\s*")  # As mail programs copy it.


class Row(NamedTuple):
    """A member with one of their accounts. Either may be missing."""

    member: Author | None
    account: User | None

    @property
    def name(self) -> str:
        """What the row's field and buttons are called."""
        return f"account-{self.account.pk}" if self.account else f"member-{self.member and self.member.pk}"

    @property
    def address(self) -> str:
        return self.account.email if self.account else ""

    @property
    def is_locked(self) -> bool:
        return self.account is not None and accounts.has_rights(self.account)

    @property
    def is_uninvited(self) -> bool:
        """Whether inviting everyone includes them: a present member with no way in who has not been switched off."""
        account = self.account
        has_lapsed = account and account.is_active and not (account.last_login or accounts.invitation_path(account))
        is_present = self.member is not None and not (self.member.is_alumnus or self.member.is_organisation)
        return is_present and not self.is_locked and (account is None or bool(has_lapsed))


def _rows() -> list[Row]:
    by_member = accounts.accounts_by_member()
    members = sorted(Author.objects.members(), key=lambda member: member.is_alumnus)
    rows = [Row(member, account) for member in members for account in by_member.get(member, [None])]
    return rows + [Row(None, account) for account in by_member.get(None, ())]


@admin_site.page("authors/accounts/", "member-accounts", "change_author")
def member_accounts(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        _act(request, _rows())
        request.session[_UNUSED_ADDRESSES] = {
            row.name: request.POST[row.name]
            for row in _rows()
            if row.name in request.POST and _bare_address(request.POST[row.name]) != row.address
        }
        # Without a redirect, reloading the page would replace the link that has just been passed on.
        return redirect("admin:member-accounts")
    rows, unused = _rows(), request.session.pop(_UNUSED_ADDRESSES, {})
    return admin_site.render(
        request,
        "member_accounts.html",
        "Members' accounts",
        rows=[(row, unused.get(row.name, row.address), _link(request, row.account)) for row in rows],
        uninvited=sum(row.is_uninvited for row in rows),
        days=accounts.INVITATION_LASTS.days,
        sends_mail=bool(settings.EMAIL_HOST),
        changes_wait=SiteSettings.current().members_changes_wait,
    )


def _bare_address(typed: str) -> str:
    named = _NAME_AND_ADDRESS.fullmatch(typed)
    return (named[1] if named else typed).strip()


def _link(request: HttpRequest, account: User | None) -> str:
    path = accounts.invitation_path(account) if account else ""
    return path and absolute_url(path, request)


def _act(request: HttpRequest, rows: list[Row]) -> None:
    sent, mailed = request.POST, []
    for row in rows:
        try:
            if row.name == sent.get("invite") or ("invite-all" in sent and row.is_uninvited and row.name in sent):
                mailed.append(_invite(request, row))
            elif row.account and row.name in (sent.get("switch-on"), sent.get("switch-off")):
                accounts.set_active(row.account, "switch-on" in sent)
                messages.success(request, f"The account {row.account} is {'on' if 'switch-on' in sent else 'off'}.")
        except RefusedError as error:
            messages.error(request, f"{row.member or row.account}: {error}")
    if mailed:
        by_mail = f" {counted(sum(mailed), 'link')} went by e-mail." if any(mailed) else ""
        by_hand = "" if all(mailed) else " Copy each link that was not mailed, and give it to its member."
        messages.success(request, f"Invited {counted(mailed, 'member')}.{by_mail}{by_hand}")


def _invite(request: HttpRequest, row: Row) -> bool:
    """Invite a row's member at the address in its field, and tell whether the link was mailed."""
    if row.member is None:
        raise RefusedError("This account belongs to no member.")
    try:
        address = forms.EmailField(required=False, max_length=254).clean(_bare_address(request.POST.get(row.name, "")))
    except forms.ValidationError:
        raise RefusedError("That is not an e-mail address.") from None
    account = accounts.invite(row.member, address, row.account)
    is_mailed = accounts.mail_invitation(account, row.member, _link(request, account))
    if address and settings.EMAIL_HOST and not is_mailed:
        messages.warning(request, f"The e-mail to {address} could not be sent. The server's log says why.")
    return is_mailed
