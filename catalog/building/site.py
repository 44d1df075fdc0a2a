"""Building the whole site: follow its links from a few places, index it, and put it in place of the last build."""

import json
import os
import subprocess
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import django
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from pagefind_bin import get_executable

from catalog.browsing.languages import prefix_of, site_languages, warn_of_missing_translations
from catalog.models import Alias, Author, Catalogue, Paper, Project, Topic, Venue
from catalog.store.bulk import chunks
from catalog.store.locks import exclusively
from catalog.store.search.stems import STOP_WORDS

from .folder import BuildError, new_files_for
from .pages import Place, render, static_request, write, write_page
from .papers import export_places, facet_labels, write_papers

MAX_PROCESSES = 3  # Each takes about 120 MB.

_SEEDS = ("", "sitemap.xml", "robots.txt", "export.bib", "export.ris", "export.json", "export.ttl", "feed.atom")


def build_site(target: Path) -> int:
    """Write the public site into a folder, and return the number of files. Raise BuildError if that cannot be done."""
    warn_of_missing_translations()
    with exclusively("build"), new_files_for(target) as folder, TemporaryDirectory() as texts:
        state = Catalogue.current().state
        _render_everything(folder, Path(texts))
        for language in site_languages():
            with translation.override(language):
                _write_redirects(folder, prefix_of(language))
                write(folder, f"{prefix_of(language)}facets.json", json.dumps(facet_labels(), ensure_ascii=False))
        write(folder, "stop-words.json", json.dumps(sorted(STOP_WORDS)))
        write(folder, ".nojekyll", "")  # GitHub Pages is to serve the files as they are.
        _index(Path(texts), folder / "pagefind")
        if Catalogue.current().state != state:  # A paper that was hidden meanwhile may be on some of the pages.
            raise BuildError("The catalogue was changed during the build, so nothing was written. Build again.")
        return sum(path.is_file() for path in folder.rglob("*"))


def _render_everything(folder: Path, texts: Path) -> None:
    papers = Paper.objects.public().order_by("-sort_date", "title_key", "id").values_list("id", "slug", "is_listed")
    ranks = [(id_, rank if is_listed else None) for rank, (id_, _slug, is_listed) in enumerate(papers)]
    seen = {place for _id, slug, _is_listed in papers for place in export_places(slug)}
    found = set(map(Place, _SEEDS))
    for language in site_languages():
        with translation.override(language):
            missing = render_to_string("404.html", {"is_static": True}, static_request(Place("")))
        # This page is served at any depth, so its links cannot be relative.
        found |= write_page(folder, f"{prefix_of(language)}404.html", missing, is_relative=False)
    processes = min(os.cpu_count() or 1, MAX_PROCESSES) if len(ranks) > 100 else 1
    with ProcessPoolExecutor(processes, get_context("spawn"), initializer=django.setup) as pool:
        found = found.union(*pool.map(partial(write_papers, folder, texts), map(dict, chunks(ranks, 100))))
        while new := sorted(found - seen):
            seen |= found
            found = set[Place]().union(*pool.map(partial(render, folder), new, chunksize=20))


def _write_redirects(folder: Path, prefix: str) -> None:
    for source, target in _redirects(with_identifiers=not prefix):
        relative = "../" * (source.count("/") + 1) + target.removeprefix(reverse("papers"))
        page = render_to_string("pages/redirect.html", {"target": target, "relative": relative})
        write_page(folder, f"{prefix}{source}/index.html", page)


def _redirects(*, with_identifiers: bool) -> Iterator[tuple[str, str]]:
    """Yield the earlier addresses of pages and the RDF identifiers, each with the path of the page that it means."""
    kinds: dict[str, Any] = {"papers": Paper, "authors": Author, "venues": Venue, "projects": Project, "topics": Topic}
    for kind, model in kinds.items():
        public, view = model.objects.public(), model.__name__.lower()
        if with_identifiers and kind in ("papers", "authors", "venues"):
            yield from (
                (f"resource/{kind}/{slug}", reverse(view, args=[slug]))
                for slug in public.values_list("slug", flat=True)
            )
        # Anyone can read the names of the files, so a name that its bearer has given up gets none.
        with_earlier = public.filter(replaces_printed_name=False) if model is Author else public
        for earlier, slug in with_earlier.filter(aliases__kind=Alias.Kind.SLUG).values_list("aliases__value", "slug"):
            yield f"{kind}/{earlier}", reverse(view, args=[slug])


def _index(texts: Path, target: Path) -> None:
    """Let Pagefind index the papers' texts. Its own search boxes are not used, and so are left out."""
    if not any(texts.iterdir()):
        return
    # As on a server, words get their English stems, whatever the language of the pages round the papers.
    command = [get_executable(), "--site", texts, "--output-path", target, "--force-language", "en", "--quiet"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=texts, check=False)
    if done.returncode:
        raise BuildError(f"Pagefind could not index the site: {done.stderr.strip()[-500:]}")
    for unused in (*target.glob("pagefind-*ui*"), *target.glob("pagefind-highlight*")):
        unused.unlink()
