"""OAI-PMH, as the client Sickle harvests it and as its XML reads."""

import base64
from datetime import UTC, datetime, timedelta
from xml.etree import ElementTree

import pytest
from django.core.files.base import ContentFile
from django.core.management import call_command
from django.utils import timezone
from sickle import Sickle

from catalog.curation.authors import credit, merge_authors, save_author
from catalog.curation.paper_merging import merge_papers
from catalog.curation.papers import delete_papers, set_hidden
from catalog.curation.tags import delete_groupings, merge_tags
from catalog.models import Attachment, ChangeSet, Datestamp, Paper, Project, Topic, Venue
from catalog.publishing.harvesting import verbs
from catalog.store.undoing import undo
from tests.catalogue_state import edit
from tests.shelf import LISTED, author, change, fill, paper

OAI = "{http://www.openarchives.org/OAI/2.0/}"
PUBLIC = {*LISTED, "kites-early"}
LONG_AGO = datetime(2020, 5, 6, 7, 8, 9, 500_000, UTC)
LIST = {"verb": "ListRecords", "metadataPrefix": "oai_dc"}


@pytest.fixture
def keys(add_bibtex):
    """Fills the catalogue long ago, and gives each paper's key by its id."""
    fill(add_bibtex)
    Datestamp.objects.update(changed_at=LONG_AGO)
    return dict(Paper.objects.values_list("id", "key"))


@pytest.fixture
def ask(client):
    return lambda **arguments: ElementTree.fromstring(client.get("/oai", arguments).content)


@pytest.fixture
def harvest(ask, keys):
    """Gives the keys of the papers in a list, with a dash before those of deleted records."""

    def listed(**arguments):
        keys.update(Paper.objects.values_list("id", "key"))
        return {
            ("-" if header.get("status") == "deleted" else "") + keys[id_in(header)]
            for header in ask(**LIST, **arguments).iter(f"{OAI}header")
        }

    return listed


@pytest.fixture
def news(harvest):
    """Gives what has changed since it was last called."""

    def since():
        found = harvest(**{"from": "2021-01-01"})
        Datestamp.objects.update(changed_at=LONG_AGO)
        return found

    return since


def id_in(header):
    return int(header.findtext(f"{OAI}identifier").rpartition("/")[2])


def dublin_core(ask, key):
    record = ask(verb="GetRecord", metadataPrefix="oai_dc", identifier=f"oai:testserver:papers/{paper(key).pk}")
    return [(element.tag.partition("}")[2], element.text) for element in record.find(f".//{OAI}metadata")[0]]


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_a_real_client_uses_all_six_verbs(live_server, keys, monkeypatch, settings, method):
    monkeypatch.setattr(verbs, "PAGE_SIZE", 2)
    settings.BASE_URL = "https://example.edu/lab/"
    set_hidden([paper("ropes").pk], True, None)
    library = Sickle(f"{live_server.url}/oai", http_method=method)

    identity = library.Identify()
    assert (identity.baseURL, identity.deletedRecord) == ("https://example.edu/lab/oai", "persistent")
    assert (identity.earliestDatestamp, identity.repositoryIdentifier) == ("2020-05-06T07:08:09Z", "example.edu")
    assert [each.metadataPrefix for each in library.ListMetadataFormats()] == ["oai_dc"]
    sets = {each.setSpec: each.setName for each in library.ListSets()}
    assert (sets["project:aloft"], sets["type:article"]) == ("Aloft", "Journal article")
    records = list(library.ListRecords(metadataPrefix="oai_dc"))
    assert (len(records), sum(record.deleted for record in records)) == (len(PUBLIC), 1)
    (header,) = library.ListIdentifiers(metadataPrefix="oai_dc", set="project:aloft")
    assert header.identifier == f"oai:example.edu:lab/papers/{paper('sails').pk}"
    assert header.setSpecs == ["type:inproceedings", "project:aloft"]
    record = library.GetRecord(identifier=header.identifier, metadataPrefix="oai_dc")
    assert record.metadata["creator"] == ["Marsland, Ilka", "Okoro, Benedek"]


