"""Pasted text, which may mix entries, DOIs, arXiv ids and prose."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from catalog.bibliography.identifiers import find_arxiv_id, find_doi
from catalog.bibliography.wording import counted
from catalog.formats.contract import Reading
from catalog.formats.reading import FileReading, InputFile, read_files
from catalog.services.lookup import MAX_LIST_CHARS, identifiers_in

# The readers of these formats ignore any text between entries.
FORMATS_WITH_FREE_TEXT = ("bibtex", "ris")

_LINE_WITH_DOI = re.compile(rb"^[ \t]*((?:doi: ?|https?://[\w.]*doi\.org/)?10\.\d{4,9}/[!-~]+)[ \t\r]*$", re.MULTILINE)
# For each of the two formats, this matches the start of an entry in the other one.
_FOREIGN_ENTRY = {
    "bibtex": re.compile(rb"^TY  - \w+", re.MULTILINE),
    "ris": re.compile(rb"^@\w+\{[!-~]*,", re.MULTILINE),
}


class Pasted(NamedTuple):
    """Pasted text, split into entries to read as a file and identifiers to look up."""

    entries: str
    identifiers: list[str]  # An item that turns out to be no identifier gets a failed row.


def split_pasted(text: str) -> Pasted:
    if len(text) > MAX_LIST_CHARS or not text.strip():
        return Pasted(text, [])
    text = text.replace("\r\n", "\n")
    (file,) = read_files([InputFile("", text.encode())])
    if file.format in FORMATS_WITH_FREE_TEXT:
        outside = _loose_lines(text, file.readings).items()
        loose = {number: items for number, line in outside if (items := _identifiers_on(line))}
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


def notes_on_loose_text(data: bytes, file: FileReading, *, is_pasted: bool) -> list[str]:
    """Return notes on the unread text between entries. In a file, as opposed to pasted text, prose needs no note."""
    if file.format not in FORMATS_WITH_FREE_TEXT:
        return []
    dois, foreign = _LINE_WITH_DOI.findall(data), _FOREIGN_ENTRY[file.format].findall(data)
    texts = [reading.text for reading in file.readings] if dois or foreign else []
    inside = {line.strip().encode() for text in texts for line in text.split("\n")}
    notes = []
    if dois := [line.decode() for line in dois if line not in inside]:
        notes.append(
            f"{counted(dois, 'DOI')} outside any entry, such as {dois[0]}, went unused. To look DOIs up, paste them on "
            "the import page or give them to “pubshelf add”."
        )
    if foreign:
        notes.append(f"It mixes BibTeX and RIS, and {counted(foreign, 'record')} went unread. Import each by itself.")
    elif is_pasted and (lines := _loose_lines(data.decode(), file.readings)):
        number, line = min(lines.items())
        notes.append(f"{counted(lines, 'line')} outside any entry went unread, such as line {number}: {line[:100]}")
    return notes


def _loose_lines(text: str, readings: Iterable[Reading]) -> dict[int, str]:
    """Return the lines that stand outside every entry, comment and definition, by their number."""
    outside, position = [], 0
    for reading in readings:
        if reading.text and (start := text.find(reading.text, position)) >= 0:
            outside += [text[position:start], "\n" * reading.text.count("\n")]
            position = start + len(reading.text)
    lines = enumerate(map(str.strip, "".join([*outside, text[position:]]).split("\n")), 1)
    return {number: line for number, line in lines if line and line[0] not in "%@}`" and "= " not in line}


def _identifiers_on(line: str) -> list[str]:
    in_prose = (find_doi(word) or find_arxiv_id(word) for word in line.split())
    return identifiers_in(line) or list(filter(None, in_prose))
