"""A record page of PUMA or BibSonomy as copied from a browser: EndNote and BibTeX, in either order."""

import re
from collections.abc import Iterator

from . import bibtex, endnote
from .contract import Document, Reading

_ENDNOTE_START = re.compile(r"^[ \t]*%0[ \t]+[A-Z]", re.MULTILINE)
_BIBTEX_START = re.compile(r"^[ \t]*@[A-Za-z]+[ \t]*\{[^\s,{}]*,\s*[\w-]+\s*=", re.MULTILINE)


def recognises(document: Document) -> bool:
    """Tell whether the text has both EndNote and BibTeX. EndNote inside a BibTeX entry is only that entry's note."""
    start = _ENDNOTE_START.search(document.text) if re.search(r"%0[ \t]", document.text) else None
    if start is None or not _BIBTEX_START.search(document.text):
        return False
    return document.text.count("{", 0, start.start()) == document.text.count("}", 0, start.start())


def read(document: Document) -> list[Reading]:
    """Read both parts. Each reader gets the page with the other part blanked out, so that line numbers stay true."""
    parts = list(_parts(document.text))
    as_endnote, as_bibtex = (
        Document(document.name, "".join(text if kind == wanted else "\n" * text.count("\n") for kind, text in parts))
        for wanted in ("endnote", "bibtex")
    )
    readings = list(endnote.read(as_endnote))
    if as_bibtex.text.strip():
        readings += bibtex.read([as_bibtex])[0]
    return sorted(readings, key=lambda reading: reading.line or 0)


def _parts(text: str) -> Iterator[tuple[str, str]]:
    starts = [(found.start(), "endnote") for found in _ENDNOTE_START.finditer(text)]
    starts += [(found.start(), "bibtex") for found in _BIBTEX_START.finditer(text)]
    position, kind = 0, "page"
    for start, next_kind in sorted(starts):
        yield kind, text[position:start]
        position, kind = start, next_kind
    yield kind, text[position:]