def test_a_record_describes_its_paper(ask, keys):
    credit(author("Okoro"), [paper("kites").pk], None)
    page = "http://testserver/papers/stable-kites-in-gusty-wind-2021/"
    assert dublin_core(ask, "kites") == [
        ("identifier", page),
        ("title", "Stable Kites in Gusty Wind"),
        ("creator", "Marsland, Ilka"),
        ("creator", "Grünewald, Tobit"),
        ("subject", "control"),
        ("subject", "wind"),
        ("description", "A bridle of three lines damps every oscillation."),
        ("date", "2021-03"),
        ("type", "info:eu-repo/semantics/article"),
        ("type", "Text"),
        ("source", "Journal of Tethered Flight 4(2), 10–19"),
        ("identifier", "https://doi.org/10.5555/Kites.21"),
        ("rights", "info:eu-repo/semantics/openAccess"),  # Through its preprint.
        ("contributor", "Okoro, Benedek"),
    ]
    assert ("relation", page) in dublin_core(ask, "kites-early")
    assert ("contributor", "Vance, Odile") in dublin_core(ask, "sails")
    assert "rights" not in dict(dublin_core(ask, "sails"))
    edit(paper("sails"), licence="CC BY 4.0", open_url="https://example.org/sails")
    assert {("rights", "CC BY 4.0"), ("identifier", "https://example.org/sails")} < set(dublin_core(ask, "sails"))


def test_a_paper_that_was_never_public_has_no_record(ask, harvest):
    secret = paper("secret")
    edit(secret, note="Still secret")
    delete_papers([secret.pk], None)
    assert harvest() == PUBLIC
    answer = ask(verb="ListMetadataFormats", identifier=f"oai:testserver:papers/{secret.pk}")
    assert answer.find(f"{OAI}error").get("code") == "idDoesNotExist"


@pytest.mark.parametrize(
    "withdraw",
    [
        lambda gone: set_hidden([gone.pk], True, None),
        lambda gone: delete_papers([gone.pk], None),
        lambda gone: merge_papers(paper("ropes"), gone, None),
    ],
    ids=["hidden", "deleted", "merged"],
)
def test_a_withdrawn_paper_is_a_deleted_record_until_that_is_undone(client, harvest, news, withdraw):
    change_set = withdraw(paper("sails"))
    assert news() - {"ropes"} == {"-sails"}
    assert "-sails" in harvest(set="project:aloft") & harvest(set="type:inproceedings") & harvest(set="project")
    assert "-sails" not in harvest(set="type:article")
    assert "sails-of-area" not in client.get("/oai", LIST).text
    undo(change_set.pk)
    assert news() - {"ropes"} == {"sails"}
    assert harvest(set="project:aloft") == {"sails"}


def test_an_undone_import_leaves_deleted_records(add_bibtex, news):
    add_bibtex("@misc{late, author = {Okoro, Benedek}, title = {Late Notes}}", "late.bib")
    assert news() == {"late"}
    undo(ChangeSet.objects.latest("id").pk)
    assert news() == {"-late"}


def test_work_on_a_hidden_paper_does_not_show(news):
    set_hidden([paper("notes").pk], True, None)
    news()
    edit(paper("notes"), note="Under review")
    delete_papers([paper("notes").pk], None)
    assert news() == set()


