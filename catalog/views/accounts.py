"""The pages behind the one-time links, which create the first administrator or set a new password."""

from http import HTTPStatus

from django.contrib.auth import authenticate, login
from django.contrib.auth.forms import SetPasswordForm, UserCreationForm
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache

from catalog.admin.once import REPEAT_WITHIN
from catalog.admin.site import admin_site
from catalog.models import User
from catalog.operations import links
from catalog.store.locks import exclusively

from .members.access import home_of

PASSWORD_BACKEND = "django.contrib.auth.backends.ModelBackend"


class AdministratorForm(UserCreationForm[User]):
    class Meta(UserCreationForm.Meta):
        model = User


@never_cache
def first_administrator(request: HttpRequest) -> HttpResponse:
    with exclusively("first-administrator"):  # Otherwise two requests at once could both use the link.
        if not links.may_create_administrator(request.GET.get("token", "")):
            advice = "While there is no administrator, “pubshelf serve” prints a new one each time it starts."
            return log_in_again(request, named_in_form(request), "password1") or _expired(request, advice)
        form = AdministratorForm(request.POST or None, instance=User(is_staff=True, is_superuser=True))
        if form.is_valid():
            return log_in(request, form.save())
    return _page(request, "Create the first administrator", form=form, button="Create and log in")


@never_cache
def new_password(request: HttpRequest) -> HttpResponse:
    token = request.GET.get("token", "")
    with exclusively("new-password"):
        user = links.whose_password(token)
        if user is None:
            advice = "Whoever runs the server can make a new one with “pubshelf login-link”."
            return log_in_again(request, links.named_in(token), "new_password1") or _expired(request, advice)
        form = SetPasswordForm(user, request.POST or None)
        if form.is_valid():
            return log_in(request, form.save())
    return _page(request, f"A new password for {user.username}", form=form, button="Save and log in")


def log_in(request: HttpRequest, user: User) -> HttpResponse:
    login(request, user, backend=PASSWORD_BACKEND)
    return redirect(home_of(user))


def named_in_form(request: HttpRequest) -> User | None:
    return User.objects.filter(username=request.POST.get("username", "").replace("\0", "")).first()


def log_in_again(request: HttpRequest, user: User | None, password_field: str) -> HttpResponse | None:
    """Log in the second request of a double click, which finds the link used but has the new password."""
    password = request.POST.get(password_field)
    if not (user and user.last_login and timezone.now() - user.last_login < REPEAT_WITHIN):
        return None
    if password and authenticate(request, username=user.username, password=password):
        return log_in(request, user)
    return None


def _expired(request: HttpRequest, advice: str) -> HttpResponse:
    response = _page(request, "This link has been used, or is too old", advice=advice)
    response.status_code = HTTPStatus.FORBIDDEN
    return response


def _page(request: HttpRequest, title: str, **context: str | BaseForm) -> HttpResponse:
    names = {"title": title, "site_title": admin_site.site_title, "site_header": admin_site.site_header}
    response = render(request, "operations/link.html", names | context)
    response["Referrer-Policy"] = "strict-origin"  # Keeps the token out of a proxy's log of the page's files.
    return response
