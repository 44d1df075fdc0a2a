"""What a file of a site is, by its path and a glance at its text. This loads no parser, since every import asks."""

import re
from pathlib import PurePosixPath

from ..contract import Document
from ..fields import found_before_bibtex, has_bibtex

PAGE_SUFFIXES = (".md", ".markdown", ".qmd", ".rmd")
LIST_SUFFIXES = (".yml", ".yaml")
PAPERS_FOLDER = re.compile(r"_?(?:publications?|papers?|pubs?|preprints)", re.IGNORECASE)

_FRONT_MATTER = re.compile(
    r"\s*+(?P<fence>---|\+\+\+)-*+[ \t]*+\n(?P<header>.*?)(?:^(?:(?P=fence)-*+|\.\.\.)[ \t]*+$(?P<body>.*)|\Z)",
    re.DOTALL | re.MULTILINE,
)
_OWN_TITLE = re.compile(r"^title *[:=]", re.IGNORECASE | re.MULTILINE)
_YAML_START = re.compile(r"""(?:[ \t]*+(?:#.*+|---.*+|%YAML.*+)?\n)*+ *+(?:-\s|["']?\w[\w &/.'-]{0,80}["']?:\s)""")
_ENTRY_FIELD = re.compile(
    r"""^(?: ++(?:- ++)?|- ++)(?:\{(?:.{0,500}, *)?)?["']?(?:title|authors?|citation)["']? *:\s""",
    re.IGNORECASE | re.MULTILINE,
)
# Hugo keeps a person in content/authors/NAME/_index.md, and lately in data/authors/NAME.yaml.
_PROFILE = re.compile(
    r"(?P<site>(?:.*/)?)(?:authors?/(?P<folder>[^/]+)/_index\.md|data/authors/(?P<file>[^/]+)\.ya?ml)"
)


def front_matter(text: str) -> re.Match[str] | None:
    """Return the `fence`, `header` and `body` of a text that opens with front matter. Unclosed, it has no body."""
    return _FRONT_MATTER.match(text)


def recognises_page(document: Document) -> bool:
    if profile_of(document.name):
        return True
    parts, name = front_matter(document.text), document.name.lower()
    if parts is None or name.endswith(LIST_SUFFIXES):
        return False
    if name.endswith(PAGE_SUFFIXES):
        return bool(parts["header"].strip())
    # Jekyll's BibTeX files open with front matter too.
    return bool(_OWN_TITLE.search(parts["header"])) and not has_bibtex(parts["body"] or "")


def recognises_list(document: Document) -> bool:
    if not _YAML_START.match(document.text):
        return False
    return document.name.lower().endswith(LIST_SUFFIXES) or bool(found_before_bibtex(_ENTRY_FIELD, document.text))


def profile_of(name: str) -> tuple[str, str] | None:
    """Return the folder of the site and the user name, if the file is a person's profile in a Hugo site."""
    found = _PROFILE.fullmatch(name)
    return (found["site"], found["folder"] or found["file"]) if found else None


def is_bundle(path: PurePosixPath) -> bool:
    """Tell whether a page has a folder to itself, as `tides/index.md` and `tides/index.en.md` have."""
    return path.name.lower().startswith("index.")


def collection_of(name: str) -> str:
    """Return the folder that holds a page and its like, such as `content/publication/`, or "" if it is in none."""
    folders = PurePosixPath(name).parts[:-1]
    depth = max((number for number, folder in enumerate(folders, 1) if PAPERS_FOLDER.fullmatch(folder)), default=1)
    return "".join(f"{folder}/" for folder in folders[:depth])
