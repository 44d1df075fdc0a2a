"""A small group's files, and what to check of a built site."""

import re
import threading
from contextlib import contextmanager
from functools import partial
from html import unescape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urljoin, urlsplit

from tests.pictures import picture
from tests.shelf import numbered_papers

BASE = "https://lab.example/our%20papers/"
PAPERS = """
@article{kites, title = {Tethered Kites}, author = {Ilka Marsland and Jörg Käsler}, journal = {Gusts}, year = 2021,
  keywords = {wind}, abstract = {They fly.}, remark = {Privy remark}}
@inproceedings{ropes, title = {Ropes for Kites}, author = {Ilka Marsland}, booktitle = {Kite Days}, year = 2021}
@article{sails, title = {Sails}, author = {Jörg Käsler and Z. Mikołaj}, journal = {Gusts}, year = 2019,
  keywords = {wind}}
@article{hush, title = {Hushed Gliders}, author = {Una Quillon}, journal = {Whispers}, year = 2021, hidden = {true}}
""" + numbered_papers(20)
GROUP = """
[group]
name = "Tide Lab"
introduction = "See [our teaching](https://lab.example/teaching/)."
[[members]]
name = "Ilka Marsland"
photo = "img/ilka.png"
[[projects]]
name = "Aloft"
papers = ["kites", "ropes", "hush"]
[[papers]]
key = "kites"
picture = "img/ilka.png"
"""


def write_files(folder):
    (folder / "img").mkdir(parents=True)
    (folder / "img/ilka.png").write_bytes(picture())
    (folder / "papers.bib").write_text(PAPERS)
    (folder / "pubshelf.toml").write_text(GROUP)
    return [folder / "pubshelf.toml", folder / "papers.bib"]


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def links_of(files, name):
    """The files of the site that a page links to."""
    for link in re.findall(r' (?:href|src|action)="([^"]*)"', files[name].decode()):
        url = urlsplit(urljoin(BASE + name, unescape(link)))
        if url.hostname == "lab.example" and url.path != "/teaching/":
            path = unquote(url.path.removeprefix(urlsplit(BASE).path))
            yield f"{path}index.html" if path.endswith("/") or not path else path


@contextmanager
def serving_folder(folder):
    """Gives the address of a plain file server."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
