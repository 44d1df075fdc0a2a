"""The one HTTP client. Keep one for the whole process, since it remembers which hosts asked for a pause."""

import math
import re
import socket
import threading
import time
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import httpx

from catalog import __version__

from .contract import (
    BadRequestError,
    ConflictError,
    NotAllowedError,
    NotFoundError,
    PausedError,
    ServiceError,
    ServiceSettings,
    UnavailableError,
    WebPageError,
)
from .pacing import Pacer, announced_pause, budget_renewed_in, retry_after
from .url_guard import checked_addresses, port_of, web_url

_MAX_REDIRECTS = 10
_USUAL_PAUSE = 0.2
_WORTH_RETRYING = (408, 500, 502, 503, 504)
_WEB_PAGE = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*+(?:(?:<\?.*?\?>|<!--.*?-->)\s*+)*+<(?:!doctype\s+html|html|head|body|script|meta|title)\b",
    re.IGNORECASE | re.DOTALL,
)
_UPLOAD_INSTEAD = "Download the file in a browser, and upload it here."
_THROUGH_PROXY = " through the proxy in PUBSHELF_OUTGOING_PROXY"


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    headers: httpx.Headers
    data: bytes


@dataclass(frozen=True, slots=True)
class _Manners:
    """The arguments of `Client.get` that say how to pace a request."""

    pause: float
    throttled: int
    patience: float


class Client:
    """An HTTP client that paces and retries its requests, limits their time and size, and guards private hosts."""

    def __init__(self, settings: ServiceSettings, *, sleep: Callable[[float], None] = time.sleep) -> None:
        self.settings = settings
        self._sleep = sleep
        self._pacer = Pacer()
        contact = f"; mailto:{settings.contact}" if settings.contact.isascii() and settings.contact else ""
        self._headers = {
            "User-Agent": f"Pubshelf/{__version__} (a research group's publication catalogue{contact})",
            "Accept-Encoding": "gzip",
        }
        # The bare transport keeps no cookies and leaves redirects alone. Nor does it keep connections: they are made
        # by IP address, so a kept one could serve a host that its certificate was not checked for.
        self._transport = httpx.HTTPTransport(
            proxy=settings.proxy_url or None, limits=httpx.Limits(max_keepalive_connections=0)
        )

    def get(
        self,
        address: str,
        *,
        headers: Mapping[str, str],
        credentials: Mapping[str, str] | None = None,
        is_typed: bool = False,
        pause: float = _USUAL_PAUSE,
        throttled: int = 429,
        patience: float = math.inf,
    ) -> Reply:
        """Fetch a URL, and return a reply with data or 304 Not Modified. Raise ServiceError for a web page or a fault.

        A URL that a user typed (`is_typed`) must be public, as must every redirect to another server.
        `pause` is the time in seconds that the service wants between requests, and `throttled` is the status with
        which it asks for fewer. A wait of more than `patience` seconds raises PausedError. `credentials` are headers
        that no redirect takes to another server.
        """
        deadline = time.monotonic() + self.settings.deadline
        first = url = web_url(address)
        for _ in range(_MAX_REDIRECTS + 1):
            is_first_server = _server(url) == _server(first)
            sent = {**headers, **credentials} if credentials and is_first_server else headers
            is_configured = is_first_server and not is_typed
            reply = self._with_retries(url, sent, is_configured, _Manners(pause, throttled, patience), deadline)
            if reply.status not in (301, 302, 303, 307, 308) or "Location" not in reply.headers:
                _raise_unless_data(reply, url.host)
                return reply
            url = web_url(reply.headers["Location"], url)
        raise ServiceError(f"{first.host} redirects more than {_MAX_REDIRECTS} times. Check the address in a browser.")

    def _with_retries(
        self, url: httpx.URL, headers: Mapping[str, str], is_configured: bool, manners: _Manners, deadline: float
    ) -> Reply:
        hosts = [url.host] if is_configured else checked_addresses(url, self.settings.intranet_hosts)
        if self.settings.proxy_url:
            hosts = [url.host]  # The proxy makes the connection, and TLS through it needs the name.
        fault = "has asked for a pause"
        for attempt in range(self.settings.attempts):
            latest = min(deadline, time.monotonic() + manners.patience)
            turn = self._pacer.book(_server(url), manners.pause * self.settings.pace, latest)
            wait = turn - time.monotonic()
            if turn > latest:
                when = f"in {math.ceil(wait / 60)} min" if wait > 10 else "later"
                raise PausedError(f"{url.host} {fault}. Try again {when}.", wait)
            if wait > 0:
                self._sleep(wait)
            try:
                reply = self._first_reply(hosts, url, headers, deadline)
            except (httpx.RequestError, httpx.InvalidURL) as error:
                fault = _describe_failure(error) + (_THROUGH_PROXY if self.settings.proxy_url else "")
            else:
                self._pacer.hold(_server(url), announced_pause(reply.headers))
                is_throttled = reply.status in (429, manners.throttled)
                if not is_throttled and reply.status not in _WORTH_RETRYING:
                    return reply
                fault = f"is {'limiting requests' if is_throttled else 'in trouble'} (HTTP {reply.status})"
                self._pacer.hold(_server(url), retry_after(reply.headers))
                if is_throttled and (renewal := budget_renewed_in(reply.headers)):
                    fault = "takes no more requests until its budget for them is renewed"
                    self._pacer.hold(_server(url), renewal)
            self._pacer.hold(_server(url), 2**attempt * self.settings.pace)
        raise UnavailableError(f"{url.host} {fault}. Try again later.")

    def _first_reply(self, hosts: list[str], url: httpx.URL, headers: Mapping[str, str], deadline: float) -> Reply:
        for host in hosts[:-1]:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):  # Such as IPv6 on a network without it.
                return self._request(host, url, headers, deadline)
        return self._request(hosts[-1], url, headers, deadline)

    def _request(self, host: str, url: httpx.URL, headers: Mapping[str, str], deadline: float) -> Reply:
        timeout = httpx.Timeout(max(min(self.settings.timeout, deadline - time.monotonic()), 0.001))
        if url.userinfo:  # Such as the token for a private repository.
            headers = {
                **headers,
                "Authorization": f"Basic {b64encode(f'{url.username}:{url.password}'.encode()).decode()}",
            }
        with _cut_off_at(deadline) as trace:
            request = httpx.Request(
                "GET",
                url.copy_with(host=host),
                headers={"Host": url.netloc.decode(), **self._headers, **headers},
                extensions={"timeout": timeout.as_dict(), "trace": trace},
            )
            if not self.settings.proxy_url:  # A proxy's own certificate must not be checked against this name.
                request.extensions["sni_hostname"] = url.raw_host.decode()
            with closing(self._transport.handle_request(request)) as response:
                data = self._body(response, url.host) if response.is_success else b""
        return Reply(response.status_code, response.headers, data)

    def _body(self, response: httpx.Response, host: str) -> bytes:
        limit = self.settings.max_bytes
        too_large = ServiceError(f"The reply of {host} is larger than {limit / 2**20:g} MB. Import it in parts.")
        if int(response.headers.get("Content-Length", 0)) > limit:
            raise too_large
        # Only one layer of gzip bounds what a single chunk can unpack to.
        if response.headers.get("Content-Encoding", "").lower() not in ("", "identity", "gzip"):
            raise ServiceError(f"{host} compressed its reply in a way that was not asked for. {_UPLOAD_INSTEAD}")
        body = bytearray()
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > limit:
                raise too_large
        return bytes(body)


