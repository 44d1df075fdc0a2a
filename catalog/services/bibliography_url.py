"""A bibliography file on the web, in any format that can be imported."""

import re
from contextlib import suppress
from functools import partial

import httpx

from catalog.formats.contract import Reading
from catalog.formats.reading import InputFile, read_files

from . import gitlab
from .client import Client
from .contract import Harvest, NotFoundError, ServiceError, State
from .replies import harvest_file
from .url_guard import web_url

_PAUSE = 1
_ACCEPT = "application/x-bibtex, text/plain;q=0.9, */*;q=0.8"
_FILE_PAGE = re.compile(r"^(https://github\.com/[^/]+/[^/]+|https?://[^?#]+?/-)/blob/")
_BIBSONOMY_LIST = re.compile(r"/(?:bib|endnote|csl|swrc|layout/[\w-]+)/(?:group|user|tag|author|search|cv)/")
_BIBSONOMY_DEFAULT_ITEMS = 20
_BIBSONOMY_MAX_ITEMS = 1000


def raw_file_url(address: str) -> str:
    """Return the raw file's URL for a GitHub or GitLab page about a file, and any other URL as it is."""
    return _FILE_PAGE.sub(r"\1/raw/", address.strip())


def fetch(client: Client, address: str, state: State) -> Harvest:
    url = web_url(raw_file_url(address))
    harvest = partial(
        harvest_file, client, state=state, read=partial(_read, url), accept=_ACCEPT, is_typed=True, pause=_PAUSE
    )
    if not (token := gitlab.token_in(url)):
        return harvest(str(url))
    for api_url in gitlab.api_urls(url):
        with suppress(NotFoundError):
            return harvest(api_url, credentials={"PRIVATE-TOKEN": token})
    raise NotFoundError(
        f"{url.host} has no such file, or the token may not read it. Check the address, and that the token has the "
        "scope read_repository."
    )


def _read(url: httpx.URL, data: bytes) -> tuple[list[Reading], list[str]]:
    (file,) = read_files([InputFile(url.path.rpartition("/")[2], data)])
    if not any(reading.record for reading in file.readings):
        cause = next((message for reading in file.readings for message in reading.messages), "It has no entries.")
        raise ServiceError(f"Nothing could be read from the file at {url.host}. {cause}")
    return file.readings, [*file.notes, *_cut_short(url, len(file.readings))]


def _cut_short(url: httpx.URL, count: int) -> list[str]:
    """Return a warning if a BibSonomy or PUMA list is exactly full, since they give no sign that it goes on."""
    items = url.params.get("items", "")
    limit = min(int(items), _BIBSONOMY_MAX_ITEMS) if re.fullmatch(r"[0-9]{1,9}", items) else _BIBSONOMY_DEFAULT_ITEMS
    if count != limit or not _BIBSONOMY_LIST.search(url.path):
        return []
    remedy = f"Put items={_BIBSONOMY_MAX_ITEMS} in the address's query"
    if limit == _BIBSONOMY_MAX_ITEMS:
        remedy = "Follow it in parts, such as by tag"
    return [
        f"BibSonomy and PUMA stop at {limit:,} items here, and the reply is full, so papers may be missing. {remedy}."
    ]
