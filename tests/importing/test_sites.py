"""Importing a site's folder or archive: which files are read, what their source is, and who `admin` is."""

import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from PIL import Image

from catalog.formats.reading import ImportTooLargeError, InputFile
from catalog.importing.choices import EVERY_SOURCE, Choices
from catalog.importing.inputs import Inputs
from catalog.importing.running import import_now
from catalog.importing.unpacking import Unpacked
from catalog.models import Paper, Source
from tests.admin.aids import Tab
from tests.catalogue_state import entry, outcomes, records

pytestmark = pytest.mark.django_db


def page(title, authors="Hugh Drum, admin"):
    return f"---\ntitle: {title}\nauthors: [{authors}]\ndate: 2020-01-01\npublication: Tides\n---\n"


PAPERS = {
    "content/publication/fog/index.md": page("Fog at dawn"),
    "content/publication/2019/mud/index.md": page("Mud and its uses", "admin"),
}
OTHERS = {
    "README.md": "# Our site",
    "config/_default/params.yaml": "title: Lab\n",
    "package.json": '{"author": "Ilka"}',
    "content/post/hello/index.md": page("Hello"),
    "content/event/talk/index.md": page("A talk"),
    "content/publication/_index.md": "---\ntitle: Publications\n---\n",
    "content/publication/fog/index.de.md": page("Nebel"),
    "themes/academic/exampleSite/content/publication/a/index.md": page("A sample"),
    "static/party.jpg": "A picture",
}


def zipped(files, **options):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", **{"compression": zipfile.ZIP_DEFLATED} | options) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


def unpack(data):
    unpacked = Unpacked()
    unpacked.add_file(InputFile("site.zip", data))
    return unpacked


def names(unpacked):
    return {file.name for file in unpacked.files}


def add(files, owner=None):
    unpacked = unpack(zipped(files))
    choices = Choices(owners={EVERY_SOURCE: owner} if owner else {})
    return import_now(Inputs(unpacked.files, unpacked.batches()), choices=choices)


def bylines():
    return {str(record.title): str(record.authors) for record in records()}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_a_site_is_one_source_and_its_other_files_get_one_note():
    report = add(PAPERS | OTHERS)
    assert {row["file"]: row["outcome"] for row in report.records} == dict.fromkeys(PAPERS, "new")
    assert [source.name for source in Source.objects.all()] == ["content/publication/"]
    assert "9 files, such as README.md" in report.notes[0]
    assert outcomes(add(PAPERS | OTHERS)) == ["unchanged"] * 2


def test_a_page_can_be_corrected_dropped_or_broken():
    add(PAPERS | {"content/publication/ice/index.md": page("Ice in spring"), "content/publication/x.md": page("Salt")})
    changes = {"content/publication/fog/index.md": page("Fog at dusk"), "content/publication/x.md": page("A: b")}
    report = add(PAPERS | changes)
    assert sorted(outcomes(report)) == ["failed", "unchanged", "updated"]
    assert [paper["title"] for paper in report.gone] == ["Ice in spring"]


def test_a_jekyll_site_gives_its_lists_and_the_pictures_that_they_name():
    papers = "- title: Fog\n  authors: Hugh Drum\n  image: fog-1.png\n"
    wanted = {"img/fog-1.png": "", "_data/publist.yml": papers, "_bibliography/refs.bib": entry(), "pubshelf.toml": ""}
    others = {
        "_data/talks.yml": papers,
        "_data/people.yml": "- name: Ilka",
        "img/party.png": "",
        "publications.md": "#",
    }
    assert names(unpack(zipped(wanted | others))) == {"img/fog-1.png", "publist.yml", "refs.bib", "pubshelf.toml"}


def test_a_plain_folder_gives_all_its_files_by_the_shortest_name_that_tells_them_apart(tmp_path):
    write(tmp_path, dict.fromkeys(["a/refs.bib", "a/x.bib", "b/x.bib", "b/fog.png", "notes.txt", ".git/HEAD"], ""))
    unpacked = Unpacked()
    unpacked.add_path(tmp_path)
    assert names(unpacked) == {"refs.bib", "a/x.bib", "b/x.bib", "b/fog.png", "notes.txt"}


def test_a_folder_of_pages_lends_its_name_and_a_page_names_its_picture():
    unpacked = unpack(zipped({"fog/index.md": page("Fog"), "fog/featured.jpg": "", "__MACOSX/fog/index.md": ""}))
    assert names(unpacked) == {"site/fog/index.md", "site/fog/featured.jpg"}
    Image.new("RGB", (40, 30)).save(picture := io.BytesIO(), "JPEG")
    add({"fog/index.md": page("Fog"), "fog/featured.jpg": picture.getvalue(), "mud/index.md": page("Mud")})
    assert [paper.key for paper in Paper.objects.all() if paper.picture] == ["fog"]


def test_the_bibtex_beside_a_page_completes_it_and_names_the_owner():
    cited = entry("drum19", title="Fog at Dawn", author="Hugh Drum and Ilka Marsland", year="2019", pages="3--9")
    files = {"publication/fog/index.md": page("Fog at dawn"), "publication/fog/cite.bib": cited}
    assert outcomes(add(files)) == ["new", "repeated"]
    (record,) = records()
    assert (record.key, record.year, record.pages) == ("drum19", 2020, "3–9")
    assert str(record.authors) == "Hugh Drum, Ilka Marsland"
    assert outcomes(add(files)) == ["unchanged", "repeated"]


