import gzip
import re

import pytest
from django.http import HttpResponse
from django.templatetags.static import static

from catalog.operations.caching import CompressionMiddleware

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("path", ["/", "/export.bib", "/api/v1/papers/", "/embed/", "/feed.atom"])
def test_a_revisit_costs_one_query_until_something_changes(client, add_bibtex, django_assert_num_queries, path):
    again = {"If-None-Match": client.get(path)["ETag"]}
    with django_assert_num_queries(1):
        unchanged = client.get(path, headers=again)
    assert unchanged.status_code == 304
    assert "X-Frame-Options" not in unchanged  # A browser would add it to the embed that it has kept.
    add_bibtex("@misc{a, title = {News}}")
    assert client.get(path, headers=again).status_code == 200


@pytest.mark.parametrize("header", [{"HX-Request": "true"}, {"Accept": "text/turtle"}])
def test_another_form_of_a_page_has_another_tag(client, header):
    assert client.get("/", headers={"If-None-Match": client.get("/")["ETag"], **header}).status_code != 304


def test_errors_the_admin_and_the_health_check_have_no_tag(client):
    for path in ("/papers/none/", "/admin/login/", "/healthz"):
        assert "ETag" not in client.get(path)


def test_an_editor_gets_fresh_and_private_pages(client, editor):
    tag = client.get("/")["ETag"]
    client.force_login(editor, backend="django.contrib.auth.backends.ModelBackend")
    response = client.get("/", headers={"If-None-Match": tag})
    assert response.status_code == 200 and "private" in response["Cache-Control"]


@pytest.mark.parametrize("path", ["/", "/export.bib", "/export.ris", "/export.ttl", "/static/admin/css/base.css"])
def test_text_is_compressed(client, samples, path):
    packed = client.get(path, headers={"Accept-Encoding": "gzip"})
    assert gzip.decompress(packed.getvalue()) == client.get(path).getvalue()


@pytest.mark.parametrize(
    ("status", "kind"),
    [
        (200, "application/pdf"),
        (200, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
        (206, "text/css"),
    ],
)
def test_packed_files_and_parts_are_sent_as_they_are(rf, status, kind):
    middleware = CompressionMiddleware(lambda request: HttpResponse(b"x" * 1000, kind, status))
    assert "Content-Encoding" not in middleware(rf.get("/", headers={"Accept-Encoding": "gzip"}))


def test_only_a_static_file_of_the_current_version_is_kept_for_ever(client):
    address = static("admin/css/base.css")
    assert "immutable" in client.get(address)["Cache-Control"]
    assert "immutable" not in client.get(re.sub(r"v=\w+", "v=earlier", address))["Cache-Control"]
