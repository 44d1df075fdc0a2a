"""The guard that keeps a typed URL, or a redirect, from reaching this machine or its private network."""

import socket
from collections.abc import Collection
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx

from .contract import ServiceError, UnavailableError

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Not reachable from the internet, although some versions of `ipaddress` call them global.
_SPECIAL = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20")))


def web_url(text: str, base: httpx.URL | None = None) -> httpx.URL:
    """Parse a URL, relative to `base` if given. Raise ServiceError unless it is a complete http or https URL."""
    refusal = ServiceError(f"“{text[:80]}” is not a web address. It must start with https:// or http://.")
    try:
        url = base.join(text) if base else httpx.URL(text.strip())
        if url.scheme not in ("http", "https") or not url.host or not 0 < port_of(url) < 2**16:
            raise refusal
    except (httpx.InvalidURL, ValueError) as error:
        raise refusal from error
    return url


def port_of(url: httpx.URL) -> int:
    return url.port or (443 if url.scheme == "https" else 80)


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in _NAT64:
            return is_public(IPv4Address(int(address) & 0xFFFFFFFF))
        if address not in _GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in network for network in _SPECIAL)


def checked_addresses(url: httpx.URL, intranet_hosts: Collection[str]) -> list[str]:
    """Return the host's IP addresses. Raise ServiceError if one is private and the host is not an intranet host.

    Connect to these and not to the name, which could resolve differently a moment later.
    """
    try:
        found = socket.getaddrinfo(url.raw_host.decode(), port_of(url), type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise UnavailableError(f"No server named {url.host} was found. Check the address and the network.") from error
    addresses = list(dict.fromkeys(str(socket_address[0]) for *_, socket_address in found))
    allowed = {host.strip().lower() for host in intranet_hosts} & {url.host, f"{url.host}:{port_of(url)}"}
    if not allowed and not all(is_public(ip_address(address)) for address in addresses):
        raise ServiceError(
            f"{url.host} is not a public address, so it was not contacted. "
            "If it is a server of your intranet, the administrator can add it to the allowed intranet hosts."
        )
    return addresses
