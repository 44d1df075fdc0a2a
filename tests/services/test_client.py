import gzip
import shutil
import socket
import ssl
import subprocess
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from ipaddress import ip_address

import pytest

from catalog.services.client import Client
from catalog.services.contract import NotFoundError, ServiceError, UnavailableError
from catalog.services.url_guard import is_public, web_url
from tests.services.mock_server import BOT_CHALLENGE, Answer, MockServer


def get(client, url, **options):
    return client.get(url, headers={}, **options).data


def test_says_who_it_is(server):
    get(Client(server.settings(contact="lab@example.org")), server.on("/a", Answer("data")))
    agent = server.requests[0].headers["User-Agent"]
    assert agent.startswith("Pubshelf/") and "mailto:lab@example.org" in agent


@pytest.mark.parametrize(
    ("answer", "kind", "words", "requests"),
    [
        (Answer(status=404), NotFoundError, "HTTP 404", 1),
        (Answer(status=403), ServiceError, "upload it", 1),
        (Answer(status=418), ServiceError, "HTTP 418", 1),
        (Answer(status=429), UnavailableError, "limiting requests", 3),
        (Answer(status=503), UnavailableError, "HTTP 503", 3),
        (Answer(" \n"), UnavailableError, "empty reply", 1),
        (Answer(BOT_CHALLENGE), ServiceError, "check for robots.*upload it", 1),
        (Answer("half", headers={"Content-Length": 99}), UnavailableError, "cut off", 3),
        (Answer("not gzip", headers={"Content-Encoding": "gzip"}), UnavailableError, "damaged", 3),
        (Answer("x", headers={"Content-Encoding": "gzip, gzip"}), ServiceError, "not asked for", 1),
        (Answer("x" * 2000), ServiceError, "larger than", 1),
        (Answer("x" * 2000, headers={"Content-Length": None}), ServiceError, "larger than", 1),
        (Answer(gzip.compress(b"x" * 2000), headers={"Content-Encoding": "gzip"}), ServiceError, "larger than", 1),
        (Answer(status=302, headers={"Location": "/a"}), ServiceError, "redirects more than", 11),
        (Answer(status=302, headers={"Location": "gopher:hole"}), ServiceError, "not a web address", 1),
    ],
)
def test_a_failure_says_what_happened(server, answer, kind, words, requests):
    with pytest.raises(kind, match=words):
        get(Client(server.settings(max_bytes=1000)), server.on("/a", answer))
    assert len(server.requests) == requests


def test_silence_times_out(server):
    with pytest.raises(UnavailableError, match="did not answer in time"):
        get(Client(server.settings(timeout=0.05)), server.on("/a", Answer("late", delay=30)))


@pytest.mark.parametrize("headers", [{}, {"Content-Length": None}])
def test_a_dripping_reply_meets_the_deadline_and_is_not_taken_for_whole(server, headers):
    with pytest.raises(UnavailableError, match="did not answer in time"):
        get(Client(server.settings(deadline=0.3)), server.on("/a", Answer("x" * 500, headers=headers, drip=0.02)))


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(server, as_date):
    waits = []
    when = format_datetime(datetime.now(UTC) + timedelta(seconds=40), usegmt=True) if as_date else 40
    url = server.on("/a", Answer(status=429, headers={"Retry-After": when}), Answer("data"))
    assert get(Client(server.settings(), sleep=waits.append), url) == b"data"
    assert waits == [pytest.approx(40, abs=5)]


def test_a_long_retry_after_is_reported_and_remembered(server, http):
    url = server.on("/a", Answer(status=503, headers={"Retry-After": 3600}))
    for _ in range(2):
        with pytest.raises(UnavailableError, match="in 60 min"):
            get(http, url)
    assert len(server.requests) == 1


def test_requests_are_paced_for_each_host(server):
    waits = []
    client = Client(server.settings(pace=1), sleep=waits.append)
    with MockServer() as other:
        for mock in (server, other, server):
            get(client, mock.on("/a", Answer("data")), pause=30)
    assert waits == [pytest.approx(30, abs=5)]


