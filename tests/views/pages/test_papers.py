import html
import json
import re
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from catalog.curation.paper_merging import merge_papers
from catalog.curation.papers import set_hidden
from catalog.models import Attachment, SiteSettings
from tests.shelf import change, paper, shown, words

pytestmark = pytest.mark.usefixtures("shelf")

PDF = b"%PDF-1.7 a manuscript"


def page_of(client, key):
    return client.get(paper(key).get_absolute_url())


def attach(key, **options):
    return Attachment.objects.create(paper=paper(key), name="manuscript", file=ContentFile(PDF, "a.pdf"), **options)


def test_the_record(client):
    page = page_of(client, "kites")
    text = words(page)
    for part in ("A bridle of three lines", "Pages10–19", "DateMarch 2021", "@article{kites,", "%0 Journal Article"):
        assert part in text
    slug = paper("kites").slug
    for link in (
        "/topics/wind/",
        f"/data/papers/{slug}",
        f"/page/papers/{slug}",
        f"/papers/{slug}.bib?dialect=biblatex",
    ):
        assert f'href="{link}"' in page.text
    assert "EditorsOdile Vance" in words(page_of(client, "sails"))
    assert "Aloft Wind Trust" in words(page_of(client, "sails"))


def test_every_export_that_is_offered_exists(client):
    links = re.findall(
        r'href="(/papers/[\w-]+\.[^"]+|/export\.[^"]+)"', page_of(client, "kites").text + client.get("/").text
    )
    assert len(links) == 30
    assert {client.head(html.unescape(link)).status_code for link in links} == {200}


def test_versions_lead_to_each_other_and_come_before_related_papers(client):
    assert shown(page_of(client, "kites"))[1:3] == ["kites-early", "knots"]
    assert "This is an earlier version" in words(page_of(client, "kites-early"))
    set_hidden([paper("kites").pk], True, None)
    assert "kites" not in shown(page_of(client, "kites-early"))


def test_an_unknown_field_shows_once_it_is_public(client, add_bibtex):
    add_bibtex("@misc{x, title = {Extra}, shelfmark = {QA 76}}", "extra.bib")
    assert "QA 76" not in page_of(client, "x").text
    change(SiteSettings(), public_fields=["shelfmark"])
    assert "shelfmarkQA 76" in words(page_of(client, "x"))


@pytest.mark.parametrize(("host", "is_named"), [("testserver", True), ("testserver.example", False)])
def test_scholar_is_told_only_of_a_pdf_on_this_site(client, add_bibtex, host, is_named):
    add_bibtex(f"@misc{{x, title = {{Linked}}, author = {{A. Writer}}, pdf = {{http://{host}/x.pdf}}}}")
    page = page_of(client, "x").text
    assert f'href="http://{host}/x.pdf"' in page
    assert ("citation_pdf_url" in page) == is_named


def test_what_machines_read(client):
    attach("kites")
    page = page_of(client, "kites")
    url = f"http://testserver{paper('kites').get_absolute_url()}"
    tags = re.findall(r'<meta name="citation_(\w+)" content="([^"]*)"', page.text)
    assert [value for name, value in tags if name == "author"] == ["Marsland, Ilka", "Grünewald, Tobit"]
    assert dict(tags).items() >= {
        ("title", "Stable Kites in Gusty Wind"), ("publication_date", "2021/3"), ("firstpage", "10"),
        ("journal_title", "Journal of Tethered Flight"), ("pdf_url", f"{url}manuscript.pdf"),
    }  # fmt: skip
    obj = json.loads(re.search(r'ld\+json">(.*?)</script>', page.text)[1])
    assert (obj["@type"], obj["url"], obj["author"][0]["name"]) == ("ScholarlyArticle", url, "Ilka Marsland")
    assert '<https://doi.org/10.5555/Kites.21>; rel="cite-as"' in page["Link"]
    assert f'<{url}manuscript.pdf>; rel="item"; type="application/pdf"' in page["Link"]
    assert f'<meta property="og:url" content="{url}">' in page.text


def test_a_title_cannot_end_the_script_that_holds_it(client, add_bibtex):
    add_bibtex('[{"id": "x", "type": "book", "title": "</script><script>alert(1)</script>"}]', "x.json")
    page = page_of(client, "x").text
    assert "<script>alert" not in page
    assert json.loads(re.search(r'ld\+json">(.*?)</script>', page)[1])["name"].startswith("</script>")


def test_a_public_file_is_served_and_linked(client):
    url = attach("kites").get_absolute_url()
    response = client.get(url)
    assert (response["Content-Type"], response.getvalue()) == ("application/pdf", PDF)
    assert f'<a href="{url}">PDF</a>' in client.get("/").text


@pytest.mark.parametrize(
    ("key", "options"),
    [("kites", {"is_hidden": True}), ("kites", {"embargo_until": timezone.localdate() + timedelta(2)}), ("secret", {})],
)
def test_other_files_are_neither(client, key, options):
    assert client.get(attach(key, **options).get_absolute_url()).status_code == 404
    assert "manuscript" not in client.get("/").text + page_of(client, key).text


def test_a_file_appears_when_its_embargo_ends(client, monkeypatch):
    end = timezone.localdate() + timedelta(2)
    attach("kites", embargo_until=end)
    assert "manuscript.pdf" not in client.get("/").text
    monkeypatch.setattr(timezone, "localdate", lambda: end)
    assert "manuscript.pdf" in client.get("/").text


def test_a_lost_file_is_not_found(client):
    attachment = attach("kites")
    attachment.file.storage.delete(attachment.file.name)
    assert client.get(attachment.get_absolute_url()).status_code == 404


def test_keys_and_dois_redirect(client, add_bibtex):
    add_bibtex("@misc{DBLP:conf/cwc/Tails20, title = {Tails}}  @misc{Rö:1, title = {Reels}}", "more.bib")
    gone = paper("notes").get_absolute_url()
    merge_papers(paper("ropes"), paper("notes"), None)
    targets = {
        "/key/KITES": "kites",
        "/key/notes": "ropes",
        "/key/conf/cwc/Tails20": "DBLP:conf/cwc/Tails20",
        "/key/Rö:1": "Ro:1",
        "/doi/10.5555/KITES.21": "kites",
        "/doi/https://doi.org/10.5555/kites.21/": "kites",
        gone: "ropes",
    }
    for path, key in targets.items():
        assert client.get(path).headers.get("Location") == paper(key).get_absolute_url(), path
    for path in ("/key/secret", "/doi/10.5555/secret", "/key/nothing", "/doi/x", "/key/%00", "/key/DBLP:"):
        assert client.get(path).status_code == 404, path
