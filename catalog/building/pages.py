"""Rendering one of the site's URLs into a file, with links that work on any file server."""

import html
import posixpath
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from django.conf import settings
from django.contrib.staticfiles import finders
from django.http import Http404, HttpRequest
from django.test import RequestFactory
from django.urls import Resolver404, resolve
from django.utils import translation

from catalog.browsing.languages import language_of, prefix_of, root_of
from catalog.runtime.frames import with_room_for_frames
from catalog.views.shortcuts import origin

# The views that need no server. A link to any other, as in a group's own text, is left as it is.
_VIEWS = set(
    """papers paper cite attachment paper-picture paper-export overview authors author photo venues venue projects
    project project-picture topics topic own-list stats export feed logo accent sitemap robots""".split()
)
_PAGE = re.compile(r"page=([0-9]+)")
_ALIKE_IN_ALL_LANGUAGES = (".bib", ".ris", ".json", ".ttl")


class Place(NamedTuple):
    """A URL of the site, by its path below the base URL. A list's further pages have a number."""

    path: str
    page: int = 1

    @property
    def file(self) -> str:
        """Return the path of its file. A further page cannot be a folder, whose name might be someone's slug."""
        name = self.path + "index.html" if self.path.endswith("/") or not self.path else self.path
        stem, extension = posixpath.splitext(name)
        return f"{stem}-{self.page}{extension}" if self.page > 1 else name

    @property
    def link(self) -> str:
        return self.file if self.page > 1 else self.path


def static_request(place: Place) -> HttpRequest:
    query = {"page": place.page} if place.page > 1 else {}
    request = RequestFactory(headers={"host": "127.0.0.1:8000"}).get(f"/{place.path}", query)
    request.is_static = True  # type: ignore[attr-defined]
    return request


def write(folder: Path, file: str, content: bytes | str) -> None:
    (folder / file).parent.mkdir(parents=True, exist_ok=True)
    (folder / file).write_bytes(content.encode() if isinstance(content, str) else content)


@with_room_for_frames
def render(folder: Path, place: Place) -> set[Place]:
    """Write the file of one URL, if visitors can get it, and return the places that it links to."""
    if place.path.startswith("static/"):
        if found := finders.find(place.path.removeprefix("static/")):
            write(folder, place.file, Path(found).read_bytes())
        return set()
    with translation.override(language_of(place.path)):
        return _render_view(folder, place)


def _render_view(folder: Path, place: Place) -> set[Place]:
    request = static_request(place)
    try:
        request.resolver_match = match = resolve(request.path_info)
        if match.url_name not in _VIEWS:
            return set()
        response = match.func(request, *match.args, **match.kwargs)
    except (Resolver404, Http404):
        return set()
    content = response.getvalue()
    for closer in response._resource_closers:  # `close()` would also close the database's connection.
        closer()
    if response.status_code != 200:
        return set()
    if not response["Content-Type"].startswith(("text/html", "application/xml")):
        write(folder, place.file, content)
        return set()
    return write_page(folder, place.file, content.decode())


def write_page(folder: Path, file: str, text: str, *, is_relative: bool = True) -> set[Place]:
    """Write a page with its links made relative and its page numbers made files, and return where those lead."""
    site, prefix = html.escape(origin(static_request(Place("")))), root_of(settings.LANGUAGE_CODE)
    places = set()

    def relink(found: re.Match[str]) -> str:
        rest = found["rest"]
        if rest.endswith(_ALIKE_IN_ALL_LANGUAGES):  # These are written once.
            rest = rest.removeprefix(prefix_of(language_of(rest)))
        url = urlsplit("/" + html.unescape(rest))
        number = _PAGE.fullmatch(url.query)
        place = Place(unquote(url.path[1:]), int(number[1]) if number else 1)
        if ".." in place.path.split("/") or (found["start"] == 'content="' and not found["site"]):
            return found[0]
        places.add(place)
        rest = place.link + (f"#{url.fragment}" if url.fragment else "") if number else rest
        if found["site"] or not is_relative:
            return f"{found['start']}{found['site'] or ''}{prefix}{rest}"
        return found["start"] + ("../" * file.count("/") or "./") + rest

    # Text is escaped, so only a real attribute has a quotation mark.
    starts = r'\b(?:href|src|action|content|data-root|data-site)="|<loc>'
    pattern = rf'(?P<start>{starts})(?P<site>{re.escape(site)})?{re.escape(prefix)}(?!/)(?P<rest>[^"<]*)'
    write(folder, file, re.sub(pattern, relink, text))
    return places
