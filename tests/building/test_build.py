import os
import re
import shutil
import subprocess
import zipfile
from io import BytesIO
from pathlib import Path

import pytest
import yaml

from catalog.building.folder import MANIFEST, BuildError, new_files_for
from tests.building.aids import BASE, contents, links_of, write_files
from tests.pdfs import paper_pdf
from tests.processes import PROGRAM, ROOT, Installation, log_in, submit, wait_until

WORKFLOW = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/publishing.md").read_text(), re.DOTALL)[1]
ATTACH_AND_MERGE = """
from django.core.files.base import ContentFile
from catalog.curation.paper_merging import merge_papers

kites = Paper.objects.get(key="kites")
for name, more in dict(open={}, hidden={"is_hidden": True}, later={"embargo_until": "2999-01-01"}).items():
    Attachment(paper=kites, name=name, **more).file.save(name, ContentFile(b"%PDF- " + name.encode() + b" copy"))
merge_papers(kites, Paper.objects.get(key="ropes"), None)
"""


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    shelf = Installation.with_catalogue(tmp_path_factory.mktemp("build"))
    shelf.run("import", *write_files(shelf.home / "files"))
    shelf.python(ATTACH_AND_MERGE)
    shelf.run("build", "site", "--base-url", BASE)
    shelf.files = contents(shelf.home / "site")
    return shelf


def test_every_link_leads_to_a_file_and_links_alone_reach_every_paper(shelf):
    reached, waiting = set(), ["index.html"]
    while waiting:
        reached.add(name := waiting.pop())
        waiting += set(links_of(shelf.files, name)) - reached if name.endswith(".html") else ()
    assert reached | set(links_of(shelf.files, "404.html")) <= shelf.files.keys()
    assert sum(bool(re.fullmatch(r"papers/[^/]+/index.html", name)) for name in reached) == 22
    assert {"index-2.html", "authors/ilka-marsland/photo", "projects/aloft/embed.html"} <= reached


def test_nothing_hidden_private_or_in_need_of_a_server_is_written(shelf):
    everything = b"".join(name.encode() + data for name, data in shelf.files.items()).lower()
    assert b"open copy" in everything
    for text in (b"hush", b"quillon", b"whispers", b"privy", b"hidden copy", b"later copy", b"hx-get", b"/admin/"):
        assert text not in everything


def test_only_a_public_pdf_lends_its_first_page(tmp_path):
    shelf = Installation.with_catalogue(tmp_path)
    (tmp_path / "open.pdf").write_bytes(paper_pdf())
    (tmp_path / "closed.pdf").write_bytes(paper_pdf("Ropes That Hold in Any Weather"))
    shelf.run("import", tmp_path / "open.pdf", "--public-pdfs")
    shelf.run("import", tmp_path / "closed.pdf")
    shelf.run("build", "site", "--base-url", BASE)
    files = [Path(name) for name in contents(shelf.home / "site") if name.endswith((".pdf", ".jpeg"))]
    assert sorted(file.name for file in files) == ["paper.pdf", "picture.jpeg"]
    assert all("kites" in file.parent.name for file in files)


def test_an_earlier_slug_leads_to_its_paper(shelf):
    (moved,) = (name for name, data in shelf.files.items() if name.startswith("papers/") and b"http-equiv" in data)
    (target,) = links_of(shelf.files, moved)
    assert b"citation_title" in shelf.files[target]


def test_the_same_catalogue_gives_the_same_bytes_and_a_hidden_paper_goes(shelf):
    shelf.run("build", "site", "--base-url", BASE)
    assert contents(shelf.home / "site") == shelf.files
    shelf.python("from catalog.curation.papers import *; set_hidden([Paper.objects.get(key='sails').pk], True, None)")
    shelf.run("build", "site", "--base-url", BASE)
    assert any("sails" in name for name in shelf.files)
    assert not any("sails" in str(path) for path in (shelf.home / "site").rglob("*"))


def test_the_admin_offers_the_site_as_a_zip(shelf):
    with shelf.serving() as server:
        log_in(server.client, server.first_administrator_link)
        submit(server.client, "/admin/publish/", base_url="https://example.org/lab/")
        wait_until(lambda: "Download site.zip" in server.get("/admin/publish/").text, 120)
        archive = zipfile.ZipFile(BytesIO(server.get("/admin/publish/site.zip").content))
    assert b"https://example.org/lab/overview/" in archive.read("sitemap.xml")


def build(target, **files):
    with new_files_for(target) as folder:
        for name, text in files.items():
            (folder / name).mkdir()
            (folder / name / "index.html").write_text(text)


def test_a_build_touches_only_its_own_files(tmp_path):
    site, outside = tmp_path / "site", tmp_path / "thesis.tex"
    build(site, a="1", b="1")
    outside.write_text("Three years")
    (site / "b/mine.txt").write_text("Mine")
    (site / MANIFEST).write_text((site / MANIFEST).read_text() + f"../thesis.tex\n{outside}\n")
    build(site, c="2")
    assert contents(site).keys() == {MANIFEST, "b/mine.txt", "c/index.html"} and outside.exists()

    (site / "b/index.html").write_text("Mine too")
    before = contents(site)
    with pytest.raises(BuildError, match=r"holds b/index\.html, which Pubshelf did not write"):
        build(site, a="3", b="3")
    with pytest.raises(TypeError):
        build(site, a="3", c=None)
    assert contents(site) == before


def test_what_a_killed_build_left_goes_with_the_next(tmp_path):
    (leftover := tmp_path / ".unfinished-1/papers/now-hidden").mkdir(parents=True)
    (leftover / "index.html").write_text("Now Hidden")
    build(tmp_path, a="1")
    assert contents(tmp_path).keys() == {MANIFEST, "a/index.html"}


def test_the_workflow_builds_a_site_from_files_and_leaves_no_catalogue(tmp_path):
    write_files(tmp_path)
    (tmp_path / "more.bib").write_text("@misc{broken}")
    (tmp_path / "templates").mkdir()
    (tmp_path / "templates/pubshelf.css").write_text("/* Ours */")
    (step,) = (step for step in yaml.safe_load(WORKFLOW)["jobs"]["publish"]["steps"] if step.get("name") == "Build")
    environment = Installation(tmp_path).environment | {"BASE_URL": "https://example.org/lab"}
    environment["PATH"] = f"{Path(PROGRAM[0]).parent}{os.pathsep}{environment['PATH']}"
    subprocess.run(["bash", "-e", "-c", step["run"]], cwd=tmp_path, env=environment, check=True, capture_output=True)
    site = contents(tmp_path / "_site")
    assert b"Tide Lab" in site["overview/index.html"] and b"Ours" in site["site/accent-1f5f8b.css"]
    assert not (tmp_path / "data").exists()


@pytest.mark.skipif(not shutil.which("actionlint"), reason="there is no actionlint on PATH")
def test_actionlint_accepts_the_workflow():
    done = subprocess.run(["actionlint", "-"], input=WORKFLOW, text=True, capture_output=True, check=False)
    assert (done.returncode, done.stdout) == (0, "")
