"""The manual's nginx configuration, on loopback: a sub-path, with TLS ended at the proxy."""

import os
import re
import shutil
import ssl
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest

from tests.processes import EXAMPLES, PASSWORD, ROOT, free_port, log_in, submit, wait_until

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
PREFIX = "/lab/publications/"

pytestmark = pytest.mark.skipif(not (NGINX and shutil.which("openssl")), reason="nginx or openssl is not installed")


@contextmanager
def nginx(folder: Path, port, server):
    """Yields a function that makes a client at a loopback address."""
    certify = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem"
    subject = "-subj /CN=pubshelf -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(f"{certify} {subject}".split(), cwd=folder, check=True, capture_output=True)
    location = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/deploying.md").read_text(), re.S)[1]
    temporary = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid; events {{}}
        http {{
            access_log access.log; {temporary}
            server {{
                listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
                {location.replace(":8000", f":{server.port}")}
            }}
        }}""")
    trust = ssl.create_default_context(cafile=folder / "cert.pem")

    def client_at(address):
        transport = httpx.HTTPTransport(verify=trust, local_address=address)
        return httpx.Client(base_url=f"https://127.0.0.1:{port}{PREFIX}", transport=transport, timeout=60)

    def is_up():
        with suppress(httpx.TransportError), client_at("127.0.0.1") as client:
            return client.get("healthz").status_code == 200

    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as process:
        try:
            wait_until(is_up, 20)
            yield client_at
        finally:
            process.terminate()


def check_links(client, path):
    """Every link of a page stays under the sub-path, and its styles and scripts load."""
    page = client.get(path, headers={"Accept": "text/html"}).raise_for_status().text
    links = set(re.findall(r'(?:href|src|action|hx-get)="(/[^"]*)"', page))
    assert links, path
    assert {link for link in links if not link.startswith(PREFIX)} == set()
    assert "http://127.0.0.1" not in page
    for link in links:
        if re.search(r"\.(css|js)\b", link):
            client.get(client.base_url.join(link)).raise_for_status()
    return page


def test_behind_nginx(shelf, tmp_path):
    port = free_port()
    base = shelf.environment["PUBSHELF_BASE_URL"] = f"https://127.0.0.1:{port}{PREFIX}"
    shelf.run("import", *EXAMPLES)
    with shelf.serving() as server, nginx(tmp_path, port, server) as client_at, client_at("127.0.0.1") as client:
        slug = re.search(rf'"{PREFIX}papers/([\w-]+)/"', check_links(client, ""))[1]
        for path in (f"papers/{slug}/", "authors/", "stats/", f"page/papers/{slug}", "sparql", "admin/login/"):
            check_links(client, path)
        assert f"<{base}resource/papers/{slug}>" in client.get("export.nt").text
        for path in ("sitemap.xml", "feed.atom", "embed/", "api/v1/papers/"):
            assert f"{base}papers/{slug}/" in client.get(path).text, path
        assert client.get("authors").headers["Location"] == f"{PREFIX}authors/"
        assert "max-age" in client.get("").headers["Strict-Transport-Security"]

        assert server.first_administrator_link.startswith(base)
        assert log_in(client, server.first_administrator_link).headers["Location"] == f"{PREFIX}admin/"
        assert {(cookie.secure, cookie.path) for cookie in client.cookies.jar} == {(True, PREFIX)}
        check_links(client, "admin/")

        # Past nginx's usual limit, and so large that the worker reads it.
        large = "% A comment.\n" * 200_000 + "@misc{a, title = {Through the Proxy}}"
        job = client.base_url.join(submit(client, "admin/import/", {"files": ("a.bib", large)}).headers["Location"])
        wait_until(lambda: "Through the Proxy" in client.get(job).text)

        # The lock-out goes by the visitor's address, not by the proxy's.
        with client_at("127.0.0.2") as guesser, client_at("127.0.0.3") as owner:
            statuses = [submit(guesser, "admin/login/", username="ada", password="guess").status_code for _ in range(5)]
            assert statuses == [200, 200, 200, 200, 429]
            assert submit(owner, "admin/login/", username="ada", password=PASSWORD).status_code == 302
        assert server.get(PREFIX, headers={"X-Forwarded-Proto": "http"}).headers["Location"].startswith("https://")
    assert "admin/login" in (tmp_path / "access.log").read_text()
    assert "token" not in (tmp_path / "access.log").read_text()
    assert server.log.count("token=") == 1 and PASSWORD not in server.log and "Traceback" not in server.log
