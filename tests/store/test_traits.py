"""Open access, categories and what is refereed: from a file's values to the filters."""

from datetime import timedelta

import pytest
from django.utils import timezone

from catalog.bibliography.access import is_open
from catalog.curation import tags
from catalog.models import Attachment, Category, ChangeSet, Paper, Venue
from catalog.publishing.group_file import group_file
from catalog.store.reading.records import public_records
from catalog.store.undoing import undo
from tests.admin.aids import change_page
from tests.shelf import change, fill, paper, shown, words

KINDS = """
@article{journal, title={Ice}, journal={Annals of Ice}, year=2020}
@article{posterior, title={Posterior Ice}, journal={Annals of Ice}, note={On posteriors}, year=2020}
@article{news, title={Sleet}, journal={Ice Society Newsletter}, year=2020}
@inproceedings{main, title={Snow}, booktitle={Conference on Snow}, year=2020}
@inproceedings{shop, title={Hail}, booktitle={Workshop on Hail}, year=2020}
@inproceedings{poster, title={Poster: Rime}, booktitle={Conference on Snow}, year=2020}
@mastersthesis{bachelor, title={Frost}, type={Bachelorarbeit}, school={Oslo}, year=2020}
@mastersthesis{master, title={Dew}, school={Oslo}, year=2020}
"""


def matching(client, query):
    return {each["key"] for each in client.get(f"/api/v1/papers/?{query}").json()["results"]}


def filed():
    return dict(Paper.objects.values_list("key", "filed_under__name"))


@pytest.mark.parametrize(
    ("fields", "values", "is_opened"),
    [
        ("openaccess={true}", {"open_access": "open"}, True),
        ("oa={All Open Access; Hybrid Gold Open Access; Green Open Access}", {"open_access": "hybrid"}, True),
        ("access={last May}", {"open_access": "", "extras": {"access": "last May"}}, False),
        (r"oa_url={https://example.org/a\_b}", {"open_url": "https://example.org/a_b"}, True),
        ("license={http://creativecommons.org/licenses/by-nc-nd/4.0/}", {"licence": "CC BY-NC-ND 4.0"}, True),
        ("rights={© 2020 by Ice Press. Creative Commons Zero 1.0}", {"licence": "CC0 1.0"}, True),
        ("rights={Creative Commons Attribution-ShareAlike License}", {"licence": "CC BY-SA", "extras": {}}, True),
        ("rights={Copyright 2020 Ice Press}", {"licence": ""}, False),
        ("eprint={2001.00042}, openaccess={no}", {"open_access": "closed"}, True),
        ("pdf={https://example.org/a.pdf}", {}, True),
        ("pdf={https://example.org/a.pdf}, openaccess={no}", {}, False),
        ("pdf={https://dl.acm.org/doi/pdf/1.pdf}", {}, False),
        (r"acceptancerate={24.5\%}", {"acceptance_rate": "24.5%"}, False),
        ("acceptance_rate={0.34}", {"acceptance_rate": "34%"}, False),
        ("crossref={v}} @proceedings{v, title={Thaw}, acceptancerate={29}", {"acceptance_rate": "29%"}, False),
    ],
)
def test_what_bibtex_says_of_access(add_bibtex, client, fields, values, is_opened):
    add_bibtex(f"@article{{a, title={{Ice}}, journal={{Annals}}, year=2020, {fields}}}")
    assert {name: getattr(paper("a"), name) for name in values} == values
    (record,) = public_records(Paper.objects.all())
    assert is_open(record) == is_opened
    assert (matching(client, "open_access=true"), matching(client, "open_access=false"))[not is_opened] == {"a"}


@pytest.mark.parametrize(
    ("name", "text", "status", "licence"),
    [
        ("a.csv", "Title,Year,Open Access,Rights\nIce,2020,\"gold, Green Published\",CC-BY-4.0\n", "gold", "CC BY 4.0"),
        ("a.ris", "TY  - JOUR\nTI  - Ice\nOA  - hybrid\nER  - \n", "hybrid", ""),
        ("a.json", '[{"type": "book", "title": "Ice", "license": [{"URL": "https://example.org/tdm"}, '
         '{"URL": "https://creativecommons.org/licenses/by/4.0", "delay-in-days": 0}]}]', "", "CC BY 4.0"),
        ("a.yml", "- title: Ice\n  year: 2020\n  authors: Ann Lee\n  open_access: true\n  license: CC BY\n",
         "open", "CC BY"),
    ],
)  # fmt: skip
def test_other_formats_say_it_too(add_bibtex, name, text, status, licence):
    add_bibtex(text, name)
    assert Paper.objects.values_list("open_access", "licence").get() == (status, licence)


