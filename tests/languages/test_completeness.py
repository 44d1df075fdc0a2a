"""No public text lacks its German, whether it is marked for translation or was forgotten."""

import re
import shutil
import string
from gettext import GNUTranslations
from html.parser import HTMLParser
from io import BytesIO

import openpyxl
import polib
import pytest
from django.apps import apps

from catalog.members.accounts import invite
from catalog.publishing.citations.styles import COMMON_STYLES
from catalog.publishing.reports.presets import PRESETS
from tests import messages
from tests.members.aids import Visitor
from tests.processes import ROOT
from tests.public_urls import every_public_response
from tests.publishing.aids import needs
from tests.shelf import author, body, fill, numbered_papers, paper

GERMAN = ROOT / "locale/de/LC_MESSAGES/django.po"
TEMPLATE = ROOT / "locale/django.pot"
PLACEHOLDER_OR_TAG = re.compile(r"(%\(\w+\)\w|%[sd]|\{\w*\}|<[^>]*>|&\w+;)")
AS_GREEK = str.maketrans(string.ascii_letters, "αβγδεζηθικλμνξοπρστυφχψωάέ" * 2)
# These are the same in every language.
NAMES = """BibTeX BibLaTeX RIS EndNote CSL JSON CSV Excel Word Markdown LaTeX Turtle RDF XML Triples LD SPARQL VoID PDF
    DOI arXiv ISBN ISSN GET APA IEEE ACM Chicago Nature Vancouver English json xml csv tsv
    string integer boolean object Paper Name Tag Link File Author Venue""".split()


def texts_in(path):
    return {(entry.msgctxt, entry.msgid, entry.msgid_plural) for entry in polib.pofile(path) if not entry.obsolete}


@needs("xgettext")
def test_the_template_and_the_german_have_every_marked_text(tmp_path):
    for name in ("catalog", "config", "templates"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "locale/de/LC_MESSAGES").mkdir(parents=True)
    messages.gather(tmp_path)
    marked = texts_in(tmp_path / "locale/django.pot")
    assert marked ^ texts_in(TEMPLATE) == marked ^ texts_in(GERMAN) == set(), "run `make messages`"


def test_every_text_is_translated_and_compiled():
    with GERMAN.with_suffix(".mo").open("rb") as file:
        compiled = GNUTranslations(file)
    entries = polib.pofile(GERMAN)
    assert [entry.msgid for entry in entries if not entry.translated()] == []
    for entry in entries:
        source = f"{entry.msgctxt}\x04{entry.msgid}" if entry.msgctxt else entry.msgid
        written = list(entry.msgstr_plural.values()) or [entry.msgstr]
        plurals = [compiled.ngettext(source, entry.msgid_plural, count) for count in (1, 2)]
        assert written == (plurals if entry.msgid_plural else [compiled.gettext(source)]), "run `make messages`"
        for text, translation in zip((entry.msgid, entry.msgid_plural), written, strict=False):
            assert sorted(PLACEHOLDER_OR_TAG.findall(translation)) == sorted(PLACEHOLDER_OR_TAG.findall(text))


@pytest.fixture
def in_greek_letters(settings, tmp_path):
    """The site speaks a made-up language, in which every marked text has Greek letters for its Latin ones."""

    def disguised(text):
        parts = PLACEHOLDER_OR_TAG.split(text)
        return "".join(part if index % 2 else part.translate(AS_GREEK) for index, part in enumerate(parts))

    entries = polib.pofile(TEMPLATE)
    entries.metadata = {"Content-Type": "text/plain; charset=UTF-8"}
    for entry in entries:
        if entry.msgid_plural:
            entry.msgstr_plural = {0: disguised(entry.msgid), 1: disguised(entry.msgid_plural)}
        else:
            entry.msgstr = disguised(entry.msgid)
    (tmp_path / "el/LC_MESSAGES").mkdir(parents=True)
    entries.save_as_mofile(str(tmp_path / "el/LC_MESSAGES/django.mo"))
    settings.LOCALE_PATHS, settings.LANGUAGE_CODE = [tmp_path], "el"
    settings.FURTHER_LANGUAGES = {"en": "en-gb"}
    settings.ROOT_URLCONF = settings.ROOT_URLCONF


class Wording(HTMLParser):
    """The texts of a page that a visitor reads or hears, but for code and addresses."""

    def __init__(self, page):
        super().__init__()
        self.texts, self.code_depth = [], 0
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.code_depth += tag in ("pre", "code", "textarea", "script")
        attributes = dict(attributes)
        if attributes.get("class") != "Z3988":
            self.texts += [attributes.get(name) or "" for name in ("title", "alt", "placeholder", "aria-label")]

    def handle_endtag(self, tag):
        self.code_depth -= tag in ("pre", "code", "textarea", "script")

    def handle_data(self, text):
        self.texts += [] if self.code_depth else [text]


