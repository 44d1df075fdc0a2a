"""A member's invitation, and logging in and out with a password."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm, SetPasswordForm
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from catalog.members.accounts import invited_by, with_address
from catalog.members.ownership import member_of
from catalog.models import Author
from catalog.store.locks import exclusively
from catalog.views.accounts import log_in, log_in_again, named_in_form

from .access import account_of, home_of, member_page, refusal, render_member_page


class LoginForm(AuthenticationForm):
    username = forms.CharField(
        label=gettext_lazy("E-mail address or user name"),
        max_length=254,
        widget=forms.TextInput({"autofocus": True, "autocapitalize": "none", "autocomplete": "username"}),
    )

    def clean_username(self) -> str:
        accounts = with_address(typed := self.cleaned_data["username"])
        return str(accounts[0].username if len(accounts) == 1 else typed)


class MemberLoginView(LoginView):
    form_class = LoginForm

    def get_default_redirect_url(self) -> str:
        return home_of(account_of(self.request))

    def render_to_response(self, context: dict[str, Any], **options: Any) -> HttpResponse:
        return render_member_page(self.request, "login", form=context["form"], next=context["next"])


class MemberLogoutView(LogoutView):
    """Logs a member out on POST."""

    next_page = "papers"
    http_method_names = ["get", "post", "options"]

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        """Redirect to the member's page, which has the log-out button, since a mere link must not log anyone out."""
        return redirect("member-home")


@never_cache
@sensitive_post_parameters()
def invitation(request: HttpRequest) -> HttpResponse:
    with exclusively("invitation"):  # Otherwise two requests at once could both use the link.
        account = invited_by(request.GET.get("token", ""))
        member = account and member_of(account)
        if not (account and member):
            reason = _("This link has been used, is too old, or is cut short. Log in, or ask an editor for a new one.")
            return log_in_again(request, named_in_form(request), "new_password1") or refusal(request, reason)
        form = SetPasswordForm(account, request.POST or None)
        if form.is_valid():
            account.invited_at = None
            return log_in(request, form.save())
    response = render_member_page(request, "invitation", form=form, member=member, account=account)
    response["Referrer-Policy"] = "strict-origin"  # Keeps the token out of a proxy's log of the page's files.
    return response


@sensitive_post_parameters()
@member_page
def password(request: HttpRequest, member: Author) -> HttpResponse:
    account = account_of(request)
    form = (PasswordChangeForm if account.has_usable_password() else SetPasswordForm)(account, request.POST or None)
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, _("Your new password is saved."))
        return redirect("member-home")
    return render_member_page(request, "password", form=form)


@member_page
def logged_in(request: HttpRequest, member: Author) -> HttpResponse:
    """Answer a form that asks before it is sent, since a redirect to the log-in page would lose its input."""
    return HttpResponse()
