"""What a service module takes and gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from catalog.bibliography.limits import MAX_IMPORT_BYTES
from catalog.formats.contract import Reading

State = Mapping[str, Any]


class ServiceError(Exception):
    """The message tells the editor what happened and what to do."""


class NotFoundError(ServiceError):
    """The service works, and does not have what was asked for."""


class BadRequestError(ServiceError):
    """The service finds fault with what was asked."""


class UnavailableError(ServiceError):
    """The service is down, slow or overloaded, so asking later may help."""


@dataclass(frozen=True, slots=True, kw_only=True)
class ServiceSettings:
    # The administrator sets these, so they may be private addresses, such as a mirror's.
    doi_url: str = "https://doi.org"
    arxiv_url: str = "https://export.arxiv.org"
    orcid_url: str = "https://pub.orcid.org"
    dblp_url: str = "https://dblp.org"
    proxy_url: str = ""

    contact: str = ""  # An e-mail address for the User-Agent, which selects Crossref's polite pool.
    intranet_hosts: tuple[str, ...] = ()  # As `host` or `host:port`: where typed URLs may lead though not public.
    timeout: float = 20  # Seconds of silence.
    deadline: float = 120  # Seconds for one fetch, with its redirects, waits and retries.
    attempts: int = 3
    max_bytes: int = MAX_IMPORT_BYTES
    pace: float = 1  # Scales the pauses that the services ask for. 0 suits a mirror or a mock.


@dataclass(frozen=True, slots=True)
class Harvest:
    """One check of a followed source. Whatever is left out of `readings` has not changed since the given state."""

    readings: list[Reading]
    state: State  # Can be stored as JSON. Pass it to the next check, or pass an empty one to get everything.
    warnings: list[str] = field(default_factory=list)
