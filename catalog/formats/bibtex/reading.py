"""Reading BibTeX: split the files into blocks, expand strings, inherit fields, then interpret each entry."""

import re
from collections.abc import Iterable, Sequence
from functools import partial

from catalog.bibliography.latex_reading import LatexReader
from catalog.bibliography.limits import MAX_RECORDS, BadValueError
from catalog.formats.contract import Document, Reading, failure, within_record_limit
from catalog.formats.draft import checked, read_record
from catalog.runtime.cores import map_on_two_cores

from .fields import describe
from .inheritance import Entry, inherit
from .journals import JOURNAL_MACROS
from .strings import Place, Strings, preamble_macros
from .syntax import ANY_OPENING, BLOCK_START, Block, blocks

_OPENING = re.compile(
    r"(?:^[ \t]*|(?<=\s))@[ \t]*(?:[A-Za-z]+\s*[{(][^\n,{}]{0,300}[,=\n]|(?i:preamble|comment)\s*[{(])", re.MULTILINE
)


def recognises(document: Document) -> bool:
    return bool(_OPENING.search(document.text) or ANY_OPENING.search(document.text))


def read(documents: Sequence[Document]) -> list[list[Reading]]:
    strings = Strings()
    if sum(document.text.count("@") for document in documents) > MAX_RECORDS:
        starts = (start for document in documents for start in BLOCK_START.finditer(document.text))
        within_record_limit(start for start in starts if start[1].lower() not in ("string", "comment", "preamble"))
    files = blocks([document.text for document in documents])
    placed = [((file, index), block) for file, found in enumerate(files) for index, block in enumerate(found)]
    for place, block in placed:
        if block.type == "string" and not block.error:
            for name, value in block.fields:
                strings.define(name, value, place)
    expanded = [
        (block, _expanded(block, place, strings)) for place, block in placed if block.type != "string" or block.error
    ]
    preambles = [entry.fields.get("", "") for _, entry in expanded if entry.type == "preamble"]
    latex = LatexReader(JOURNAL_MACROS | preamble_macros(preambles))
    inherit([entry for block, entry in expanded if entry.type != "preamble" and not block.error])
    entries = [(block, entry) for block, entry in expanded if block.error or entry.type != "preamble"]
    described = map_on_two_cores(lambda pair: _reading(*pair, latex), entries, list[Reading], batch=50)
    readings: list[list[Reading]] = [[] for _ in documents]
    for (_, entry), reading in zip(entries, described, strict=True):
        readings[entry.file].append(reading)
    return [found or _failure_if_empty(file) for found, file in zip(readings, files, strict=True)]


def _failure_if_empty(file: Iterable[Block]) -> list[Reading]:
    """Return the failure for a file without entries, unless it has a @string or @preamble, which serves other files."""
    return [] if any(file) else [failure("There is no BibTeX entry in the file.")]


def _expanded(block: Block, place: Place, strings: Strings) -> Entry:
    file, _ = place
    entry = Entry(block.type, block.key, file, notes=list(block.repairs))
    try:
        for name, value in block.fields if not block.error else ():
            text = checked(value if isinstance(value, str) else strings.expand(value, place, entry.notes)).strip()
            if text and entry.fields.setdefault(name, text) != text:
                _add_repeated(entry, name, text)
    except BadValueError as error:
        block.error = str(error)
    return entry


def _add_repeated(entry: Entry, name: str, text: str) -> None:
    if separator := {"keywords": "; ", "keyword": "; ", "url": " ", "ee": " "}.get(name):
        entry.fields[name] += separator + text
    else:
        entry.notes.append(f"The field “{name}” is given twice. The first counts; the second is a private field.")
        entry.fields[f"other-{name}"] = "; ".join(filter(None, (entry.fields.get(f"other-{name}"), text)))


def _reading(block: Block, entry: Entry, latex: LatexReader) -> Reading:
    if block.error:
        return failure(block.error, line=block.line, key=block.key, text=block.text)
    reading = read_record(partial(describe, entry=entry, latex=latex), line=block.line, text=block.text)
    is_only_a_parent = entry.type == "xdata" or (entry.is_parent and not entry.fields.keys() & {"title", "booktitle"})
    return Reading(None, block.line, block.key, block.text, is_container=True) if is_only_a_parent else reading
