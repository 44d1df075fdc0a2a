"""The group file, and the pictures of an import."""

import re
import tomllib

import pytest

from catalog.curation.papers import delete_papers, set_hidden
from catalog.curation.tags import hide_tags
from catalog.formats.reading import InputFile
from catalog.importing.group.pictures import pictures_named_in
from catalog.importing.running import import_files
from catalog.models import Author, Paper, Project, SiteSettings
from catalog.publishing.group_file import group_file
from catalog.store.undoing import undo
from tests.admin.aids import preview_of
from tests.catalogue_state import everything
from tests.pictures import picture
from tests.processes import ROOT
from tests.shelf import author, change, paper

pytestmark = pytest.mark.django_db

PAPERS = """
@article{kites, title = {Kites}, author = {Ilka Marsland}, year = 2020, pubs = {boss, fog}, preview = {kite.png}}
@article{ropes, title = {Ropes}, author = {Ilka Marsh}, year = 2021, pubs = {secret}}
@article{knots, title = {Knots}, author = {The Knot Collaboration}, year = 2022}
"""
GROUP = """
[group]
name = "Tide Lab"
[[members]]
name = "Okoro, Benedek"
credited = ["knots"]
[[members]]
name = "Ilka Marsland"
spellings = ["Ilka Marsh"]
joined = 2019-04-01
links = { Code = "https://example.org/code" }
selected = ["ROPES", "kites"]
[[projects]]
name = "Aloft"
papers = ["kites", "ropes"]
[[categories]]
name = "Poster"
papers = ["knots"]
[[papers]]
key = "ropes"
summary = "They hold."
"""


def add(**files):
    named = {"group": "pubshelf.toml", "papers": "papers.bib"}
    return import_files([InputFile(named[name], text.encode()) for name, text in files.items()])


@pytest.mark.parametrize("order", [["group papers"], ["group", "papers"], ["papers", "group"]])
def test_the_group_file_gives_one_result_in_any_order_and_nothing_new_twice(order):
    for names in order:
        add(**{name: {"group": GROUP, "papers": PAPERS}[name] for name in names.split()})
    ilka = author("Marsland")
    assert [str(member) for member in Author.objects.members()] == ["Benedek Okoro", "Ilka Marsland"]
    assert (ilka.paper_count, ilka.selection) == (2, [paper("ropes").slug, paper("kites").slug])
    assert (author("Okoro").paper_count, Project.objects.get().paper_count) == (1, 2)
    assert (str(paper("knots").category), paper("ropes").synopsis) == ("Poster", "They hold.")
    assert not Author.objects.filter(family="Marsh") and not SiteSettings.current().awaited_papers
    before = everything()
    add(group=GROUP, papers=PAPERS)
    assert everything() == before


def test_undo_takes_back_all_that_the_group_file_did():
    add(papers=PAPERS)
    before = everything()
    undo(add(group=GROUP).id)
    assert (everything(), SiteSettings.current().name) == (before, "")


def test_the_preview_says_what_the_group_file_does(editor_client):
    preview = preview_of(editor_client, GROUP + "colour = 3", "lab.txt")
    for text in ("the site (name)", "a new project, Aloft", "2 new members", "not used: papers.colour", "no paper yet"):
        assert text in preview.text
    assert not Author.objects.exists()
    preview.apply()
    assert SiteSettings.current().name == "Tide Lab"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[group]\nname = Tide", "line 2"),
        ("[group]\nname = 3", "$.group.name"),
        ("[[members]]\nrole = 'Head'", "missing required field `name`"),
        ("[group]\naccent_colour = 'red'", "Write it as #1f5f8b."),
        ("[group]\nhome_url = 'javascript:alert(1)'", "Enter a valid URL."),
        ("[[members]]\nname = 'Al Day'\nlinks = {a = 'javascript:alert(1)'}", "starts with https://"),
        ("[[members]]\nname = 'Al Day'\n[[members]]\nname = 'Day, Al'", "one member twice"),
        ("[[members]]\nname = 'Al Day'\norcid = '1234'", "no ORCID iD"),
        ("[[projects]]\nname = 'P'\nfirst_year = 2020\nlast_year = 2010", "ends before it starts"),
        ("[import]\nleave_out = ['misc']", "is no condition"),
        ("[import.values.pubs]\na = 'member'", "is no meaning"),
    ],
)
def test_a_mistake_is_named_and_the_papers_still_go_in(text, cause):
    report = add(group=text, papers=PAPERS)
    assert (report.counts["failed"], report.counts["new"]) == (1, 3)
    assert cause in report.records[-1]["messages"][0]