@contextmanager
def _cut_off_at(deadline: float) -> Iterator[Callable[[str, dict[str, Any]], None]]:
    """Yield a trace hook that shuts the socket at the deadline, since httpx's timeouts restart with each byte."""
    was_cut = threading.Event()

    def cut(connection: socket.socket) -> None:
        was_cut.set()
        with suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)

    def trace(event: str, details: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.complete":
            connection = stack.enter_context(details["return_value"].get_extra_info("socket").dup())
            timer = threading.Timer(deadline - time.monotonic(), cut, [connection])
            timer.start()
            stack.callback(timer.cancel)

    with ExitStack() as stack:
        try:
            yield trace
        except httpx.TransportError:
            if not was_cut.is_set():
                raise
    if was_cut.is_set():
        raise httpx.ReadTimeout("The deadline has passed.")


def _server(url: httpx.URL) -> str:
    return f"{url.host}:{port_of(url)}"


def _describe_failure(error: Exception) -> str:
    if isinstance(error, httpx.TimeoutException):
        return "did not answer in time"
    if isinstance(error, httpx.ProxyError):
        return f"could not be reached (HTTP {error})"
    if isinstance(error, httpx.ConnectError):
        return "has a certificate that cannot be trusted" if "CERTIFICATE" in str(error) else "could not be reached"
    return "sent a reply that was cut off or damaged"


def _raise_unless_data(reply: Reply, host: str) -> None:
    if reply.status in (404, 410):
        raise NotFoundError(f"{host} has nothing at that address (HTTP {reply.status}). Check it for typing mistakes.")
    if reply.status in (204, 406):
        raise NotFoundError(f"{host} has no data for it in a form that Pubshelf reads (HTTP {reply.status}).")
    if reply.status in (401, 403):
        raise NotAllowedError(f"{host} does not let Pubshelf in (HTTP {reply.status}). {_UPLOAD_INSTEAD}")
    if reply.status == 407:
        raise ServiceError(f"{host} could not be reached (HTTP 407){_THROUGH_PROXY}. Check its name and password.")
    if reply.status not in (200, 203, 304):
        kind = {400: BadRequestError, 409: ConflictError}.get(reply.status, ServiceError)
        raise kind(f"{host} refused the request (HTTP {reply.status}). Check the address in a browser.")
    if reply.status != 304 and not reply.data.strip():
        raise UnavailableError(f"{host} sent an empty reply. Try again later.")
    if _WEB_PAGE.match(reply.data, 0, 10_000):
        raise WebPageError(
            f"{host} sent a web page in place of data, perhaps a log-in or a check for robots. {_UPLOAD_INSTEAD}"
        )
