"""A DOI's record, by content negotiation. doi.org redirects to Crossref, DataCite or another registry."""

from dataclasses import replace
from urllib.parse import quote

from catalog.formats import csl
from catalog.formats.contract import Reading

from .client import Client
from .contract import NotFoundError, WebPageError
from .replies import json_object

_CSL = "application/vnd.citationstyles.csl+json"


def fetch(client: Client, doi: str) -> Reading:
    # A "/../" in a DOI must not climb out of the resolver's path.
    path = quote(doi, safe="" if "/." in doi else "/")
    try:
        reply = client.get(f"{client.settings.doi_url.rstrip('/')}/{path}", headers={"Accept": _CSL})
    except NotFoundError as error:
        raise NotFoundError(
            f"No record was found for the DOI {doi}. Check it for typing mistakes. A new DOI can take some days, "
            "and some registries give no records: then import the publisher's BibTeX."
        ) from error
    except WebPageError as error:  # doi.org passes the request on to the landing page if the registry has no record.
        raise NotFoundError(
            f"The DOI {doi} leads to a web page, and its registry gives no record. Import the publisher's BibTeX."
        ) from error
    reading = csl.read_item({"DOI": doi} | json_object(reply, "the DOI's registry"))
    if reading.record and not reading.record.date:
        reading.messages.append("The DOI's registry gives no year for it.")
    return replace(reading, key=reading.key or doi)
