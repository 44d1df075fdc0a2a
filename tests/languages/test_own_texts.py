"""The group's own texts in a further language, from the group file and from the admin."""

import tomllib

import pytest

from catalog.curation.tags import add_usual_categories
from catalog.models import Category, ChangeSet, Project, SiteSettings, Topic
from catalog.models.tags import USUAL_CATEGORY_NAMES
from catalog.publishing.group_file import group_file
from catalog.store.undoing import undo
from tests.admin.aids import Form, change_page
from tests.shelf import author, body, change, fill, words

GROUP = """
[group]
name = "Kite Lab"
introduction = "We fly."
privacy_url = "https://example.org/privacy"
[group.translations.de]
name = "Drachenlabor"
introduction = "Wir *fliegen*."
privacy_url = "https://example.org/datenschutz"

[[members]]
name = "Marsland, Ilka"
bio = "Likes wind."
translations.de = {role = "Professorin", bio = "Mag Wind."}

[[projects]]
name = "Aloft"
description = "Going up."
translations.de = {name = "Höhenflug", description = "Es geht aufwärts."}

[[topics]]
name = "control"
translations.de.name = "Regelung"

[[categories]]
name = "Flight reports"
papers = ["sails"]
translations.de.name = "Flugberichte"
"""


@pytest.fixture
def shelf(add_bibtex, bilingual):
    fill(add_bibtex)
    add_bibtex(GROUP, "pubshelf.toml")


@pytest.mark.parametrize(
    ("path", "texts"),
    [
        ("", {"Kite Lab": "Drachenlabor", "We fly.": "Wir fliegen.", "Aloft": "Höhenflug", "control": "Regelung"}),
        ("?category=flight-reports", {"Flight reports": "Flugberichte"}),
        ("overview/", {"Going up.": "Es geht aufwärts.", "Professor,": "Professorin,"}),
        ("authors/ilka-marsland/", {"Likes wind.": "Mag Wind.", "Professor,": "Professorin,"}),
        ("projects/aloft/", {"Aloft": "Höhenflug", "Going up.": "Es geht aufwärts."}),
        ("topics/", {"control": "Regelung"}),
        ("papers/sails-of-area-o-n2-2021/", {"Aloft": "Höhenflug", "Flight reports": "Flugberichte"}),
        ("suggestions/?q=aloft", {"Aloft": "Höhenflug"}),
        ("report/?preset=grant&project=aloft", {"Aloft": "Höhenflug", "Flight reports": "Flugberichte"}),
        ("export.md?preset=grant&project=aloft", {"Aloft": "Höhenflug", "Flight reports": "Flugberichte"}),
        ("?group=category", {"Flight reports": "Flugberichte"}),
        ("feed.atom?project=aloft", {"Kite Lab": "Drachenlabor", "Aloft": "Höhenflug"}),
    ],
)
def test_each_language_shows_its_texts(shelf, client, path, texts):
    german, english = words(client.get(f"/de/{path}")), words(client.get(f"/{path}"))
    for text, translation in texts.items():
        assert text in english and translation not in english
        assert translation in german and text not in german


def test_a_text_without_a_translation_stands_in_and_a_translated_name_is_found(shelf, client):
    assert "Wind Trust" in words(client.get("/de/projects/aloft/"))
    assert "example.org/datenschutz" in body(client.get("/de/"))
    assert "/de/projects/aloft/" in body(client.get("/de/suggestions/?q=Höhenfl"))


def test_english_can_be_the_further_language(shelf, client, add_bibtex, settings):
    settings.LANGUAGE_CODE, settings.FURTHER_LANGUAGES = "de", {"en": "en-gb"}
    add_bibtex('[group]\ntranslations.en.name = "Kite Works"', "pubshelf.toml")
    assert "Kite Works" in words(client.get("/en/")) and "Kite Works" not in words(client.get("/"))


def test_a_later_file_changes_only_what_it_names(shelf, add_bibtex):
    add_bibtex('[group.translations.de]\nname = ""\nprivacy_url = "https://example.org/neu"', "pubshelf.toml")
    assert SiteSettings.current().translations == {
        "de": {"introduction": "Wir *fliegen*.", "privacy_url": "https://example.org/neu"}
    }
    undo(ChangeSet.objects.latest("id").pk)
    assert SiteSettings.current().translations["de"]["name"] == "Drachenlabor"


def test_the_usual_categories_need_no_translation_but_take_one(shelf, client):
    add_usual_categories(None)
    assert {category.name for category in Category.objects.all()} == {"Flight reports", *USUAL_CATEGORY_NAMES}
    change(Category.objects.get(name="Journal article"), translations={"de": {"name": "Aufsatz"}})
    assert "Kategorie: Workshopbeitrag" in words(client.get("/de/report/?category=workshop-paper"))
    assert "<h2>Aufsatz</h2>" in client.get("/de/?group=category").text
    assert "<h2>Journal articles</h2>" in client.get("/?group=category").text


def test_the_exported_group_file_has_them(shelf):
    exported, given = tomllib.loads(group_file()), tomllib.loads(GROUP)
    assert exported["group"]["translations"] == given["group"]["translations"]
    for kind in ("members", "projects", "topics", "categories"):
        assert exported[kind][0]["translations"] == given[kind][0]["translations"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('german.name = "Labor"', "is no language"),
        ('de.accent_colour = "#000000"', "These have: name"),
        ('de.home_url = "javascript:alert(1)"', "valid URL"),
        ('de = "Labor"', "Expected `object`"),
    ],
)
def test_a_mistake_is_named(add_bibtex, line, cause):
    (row,) = add_bibtex(f"[group]\n[group.translations]\n{line}", "pubshelf.toml").records
    assert cause in row["messages"][0] and not SiteSettings.current().translations


def test_editors_change_them_in_each_form(shelf, editor_client, add_bibtex):
    add_bibtex('[group]\ntranslations.fr.name = "Labo"', "pubshelf.toml")
    site = SiteSettings.current()
    objects = [author("Marsland"), Project.objects.get(), Topic.objects.get(name="control"), Category.objects.get()]
    for obj in (site, *objects):
        url, name = "/admin/settings/" if obj is site else change_page(obj), obj.TRANSLATED[0]
        before, data = obj.translations, Form(editor_client.get(url).text).data
        assert data[f"{name}_de"] == [before["de"][name]]
        assert editor_client.post(url, data | {f"{name}_de": "Neu"}).status_code == 302
        obj.refresh_from_db()
        assert obj.translations == before | {"de": before["de"] | {name: "Neu"}}
        assert f"{name} (de): Neu" in editor_client.get(change_page(ChangeSet.objects.latest("id"))).text


def test_a_site_in_one_language_keeps_them_through_an_edit(shelf, editor_client, settings):
    settings.FURTHER_LANGUAGES = {}
    page = editor_client.get(url := change_page(Project.objects.get()))
    assert "In other languages" not in page.text
    assert editor_client.post(url, Form(page.text).data | {"funder": "Gust Fund"}).status_code == 302
    assert Project.objects.get(funder="Gust Fund").translations["de"]["name"] == "Höhenflug"


def test_a_reports_title_is_grammatical_whoever_it_is_of(shelf, client):
    for query, title in {
        "preset=faculty": "Drachenlabor: Publikationen",
        "preset=grant&project=aloft": "Höhenflug: Publikationen",
        "preset=cv&author=ilka-marsland": "Publikationen von Ilka Marsland",
    }.items():
        assert body(client.get(f"/de/export.md?{query}")).startswith(f"# {title}\n")