def test_what_shows_in_a_record_renews_its_datestamp(news):
    edit(paper("notes"), note="Loose indeed")
    assert news() == {"notes"}
    renamed = author("Grünewald")
    renamed.family, renamed.replaces_printed_name = "Lindqvist", True
    save_author(renamed, None)
    assert news() == {"kites", "kites-early", "knots"}
    change(paper("sails").venue, name="Wind Craft")
    assert news() == {"sails", "ropes"}
    change(Topic.objects.get(name="wind"), is_hidden=True)
    assert news() == {"kites", "sails"}
    change(Project.objects.get(), is_hidden=True)
    assert news() == {"sails"}
    set_hidden([paper("kites").pk], True, None)
    assert news() == {"-kites", "kites-early"}
    change(author("Marsland"), role="Head")
    change(Venue.objects.get(name="Wind Craft"), homepage="https://example.org/")
    assert news() == set()


def test_merging_authors_and_deleting_a_project_renew_datestamps(add_bibtex, news):
    add_bibtex("@misc{late, author = {Okorro, Ben}, title = {Late Notes}}", "late.bib")
    news()
    merge_authors(author("Okoro"), [author("Okorro")], None)
    assert news() == {"late"}
    delete_groupings([Project.objects.get()], None)
    assert news() == {"sails"}


def test_the_end_of_an_embargo_is_a_change(ask, news):
    file, tomorrow = ContentFile(b"%PDF-1.4", "a.pdf"), timezone.localdate() + timedelta(days=1)
    change(Attachment(paper=paper("ropes"), name="paper", file=file, embargo_until=tomorrow))
    news()
    assert ("format", "application/pdf") not in dublin_core(ask, "ropes")
    Attachment.objects.update(embargo_until=timezone.localdate())
    assert news() == {"ropes"}
    url = Attachment.objects.get().get_absolute_url()
    assert ("identifier", f"http://testserver{url}") in dublin_core(ask, "ropes")


def test_a_deleted_record_follows_its_project(ask, harvest, client):
    delete_papers([paper("sails").pk], None)
    heir = change(Project(slug="higher", name="Higher"))
    merge_tags(heir, [Project.objects.get(slug="aloft")], None)
    assert harvest(set="project:higher") == harvest(set="project:aloft") == {"-sails"}
    assert "project:higher" in client.get("/oai", LIST).text
    change(heir, is_hidden=True)
    assert harvest(set="project:higher") == set()
    assert "project" not in client.get("/oai", LIST).text + client.get("/oai?verb=ListSets").text


@pytest.mark.django_db(transaction=True)
def test_a_restore_tells_harvesters_of_all_that_it_takes_back(add_bibtex, news, harvest, settings, tmp_path):
    settings.BACKUP_DIR = tmp_path / "backups"
    call_command("backup", tmp_path / "backup.zip")
    add_bibtex("@book{late, author = {Okoro, Benedek}, title = {Late Notes}}", "late.bib")
    set_hidden([paper("secret").pk], False, None)
    delete_papers([paper("ropes").pk], None)
    assert news() == {"late", "secret", "-ropes"}
    call_command("restore", tmp_path / "backup.zip", "--force")
    assert news() == PUBLIC | {"-late", "-secret"}
    assert harvest(set="type:book") == {"atlas", "-late"}


@pytest.mark.parametrize(
    ("period", "is_within"),
    [
        ({"from": "2020-05-06", "until": "2020-05-06"}, True),
        ({"from": "2020-05-06T07:08:09Z", "until": "2020-05-06T07:08:09Z"}, True),
        ({"from": "0001-01-01", "until": "9999-12-31"}, True),
        ({"from": "2020-05-06T07:08:10Z"}, False),
        ({"until": "2020-05-06T07:08:08Z"}, False),
        ({"from": "2020-05-07"}, False),
        ({"until": "2020-05-05"}, False),
    ],
)
def test_a_period_includes_both_its_ends_in_utc(harvest, settings, period, is_within):
    settings.TIME_ZONE = "Pacific/Honolulu"
    assert harvest(**period) == (PUBLIC if is_within else set())


