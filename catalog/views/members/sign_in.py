"""The university's sign-in through OpenID Connect. It needs an extra, so only a site that uses it imports this."""

import logging
from http import HTTPStatus
from typing import Any

import jwt
import msgspec
import requests
from django.conf import settings
from django.contrib.auth import login
from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from mozilla_django_oidc.auth import OIDCAuthenticationBackend
from mozilla_django_oidc.views import OIDCAuthenticationCallbackView, OIDCAuthenticationRequestView

from catalog.curation.errors import RefusedError
from catalog.members.admission import admit
from catalog.models import User
from catalog.publishing.site_url import absolute_url
from catalog.views.accounts import PASSWORD_BACKEND

from .access import account_of, home_of, refusal

logger = logging.getLogger(__name__)

_CLOCK_SKEW_SECONDS = 120
# What the library and its own dependencies raise for a provider that is down, or whose answer cannot be used.
_FAULTS = (requests.RequestException, msgspec.MsgspecError, jwt.PyJWTError, SuspiciousOperation, KeyError)


class Provider(msgspec.Struct):
    """What a provider's discovery document says of it."""

    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    userinfo_endpoint: str = ""
    token_endpoint_auth_methods_supported: tuple[str, ...] = ("client_secret_basic",)


def discover() -> Provider:
    """Fetch the provider's description. Each sign-in does, so that an outage is told here and not by the browser."""
    issuer = settings.SIGN_IN_ISSUER
    response = requests.get(f"{issuer}/.well-known/openid-configuration", timeout=settings.OIDC_TIMEOUT)
    response.raise_for_status()
    provider = msgspec.json.decode(response.content, type=Provider)
    if provider.issuer.rstrip("/") != issuer:
        raise SuspiciousOperation(f"The provider calls itself {provider.issuer}, and not {issuer}.")
    return provider


def _callback_url(request: HttpRequest) -> str:
    return absolute_url(reverse("sign-in-callback"), request)


def _unavailable(request: HttpRequest, error: Exception) -> HttpResponse:
    logger.warning("The university's sign-in failed: %s: %s", type(error).__name__, error)
    reason = _("The university’s sign-in is not working at the moment. Try again later, or log in with a password.")
    return refusal(request, reason, HTTPStatus.SERVICE_UNAVAILABLE)


class Backend(OIDCAuthenticationBackend):  # type: ignore[misc]
    """The library's backend, with endpoints from discovery, a check of issuer and audience, and no new accounts."""

    def authenticate(self, request: HttpRequest, *, nonce: str, code_verifier: str) -> User | None:
        """Exchange the callback's code for an account. Django skips this for a password, which does not fit it."""
        self.provider = provider = discover()
        self.OIDC_OP_TOKEN_ENDPOINT, self.OIDC_OP_JWKS_ENDPOINT = provider.token_endpoint, provider.jwks_uri
        self.OIDC_OP_USER_ENDPOINT = provider.userinfo_endpoint
        account: User | None = super().authenticate(request, nonce=nonce, code_verifier=code_verifier)
        return account

    def get_settings(self, name: str, *default: Any) -> Any:
        if name == "OIDC_TOKEN_USE_BASIC_AUTH":
            return "client_secret_basic" in self.provider.token_endpoint_auth_methods_supported
        # The endpoints are not known yet when Django makes a backend, which it does for every check of a permission.
        return "" if name.startswith("OIDC_OP_") else super().get_settings(name, *default)

    def get_token(self, payload: dict[str, str]) -> Any:
        return super().get_token(payload | {"redirect_uri": _callback_url(self.request)})

    def get_payload_data(self, token: str, key: jwt.PyJWK) -> dict[str, Any]:
        return jwt.decode(
            token,
            key,
            algorithms=["RS256", "ES256"],
            audience=self.OIDC_RP_CLIENT_ID,
            issuer=self.provider.issuer,
            leeway=_CLOCK_SKEW_SECONDS,
            options={"require": ["sub"]},
        )

    def get_or_create_user(self, access_token: str, id_token: str, payload: dict[str, Any]) -> User:
        claims = payload
        if not {"email", "email_verified"} <= payload.keys() and self.provider.userinfo_endpoint:
            details = self.get_userinfo(access_token, id_token, payload)
            if details["sub"] != payload["sub"]:
                raise jwt.InvalidTokenError("The provider's details are about another person than its token.")
            claims = details if "email" in details else payload
        return admit(settings.SIGN_IN_ISSUER, claims)


@method_decorator(never_cache, name="dispatch")
class StartView(OIDCAuthenticationRequestView):  # type: ignore[misc]
    def get_settings(self, name: str, *default: Any) -> Any:
        return "" if name.startswith("OIDC_OP_") else super().get_settings(name, *default)

    def get_extra_params(self, request: HttpRequest) -> dict[str, str]:
        return {"redirect_uri": _callback_url(request)}

    def get(self, request: HttpRequest) -> HttpResponse:
        try:
            self.OIDC_OP_AUTH_ENDPOINT = discover().authorization_endpoint
        except _FAULTS as error:
            return _unavailable(request, error)
        response: HttpResponse = super().get(request)
        return response


@method_decorator(never_cache, name="dispatch")
class CallbackView(OIDCAuthenticationCallbackView):  # type: ignore[misc]
    def get(self, request: HttpRequest) -> HttpResponse:
        # The library would log a person out for a stray link with an error in it.
        if request.GET.get("state") not in request.session.get("oidc_states", ()):
            # Back leads someone who has signed in to the provider's page, and from there to here once more.
            return redirect(home_of(account_of(request))) if request.user.is_authenticated else self.login_failure()
        if (error := request.GET.get("error", "access_denied")) != "access_denied":
            return _unavailable(request, RefusedError(repr(error[:100])))
        try:
            response: HttpResponse = super().get(request)
        except RefusedError as reason:
            return refusal(request, str(reason))
        except _FAULTS as fault:
            return _unavailable(request, fault)
        return response

    def login_failure(self) -> HttpResponse:
        return refusal(self.request, _("The sign-in was cancelled, or took too long. Please start again."))

    def login_success(self) -> HttpResponse:
        # The session then ends with the account being switched off, as one that began with a password does.
        login(self.request, self.user, backend=PASSWORD_BACKEND)
        return HttpResponseRedirect(self.request.session.pop("oidc_login_next", None) or home_of(self.user))
