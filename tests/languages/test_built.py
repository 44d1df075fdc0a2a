"""A built site in two languages."""

import json

import pytest

from tests.building.aids import BASE, contents, links_of, write_files
from tests.processes import Installation


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    shelf = Installation(tmp_path_factory.mktemp("languages"), PUBSHELF_LANGUAGES="de")
    group_file, papers = write_files(shelf.home / "files")
    group_file.write_text(group_file.read_text() + '[[topics]]\nname = "wind"\ntranslations.de.name = "Luft"')
    shelf.run("build", "site", group_file, papers, "--base-url", BASE)
    return contents(shelf.home / "site")


def test_every_link_leads_to_a_file_and_each_page_is_in_both_languages(files):
    reached, waiting = set(), {"index.html", "de/404.html"}
    while waiting:
        reached.add(name := waiting.pop())
        waiting |= set(links_of(files, name)) - reached if name.endswith(".html") else set()
    pages = {name for name in files if name.endswith(".html") and not name.startswith("resource/")}
    german = {name for name in pages if name.startswith("de/")}
    assert reached <= files.keys() and {"de/index-2.html", "de/feed.atom"} <= reached
    assert german == {f"de/{name}" for name in pages - german}


def test_the_pages_are_german_and_name_each_other(files):
    page = files["de/index-2.html"].decode()
    assert '<html lang="de">' in page and "Zurück" in page
    assert f'hreflang="en" href="{BASE}index-2.html"' in page and '<a href="../index-2.html" lang="en"' in page
    assert "Zitieren" in files["de/papers/sails-2019/item.html"].decode()
    assert "Cite" in files["papers/sails-2019/item.html"].decode()
    facets = {facet["name"]: facet for facet in json.loads(files["de/facets.json"])}
    assert (facets["topic"]["label"], facets["topic"]["values"]["wind"]) == ("Thema", "Luft")


def test_what_has_no_language_is_written_once(files):
    assert {name.rpartition(".")[2] for name in files if name.startswith("de/")} == {"html", "atom", "json"}
    assert [name for name in files if name.startswith("de/") and name.endswith(".json")] == ["de/facets.json"]
