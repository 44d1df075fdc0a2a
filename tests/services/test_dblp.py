import pytest

from catalog.services import dblp
from catalog.services.client import Client
from catalog.services.contract import NotFoundError, ServiceError
from tests.services.mock_server import BOT_CHALLENGE, Answer, dblp_person, dblp_record, dblp_xml_record
from tests.services.test_sources import stored, titles


@pytest.fixture
def mirror(server):
    return Client(server.settings(dblp_url=f"{server.url}/dblp"))


@pytest.mark.parametrize("person", ["12/345-1", "https://dblp.org/pid/12/345-1.html?view=bibtex"])
def test_a_persons_papers_come_with_their_authors_in_order(server, http, person):
    authors = ("Ilka Marsland 0001", *(f"Hugh Drummelow{letter}" for letter in "kjihgfedcba"))
    server.serve_dblp("12/345-1", [dblp_record("journals/sn/Marsland22", "Thaw Sensors", authors, doi="10.5555/thaw")])
    (record,) = [reading.record for reading in dblp.fetch(http, person, {}).readings]
    assert (str(record.title), record.doi, record.dblp_key) == (
        "Thaw Sensors",
        "10.5555/thaw",
        "journals/sn/Marsland22",
    )
    assert [name.family for name in record.authors] == ["Marsland", *(name.split()[1] for name in authors[1:])]
    assert (record.authors.names[0].dblp_pid, record.extras) == ("12/345-1", {})


@pytest.mark.parametrize(("count", "requests"), [(7, 3), (6, 3), (2, 1)])
def test_a_long_list_comes_in_pages(server, http, monkeypatch, count, requests):
    monkeypatch.setattr(dblp, "PAGE_SIZE", 3)
    server.serve_dblp("12/345", [dblp_record(f"journals/sn/M{n}", f"Paper {n}") for n in range(count)])
    harvest = dblp.fetch(http, "12/345", {})
    assert (titles(harvest), len(server.requests)) == ([f"Paper {n}" for n in range(count)], requests)
    assert {str(reading.record.authors) for reading in harvest.readings} == {"Ilka Marsland"}


def test_only_the_persons_own_papers_and_volumes_come(server, http):
    volume = """<https://dblp.org/rec/conf/ice/2021> a dblp:Editorship; dblp:bibtexType bibtex:Proceedings;
        dblp:title "Ice 2021."; dblp:editedBy <PERSON>; dblp:hasSignature [a dblp:EditorSignature;
        dblp:signatureDblpName "Ilka Marsland"; dblp:signatureCreator <PERSON>; dblp:signatureOrdinal 1] ."""
    others = dblp_record("journals/sn/O22", "Rime").replace("<PERSON>", "<https://dblp.org/pid/99/9>")
    server.serve_dblp("12/345", [volume, others, dblp_record("journals/sn/M22", "Thaw", more="a dblp:Withdrawn; ")])
    edited, withdrawn = (reading.record for reading in dblp.fetch(http, "12/345", {}).readings)
    assert (edited.type, str(edited.editors), withdrawn.status) == ("proceedings", "Ilka Marsland", "retracted")


def test_a_paper_that_came_from_the_xml_is_no_news(server, http, mirror):
    contents = "dblp:listedOnTocPage <https://dblp.org/db/journals/sn/sn3>; "
    server.serve_dblp("12/345", [dblp_record("journals/sn/M22", "Thaw", doi="10.5555/thaw", more=contents)])
    xml = dblp_xml_record("journals/sn/M22", "Thaw", doi="10.5555/thaw").replace("<author>", '<author pid="12/345">')
    xml = xml.replace("</article>", "<url>db/journals/sn/sn3.html#M22</url></article>")
    server.serve_file("/dblp/pid/12/345.xml", dblp_person("12/345", [xml]))
    now, before = (dblp.fetch(client, "12/345", {}).readings[0].record for client in (http, mirror))
    assert now == before


def test_a_person_without_papers_differs_from_an_unknown_one(server, http):
    server.serve_dblp("12/345", [])
    assert "no publication" in dblp.fetch(http, "12/345", {}).warnings[0]
    with pytest.raises(NotFoundError, match="no person 12/999"):
        dblp.fetch(http, "12/999", {})


def test_a_pid_of_several_people_is_warned_of(server, http):
    server.serve_dblp("12/345", [dblp_record("journals/sn/A22", "Thaw")], kind="AmbiguousCreator")
    assert "several people" in dblp.fetch(http, "12/345", {}).warnings[0]


def test_a_check_for_robots_is_reported_and_not_asked_again(server, http):
    server.on("/dblp_sparql/sparql", Answer(BOT_CHALLENGE))
    with pytest.raises(ServiceError, match="check for robots"):
        dblp.fetch(http, "12/345", {})
    assert len(server.requests) == 1


def test_a_mirror_gives_a_persons_papers_and_then_nothing(server, mirror):
    page = dblp_person("12/345", [dblp_xml_record("journals/sn/A22", "Thaw")])
    server.serve_file("/dblp/pid/12/345.xml", page.replace("<person ", '<person publtype="disambiguation" ', 1))
    first = dblp.fetch(mirror, "12/345", {})
    second = dblp.fetch(mirror, "12/345", stored(first))
    assert (titles(first), titles(second)) == (["Thaw"], [])
    assert "several people" in first.warnings[0] and second.warnings == first.warnings


def test_a_mirrors_cut_off_reply_is_an_error(server, mirror):
    page = dblp_person("12/345", [dblp_xml_record("journals/sn/A22", "Thaw")])
    server.on("/dblp/pid/12/345.xml", Answer(page.removesuffix("</dblpperson>")))
    with pytest.raises(ServiceError, match="cut off"):
        dblp.fetch(mirror, "12/345", {})
