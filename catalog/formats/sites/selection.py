"""Telling the files of a site that list its papers from its settings, posts, people and design."""

import re
from collections.abc import Callable, Collection
from pathlib import PurePosixPath

from .layout import LIST_SUFFIXES, PAGE_SUFFIXES, PAPERS_FOLDER, front_matter, is_bundle, profile_of

TextOf = Callable[[PurePosixPath], str]

_SETTINGS = re.compile(r"(?:^|/)(?:_config\.ya?ml$|hugo(?:blox)?\.(?:toml|ya?ml)$|config/_default/|_data/)")
# These hold what a site is made with, or what was made from it.
_NOT_CONTENT = frozenset(
    "themes exampleSite archetypes node_modules vendor _vendor _site public markdown_generator _layouts _includes "
    "layouts _drafts".split()
)
_OTHER_CONTENT = re.compile(
    r"_?(?:posts?|blog|news|talks?|events?|teaching|courses?|portfolio|projects?|pages|slides|home|authors?|people"
    r"|members|team|software|cv|awards|press|media|navigation|config)",
    re.IGNORECASE,
)
_ABOUT_PAPERS = re.compile(r"pub(?!lic(?!at))|paper|citations|biblio|articles|preprint|refs|references", re.IGNORECASE)
_PAPER_FIELD = re.compile(
    r"^(?:publication(?:_types)?|venue|journal|booktitle|conference|citation|paperurl|doi) *[:=]"
    r"|^collection: *\W?publications",
    re.IGNORECASE | re.MULTILINE,
)
_TITLE, _AUTHORS = (re.compile(rf"^[ -]++{name} *:", re.IGNORECASE | re.MULTILINE) for name in ("title", "authors?"))
_BIBLIOGRAPHY_SUFFIXES = (".bib", ".bibtex", ".ris", ".enw", ".nbib")
_DATA_SUFFIXES = (".json", ".csv", ".tsv", ".xlsx", ".xml", ".txt", ".ttl", ".rdf")


def has_site_settings(root: str, paths: Collection[PurePosixPath]) -> bool:
    return any(_SETTINGS.search(f"{root}/{path}") for path in paths)


def paper_pages(root: str, paths: Collection[PurePosixPath], text_of: TextOf) -> set[PurePosixPath]:
    """Return the pages that describe papers, in a folder called `root`.

    It is decided for a whole folder of pages, so that a broken or sparse one among papers is reported.
    """
    # Of a bundle's translations, the one with the shortest name is read: `index.md`, or else `index.en.md`.
    pages = sorted(
        (path for path in paths if _is_page(path)), key=lambda path: (len(path.name), ".en." not in path.name, path)
    )
    bundles = {path.parent: path for path in reversed(pages) if is_bundle(path) and _may_be_bundle(path, text_of)}
    by_folder: dict[PurePosixPath, list[PurePosixPath]] = {}
    for path in pages:
        if bundles.get(path.parent) == path:
            by_folder.setdefault(path.parent.parent, []).append(path)
        elif path.parent not in bundles and not is_bundle(path):
            by_folder.setdefault(path.parent, []).append(path)
    found: set[PurePosixPath] = set()
    for folder, siblings in by_folder.items():
        if any(map(PAPERS_FOLDER.fullmatch, folder.parts)) and _OTHER_CONTENT.fullmatch(folder.name) is None:
            found.update(siblings)
        elif not any(map(_OTHER_CONTENT.fullmatch, folder.parts)):
            headers = {path: header for path in siblings if (header := _header(text_of(path)))}
            if any(map(_PAPER_FIELD.search, headers.values())) or (headers and PAPERS_FOLDER.fullmatch(root)):
                found.update(siblings if PAPERS_FOLDER.fullmatch(root) else headers)
    return found


def lists_papers(path: PurePosixPath, text_of: TextOf) -> bool:
    """Tell whether a file of a site, other than a page, is a list of papers."""
    suffix = path.suffix.lower()
    if not _NOT_CONTENT.isdisjoint(path.parts) or is_profile(path):
        return False
    if suffix not in LIST_SUFFIXES:
        return suffix in _BIBLIOGRAPHY_SUFFIXES or (suffix in _DATA_SUFFIXES and bool(_ABOUT_PAPERS.search(path.stem)))
    if _OTHER_CONTENT.fullmatch(path.stem) or "config" in path.parts:
        return False
    is_named_so = _ABOUT_PAPERS.search(path.stem) or PAPERS_FOLDER.fullmatch(path.parent.name)
    text = text_of(path)
    return bool(
        re.search(r"(?i)\b(?:title|citation) *:", text)
        if is_named_so
        else _TITLE.search(text) and _AUTHORS.search(text)
    )


def may_be_paper_pdf(path: PurePosixPath) -> bool:
    """Tell whether a file of a site is a PDF, and neither part of its design nor filed with talks or posts."""
    is_other_content = any(map(_OTHER_CONTENT.fullmatch, set(path.parent.parts) - {"media"}))
    return path.suffix.lower() == ".pdf" and _NOT_CONTENT.isdisjoint(path.parts) and not is_other_content


def is_profile(path: PurePosixPath) -> bool:
    return profile_of(str(path)) is not None and _NOT_CONTENT.isdisjoint(path.parts)


def _is_page(path: PurePosixPath) -> bool:
    is_about_folder = path.name.lower().startswith(("_index.", "readme.", "license."))
    return path.suffix.lower() in PAGE_SUFFIXES and not is_about_folder and _NOT_CONTENT.isdisjoint(path.parts)


def _may_be_bundle(index: PurePosixPath, text_of: TextOf) -> bool:
    """Tell whether an index page may be a paper's. In Jekyll, `publications/index.md` lists the papers beside it."""
    if index.parent.name and not PAPERS_FOLDER.fullmatch(index.parent.name):
        return True
    return bool(_PAPER_FIELD.search(_header(text_of(index))))


def _header(text: str) -> str:
    parts = front_matter(text)
    return parts["header"] if parts else ""
