"""A DOI's record, by content negotiation. doi.org redirects to Crossref, DataCite or another registry."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from catalog.formats import csl
from catalog.formats.contract import Reading

from . import crossref
from .client import Client
from .contract import NotFoundError, WebPageError
from .replies import doi_path, json_object, list_at, text_at

_CSL = "application/vnd.citationstyles.csl+json"
_IN_A_BOOK = ("book-chapter", "book-section", "book-part", "chapter", "proceedings-article", "paper-conference")


def fetch(client: Client, doi: str) -> Reading:
    try:
        reply = client.get(f"{client.settings.doi_url.rstrip('/')}/{doi_path(doi)}", headers={"Accept": _CSL})
    except NotFoundError as error:
        raise NotFoundError(
            f"No record was found for the DOI {doi}. Check it for typing mistakes. A new DOI can take some days, "
            "and some registries give no records: then import the publisher's BibTeX."
        ) from error
    except WebPageError as error:  # doi.org passes the request on to the landing page if the registry has no record.
        raise NotFoundError(
            f"The DOI {doi} leads to a web page, and its registry gives no record. Import the publisher's BibTeX."
        ) from error
    item = {"DOI": doi} | json_object(reply, "the DOI's registry")
    if text_at(item, "source").lower() == "crossref" and item.get("type") in _IN_A_BOOK:
        # Here Crossref gives only the first container title, which may be the series in place of the book.
        with suppress(NotFoundError):
            item = crossref.item_of(client, doi)
    reading = csl.read_item(_with_people_as_text(item))
    if reading.record and not reading.record.date:
        reading.messages.append("The DOI's registry gives no year for it.")
    return replace(reading, key=reading.key or doi)


def _with_people_as_text(item: dict[str, Any]) -> dict[str, Any]:
    """Return the item with each `literal` name as text to be parsed, since mEDRA gives all people in that way.

    DataCite, whose items alone have an `id`, means an organisation by it.
    """
    if "id" in item:
        return item
    roles = (role for role in ("author", "editor") if list_at(item, role))
    return item | {role: [text_at(name, "literal") or name for name in item[role]] for role in roles}
