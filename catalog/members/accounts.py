"""What editors do to members' accounts: inviting, and switching off. They never touch an account that has rights."""

import logging
from datetime import timedelta
from itertools import count

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.core import signing
from django.core.mail import send_mail
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from catalog.curation.errors import RefusedError
from catalog.models import Author, SiteSettings, User

from .ownership import member_of

logger = logging.getLogger(__name__)

INVITATION_LASTS = timedelta(days=14)

_SALT = "invitation"


def has_rights(user: User) -> bool:
    """Tell whether an account may do more than a member may. An editor must not get a link to such an account."""
    return user.is_staff or user.is_superuser or user.groups.exists() or user.user_permissions.exists()


def accounts_by_member() -> dict[Author | None, list[User]]:
    """Return the accounts that were made for members. Those that have lost their member are under None."""
    accounts: dict[Author | None, list[User]] = {}
    for user in User.objects.exclude(author_id=None).order_by("id"):
        accounts.setdefault(member_of(user), []).append(user)
    return accounts


def with_address(address: str) -> list[User]:
    """Return the accounts with an e-mail address. Only ASCII is folded, so that no look-alike letter matches."""
    found = User.objects.filter(email__iexact=address).exclude(email="")
    return [user for user in found if user.email.encode().lower() == address.encode().lower()]


@transaction.atomic
def invite(member: Author, address: str, account: User | None = None) -> User:
    """Give a member a new link, which replaces any earlier one, and an account if they have none."""
    for other in with_address(address):
        if account is None and other.author_id and member_of(other) is None and not has_rights(other):
            account = other  # Its author has gone, as after an undone import, and this is the same person anew.
        elif other != account:
            raise RefusedError(f"The account {other} has the address {address} already.")
    if account is None:
        account = User(username=_free_username(member), author_id=member.pk)
        account.set_unusable_password()
    else:
        _refuse_if_it_has_rights(account)
    if member_of(account) != member:
        account.author_id = member.pk
    if account.email.lower() != address.lower():
        account.sign_in_subject = ""
    account.email, account.invited_at = address, timezone.now()
    account.is_active = account.may_use_sign_in = True
    account.save()
    return account


def _free_username(member: Author) -> str:
    names = (member.slug if number == 1 else f"{member.slug}-{number}" for number in count(1))
    return next(name for name in names if not User.objects.filter(username__iexact=name).exists())


def _refuse_if_it_has_rights(account: User) -> None:
    if has_rights(account):
        raise RefusedError(f"{account} is an editor's account, which only an administrator can change.")


def set_active(account: User, is_active: bool) -> None:
    """Switch an account on or off. Switching it off also logs it out everywhere and spends its link."""
    _refuse_if_it_has_rights(account)
    User.objects.filter(pk=account.pk).update(is_active=is_active)
    if not is_active:
        end_access(account)


def end_access(account: User) -> None:
    """Delete an account's sessions and spend its invitation, or they would work again once it is switched on."""
    User.objects.filter(pk=account.pk).update(invited_at=None)
    keys = [each.pk for each in Session.objects.all() if each.get_decoded().get(SESSION_KEY) == str(account.pk)]
    Session.objects.filter(pk__in=keys).delete()


def invitation_path(account: User) -> str:
    """Return the path and query of an account's invitation, or "" if it has none that can be used."""
    with translation.override(settings.LANGUAGE_CODE):  # The admin's is always English.
        return reverse("invitation", query={"token": _token(account)}) if _is_invited(account) else ""


def invited_by(token: str) -> User | None:
    """Return the account that an invitation's token opens, or None."""
    try:
        id_ = signing.Signer(salt=_SALT).unsign(token).partition("-")[0]
    except signing.BadSignature:
        return None
    account = User.objects.filter(pk=id_).first()
    return account if account and _is_invited(account) and _token(account) == token else None


def _is_invited(account: User) -> bool:
    is_recent = account.invited_at is not None and timezone.now() < account.invited_at + INVITATION_LASTS
    return is_recent and account.is_active and not has_rights(account)


def _token(account: User) -> str:
    return signing.Signer(salt=_SALT).sign(f"{account.pk}-{account.invited_at:%Y%m%d%H%M%S%f}")


def mail_invitation(account: User, member: Author, link: str) -> bool:
    """E-mail an invitation's link, and tell whether that worked. It does not without a mail server or an address."""
    if not (settings.EMAIL_HOST and account.email):
        return False
    group = " ".join(SiteSettings.current().name.split()) or "Pubshelf"
    context = {"member": member, "group": group, "link": link, "days": INVITATION_LASTS.days}
    with translation.override(settings.LANGUAGE_CODE):
        subject = _("%(group)s: keep your publications up to date") % {"group": group}
        body = render_to_string("members/invitation.txt", context)
    try:
        return bool(send_mail(subject, body, None, [account.email]))
    except (OSError, ValueError) as error:
        logger.warning("The invitation could not be sent to %s: %s", account.email, error)
        return False