def test_a_preprint_or_a_public_pdf_is_an_open_copy(add_bibtex, client):
    fill(add_bibtex)
    today = timezone.localdate()
    for key, values in {
        "sails": {"embargo_until": today},
        "ropes": {"embargo_until": today + timedelta(1)},
        "knots": {"is_hidden": True},
    }.items():
        change(Attachment(paper=paper(key), file="papers/a.pdf", name="a", **values))
    assert set(shown(client.get("/?open_access=true"))) == {"kites", "sails"}
    assert "Closed or unknown 4" in words(client.get("/")) and "Open access 2" in words(client.get("/"))
    change(paper("kites-early"), is_hidden=True)
    assert shown(client.get("/?open_access=true")) == ["sails"]


def test_posters_and_newsletters_are_not_refereed_until_an_editor_says_so(add_bibtex, client):
    add_bibtex(KINDS)
    assert matching(client, "refereed=true") == {"journal", "posterior", "main", "shop"}
    change(Venue.objects.get(name__contains="Newsletter"), is_refereed=True)
    change(paper("poster"), refereed=True)
    tags.save_grouping(magazine := Category(name="Magazine piece"), None)
    change(paper("journal"), category=magazine)
    expected = {"posterior", "main", "shop", "news", "poster"}
    assert (
        matching(client, "refereed=true") == {each.key for each in Paper.objects.all() if each.is_refereed} == expected
    )


def test_workshop_papers_are_apart_without_any_category(add_bibtex, client):
    add_bibtex(KINDS)
    page = client.get("/?group=category")
    assert shown(page)[3:6] == ["main", "shop", "poster"]
    assert all(f"<h2>{heading}</h2>" in page.text for heading in ("Conference papers", "Workshop papers", "Posters"))


def test_rules_fill_the_categories_and_a_papers_own_stands(add_bibtex, editor_client):
    add_bibtex(KINDS)
    editor_client.post("/admin/categories/usual/")
    assert filed() == {
        "journal": "Journal article", "posterior": "Journal article", "news": "Magazine article",
        "main": "Conference paper", "shop": "Workshop paper", "poster": "Poster", "bachelor": "Bachelor's thesis",
        "master": "Master's thesis",
    }  # fmt: skip
    assert "venue: Workshop" in words(editor_client.get("/admin/catalog/category/"))
    undo(ChangeSet.objects.latest("id").pk)
    assert set(filed().values()) == {None}

    tags.add_usual_categories(None)
    change(paper("main"), category=Category.objects.get(name="Poster"))
    change(paper("shop").venue, kind="conference")
    add_bibtex("@inproceedings{late, title={Mist}, booktitle={Workshop on Mist}, year=2021}", "late.bib")
    assert [filed()[key] for key in ("main", "shop", "late")] == ["Poster", "Conference paper", "Workshop paper"]
    assert matching(editor_client, "category=poster") == {"main", "poster"}
    assert Category.objects.get(name="Poster").paper_count == 2
    assert "<h2>Magazine articles</h2>" in editor_client.get("/?group=category").text


def test_a_word_with_a_minus_keeps_a_paper_out(add_bibtex):
    add_bibtex("""@article{old, title={Ice}, journal={Philosophical Magazine Letters}, year=2020}
        @article{glossy, title={Snow}, journal={Winter Magazine}, year=2020}""")
    tags.add_usual_categories(None)
    assert filed() == {"old": "Journal article", "glossy": "Magazine article"}
    assert paper("old").is_refereed and not paper("glossy").is_refereed
    tags.save_grouping(Category(name="Not seasonal", rule_words="-winter"), None)
    assert filed() == {"old": "Not seasonal", "glossy": "Magazine article"}


def test_an_editor_writes_a_rule(add_bibtex, editor_client):
    add_bibtex(KINDS)
    values = {"name": "Cold talk", "position": 1, "rule_types": ["inproceedings"], "rule_words": "hail, sleet"}
    editor_client.post("/admin/catalog/category/add/", values)
    assert [key for key, name in filed().items() if name] == ["shop"]
    assert shown(editor_client.get("/?group=category"))[0] == "shop"
    assert "a rule files it under “Cold talk”" in words(editor_client.get(change_page(paper("shop"))))


def test_the_group_file_gives_order_and_rules(add_bibtex, client):
    toml = '[group]\n[[categories]]\nname = "Student work"\ntypes = ["mastersthesis"]\n'
    add_bibtex(f'{toml}[[categories]]\nname = "Posters"\nwords = "poster"\n', "pubshelf.toml")
    add_bibtex(KINDS)
    assert shown(client.get("/?group=category"))[:3] == ["master", "bachelor", "poster"]
    written = group_file()
    assert all(line in written for line in ('words = "poster"', "refereed = false", "position = 2", '"mastersthesis"'))
    add_bibtex(written, "pubshelf.toml")
    assert group_file() == written
