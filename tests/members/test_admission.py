"""Whom the university's sign-in lets in, by the claims that it has verified."""

import time

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from catalog.curation.errors import RefusedError
from catalog.members.accounts import invitation_path, invite
from catalog.members.admission import admit
from catalog.models import User
from catalog.views.members.sign_in import Backend, Provider
from tests.admin.aids import Tab
from tests.shelf import author

ISSUER = "https://login.example.edu"
ILKA = {"sub": "17", "email": "Ilka@example.edu", "email_verified": True}


def test_the_address_counts_once_and_then_the_subject(ilka):
    assert not invitation_path(admit(ISSUER, ILKA))
    assert admit(ISSUER, {"sub": "17", "email": "lindqvist@example.edu"}) == ilka.account
    with pytest.raises(RefusedError, match="no invitation"):
        admit(ISSUER, ILKA | {"sub": "her successor"})
    with pytest.raises(RefusedError, match="did not confirm"):
        admit("https://other.example.edu", {"sub": "17"})
    assert admit("https://other.example.edu", ILKA | {"sub": "a"}) == ilka.account


@pytest.mark.parametrize(
    "claims",
    [{"email_verified": False}, {"email_verified": "false"}, {"email_verified": None}, {"email": ""},
     {"email": "ıl\N{KELVIN SIGN}a@example.edu"}, {"email": "nobody@example.edu"}],
)  # fmt: skip
def test_nobody_else_gets_in_or_gets_an_account(ilka, claims):
    invite(author("Okoro"), "")
    with pytest.raises(RefusedError):
        admit(ISSUER, ILKA | claims)
    assert list(User.objects.values_list("sign_in_subject", flat=True)) == ["", ""]


def test_a_provider_that_never_says_verified_must_be_vouched_for(ilka, settings):
    silent = {"sub": "17", "email": "ilka@example.edu"}
    with pytest.raises(RefusedError):
        admit(ISSUER, silent)
    settings.SIGN_IN_ASSUMES_VERIFIED = True
    with pytest.raises(RefusedError):
        admit(ISSUER, silent | {"email_verified": False})
    assert admit(ISSUER, silent) == ilka.account


def test_an_editor_gets_in_only_where_an_administrator_has_said_so(editor, admin_client):
    page = f"/admin/catalog/user/{editor.pk}/change/"
    Tab(admin_client, page).send(email="ilka@example.edu")
    with pytest.raises(RefusedError):
        admit(ISSUER, ILKA)
    Tab(admin_client, page).send(may_use_sign_in="on")
    assert admit(ISSUER, ILKA) == editor


def test_inviting_another_address_forgets_the_subject(ilka):
    invite(author("Marsland"), "right@example.edu", admit(ISSUER, ILKA))
    with pytest.raises(RefusedError):
        admit(ISSUER, ILKA)


@pytest.mark.parametrize("wrong", [{"aud": "another-client"}, {"iss": "https://other.example.edu"}, {"exp": 1}])
def test_a_token_must_be_fresh_and_from_the_provider_for_this_site(settings, wrong):
    settings.OIDC_RP_CLIENT_ID, settings.OIDC_RP_CLIENT_SECRET = "pubshelf", "a secret"
    backend, key = Backend(), ec.generate_private_key(ec.SECP256R1())
    backend.provider = Provider(ISSUER, "", "", "")
    claims = {"sub": "17", "iss": ISSUER, "aud": "pubshelf", "iat": int(time.time()) + 30}  # Its clock is ahead.
    assert backend.get_payload_data(jwt.encode(claims, key, "ES256"), key.public_key()) == claims
    with pytest.raises(jwt.InvalidTokenError):
        backend.get_payload_data(jwt.encode(claims | wrong, key, "ES256"), key.public_key())
