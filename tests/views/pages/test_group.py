"""The overview, and the pages of members, projects and topics."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from catalog.browsing.display.markdown import as_html
from catalog.models import Project, Topic
from tests.admin.aids import Tab, change_page
from tests.pictures import picture
from tests.shelf import author, body, change, fill, paper, shown, words


@pytest.fixture
def shelf(add_bibtex):
    fill(add_bibtex)


def test_the_overview_of_a_bare_import_leads_with_real_papers_and_people(client, add_bibtex):
    add_bibtex(
        """@misc{repo, title = {Our Repository}, author = {Al Day}, year = 2026}
        @article{old, title = {Ice}, author = {Al Day}, journal = {Frost}, year = 199}
        @article{new, title = {Snow}, author = {Al Day}, journal = {Frost}, year = 2020}"""
    )
    page = client.get("/overview/")
    assert shown(page) == ["new", "old"]
    assert all(text in words(page) for text in ("most often in Frost", "2020–2026", "Most frequent authors"))


@pytest.mark.django_db
def test_the_pages_of_an_empty_catalogue(client):
    assert [client.get(path).status_code for path in ("/overview/", "/projects/", "/topics/")] == [200] * 3


@pytest.mark.usefixtures("shelf")
def test_featured_themes_and_the_head_come_first(client):
    change(Topic.objects.get(name="wind"), is_featured=True, description="It *blows*.\n\nMore.")
    change(author("Okoro"), position=1, left=None)
    overview = client.get("/overview/").context["overview"]
    assert [str(card.theme) for card in overview.themes] == ["wind"]
    assert overview.members[0].family == client.get("/authors/").context["members"][0].family == "Okoro"
    assert "<em>blows</em>" in client.get("/topics/wind/").text


@pytest.mark.usefixtures("shelf")
def test_a_project_s_page_and_files_hold_just_its_papers(client):
    project = Project.objects.get()
    (own,) = project.papers.listed()
    for name in ("", "embed.html"):
        assert shown(client.get(project.get_absolute_url() + name)) == [own.key]
    assert body(client.get(f"{project.get_absolute_url()}papers.bib")).count("\n}") == project.papers.public().count()
    change(project, is_hidden=True)
    assert {client.get(project.get_absolute_url() + name).status_code for name in ("", "feed.atom")} == {404}


@pytest.mark.usefixtures("shelf")
def test_an_editor_gives_a_member_a_page_and_a_paper_a_picture(editor_client):
    ilka, kites = author("Marsland"), paper("kites")
    form = Tab(editor_client, change_page(ilka)).send(
        bio="Flies **kites**.", links="example.org", selection=[kites.slug]
    )
    assert "must end in an address" in form.text
    form.send(links="My code: https://example.org/code")
    upload = SimpleUploadedFile("k.png", picture())
    Tab(editor_client, change_page(kites)).send(picture=upload, picture_text="A red kite", synopsis="Kites fly.")
    page = editor_client.get(ilka.get_absolute_url()).text
    for html in (
        "<strong>kites</strong>",
        '/code">My code<',
        'width="1000" height="667" alt="A red kite" loading="lazy"',
    ):
        assert html in page
    assert "Kites fly." not in editor_client.get("/").text
    Tab(editor_client, "/admin/settings/").send(
        lists_show_summaries="on", lists_show_pictures="on", citation_style="ieee"
    )
    assert all(text in editor_client.get("/").text for text in ("Kites fly.", "A red kite"))
    assert editor_client.get(f"/papers/{kites.slug}/cite/").context["citations"][0].style == "IEEE"

    Tab(editor_client, change_page(kites)).send(volume="9")
    assert paper("kites").picture
    Tab(editor_client, change_page(kites)).send({"picture-clear": "on"})
    assert not paper("kites").picture


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("<script>a</script>", "<p>&lt;script&gt;a&lt;/script&gt;</p>"),
        ("[a](javascript:b)", "<p>[a](javascript:b)</p>"),
        ("![a](https://example.org/b.png)", '<p>!<a href="https://example.org/b.png">a</a></p>'),
        ("# A\nhttps://example.org", '<p># A<br />\n<a href="https://example.org">https://example.org</a></p>'),
    ],
)
def test_markdown_loads_and_runs_nothing(text, html):
    assert as_html(text).strip() == html


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("example.org/lab", "https://example.org/lab"), ("/teaching/", "/teaching/"), ("cv.pdf", "cv.pdf")],
)
def test_a_link_that_starts_with_a_host_needs_no_scheme(typed, meant):
    assert f'href="{meant}"' in as_html(f"[Ours]({typed})")