def test_bibtex_that_was_copied_from_another_paper_is_not_used():
    files = {"publication/fog/index.md": page("Fog at dawn"), "publication/fog/cite.bib": entry(title="A sample")}
    assert outcomes(add(files)) == ["new", "failed"]


def test_profiles_give_the_names_behind_user_names():
    profiles = {
        "content/authors/admin/_index.md": "---\ntitle: Ilka Marsland\n---\n",
        "content/authors/hd/_index.md": "+++\nname = 'Hugh Drum'\n+++\n",
        "data/authors/lv.yaml": "name: {display: Leila Vash}\n",
    }
    report = add(profiles | {"content/publication/fog/index.md": page("Fog", "hd, admin, lv")})
    assert (outcomes(report), report.owners) == (["new"], [])
    assert bylines() == {"Fog": "Hugh Drum, Ilka Marsland, Leila Vash"}


def test_the_owner_is_left_out_until_named_and_then_remembered():
    assert "--owner" in add(PAPERS).notes[0]
    assert bylines() == {"Fog at dawn": "Hugh Drum", "Mud and its uses": ""}
    assert outcomes(add(PAPERS, "Marsland, Ilka")) == ["updated"] * 2
    report = add(PAPERS | {"content/publication/ice/index.md": page("Ice", "admin, Hugh Drum")})
    assert outcomes(report) == ["unchanged", "unchanged", "new"]
    assert bylines() == {
        "Fog at dawn": "Hugh Drum, Ilka Marsland",
        "Mud and its uses": "Ilka Marsland",
        "Ice": "Ilka Marsland, Hugh Drum",
    }


def test_another_site_with_the_same_folders_does_not_get_that_owner():
    add(PAPERS, "Ilka Marsland")
    report = add({"content/publication/ice/index.md": page("Ice")})
    assert (bylines()["Ice"], report.owners[0]["name"]) == ("Hugh Drum", "")


def test_the_command_takes_the_owner(tmp_path, monkeypatch):
    monkeypatch.setattr("catalog.management.importing.open_catalogue", lambda create: None)
    write(tmp_path, PAPERS)
    with pytest.raises(CommandError, match="one person"):
        call_command("import", str(tmp_path), owner="Ilka Marsland and Hugh Drum")
    call_command("import", str(tmp_path), owner="Ilka Marsland", json=True, stdout=(output := io.StringIO()))
    assert json.loads(output.getvalue())["counts"]["new"] == 2
    assert bylines()["Mud and its uses"] == "Ilka Marsland"


def test_the_preview_of_a_zip_asks_who_the_owner_is(editor_client):
    def upload():
        return Tab(editor_client, "/admin/import/").send(files=SimpleUploadedFile("site.zip", zipped(PAPERS | OTHERS)))

    tab = upload()
    assert "Who is “admin” in content/publication/?" in tab.text
    assert "one person" in tab.send({"owner-0": "Ilka Marsland; Hugh Drum"}).text
    tab.send({"owner-0": "Ilka Marsland"}).apply()
    assert bylines()["Fog at dawn"] == "Hugh Drum, Ilka Marsland"
    assert upload().data["owner-0"] == ["Ilka Marsland"]


def test_the_admin_says_why_an_archive_gives_nothing(editor_client):
    site = zipped({"_config.yml": "title: Lab", "index.md": "# Welcome"})
    tab = Tab(editor_client, "/admin/import/").send(files=SimpleUploadedFile("site.zip", site))
    assert "No list or page of papers is in this site." in tab.text


def test_paths_that_leave_the_archive_are_not_read():
    unpacked = unpack(zipped(dict.fromkeys(["../a.bib", "/b.bib", "C:\\c.bib", "d\\..\\..\\d.bib", "e\\e.bib"], "")))
    assert (names(unpacked), len(unpacked.unreadable)) == ({"e.bib"}, 4)


def test_an_archive_is_refused_by_what_it_would_unpack_to(monkeypatch):
    monkeypatch.setattr("catalog.formats.reading.MAX_IMPORT_BYTES", 10_000)
    with pytest.raises(ImportTooLargeError):
        unpack(zipped({"a.bib": " " * 6000, "b.bib": " " * 6000}))
    assert names(unpack(zipped(PAPERS | {"static/film.mp4": " " * 20_000}))) == set(PAPERS)
    monkeypatch.setattr("catalog.importing.unpacking.MAX_FILES", 1)
    with pytest.raises(ImportTooLargeError):
        unpack(zipped(PAPERS))


def test_a_member_that_lies_about_its_size_fails_alone():
    size = (70_000).to_bytes(4, "little")
    unpacked = unpack(zipped({"a.bib": " " * 70_000, "b.bib": entry()}).replace(size, (10).to_bytes(4, "little")))
    assert names(unpacked) == {"b.bib"}
    assert "damaged" in unpacked.unreadable["a.bib"]


def test_compression_that_cannot_be_bounded_is_not_undone():
    assert "Deflate" in unpack(zipped({"a.bib": entry()}, compression=zipfile.ZIP_BZIP2)).unreadable["a.bib"]
