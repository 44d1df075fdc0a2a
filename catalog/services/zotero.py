"""The items of a Zotero group, library or collection, from version 3 of its API.

One request lists the version of every item, or says that the library is unchanged. Only new and changed items are
then fetched, page by page.
"""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import httpx

from catalog.formats import csl
from catalog.formats.contract import Reading

from .client import Client, Reply
from .contract import Harvest, NotAllowedError, NotFoundError, ServiceError, State, UnavailableError
from .replies import garbled, json_object, json_value, list_at, text_at, value_at
from .url_guard import web_url

PAGE_SIZE = 100

_API_HOST = "api.zotero.org"
_HOSTS = ("zotero.org", "www.zotero.org", _API_HOST)
_API_LIST = re.compile(r"/\w+/\w+(?:/collections/\w+|/publications)?(?:/items(?:/top)?)?/?")
_LIBRARY = re.compile(r"/(?:groups|users)/[0-9]{1,12}(?![^/])")
_COLLECTION = re.compile(r"/(?:collections|collectionKey)/([A-Z0-9]{8})(?![^/])")
_KEY = re.compile(r"(?P<before>[?&/\s]+)key=(?P<key>[^&#]*)(?P<more>&?)", re.IGNORECASE)
_FILTERS = ("tag", "q", "qmode", "itemType", "itemKey")
_NO_PUBLICATIONS = ("note", "attachment", "annotation")
_AUTHOR_ROLES = "author programmer inventor presenter artist cartographer director podcaster performer".split()
# Each CSL variable with the fields that hold it, which have other names in each type of item.
_VARIABLES = {
    "title": "title", "abstract": "abstractNote", "volume": "volume", "issue": "issue", "page": "pages",
    "container-title": "publicationTitle proceedingsTitle bookTitle encyclopediaTitle dictionaryTitle websiteTitle "
    "blogTitle",
    "event-title": "conferenceName meetingName", "collection-title": "series seriesTitle",
    "collection-number": "seriesNumber", "number": "reportNumber patentNumber archiveID number", "edition": "edition",
    "version": "versionNumber", "genre": "thesisType reportType presentationType manuscriptType",
    "publisher": "publisher university institution company repository", "publisher-place": "place",
    "language": "language", "DOI": "DOI", "PMID": "PMID", "ISBN": "ISBN", "ISSN": "ISSN", "URL": "url",
    "note": "extra", "citation-key": "citationKey",
}  # fmt: skip
_CITATION_KEY = re.compile(r"^Citation Key: *(\S+)", re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Library:
    """The part of a Zotero library that an address means."""

    path: str  # Of its items in the API.
    filters: list[tuple[str, str]]
    key: str = field(repr=False)


class _ChangedMeanwhileError(Exception):
    """Someone changed the library between two requests, so its pages may have shifted."""


def is_library(url: httpx.URL) -> bool:
    """Tell whether an address is meant as a list of Zotero's items. The API's export of one item is only a file."""
    return bool(_API_LIST.fullmatch(url.path)) if url.host == _API_HOST else url.host in _HOSTS


def with_key_in_query(address: str) -> str:
    """Return an address with Zotero's key as a parameter, however it was appended: `&key=`, or a second `?key=`."""
    url, found = web_url(address), _KEY.search(address)
    if not (found and url.host in _HOSTS) or "key" in url.params:
        return address
    rest = _KEY.sub(found["before"] if found["more"] else "", address, count=1)
    return str(web_url(rest).copy_set_param("key", found["key"].strip()))


def library_at(url: httpx.URL) -> Library:
    """Return what an address of Zotero's site or API means, or raise ServiceError."""
    if not (start := _LIBRARY.match(url.path)):
        raise ServiceError(
            "This Zotero address lacks the number of its group or user. Open the library at zotero.org, and copy an "
            "address such as https://www.zotero.org/groups/123456/name."
        )
    part = "/publications" if re.match(r"/users/\d+/publications\b", url.path) else ""
    if collection := _COLLECTION.search(url.path):
        part = f"/collections/{collection[1]}"
    filters = [(name, value) for name, value in url.params.multi_items() if name in _FILTERS]
    if tags := re.search(r"/tags/([^/]+)", url.path):  # The site puts the chosen tags into the path.
        filters += [("tag", tag) for tag in tags[1].split(",")]
    key = (url.params.get("key") or url.password or url.username).strip()
    if not re.fullmatch(r"[A-Za-z0-9]*", key):
        raise ServiceError("A Zotero key has only letters and digits. Copy it again.")
    return Library(f"{start[0]}{part}/items/top", filters, key)


def is_same_list(address: str, other: str) -> bool:
    """Tell whether two addresses mean the same items, as a group's page and its address in the API do."""
    try:
        return _description(library_at(web_url(address))) == _description(library_at(web_url(other)))
    except ServiceError:  # Release 1.0.0 stored such addresses unchecked.
        return False


def fetch(client: Client, address: str, state: State) -> Harvest:
    library = library_at(web_url(address))
    known = state if state.get("list") == _description(library) else {}
    try:
        for _ in range(client.settings.attempts):
            with suppress(_ChangedMeanwhileError):
                return _changes(client, library, known)
    except NotAllowedError as error:
        remedy = "If it is private, end its address with ?key= and a key that may read it, from"
        if library.key:
            remedy = "Check that its key is whole, and may read this library, at"
        raise ServiceError(
            f"Zotero does not let Pubshelf read this library. {remedy} zotero.org/settings/keys."
        ) from error
    except NotFoundError as error:
        raise NotFoundError("Zotero has no such group or collection. Copy its address again.") from error
    raise UnavailableError("The Zotero library kept changing while it was read. Try again later.")


def _description(library: Library) -> str:
    return str(httpx.URL(library.path, params=tuple(sorted(library.filters))))


def _changes(client: Client, library: Library, known: State) -> Harvest:
    reply = _get(client, library, {"format": "versions"}, known.get("version", ""))
    if reply.status == 304 and known:
        return Harvest([], known, _warnings(known["works"]))
    version, versions = reply.headers.get("Last-Modified-Version", ""), json_object(reply, "Zotero")
    if not all(re.fullmatch(r"[0-9]{1,12}", str(number)) for number in (version, *versions.values())):
        raise garbled("Zotero")
    changed = {key: int(number) for key, number in versions.items() if known.get("works", {}).get(key) != number}
    items = _items_since(client, library, max(min(changed.values()) - 1, 0), version) if changed else {}
    if not changed.keys() <= items.keys():
        raise garbled("Zotero")
    readings = [
        _reading(items[key]) for key in changed if text_at(items[key], "data", "itemType") not in _NO_PUBLICATIONS
    ]
    return Harvest(
        readings, {"list": _description(library), "version": version, "works": versions}, _warnings(versions)
    )


def _warnings(versions: State) -> list[str]:
    return [] if versions else ["Zotero lists no item here. A collection does not include its subcollections."]


def _items_since(client: Client, library: Library, since: int, version: str) -> dict[str, Any]:
    """Return the items that changed after a version of the library, by their keys."""
    items: dict[str, Any] = {}
    while True:
        # The address of the next page is not taken from the reply, so the key goes to no other server.
        query = {"since": since, "sort": "dateAdded", "limit": PAGE_SIZE, "start": len(items)}
        reply = _get(client, library, query)
        page, count = json_value(reply, "Zotero"), len(items)
        if not isinstance(page, list):
            raise garbled("Zotero")
        if reply.headers.get("Last-Modified-Version") != version:
            raise _ChangedMeanwhileError
        items |= {text_at(item, "key"): item for item in page}
        if len(items) == count or 'rel="next"' not in reply.headers.get("Link", ""):
            return items


def _get(client: Client, library: Library, query: dict[str, Any], known_version: str = "") -> Reply:
    url = httpx.URL(client.settings.zotero_url.rstrip("/") + library.path, params=(*library.filters, *query.items()))
    condition = {"If-Modified-Since-Version": known_version} if known_version else {}
    credentials = {"Zotero-API-Key": library.key} if library.key else None
    return client.get(str(url), headers={"Zotero-API-Version": "3", **condition}, credentials=credentials)


def _reading(item: Any) -> Reading:
    reading = csl.read_item(_as_csl(item))
    reading.key, reading.text = text_at(item, "key"), json.dumps(value_at(item, "data"))
    return reading


def _as_csl(item: Any) -> dict[str, Any]:
    data = value_at(item, "data")
    texts = {
        variable: next(filter(None, (text_at(data, name) for name in names.split())), "")
        for variable, names in _VARIABLES.items()
    }
    if in_extra := _CITATION_KEY.search(texts["note"]):
        texts["citation-key"] = texts["citation-key"] or in_extra[1]
    creators = list_at(data, "creators")
    return texts | {
        "type": text_at(data, "itemType"),
        "author": [_name(each) for each in creators if text_at(each, "creatorType") in _AUTHOR_ROLES],
        "editor": [_name(each) for each in creators if text_at(each, "creatorType") == "editor"],
        # Zotero writes 00 for an unknown month or day. What it cannot parse may be a status, such as "in press".
        "issued": re.sub(r"(?:-00)+$", "", text_at(item, "meta", "parsedDate")) or text_at(data, "date"),
        # A tag of type 1 came with a publisher's record, and nobody in the group chose it.
        "categories": [text_at(tag, "tag") for tag in list_at(data, "tags") if text_at(tag, "type") != "1"],
    }


def _name(creator: Any) -> dict[str, str] | str:
    if whole := text_at(creator, "name"):
        return {"literal": whole}
    family, given = text_at(creator, "lastName"), text_at(creator, "firstName")
    return {"family": family, "given": given} if given else family  # Imports leave whole names in `lastName`.
