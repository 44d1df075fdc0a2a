"""The settings, results and errors that the service modules share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from catalog.bibliography.limits import MAX_IMPORT_BYTES
from catalog.formats.contract import Reading

State = Mapping[str, Any]


class ServiceError(Exception):
    """A request to a service failed. The message tells the editor what happened and what to do."""


class NotFoundError(ServiceError):
    """The service works, and does not have what was asked for."""


class BadRequestError(ServiceError):
    """The service rejected the request as malformed."""


class NotAllowedError(ServiceError):
    """The service wants a key, or does not accept the one that it got."""


class ConflictError(ServiceError):
    """The service has what was asked for, in a state in which it cannot be read."""


class WebPageError(ServiceError):
    """The service sent a page for people in place of data."""


class UnavailableError(ServiceError):
    """The service is down, slow or overloaded, so asking later may help."""


class PausedError(UnavailableError):
    """The service may not be asked for longer than the caller will wait."""

    def __init__(self, message: str, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds


@dataclass(frozen=True, slots=True, kw_only=True)
class ServiceSettings:
    # The administrator sets these, so they may be private addresses, such as a mirror's.
    doi_url: str = "https://doi.org"
    arxiv_url: str = "https://export.arxiv.org"
    orcid_url: str = "https://pub.orcid.org"
    crossref_url: str = "https://api.crossref.org"
    openalex_url: str = "https://api.openalex.org"
    zotero_url: str = "https://api.zotero.org"
    dblp_sparql_url: str = "https://sparql.dblp.org"
    dblp_url: str = ""  # A mirror of dblp's XML files, which is then asked in place of the SPARQL service.
    proxy_url: str = ""

    openalex_key: str = field(default="", repr=False)
    contact: str = ""  # An e-mail address for the User-Agent, which selects Crossref's polite pool.
    intranet_hosts: tuple[str, ...] = ()  # Private hosts that typed URLs may reach, as `host` or `host:port`.
    timeout: float = 20  # Seconds of silence.
    deadline: float = 120  # Seconds for one fetch, with its redirects, waits and retries.
    attempts: int = 3
    max_bytes: int = MAX_IMPORT_BYTES
    pace: float = 1  # Scales the pauses that the services ask for. 0 suits a mirror or a mock.


@dataclass(frozen=True, slots=True)
class Harvest:
    """The result of checking a followed source. What `readings` omits has not changed since the given state."""

    readings: list[Reading]
    state: State  # Can be stored as JSON. Pass it to the next check, or pass an empty one to get everything.
    warnings: list[str] = field(default_factory=list)
