"""Deciding which account a person gets whom the university's sign-in has vouched for. It never makes one."""

from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from catalog.curation.errors import RefusedError
from catalog.models import User

from .accounts import with_address


@transaction.atomic
def admit(issuer: str, claims: Mapping[str, Any]) -> User:
    """Return the account for a person's verified claims, or raise RefusedError with the reason for them to read."""
    subject = f"{issuer} {claims['sub']}"
    account = User.objects.filter(sign_in_subject=subject).first() or _by_address(issuer, claims)
    if not (account.is_active and account.may_use_sign_in):
        raise RefusedError(_("Your account here is switched off. An editor of this site can switch it on again."))
    account.sign_in_subject, account.invited_at = subject, None
    account.save(update_fields=["sign_in_subject", "invited_at"])
    return account


def _by_address(issuer: str, claims: Mapping[str, Any]) -> User:
    address = str(claims.get("email") or "")
    # Some providers send the flag as text.
    if not address or str(claims.get("email_verified", settings.SIGN_IN_ASSUMES_VERIFIED)).lower() != "true":
        raise RefusedError(
            _("The university did not confirm an e-mail address for you. Use your invitation’s link to set a password.")
        )
    # An address may pass to someone else, so an account that has its subject is not found by address again.
    accounts = [
        account
        for account in with_address(address)
        if account.may_use_sign_in and not account.sign_in_subject.startswith(f"{issuer} ")
    ]
    if len(accounts) != 1:
        message = _("There is no invitation for %(address)s. Ask an editor of this site to invite this address.")
        raise RefusedError(message % {"address": address})
    return accounts[0]
