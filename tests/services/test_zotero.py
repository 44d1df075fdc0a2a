import json

import httpx
import pytest

from catalog.services import zotero
from catalog.services.client import Client
from catalog.services.contract import ServiceError, UnavailableError
from tests.services.mock_libraries import zotero_item, zotero_library
from tests.services.mock_server import Answer
from tests.services.test_sources import stored, titles

GROUP, ITEMS = "https://www.zotero.org/groups/77/ice_lab/library", "/zotero/groups/77/items/top"


def many(count):
    return [zotero_item(f"K{number:07}", f"Paper {number}") for number in range(count)]


def read(server, http, item):
    server.on(ITEMS, zotero_library([item]))
    return zotero.fetch(http, GROUP, {}).readings[0].record


@pytest.mark.parametrize(
    ("address", "path", "filters"),
    [
        (GROUP, "/groups/77/items/top", []),
        (
            "https://www.zotero.org/groups/77/ice_lab/collections/AB12CD34/items/ZZZZZZZZ/collection",
            "/groups/77/collections/AB12CD34/items/top",
            [],
        ),
        (
            "https://www.zotero.org/groups/77/ice_lab/tags/ours,peer%20reviewed/library",
            "/groups/77/items/top",
            [("tag", "ours"), ("tag", "peer reviewed")],
        ),
        (
            "https://api.zotero.org/groups/77/items?format=bibtex&limit=5&tag=ours&key=k",
            "/groups/77/items/top",
            [("tag", "ours")],
        ),
        ("https://api.zotero.org/users/5/publications/items", "/users/5/publications/items/top", []),
    ],
)
def test_an_address_of_the_site_or_the_api_names_a_list(address, path, filters):
    library = zotero.library_at(httpx.URL(address))
    assert (library.path, library.filters) == (path, filters)


def test_all_pages_are_read_and_then_only_what_has_changed(server, http):
    items = many(230)
    server.on(ITEMS, zotero_library(items))
    first = zotero.fetch(http, GROUP, {})
    assert (len(set(titles(first))), len(server.requests)) == (230, 4)
    assert server.requests[0].headers["Zotero-API-Version"] == "3"

    second = zotero.fetch(http, GROUP, stored(first))
    assert (second.readings, second.state, len(server.requests)) == ([], first.state, 5)

    server.on(ITEMS, zotero_library([*items[2:], zotero_item("K0000001", "Corrected", version=9)]))
    third = zotero.fetch(http, GROUP, stored(second))
    assert (titles(third), len(third.state["works"]), len(server.requests)) == (["Corrected"], 229, 7)


def test_a_library_that_changes_between_pages_is_read_again(server, http):
    before, after = zotero_library(many(150)), zotero_library(many(150)[1:], version=2)
    server.on(ITEMS, before, before, after)
    assert titles(zotero.fetch(http, GROUP, {})) == [f"Paper {number}" for number in range(1, 150)]


def test_a_missing_page_is_an_error_and_not_a_shorter_list(server, http):
    library = zotero_library(many(150))
    server.on(ITEMS, library, library, Answer([], headers={"Last-Modified-Version": 1}))
    with pytest.raises(UnavailableError, match="cut off"):
        zotero.fetch(http, GROUP, {})


def test_backoff_is_obeyed_although_the_reply_is_good(server):
    library, waits = zotero_library(many(1)), []
    server.on(ITEMS, Answer({"K0000000": 1}, headers={"Last-Modified-Version": 1, "Backoff": 30}), library)
    assert titles(zotero.fetch(Client(server.settings(), sleep=waits.append), GROUP, {})) == ["Paper 0"]
    assert waits == [pytest.approx(30, abs=2)]


def test_the_key_goes_in_a_header_and_not_into_the_state(server, http):
    server.on(ITEMS, zotero_library(many(1), key="Sesame42"))
    harvest = zotero.fetch(http, f"{GROUP}?key=Sesame42", {})
    assert titles(harvest) and "Sesame" not in json.dumps([harvest.state, *(each.target for each in server.requests)])
    with pytest.raises(ServiceError, match=r"private, end its address with \?key="):
        zotero.fetch(http, GROUP, {})


def test_notes_and_attachments_are_no_papers(server, http):
    others = [zotero_item(kind.upper(), "Scan", itemType=kind) for kind in ("note", "attachment")]
    server.on(ITEMS, zotero_library([*others, *many(1)]))
    assert titles(zotero.fetch(http, GROUP, {})) == ["Paper 0"]


def test_an_item_gives_its_people_date_tags_and_extra(server, http):
    creators = [
        {"creatorType": "author", "firstName": "", "lastName": "Hugh Drummelow"},
        {"creatorType": "author", "name": "Ice Lab"},
        {"creatorType": "translator", "firstName": "Oda", "lastName": "Wintermute"},
        {"creatorType": "editor", "firstName": "Ilka", "lastName": "Marsland"},
    ]
    more = {
        "itemType": "conferencePaper",
        "publicationTitle": "",
        "proceedingsTitle": "Proceedings of Ice 93",
        "tags": [{"tag": "Frost"}, {"tag": "Automatic", "type": 1}],
        "extra": "DOI: 10.5555/thaw\nCitation Key: drummelow93\nAsk Hugh for the slides",
    }
    record = read(
        server, http, zotero_item("AAAAAAAA", "Thaw in <i>Picea</i>", date="1993-00-00", creators=creators, **more)
    )
    assert [(name.family, name.is_organisation) for name in record.authors] == [("Drummelow", False), ("Ice Lab", True)]
    assert (record.type, record.container, str(record.editors)) == (
        "inproceedings",
        "Proceedings of Ice 93",
        "Ilka Marsland",
    )
    assert (record.date.parts, record.keywords, record.doi, record.key) == (
        (1993,),
        ("Frost",),
        "10.5555/thaw",
        "drummelow93",
    )
    assert record.title.is_formatted and not record.note


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (
            {"itemType": "thesis", "thesisType": "Ph.D.", "university": "Tarn"},
            {"type": "phdthesis", "institution": "Tarn"},
        ),
        ({"itemType": "report", "reportNumber": "7", "institution": "Tarn"}, {"number": "7", "institution": "Tarn"}),
        (
            {"itemType": "preprint", "repository": "arXiv", "archiveID": "arXiv:2203.01234"},
            {"type": "preprint", "arxiv": "2203.01234"},
        ),
        ({"itemType": "computerProgram", "versionNumber": "2.1"}, {"type": "software", "version": "2.1"}),
    ],
)
def test_each_type_has_its_own_fields(server, http, fields, expected):
    record = read(server, http, zotero_item("AAAAAAAA", "Thaw", publicationTitle="", **fields))
    assert {name: getattr(record, name) for name in expected} == expected
