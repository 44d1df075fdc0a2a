from django.conf import settings
from django.urls import path

from . import adding, claims, entering, home, papers, profile

urlpatterns = [
    path("", home.home, name="member-home"),
    path("profile/", profile.profile, name="member-profile"),
    path("add/", adding.add, name="member-add"),
    path("new/", papers.new_paper, name="member-new-paper"),
    path("papers/<slug:slug>/", papers.edit_paper, name="member-paper"),
    path("papers/<slug:slug>/claim/", claims.claim, name="member-claim"),
    path("proposals/<int:pk>/", papers.reopen, name="member-proposal"),
    path("proposals/<int:pk>/withdraw/", home.withdraw, name="member-withdraw"),
    path("offers/<slug:token>/", home.answer, name="member-offer"),
    path("password/", entering.password, name="member-password"),
    path("logged-in/", entering.logged_in, name="member-logged-in"),
    path("invitation/", entering.invitation, name="invitation"),
    path("login/", entering.MemberLoginView.as_view(), name="member-login"),
    path("logout/", entering.MemberLogoutView.as_view(), name="member-logout"),
]
untranslated_patterns = []
if settings.SIGN_IN_ISSUER:
    from . import sign_in

    urlpatterns.append(path("sign-in/", sign_in.StartView.as_view(), name="sign-in"))
    # The provider knows one address to send people back to.
    untranslated_patterns.append(path("me/sign-in/callback/", sign_in.CallbackView.as_view(), name="sign-in-callback"))