def latin_words(text):
    """Without addresses, extensions and names such as `dc:title` or `rss_feed`."""
    prose = re.sub(r"\S*\w[:/_]\S+|(?<!\S)[.#]\w\S*|\b[a-z]+(-[a-z]+){2,}", " ", text)
    return set(re.findall(r"\b[A-Za-z]{2,}\b", prose))


def words_of_the_catalogue():
    rows = [apps.get_model("catalog", name).objects.values_list() for name in ("Paper", "Author", "Venue", "Topic")]
    texts = [value for table in rows for row in table for value in row if isinstance(value, str)]
    return set(re.findall(r"[A-Za-z]+", " ".join(texts)))


def unmarked(pages, *more_names):
    """Each word that neither the catalogue nor a translation gave, with a page that has it."""
    known = words_of_the_catalogue().union(NAMES, more_names)
    found = {word: url for url, page in pages.items() for word in latin_words(" ".join(Wording(page).texts)) - known}
    return "\n".join(f"{word} on {url}" for word, url in sorted(found.items()))


def test_a_text_that_is_not_marked_is_noticed(db):
    page = '<p>Σελίδα <a aria-label="Go back">BibTeX</a> <code>year:</code> more</p>'
    assert unmarked({"/": page}).splitlines() == ["Go on /", "back on /", "more on /"]


def test_every_text_of_a_public_page_is_marked(in_greek_letters, add_bibtex, client):
    fill(add_bibtex)
    responses = every_public_response(client)
    pages = {url: each.data.decode() for url, each in responses.items() if "text/html" in each["Content-Type"]}
    add_bibtex(numbered_papers(25), "more.bib")
    queries = "q=bridle q=zzz q=kytes&type=book group=type&from=2021-05&refereed=true page=2 page=9 year=x".split()
    pages |= {url: body(client.get(url)) for url in ("/nowhere/", *(f"/?{query}" for query in queries))}
    # These show a paper's RDF, whose values are for programs.
    pages = {url: page for url, page in pages.items() if not url.startswith(("/sparql?", "/page/papers/"))}
    pages["style"] = client.get(f"/papers/{paper('kites').slug}/cite/?style=zzz").text
    pages["/sparql"] = client.get("/sparql?query=ASK{}", headers={"accept": "text/html"}).text
    assert (
        unmarked(pages, *"Aloft Wind Trust Odile Vance IM BO zzz kytes year Preprint doi".split(), *COMMON_STYLES) == ""
    )


@pytest.mark.parametrize("preset", PRESETS)
def test_every_text_of_a_report_is_marked(in_greek_letters, add_bibtex, client, preset):
    fill(add_bibtex)
    query = f"preset={preset}&from=2020-10&to=2021-09&author=ilka-marsland&project=aloft"
    pages = {"page": client.get(f"/report/?{query}").text, "markdown": body(client.get(f"/export.md?{query}"))}
    if preset == "funder":
        book = openpyxl.load_workbook(BytesIO(client.get(f"/export.xlsx?{query}").getvalue()))
        pages["sheet"] = " ".join(str(cell or "") for sheet in book for row in sheet.values for cell in row)
    assert unmarked(pages, "Aloft", "Wind", "Trust", "Odile", "Vance") == ""


def test_every_text_of_a_members_page_is_marked(in_greek_letters, add_bibtex):
    fill(add_bibtex)
    account = invite(author("Marsland"), "ilka@example.edu")
    stranger, ilka = Visitor(), Visitor(account)
    pages = {"login": stranger.open("/me/login/"), "invitation": stranger.open("/me/invitation/?token=old")}
    pages["wrong password"] = pages["login"].send(username="ilka", password="ilka")
    pages |= {key: ilka.edit(paper(key)) for key in ("kites", "secret", "ropes")}
    pages |= {name: ilka.open(f"/me/{name}/") for name in ("profile", "new", "password")}
    pages["bad paper"] = pages["kites"].send(title="{}", date="2021-13", doi="0", arxiv="0", link_code="0")
    pages["bad profile"] = pages["profile"].send(orcid="0", dblp_pid="0", links="0", homepage="0")
    pages["empty box"] = ilka.box()
    pages["home"] = ilka.edit(paper("knots")).send(volume="2")
    assert unmarked({name: page.html for name, page in pages.items()}, "ilka", "ORCID", "GitHub", "URL") == ""
