import io

import pytest
from django.core.files.base import ContentFile
from django.db import OperationalError
from django.template.loader import render_to_string
from PIL import Image

from catalog.models import SiteSettings
from tests.shelf import author, change, words

pytestmark = pytest.mark.django_db


def picture(name):
    data = io.BytesIO()
    Image.new("RGB", (4, 4)).save(data, "JPEG")
    return ContentFile(data.getvalue(), name)


def test_the_site_settings_show(client):
    links = {
        name: f"https://example.org/{name}"
        for name in ("home_url", "legal_notice_url", "privacy_url", "accessibility_url")
    }
    change(
        SiteSettings(),
        name="Kite <Lab>",
        introduction="We <fly>.",
        accent_colour="#AA0000",
        logo=picture("l.jpg"),
        **links,
    )
    page = client.get("/").text
    for part in ("Kite &lt;Lab&gt;", "We &lt;fly&gt;.", 'src="/site/logo"', "/site/accent-AA0000.css", *links.values()):
        assert part in page
    assert client.get("/site/logo")["Content-Type"] == "image/jpeg"
    assert "--accent-on-light: #aa0000" in client.get("/site/accent-AA0000.css").text


@pytest.mark.usefixtures("shelf")
def test_only_public_authors_photos_are_served(client):
    for family in ("Marsland", "Quillon"):
        change(author(family), photo=picture("me.jpg"))
    statuses = [
        client.get(f"/authors/{slug}/photo").status_code
        for slug in ("ilka-marsland", "zebedee-quillon", "benedek-okoro")
    ]
    assert statuses == [200, 404, 404]


@pytest.mark.parametrize(("name", "path"), [("site/footer.html", "/"), ("pubshelf.css", "/site/accent-1f5f8b.css")])
def test_a_template_in_the_data_folder_goes_first(client, settings, name, path):
    override = settings.DATA_DIR / "templates" / name
    override.parent.mkdir(parents=True, exist_ok=True)
    override.write_text("Our very own")
    settings.TEMPLATES = settings.TEMPLATES  # Empties the cache of templates, as a restart does.
    try:
        assert "Our very own" in client.get(path).text
    finally:
        override.unlink()


def test_an_empty_catalogue_says_what_to_do(client):
    for path in ("/", "/stats/"):
        assert "Log in to add papers" in words(client.get(path))
    for path in ("/authors/", "/venues/"):
        assert "Nothing here yet" in words(client.get(path))


def test_a_visitor_gets_no_cookie(client):
    response = client.get("/")
    assert not response.cookies
    assert "Cookie" not in response.get("Vary", "")


def test_an_unknown_address_offers_a_search(client):
    response = client.get("/papers/nothing/")
    assert response.status_code == 404
    assert 'role="search"' in response.text


@pytest.mark.parametrize("template", ["400.html", "403.html", "500.html"])
def test_error_pages_need_neither_a_request_nor_the_database(monkeypatch, template):
    def fail():
        raise OperationalError

    monkeypatch.setattr(SiteSettings, "current", fail)
    assert "See all papers" in render_to_string(template)
