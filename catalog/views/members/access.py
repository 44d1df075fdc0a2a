"""Who may open members' pages, and how those are rendered."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from catalog.admin.once import View, once
from catalog.members.ownership import member_of
from catalog.models import User
from catalog.views.shortcuts import is_editor, logged_in_member


def account_of(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


def home_of(account: User) -> str:
    return reverse("admin:index" if account.is_staff else "member-home")


def member_page(view: Callable[..., HttpResponseBase]) -> View:
    """Wrap a view so that only a member's account reaches it. The view gets their Author as its second argument."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        account = account_of(request)
        if member := member_of(account):
            return view(request, member, **arguments)
        if account.is_staff:
            return redirect("admin:index")
        return refusal(request, _("This account belongs to no member of the group. An editor can invite you again."))

    return never_cache(login_required(once(guarded), login_url="member-login"))


def render_member_page(request: HttpRequest, name: str, status: int = HTTPStatus.OK, **context: Any) -> HttpResponse:
    context |= {"section": "member", "is_editor": is_editor(request), "logged_in_member": logged_in_member(request)}
    return render(request, f"members/{name}.html", context, status=status)


def refusal(request: HttpRequest, reason: str, status: int = HTTPStatus.FORBIDDEN) -> HttpResponse:
    return render_member_page(request, "refusal", status, reason=reason)


def proposal_is_gone(request: HttpRequest) -> HttpResponse:
    return refusal(request, _("That proposal has been changed or withdrawn."), HTTPStatus.NOT_FOUND)


def say_what_happened(request: HttpRequest, *, is_done: bool) -> None:
    waits = _("That has gone to the editors. You will see their answer on this page.")
    messages.success(request, _("That is saved.") if is_done else waits)