def test_its_rules_sort_the_values_of_the_other_files():
    add(group="[import.values.pubs]\nboss = 'member: Okoro, Benedek'\nFog = 'project'", papers=PAPERS)
    assert (author("Okoro").paper_count, [str(project) for project in Project.objects.all()]) == (1, ["fog"])


def test_the_manual_s_example_is_read_whole(samples):
    example = re.search(r"```toml\n(.*?)```", (ROOT / "docs/presenting.md").read_text(), re.DOTALL)[1]
    report = add(group=example)
    assert not report.records and not any("not known" in note or "no paper yet" in note for note in report.notes)
    assert Project.objects.get().paper_count == 1


def test_two_links_with_one_label_are_both_exported():
    add(group=GROUP, papers=PAPERS)
    urls = ["https://example.org/a", "https://example.org/b"]
    change(author("Marsland"), links=[["Code", url] for url in urls])
    add(group=group_file())
    assert [url for _label, url in author("Marsland").links] == urls


def test_the_export_reads_back_and_holds_nothing_hidden():
    add(group=GROUP + "[import.values.pubs]\nboss = 'member: Okoro, Benedek'\nsecret = 'project'", papers=PAPERS)
    before = everything()
    add(group=group_file())
    assert everything() == before
    set_hidden([paper("ropes").pk], True, None)
    hide_tags([Project.objects.get(name="secret")], None)
    text = group_file()
    assert "ropes" not in text and "secret" not in text
    assert tomllib.loads(text)["import"]["values"] == {"pubs": {"boss": "member: Okoro, Benedek"}}


def test_a_deleted_paper_leaves_a_member_s_selection(client):
    add(group=GROUP, papers=PAPERS)
    delete_papers([paper("ropes").pk], None)
    selection = client.get(author("Marsland").get_absolute_url()).context["selection"]
    assert [item.record.key for item in selection] == ["kites"]


@pytest.mark.parametrize("together", [True, False])
def test_a_paper_gets_the_picture_that_it_names(client, together):
    files = [InputFile("papers.bib", PAPERS.encode()), InputFile("img/Kite.PNG", picture()), InputFile("b.png", b"x")]
    reports = [import_files(part) for part in ([files] if together else [files[:1], files[1:]])]
    kites = Paper.objects.exclude(picture="").get()
    assert (kites.key, kites.picture_size, reports[-1].counts["failed"]) == ("kites", (1000, 667), 0)
    assert "Nothing names these pictures" in reports[-1].notes[-1]
    assert (
        f'og:image" content="http://testserver{kites.get_picture_url()}"' in client.get(kites.get_absolute_url()).text
    )
    assert client.get(kites.get_picture_url())["Content-Type"] == "image/jpeg"
    before = everything()
    import_files(files)
    assert everything() == before
    set_hidden([kites.pk], True, None)
    assert client.get(kites.get_picture_url()).status_code == 404


def test_pictures_outside_the_group_file_s_folder_are_not_read(tmp_path):
    (tmp_path / "site").mkdir()
    for path in ("site/in.png", "out.png"):
        (tmp_path / path).write_bytes(picture())
    (tmp_path / "site/link.png").symlink_to(tmp_path / "out.png")
    paths = ["in.png", "../out.png", str(tmp_path / "out.png"), "link.png"]
    text = "".join(f"[[papers]]\nkey = 'k'\npicture = '{path}'\n" for path in paths)
    found = pictures_named_in(tmp_path / "site/pubshelf.toml", InputFile("pubshelf.toml", text.encode()))
    assert [file.name for file in found] == ["in.png"]