def test_an_announced_rate_limit_slows_requests(server):
    waits = []
    client = Client(server.settings(), sleep=waits.append)
    url = server.on("/a", Answer("data", headers={"X-Rate-Limit-Limit": 2, "X-Rate-Limit-Interval": "60s"}))
    get(client, url)
    get(client, url)
    assert waits == [pytest.approx(30, abs=5)]


def test_a_proxy_is_asked_by_name(server):
    with MockServer() as proxy:
        proxy.on("/a", Answer("through"))
        assert get(Client(server.settings(proxy_url=proxy.url)), f"{server.url}/a", is_typed=True) == b"through"
    assert server.requests == []


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_a_proxy_shows_a_certificate_for_its_own_name(server, tmp_path, monkeypatch):
    make = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=proxy -addext"
    subprocess.run([*make.split(), "subjectAltName=IP:127.0.0.1"], cwd=tmp_path, check=True, capture_output=True)
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert"))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    with MockServer(tls) as proxy:
        proxy.on("/a", Answer("through"))
        address = f"{server.url}/a".replace("127.0.0.1", "localhost")
        assert get(Client(server.settings(proxy_url=proxy.url)), address) == b"through"


def test_a_proxy_that_refuses_or_is_down_is_named(server):
    with MockServer() as proxy:
        proxy.on("/a", Answer(status=407))
        with pytest.raises(ServiceError, match=r"HTTP 407.*PUBSHELF_OUTGOING_PROXY"):
            get(Client(server.settings(proxy_url=proxy.url)), f"{server.url}/a")
    with pytest.raises(UnavailableError, match="could not be reached through the proxy"):
        get(Client(server.settings(proxy_url=proxy.url)), f"{server.url}/a")


@pytest.mark.parametrize(
    "address",
    "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 192.0.0.8 255.255.255.255 "
    "::1 :: fe80::1 fc00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::127.0.0.1 64:ff9b::a00:1 2002:7f00:1::".split(),
)
def test_addresses_that_are_not_public(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize("address", ["93.184.216.34", "2a00:1:2::3", "::ffff:93.184.216.34", "64:ff9b::5db8:d822"])
def test_public_addresses(address):
    assert is_public(ip_address(address))


@pytest.mark.parametrize(
    "text", ["", "lab.bib", "file:///lab.bib", "ftp://example.org/a", "http://", "http://a:99999/"]
)
def test_only_web_addresses_are_accepted(text):
    with pytest.raises(ServiceError, match="not a web address"):
        web_url(text)


@pytest.mark.parametrize("spelling", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_a_typed_url_may_not_lead_to_this_machine(server, spelling):
    url = server.on("/a", Answer("private")).replace("127.0.0.1", spelling)
    with pytest.raises(ServiceError, match=r"not a public address|No server named"):
        get(Client(server.settings(intranet_hosts=())), url, is_typed=True)
    assert server.requests == []


@pytest.mark.parametrize("is_typed", [True, False])
def test_a_redirect_is_checked_too(server, http, is_typed):
    with MockServer() as private:
        url = server.on("/a", Answer(status=302, headers={"Location": private.on("/b", Answer("private"))}))
        with pytest.raises(ServiceError, match="not a public address"):
            get(http, url, is_typed=is_typed)
        assert private.requests == []


def test_the_connection_goes_to_the_address_that_was_checked(server, monkeypatch):
    asked, resolve = [], socket.getaddrinfo

    def resolve_to_the_mock(host, *rest, **options):
        asked.append(host)
        return resolve("127.0.0.1", *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_to_the_mock)
    url = server.on("/a", Answer("data")).replace("127.0.0.1", "git.lab.test")
    assert get(Client(server.settings(intranet_hosts=("Git.Lab.Test",))), url, is_typed=True) == b"data"
    assert asked.count("git.lab.test") == 1
    assert server.requests[0].headers["Host"].startswith("git.lab.test:")


def test_a_password_in_a_url_goes_to_its_own_server_only(server):
    with MockServer() as other:
        url = server.on("/a", Answer(status=302, headers={"Location": other.on("/b", Answer("data"))}))
        client = Client(server.settings(intranet_hosts=(server.host, other.host)))
        get(client, url.replace("//", "//lab:token@"), is_typed=True)
    assert [mock.requests[0].headers["Authorization"] for mock in (server, other)] == ["Basic bGFiOnRva2Vu", None]
