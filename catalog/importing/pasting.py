"""Pasted text, which may mix entries, DOIs, arXiv ids and prose."""

from collections.abc import Iterable
from typing import NamedTuple

from catalog.bibliography.identifiers import find_arxiv_id, find_doi
from catalog.formats.contract import Reading
from catalog.formats.reading import InputFile, read_files
from catalog.services.lookup import MAX_LIST_CHARS, identifiers_in

# These pass over whatever stands between their entries.
FORMATS_WITH_FREE_TEXT = ("bibtex", "ris")


class Pasted(NamedTuple):
    entries: str  # To be read as a file.
    identifiers: list[str]  # To be looked up. One that is no identifier gets a failed row.


def split_pasted(text: str) -> Pasted:
    if len(text) > MAX_LIST_CHARS or not text.strip():
        return Pasted(text, [])
    text = text.replace("\r\n", "\n")
    (file,) = read_files([InputFile("", text.encode())])
    if file.format in FORMATS_WITH_FREE_TEXT:
        loose = _loose_identifiers(text, file.readings)
        lines = text.split("\n")
        # Emptied and not removed, so that the entries keep their line numbers.
        kept = ("" if identifiers_in(line) == loose.get(number) else line for number, line in enumerate(lines, 1))
        return Pasted("\n".join(kept), [item for items in loose.values() for item in items])
    if listed := identifiers_in(text):
        return Pasted("", listed)
    by_line = [(line.strip(), _identifiers_on(line)) for line in text.split("\n") if line.strip()]
    if file.format or not any(items for _, items in by_line):
        return Pasted(text, [])
    return Pasted("", [item for line, items in by_line for item in items or [line]])


def _loose_identifiers(text: str, readings: Iterable[Reading]) -> dict[int, list[str]]:
    """Return the DOIs and arXiv ids that stand outside every entry and comment, by the number of their line."""
    outside, position = [], 0
    for reading in readings:
        if reading.text and (start := text.find(reading.text, position)) >= 0:
            outside += [text[position:start], "\n" * reading.text.count("\n")]
            position = start + len(reading.text)
    lines = enumerate(map(str.strip, "".join([*outside, text[position:]]).split("\n")), 1)
    candidates = ((number, line) for number, line in lines if line and line[0] not in "%@" and "= " not in line)
    return {number: items for number, line in candidates if (items := _identifiers_on(line))}


def _identifiers_on(line: str) -> list[str]:
    in_prose = (find_doi(word) or find_arxiv_id(word) for word in line.split())
    return identifiers_in(line) or list(filter(None, in_prose))
