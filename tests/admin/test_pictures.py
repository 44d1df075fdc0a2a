"""Photos and logos reach visitors small, upright and without a camera's notes."""

import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import ExifTags, Image

from catalog.models import SiteSettings
from tests.admin.aids import Tab, change_page
from tests.following.aids import add_member


def from_a_camera(size=(3000, 2000)):
    """Taken with the camera on its side."""
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N", ExifTags.GPS.GPSLatitude: (51.0, 3.0, 0.0)}
    Image.linear_gradient("L").resize(size).convert("RGB").save(data := io.BytesIO(), "JPEG", exif=exif, comment="Home")
    return data.getvalue()


def served(client, address):
    response = client.get(address)
    picture = Image.open(io.BytesIO(b"".join(response.streaming_content)))
    assert response["Content-Type"] == picture.get_format_mimetype()
    return picture


@pytest.mark.parametrize(("size", "expected"), [((3000, 2000), (400, 600)), ((60, 40), (40, 60))])
def test_a_photo_is_scaled_turned_and_stripped(editor_client, size, expected):
    Tab(editor_client, change_page(add_member())).send(photo=SimpleUploadedFile("me.jpg", from_a_camera(size)))
    picture = served(editor_client, "/authors/ilka-marsland/photo")
    assert (picture.size, dict(picture.getexif()), picture.info.get("comment")) == (expected, {}, None)


def test_a_logo_keeps_its_transparency(editor_client):
    Image.new("RGBA", (2400, 300), (0, 0, 0, 0)).save(data := io.BytesIO(), "WEBP")
    Tab(editor_client, "/admin/settings/").send(logo=SimpleUploadedFile("logo.webp", data.getvalue()))
    picture = served(editor_client, "/site/logo")
    assert (picture.size, picture.getpixel((0, 0))[3]) == ((1200, 150), 0)


def test_a_picture_that_breaks_off_is_refused(editor_client):
    tab = Tab(editor_client, "/admin/settings/").send(logo=SimpleUploadedFile("logo.jpg", from_a_camera()[:5000]))
    assert "damaged" in tab.text and not SiteSettings.current().logo


def test_sixteen_bit_grey_keeps_its_shades(editor_client):
    Image.new("I;16", (8, 8), 0x8000).save(data := io.BytesIO(), "PNG")
    Tab(editor_client, "/admin/settings/").send(logo=SimpleUploadedFile("logo.png", data.getvalue()))
    assert Image.open(SiteSettings.current().logo).getpixel((0, 0)) == (128, 128, 128, 255)
