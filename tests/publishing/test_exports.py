import json

import pytest
from django.core.management import CommandError, call_command
from rdflib import Graph

from catalog.formats.reading import InputFile
from catalog.importing.running import import_files
from catalog.models import Alias, Paper
from catalog.publishing.exports import EXPORT_FORMATS, Kind, export
from catalog.publishing.linked_data import serialising
from catalog.store.writing import writing
from tests import catalogue_state
from tests.processes import EXAMPLES, Installation
from tests.publishing.aids import download
from tests.shelf import change

DATA_FORMATS = [name for name, format_ in EXPORT_FORMATS.items() if format_.kind != Kind.REPORT]
EXTENSIONS = "bib enw ris json csv xlsx docx md tex ttl rdf nt jsonld".split()


def exported(format_name, **options):
    return b"".join(export(Paper.objects.order_by("key"), format_name, **options).chunks)


def test_every_extension_for_a_list_and_for_a_paper(samples, client):
    slug = Paper.objects.get(year=2020).slug
    for extension in EXTENSIONS:
        for url, name in ((f"/export.{extension}?year=2020", "publications"), (f"/papers/{slug}.{extension}", slug)):
            response = client.get(url)
            assert response.streaming and response["Access-Control-Allow-Origin"] == "*"
            assert response["Content-Disposition"] == f'attachment; filename="{name}.{extension}"'
            content = response.getvalue()
            assert content.startswith(b"PK") or (b"Remmelg" in content and b"Dietrich" not in content)


def test_no_match_is_an_empty_file(db, client):
    for extension in EXTENSIONS:
        download(client, f"/export.{extension}")
    assert json.loads(download(client, "/export.json")) == json.loads(download(client, "/export.jsonld")) == []
    assert not Graph().parse(data=download(client, "/export.rdf"), format="xml")


@pytest.mark.parametrize(
    ("url", "status"),
    [("/export.bib?year=soon", 400), ("/export.bib?dialect=x", 400), ("/export.exe", 404), ("/papers/none.bib", 404)],
)
def test_refusals(db, client, url, status):
    response = client.get(url)
    assert (response.status_code, response["Content-Type"]) == (status, "text/plain; charset=utf-8")


def test_an_earlier_slug_redirects(samples, client):
    paper = Paper.objects.get(year=2020)
    paper.aliases.create(kind=Alias.Kind.SLUG, value="old")
    response = client.get("/papers/old.bib?dialect=biblatex")
    assert (response.status_code, response["Location"]) == (301, f"/papers/{paper.slug}.bib?dialect=biblatex")


@pytest.mark.parametrize("format_name", DATA_FORMATS)
def test_the_full_export_moves_a_catalogue(awkward, add_bibtex, format_name):
    add_bibtex("@misc{private, title = {Not yet}, hidden = {true}, annote = {Ask Hal}}", "more.bib")
    before, file = catalogue_state.records("key"), exported(format_name, everything=True)
    with writing("edit", "Start again") as writer:
        writer.delete(Paper, Paper.objects.values_list("id", flat=True))
    import_files([InputFile(f"all.{EXPORT_FORMATS[format_name].extension}", file)])
    assert catalogue_state.records("key") == before


def test_only_everything_lets_a_hidden_paper_through(awkward):
    change(Paper.objects.get(key="code"), is_hidden=True)
    assert b"thawlib" not in exported("bibtex") and b"thawlib" in exported("bibtex", everything=True)


def test_bibsonomys_fields_come_back(samples, client):
    text = download(client, "/export.bib?q=offloading").decode()
    assert "interhash = {60bdb619dd0e977141232c5f839d06d3}" in text
    assert "intrahash = {6808b2ddebb3f30698a7b542f7977cfe}" in text
    assert "added-at = {2017-05-24T00:00:00.000+0200}" in text


def test_rdf_written_in_parts_is_one_document(samples, monkeypatch):
    whole = set(Graph().parse(data=exported("ntriples"), format="nt"))
    monkeypatch.setattr(serialising, "_TRIPLES_AT_A_TIME", 37)
    for name, syntax in {"turtle": "turtle", "rdfxml": "xml", "jsonld": "json-ld"}.items():
        assert set(Graph().parse(data=exported(name), format=syntax)) == whole


def test_the_command(tmp_path):
    shelf = Installation.with_catalogue(tmp_path)
    shelf.run("import", *EXAMPLES)
    assert shelf.run("export", "--filter", "?year=2014&page=2&find_author=cao").stdout.count("@inproceedings") == 2
    shelf.run("export", "--style", "ieee", "--filter", "year=2020", "-o", "list.md")
    assert "1. T. Remmelg" in (tmp_path / "list.md").read_text()
    assert "year:" in shelf.run("export", "--filter", "year=soon", "-o", "list.md", status=1).stderr
    assert "1. T. Remmelg" in (tmp_path / "list.md").read_text()


@pytest.mark.parametrize("slip", ["autor=ilka-marsland", "marsland", "https://example.edu/authors/ilka/?year=2020"])
def test_the_command_takes_no_slip_for_the_whole_list(db, slip):
    with pytest.raises(CommandError, match="There is no filter"):
        call_command("export", filter=slip)
