"""The admin as a browser without scripts would use it."""

import html
from html.parser import HTMLParser

from django.core.files.uploadedfile import SimpleUploadedFile


class Form(HTMLParser):
    """What a browser would send for the page's form as it stands."""

    def __init__(self, html):
        super().__init__()
        self.data, self.open = {}, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        name = attributes.get("name")
        if tag == "input" and name and attributes.get("type") not in ("submit", "file"):
            if attributes.get("type") not in ("checkbox", "radio") or "checked" in attributes:
                self.data.setdefault(name, []).append(attributes.get("value", "on" if "checked" in attributes else ""))
        elif tag in ("select", "textarea"):
            self.open = name
        elif tag == "option" and "selected" in attributes:
            self.data.setdefault(self.open, []).append(attributes["value"])

    def handle_data(self, text):
        if self.open and self.lasttag == "textarea":
            self.data[self.open] = text.removeprefix("\n").replace("\r\n", "\n").replace("\n", "\r\n")

    def handle_endtag(self, tag):
        self.open = None if tag in ("select", "textarea") else self.open


class Tab:
    """An open page. It keeps what it showed, however the catalogue changes meanwhile."""

    def __init__(self, client, address):
        self.client = client
        self.show(client.get(address, follow=True))

    def show(self, response):
        assert response.status_code == 200
        self.response, self.address = response, response.wsgi_request.get_full_path()
        self.text, self.data = " ".join(html.unescape(response.text).split()), Form(response.text).data
        return self

    def send(self, changes=None, **more):
        """Send the form with some changes, of which None takes a tick away, and show where that leads."""
        data = {name: value for name, value in (self.data | (changes or {}) | more).items() if value is not None}
        return self.show(self.client.post(self.address, data, follow=True))

    def apply(self, changes=None, **more):
        return self.send(changes, apply="", **more)


def preview_of(client, text, name="papers.bib"):
    return Tab(client, "/admin/import/").send(files=SimpleUploadedFile(name, text.encode()))


def change_page(obj):
    return f"/admin/catalog/{obj._meta.model_name}/{obj.pk}/change/"


def act_on(client, objects, action, **data):
    """Tick rows of a list and run an action. Return the text of the page that comes."""
    data |= {"action": action, "_selected_action": [obj.pk for obj in objects]}
    return html.unescape(client.post(f"/admin/catalog/{objects[0]._meta.model_name}/", data, follow=True).text)
