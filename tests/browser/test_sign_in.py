"""The university's sign-in, with the real server and a real provider on loopback."""

from contextlib import ExitStack

import pytest
from oidc_provider_mock import User, run_server_in_thread
from playwright.sync_api import expect

from tests.processes import PASSWORD, Installation, free_port

PEOPLE = {
    "ilka": {"email": "Ilka@example.edu", "email_verified": True},
    "stranger": {"email": "stranger@example.edu", "email_verified": True},
    "pretender": {"email": "benedek@example.edu", "email_verified": False},
    "odile": {"email": "odile@example.edu", "email_verified": True},
}
INVITING = f"""
from catalog.members.accounts import invite
for name in ("Ilka", "Benedek", "Odile"):
    member = Author.objects.create(family=name, slug=name.lower(), is_member=True)
    account = invite(member, f"{{name.lower()}}@example.edu")
    account.set_password({PASSWORD!r})
    account.is_active = name != "Odile"
    account.save()
"""


class Provider(ExitStack):
    """A provider that can be stopped, and started again on its port."""

    port = free_port()

    def start(self, people=PEOPLE):
        self.close()
        users = [User(sub=sub, claims=claims) for sub, claims in people.items()]
        self.enter_context(run_server_in_thread(self.port, require_nonce=True, user_claims=users))


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    shelf = Installation.with_catalogue(
        tmp_path_factory.mktemp("sign-in"),
        PUBSHELF_OIDC_ISSUER=f"http://localhost:{Provider.port}",
        PUBSHELF_OIDC_CLIENT_ID="pubshelf",
        PUBSHELF_OIDC_CLIENT_SECRET="a secret",
        PUBSHELF_OIDC_NAME="Tide University",
        NO_PROXY="localhost",
    )
    shelf.python(INVITING)
    with shelf.serving() as server:
        yield server


@pytest.fixture
def provider(page, browser_faults, monkeypatch):
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
    # The provider's own page asks for a stylesheet from the web.
    page.route(lambda url: url.startswith("https://"), lambda route: route.fulfill(content_type="text/css"))
    with Provider() as provider:
        provider.start()
        yield provider
    browser_faults[:] = [
        fault for fault in browser_faults if not ("status of 403" in fault or "status of 503" in fault)
    ]


def start_signing_in(page, server, address="/me/"):
    page.goto(server.url + address)
    page.get_by_role("link", name="Sign in with Tide University").click()


def choose(page, button):
    page.get_by_role("button", name=button, exact=True).first.click()


def test_an_invited_member_gets_in_by_address_and_then_by_subject(page, served, provider):
    start_signing_in(page, served, "/me/profile/")
    choose(page, "ilka")
    expect(page.get_by_role("heading", name="Your profile")).to_be_visible()
    page.goto(f"{served.url}/admin/")
    expect(page.get_by_text("not authori")).to_be_visible()
    page.goto(f"{served.url}/me/")
    choose(page, "Log out")

    provider.start({"ilka": {"email": "new-name@example.edu"}, "successor": PEOPLE["ilka"]})
    start_signing_in(page, served)
    choose(page, "successor")
    expect(page.get_by_text("There is no invitation for Ilka@example.edu")).to_be_visible()
    start_signing_in(page, served)
    choose(page, "ilka")
    expect(page.get_by_text("Logged in as ilka")).to_be_visible()


@pytest.mark.parametrize(
    ("button", "reason"),
    [
        ("stranger", "There is no invitation for stranger@example.edu"),
        ("pretender", "did not confirm an e-mail address"),
        ("odile", "Your account here is switched off"),
        ("Deny", "The sign-in was cancelled"),
    ],
)
def test_anyone_else_is_told_why_not(page, served, provider, button, reason):
    start_signing_in(page, served)
    choose(page, button)
    expect(page.get_by_text(reason)).to_be_visible()
    page.goto(f"{served.url}/me/")
    expect(page.get_by_role("heading", name="For members")).to_be_visible()


def test_passwords_work_while_the_provider_is_down(page, served, provider):
    start_signing_in(page, served)
    # It goes down after the person has signed in there, and before Pubshelf has asked who that was.
    callback = page.request.post(page.url, form={"sub": "ilka"}, max_redirects=0).headers["location"]
    provider.close()
    assert page.goto(callback).status == 503
    start_signing_in(page, served)
    expect(page.get_by_text("sign-in is not working at the moment")).to_be_visible()
    assert "The university's sign-in failed" in served.log and "Traceback" not in served.log

    page.get_by_role("link", name="Log in").click()
    page.get_by_label("E-mail address or user name").fill("benedek@example.edu")
    page.get_by_label("Password").fill(PASSWORD)
    choose(page, "Log in")
    expect(page.get_by_text("Logged in as benedek")).to_be_visible()
    page.goto(callback)  # A link that is not from this browser's own attempt changes nothing.
    expect(page).to_have_url(f"{served.url}/me/")
    expect(page.get_by_text("Logged in as benedek")).to_be_visible()
