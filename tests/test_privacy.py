"""What editors keep back is in no page, export, feed, embed, API answer, triple or count."""

from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from catalog.curation.authors import save_author
from catalog.curation.papers import set_tag
from catalog.models import Attachment, Author, Paper, Project, Topic, Venue
from tests.public_urls import as_text, every_public_response, urls_of
from tests.publishing.aids import change, make_member

PUBLIC = """
@article{marsland2020, author = {Marsland, Ilka and Oldname, Hal}, title = {Thaw Sensors}, journal = {Seasonal Notes},
  year = 2020, keywords = {ice}, doi = {10.5555/thaw}%s}
@inproceedings{oldname2021, author = {Oldname, H. and Marsland, Ilka}, title = {Frost Sensors}, year = 2021,
  editor = {Oldname, Hal}, booktitle = {Thaw Conference}}
"""
HIDDEN = """
@article{zz1, author = {Marsland, Ilka and Zzperson, Una}, title = {Zztitle of Thaw Sensors},
  journal = {Seasonal Notes}, year = 2020, keywords = {ice, zztopic}, doi = {10.5555/zzdoi},
  hidden = {true}, selected = {true}}
@inproceedings{zz2, author = {Oldname, Hal}, title = {Zzsecond}, booktitle = {Zzvenue Conference}, year = 1987,
  hidden = {true}}
@misc{zz3, author = {Marsland, Ilka}, title = {Zzpreprint}, eprint = {2101.00001}, archiveprefix = {arXiv},
  hidden = {true}}
"""


@pytest.fixture
def project(add_bibtex):
    add_bibtex(PUBLIC % "")
    make_member("Marsland")
    project = change(Project(slug="thaw", name="Thaw"))
    set_tag(Paper.objects.values_list("id", flat=True), project, True, None)
    return project


def seen(client):
    queries = [
        "q=sensors&topic=ice&project=thaw",
        "q=thaw+sensors+zztitle+zztag&match=best",
        "q=frost+zzsecond",
        "q=zz",
    ]
    return {url: as_text(response) for url, response in every_public_response(client, *queries).items()}


def attach(paper, name, **options):
    return change(Attachment(paper=paper, name=name, label=name, file=ContentFile(b"%PDF-1.4", "a.pdf"), **options))


def test_what_is_hidden_embargoed_or_private_changes_nothing_that_anyone_can_see(project, add_bibtex, client):
    before = seen(client)

    add_bibtex(PUBLIC % ", annote = {zznote}, file = {/home/ilka/zzpath.pdf}")
    add_bibtex(HIDDEN, "hidden.bib")
    public, hidden = Paper.objects.get(key="marsland2020"), list(Paper.objects.filter(is_hidden=True))
    assert len(hidden) == 3 and public.extras["annote"] == "zznote"
    set_tag([paper.pk for paper in hidden], project, True, None)
    set_tag([public.pk], change(Topic(slug="zztag", name="zztag", is_hidden=True)), True, None)
    change(Paper.objects.get(key="zz3"), published_version=public)
    change(Paper.objects.get(key="oldname2021"), published_version=Paper.objects.get(key="zz2"))
    files = [
        attach(public, "zzembargoed", embargo_until=timezone.localdate() + timedelta(days=1)),
        attach(public, "zzhidden", is_hidden=True),
        attach(hidden[0], "zzopen"),
    ]

    after = seen(client)
    assert after.keys() == before.keys()
    for url in before:
        assert after[url] == before[url], url
    objects = [*hidden, Author.objects.get(family="Zzperson"), Venue.objects.get(name__contains="Zzvenue")]
    for url in [
        *(file.get_absolute_url() for file in files),
        *(url for obj in objects for url in urls_of(obj)),
    ]:
        assert client.get(url).status_code == 404, url
    for word in ("zztitle", "zzperson", "zznote", "zzpath", "zztag", "zzembargoed"):
        assert client.get(f"/api/v1/papers/?q={word}").json()["count"] == 0
    for misspelt in ("/?q=zztitel", "/?q=zzpersen", "/authors/?q=zzper", "/venues/?q=zzven"):
        assert not any(word in client.get(misspelt).text.lower() for word in ("zztitle", "zzperson", "zzvenue"))

    shown = attach(public, "manuscript", embargo_until=timezone.localdate())
    assert all(
        shown.get_absolute_url() in client.get(url).text for url in (public.get_absolute_url(), "/api/v1/papers/")
    )


def test_a_replaced_name_is_nowhere(project, client):
    assert sum("oldname" in text.lower() for text in seen(client).values()) > 50
    author = Author.objects.get(family="Oldname")
    author.family, author.replaces_printed_name = "Newname", True
    save_author(author, None, rekey=True)

    after = seen(client)
    assert [url for url, text in after.items() if "oldname" in text.lower()] == []
    assert "Newname" in after["/export.bib"]
    assert client.get("/api/v1/papers/?q=oldname").json()["count"] == 0
