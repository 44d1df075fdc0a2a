"""Two members of the invented shelf with their accounts, and their pages as a browser without scripts uses them."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from catalog.members.accounts import invite
from catalog.models import Contribution, SiteSettings
from tests.admin.aids import Form
from tests.pdfs import paper_pdf
from tests.shelf import author, change, fill, words

BACKEND = "django.contrib.auth.backends.ModelBackend"
TITLE = "Tethered Gliders over Cold Water"


class Page:
    def __init__(self, client, response):
        self.client, self.response = client, response
        self.status, self.html, self.text = response.status_code, response.text, words(response)

    def _form(self, having=""):
        """The first form with this text in it, as its address and the values that it would send."""
        forms = re.findall(r'<form[^>]* method="post".*?</form>', self.html, re.DOTALL)
        form = next(form for form in forms if having in form)
        action = re.match(r'<form[^>]* action="([^"]+)"', form)
        return action[1] if action else self.response.wsgi_request.get_full_path(), Form(form).data

    def value(self, name):
        found = self._form(f'name="{name}"')[1].get(name, "")
        return found[0] if isinstance(found, list) else found

    def send(self, button=None, within="", **changes):
        """Send a form with some changes, of which None takes a tick away, and follow where that leads."""
        address, data = self._form(within)
        data = {name: value for name, value in (data | changes).items() if value is not None}
        return Page(self.client, self.client.post(address, data | ({button: ""} if button else {}), follow=True))


class Visitor:
    """Someone with a browser of their own."""

    def __init__(self, account=None):
        self.account, self.client = account, Client()
        if account:
            self.client.force_login(account, BACKEND)

    def open(self, address="/me/"):
        return Page(self.client, self.client.get(address, follow=True))

    def box(self, text="", pdf=None, button=None):
        return self.open().send(button, text=text, pdf=pdf and SimpleUploadedFile("mine.pdf", pdf))

    def edit(self, paper):
        return self.open(f"/me/papers/{paper.slug}/")

    def answer(self, button, **changes):
        """As an editor, answer the oldest proposal in the inbox."""
        return self.open("/admin/inbox/").send(button, within="/inbox/proposals/", **changes)


@pytest.fixture
def shelf(add_bibtex):
    fill(add_bibtex)
    change(author("Okoro"), left=None)


@pytest.fixture
def ilka(shelf):
    return Visitor(invite(author("Marsland"), "ilka@example.edu"))


@pytest.fixture
def benedek(shelf):
    return Visitor(invite(author("Okoro"), "benedek@example.edu"))


@pytest.fixture
def desk(editor):
    """An editor's browser."""
    return Visitor(editor)


@pytest.fixture
def live(db):
    """The group lets members' changes through."""
    change(SiteSettings.current(), members_changes_wait=False)


def waiting():
    return [each.kind for each in Contribution.objects.waiting().order_by("id")]


def manuscript(doi=""):
    return paper_pdf(TITLE, authors="Ilka Marsland and Odile Vance", doi=doi)
