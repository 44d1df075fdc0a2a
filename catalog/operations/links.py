"""One-time links. Their secret is in the query string, which neither Django nor waitress logs."""

from datetime import timedelta
from urllib.parse import urljoin

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.urls import reverse

from catalog.models import User

_SALT = "first administrator"


def has_administrator() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def first_administrator_link(site_url: str) -> str:
    return urljoin(site_url, reverse("first-administrator", query={"token": signing.dumps("", salt=_SALT)}))


def may_create_administrator(token: str) -> bool:
    """Tell whether a first-administrator token is valid and there is still no administrator."""
    try:
        signing.loads(token, salt=_SALT, max_age=timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT))
    except signing.BadSignature:
        return False
    return not has_administrator()


def new_password_link(site_url: str, user: User) -> str:
    token = f"{user.pk}-{default_token_generator.make_token(user)}"
    return urljoin(site_url, reverse("new-password", query={"token": token}))


def named_in(token: str) -> User | None:
    """Return the user whom a token names, whether or not it is valid."""
    id_ = token.partition("-")[0]
    return User.objects.filter(pk=id_, is_active=True).first() if id_.isdecimal() and len(id_) < 19 else None


def whose_password(token: str) -> User | None:
    """Return the user whose password a token may set, or None. A new password or a log-in spends the token."""
    user = named_in(token)
    return user if default_token_generator.check_token(user, token.partition("-")[2]) else None