def test_a_token_survives_edits(ask, keys, add_bibtex, monkeypatch):
    monkeypatch.setattr(verbs, "PAGE_SIZE", 3)
    pages = [ask(**LIST, set="type", **{"from": "2020-01-01"})]
    first, second, _third = map(id_in, pages[0].iter(f"{OAI}header"))
    delete_papers([first], None)
    edit(Paper.objects.get(pk=second), note="Edited")
    edit(paper("notes"), note="Edited")
    add_bibtex("@misc{late, author = {Okoro, Benedek}, title = {Late Notes}}", "late.bib")
    while token := pages[-1].findtext(f".//{OAI}resumptionToken"):
        pages.append(ask(verb="ListRecords", resumptionToken=token))
    sent = [keys.get(id_in(header), "late") for page in pages for header in page.iter(f"{OAI}header")]
    assert sorted(sent) == sorted([*PUBLIC, "late"])
    assert pages[-1].find(f".//{OAI}resumptionToken").attrib == {"completeListSize": "8", "cursor": "6"}


def token(text):
    return "verb=ListRecords&resumptionToken=" + base64.urlsafe_b64encode(text.encode()).decode()


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("", "badVerb"),
        ("verb=identify", "badVerb"),
        ("verb=Identify&verb=Identify", "badVerb"),
        ("verb=Identify&%00=1", "badArgument"),
        ("verb=ListRecords", "badArgument"),
        ("verb=GetRecord&metadataPrefix=oai_dc", "badArgument"),
        ("verb=ListRecords&metadataPrefix=oai_dc&metadataPrefix=oai_dc", "badArgument"),
        ("verb=ListRecords&metadataPrefix=oai_dc&from=2020", "badArgument"),
        ("verb=ListRecords&metadataPrefix=oai_dc&from=2020-02-30", "badArgument"),
        ("verb=ListRecords&metadataPrefix=oai_dc&from=2021-01-01&until=2020-01-01", "badArgument"),
        ("verb=ListRecords&metadataPrefix=oai_dc&from=2020-01-01&until=2021-01-01T00:00:00Z", "badArgument"),
        ("verb=ListRecords&metadataPrefix=oai_dc&set=a+b", "badArgument"),
        ("verb=ListRecords&metadataPrefix=oai_dc&resumptionToken=a", "badArgument"),
        ("verb=ListRecords&metadataPrefix=marc21", "cannotDisseminateFormat"),
        ("verb=ListIdentifiers&metadataPrefix=oai_dc&set=nonsense", "noRecordsMatch"),
        ("verb=ListIdentifiers&metadataPrefix=oai_dc&set=project:nonsense", "noRecordsMatch"),
        ("verb=GetRecord&metadataPrefix=oai_dc&identifier=%22%3C%00", "idDoesNotExist"),
        ("verb=GetRecord&metadataPrefix=oai_dc&identifier=oai:testserver:papers/" + "9" * 30, "idDoesNotExist"),
        ("verb=ListSets&resumptionToken=a", "badResumptionToken"),
        ("verb=ListRecords&resumptionToken=junk", "badResumptionToken"),
        ("verb=ListRecords&resumptionToken=ü", "badResumptionToken"),
        (token('["", null, null, -1, 0]'), "badResumptionToken"),
        (token('["\\u0000"]'), "badResumptionToken"),
        (token('["", "0001-01-01T00:00:00+05:00"]'), "badResumptionToken"),
    ],
)
def test_errors(client, samples, query, code):
    response = client.get(f"/oai?{query}")
    root = ElementTree.fromstring(response.content)
    assert (response.status_code, [error.get("code") for error in root.iter(f"{OAI}error")]) == (200, [code])
    assert bool(root.find(f"{OAI}request").attrib) == (code not in ("badVerb", "badArgument"))


def test_an_empty_catalogue_identifies_itself_afresh_each_time(client, db):
    response = client.get("/oai?verb=Identify")
    assert "<adminEmail>pubshelf@localhost.invalid</adminEmail>" in response.text
    assert "no-store" in response["Cache-Control"] and "ETag" not in response
