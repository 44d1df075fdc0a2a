"""Markdown pages that each describe one paper in their front matter, as academicpages and Hugo Academic have them."""

import re
from collections import ChainMap, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from catalog.bibliography.folding import slug_of
from catalog.bibliography.limits import MAX_VALUE_CHARS

from ..contract import Document, Reading, UnreadableFileError, failure
from .entries import Entry
from .layout import LIST_SUFFIXES, front_matter, is_bundle, profile_of
from .names import Profiles, name_in
from .trees import Table, as_text, parse_toml, parse_yaml

_DATED_NAME = re.compile(r"(?:19|20)\d\d-\d\d-\d\d")
_ABSTRACT = re.compile(
    r"^[#*_ ]{0,8}abstract[*_: ]{0,8}(?:<br>|\n[=-]+|$|(?<=[:*] ))\s*+(?!#)(.+(?:\n.+)*)", re.I | re.M
)
_HTML_COMMENT = re.compile(r"<!--.{0,1000}?-->")  # People switch a field off with it, as they would in the body.
_AUTHORS = re.compile(r"^[#*_ ]{0,8}authors?[*_ ]{0,3}(?::[*_ ]{0,3}|$)(?:\n[=-]+)?\s*+(.+)", re.I | re.M)
_RECOMMENDED = re.compile(r"^Recommended citation: *(.+)", re.MULTILINE)


def read(documents: Sequence[Document]) -> list[list[Reading]]:
    """Return one Reading for each page. A person's profile has none, and gives the name behind a user name."""
    people: dict[str, dict[str, str]] = defaultdict(dict)
    for document in documents:
        if profile := profile_of(document.name):
            site, user = profile
            with suppress(UnreadableFileError):  # The papers that name this user say that they lack the name.
                people[site][slug_of(user)] = _name_in_profile(document)
    if all(profile_of(document.name) for document in documents):
        return [[failure("This is a person's profile, and no paper.")] for _ in documents]

    def profiles_for(page: Document) -> Profiles:
        return ChainMap(*(people[site] for site in sorted(people, reverse=True) if page.name.startswith(site)))

    return [[] if profile_of(page.name) else [_read_page(page, profiles_for(page))] for page in documents]


def _read_page(document: Document, profiles: Profiles) -> Reading:
    path = PurePosixPath(document.name)
    key = path.parent.name if is_bundle(path) else path.stem if path.suffix else ""
    try:
        table, body = _parse(document.text)
    except UnreadableFileError as error:
        return failure(str(error), line=error.line, key=key, text=document.text)
    date = _DATED_NAME.match(key)
    implied = {
        "citationkey": key,
        "year": date[0] if date else as_text(table.get("publishDate", "")),
        "preview": str(path.with_name("featured")) if is_bundle(path) and key else "",
    }
    for label, pattern in (("abstract", _ABSTRACT), ("authors", _AUTHORS), ("citation", _RECOMMENDED)):
        if found := pattern.search(body):
            implied[label] = found[1]
    return Entry(table, implied, profiles).read(1, document.text)


def _parse(text: str) -> tuple[Table, str]:
    """Return a page's front matter and its body."""
    parts = front_matter(text)
    if parts is None:
        raise UnreadableFileError("It has no front matter: fields between two lines of --- or +++ at its start.")
    if len(parts["header"]) > 2 * MAX_VALUE_CHARS:
        raise UnreadableFileError("Its front matter is longer than 2 MB.")
    line = text.count("\n", 0, parts.start("header")) + 1
    header = _HTML_COMMENT.sub("", parts["header"])
    trees = parse_yaml(header, line) if parts["fence"] == "---" else [parse_toml(header, line)]
    if not trees or not isinstance(trees[0], Table):
        raise UnreadableFileError("Its front matter has no fields, such as “title: …”.", line)
    return trees[0], parts["body"] or ""


def _name_in_profile(document: Document) -> str:
    if document.name.endswith(LIST_SUFFIXES):
        return "".join(map(name_in, parse_yaml(document.text)[:1]))
    return name_in(_parse(document.text)[0])
