import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from catalog.models import Author, Paper, Project, SiteSettings
from tests.admin.aids import Form, change_page
from tests.catalogue_state import edit, entry, everything, person, records

AWKWARD = entry(
    author=r"van Dyke*, Abel and {Office for Tides, North} and 王伟 and Halv 0002, Maren and others",
    title=r"{Delft} at $\sqrt{s}$: 50\% \emph{R\&D} \$4 \textbraceleft",
    abstract="One.\n\nTwo -{}- three.",
    month="may",
    pages="B2-7--B2-19",
    keywords="moss, Fog",
    url="https://example.org/a",
    code="https://example.org/b",
    annote="a = b",
)


@pytest.fixture
def opened(editor_client):
    """Opens a form, and gives a function that saves it with some changes."""

    def open_form(address):
        data = Form(editor_client.get(address).text).data

        def save(**changes):
            response = editor_client.post(address, data | changes)
            if response.status_code == 200:
                data.update(Form(response.text).data)
            return response

        return save

    return open_form


def test_saving_an_untouched_form_changes_nothing(add_bibtex, samples, opened):
    add_bibtex(AWKWARD)
    before = everything()
    for paper in Paper.objects.all():
        assert opened(change_page(paper))().status_code == 302
    assert everything() == before


def test_only_what_was_changed_becomes_manual(add_bibtex, opened):
    add_bibtex(AWKWARD)
    paper, before = Paper.objects.get(), records()[0]
    opened(change_page(paper))(date="3 June 2021", doi="https://doi.org/10.5555/A", **{"links-0-DELETE": "on"})
    paper.refresh_from_db()
    assert sorted(name for name, origin in paper.origins.items() if origin == "manual") == ["date", "doi", "links"]
    (record,) = records()
    assert (str(record.date), record.doi, record.links) == ("2021-06-03", "10.5555/A", before.links[1:])


def test_a_paper_is_added_with_a_pasted_list_and_a_chosen_namesake(add_bibtex, opened):
    add_bibtex(entry(author="Wei Wang 0001 and Wei Wang 0002"))
    second = Author.objects.get(homonym="0002")
    authors = f"Ilka Mars, Hugh Drum, and Femi Ade\nWang, Wei [{second.slug}]\nothers"
    response = opened("/admin/catalog/paper/add/")(typed_title="Fog \\emph{Horns}", authors=authors, container="Tides")
    assert response.status_code == 302
    record = records()[1]
    assert str(record.authors) == "Ilka Mars, Hugh Drum, Femi Ade, Wei Wang et al."
    assert (record.placement.authors[3], record.placement.venue, record.key) == (second.slug, "tides", "marsfog")


def test_a_likely_duplicate_is_warned_of_once(add_bibtex, opened):
    add_bibtex(entry())
    save = opened("/admin/catalog/paper/add/")
    assert "save again" in save(typed_title="Kites as weather stations", authors="I. Marsland").text
    assert (save().status_code, Paper.objects.count()) == (302, 2)


def test_another_editors_save_is_not_overwritten_in_silence(add_bibtex, opened):
    add_bibtex(entry(url="https://example.org"))
    paper = Paper.objects.get()
    save = opened(change_page(paper))
    edit(paper, publisher="Theirs", links=())
    assert "Publisher is now “Theirs”" in save(volume="7").text
    assert Paper.objects.values_list("publisher", "volume").get() == ("Theirs", "")
    assert save(publisher="Theirs").status_code == 302


@pytest.mark.parametrize(("content", "stored"), [(b"%PDF-1.7 x", 1), (b"<html>%PD", 0)])
def test_an_upload_is_checked_by_content(add_bibtex, opened, content, stored):
    add_bibtex(entry())
    fields = {"TOTAL_FORMS": "1", "0-name": "paper", "0-file": SimpleUploadedFile("a.pdf", content)}
    opened(change_page(Paper.objects.get()))(**{f"attachments-{name}": value for name, value in fields.items()})
    assert Paper.objects.get().attachments.count() == stored
    assert opened(change_page(Paper.objects.get()))().status_code == 302


def test_bulk_actions(add_bibtex, editor_client):
    add_bibtex(entry() + entry("b", title="Signal Boxes"))
    project, ids = Project.objects.create(name="Fog", slug="fog"), list(Paper.objects.values_list("id", flat=True))

    def act(action, **data):
        return editor_client.post("/admin/catalog/paper/", {"action": action, "_selected_action": ids, **data})

    assert "For 2 papers" in act("add_project").text
    act("add_project", asked="", chosen=project.pk)
    assert Project.objects.get().paper_count == 2
    act("hide")
    assert (Paper.objects.public().count(), Project.objects.get().paper_count) == (0, 0)
    act("delete_selected", post="yes")
    assert add_bibtex(entry()).counts["skipped"] == 1


@pytest.mark.parametrize(
    ("orcid", "stored"), [("https://orcid.org/0000-0002-1825-0097", "0000-0002-1825-0097"), ("0000-0002-1825-0098", "")]
)
def test_an_orcid_is_tested_by_its_check_digit(add_bibtex, opened, orcid, stored):
    add_bibtex(entry())
    opened(change_page(person("Ilka", "Marsland")))(orcid=orcid)
    assert Author.objects.get().orcid == stored


def test_a_venues_other_name_catches_later_imports(add_bibtex, opened):
    add_bibtex(entry())
    venue = Paper.objects.get().venue
    opened(change_page(venue))(other_names="Tides\nGezeiten")
    add_bibtex(entry("b", title="B", journal="Gezeiten"))
    assert venue.papers.count() == 2


def test_a_private_field_can_be_made_public(add_bibtex, opened, client):
    add_bibtex(entry(annote="for all", memo="secret"))
    opened("/admin/settings/")(name="Tide Lab", public_fields=["annote"])
    export = b"".join(client.get("/export.bib").streaming_content).decode()
    assert (SiteSettings.current().name, "for all" in export, "secret" in export) == ("Tide Lab", True, False)
    assert b"secret" in b"".join(client.get("/admin/export/?format=bibtex").streaming_content)


def test_editing_a_title_leaves_its_math_alone(add_bibtex, editor_client, opened):
    add_bibtex(entry(title=r"50\% of $x\_y$"))
    address = change_page(Paper.objects.get())
    opened(address)(typed_title=Form(editor_client.get(address).text).data["typed_title"] + " more")
    assert Paper.objects.get().title == r"50% of <math>x\_y</math> more"
