"""From the bytes of an import's files to one Reading for each of their records."""

import codecs
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from ftfy import guess_bytes

from catalog.bibliography.folding import tidy
from catalog.bibliography.limits import MAX_IMPORT_BYTES

from .contract import Document, Format, Reading, UnreadableFileError, failure, within_record_limit
from .contract import ImportTooLargeError as ImportTooLargeError
from .sites import bundles, layout
from .table import READABLE

# Text that is copied from a chat or a README brings these along.
_CODE_FENCE = re.compile(r"^```[\w-]*[ \t]*$", re.MULTILINE)
# No text has these, in any encoding that writes Latin letters as single bytes.
_CONTROL_BYTE = re.compile(rb"[\x01-\x08\x0e-\x19]")
_SAMPLE_BYTES = 4096


@dataclass(frozen=True, slots=True)
class InputFile:
    """One file of an import, not yet decoded."""

    name: str
    data: bytes


@dataclass(slots=True)
class FileReading:
    """The outcome of reading one file: its format, and a Reading for each record."""

    name: str
    readings: list[Reading] = field(default_factory=list)
    format: str = ""
    notes: list[str] = field(default_factory=list)  # About the file as a whole.
    folder: str = ""  # For a page of a site, the folder that lists it among the site's papers.


def refuse_oversize(total_bytes: int) -> None:
    if total_bytes > MAX_IMPORT_BYTES:
        raise ImportTooLargeError(f"An import may hold {MAX_IMPORT_BYTES // 2**20} MB. Import these files in parts.")


def read_files(files: Sequence[InputFile], *, format_name: str = "", encoding: str = "") -> list[FileReading]:
    """Read the files. Those of one format are read together, so that BibTeX's strings and crossrefs span them."""
    refuse_oversize(sum(len(file.data) for file in files))
    results = [FileReading(file.name) for file in files]
    by_format: dict[Format, list[tuple[Document, FileReading]]] = defaultdict(list)
    for file, result in zip(files, results, strict=True):
        try:
            document = _decode(file, encoding, result.notes)
            by_format[_format_of(document, format_name)].append((document, result))
        except UnreadableFileError as error:
            result.readings.append(failure(str(error), line=error.line))
    for format_, pairs in by_format.items():
        assert format_.read
        for (_, result), readings in zip(pairs, format_.read([document for document, _ in pairs]), strict=True):
            result.format, result.readings = format_.name, readings
    within_record_limit(reading for result in results for reading in result.readings)
    _gather_pages(results)
    return results


def _gather_pages(files: Sequence[FileReading]) -> None:
    """Give a site's pages their folder, and join each to the BibTeX entry that lies beside it."""
    pages = {PurePosixPath(file.name): file for file in files if file.format == "markdown-page" and file.readings}
    by_bundle = {path.parent: page for path, page in pages.items() if layout.is_bundle(path) and path.parent.name}
    for file in files:
        path = PurePosixPath(file.name)
        if page := by_bundle.get(path.parent) if file.format == "bibtex" and len(file.readings) == 1 else None:
            bundles.join(page.readings[0], file.readings[0])
        if page or (path.suffix.lower() in layout.PAGE_SUFFIXES):
            file.folder = layout.collection_of(tidy(file.name))


def _decode(file: InputFile, encoding: str, notes: list[str]) -> Document:
    if file.data.startswith(b"PK\x03\x04"):
        return Document(file.name, "", file.data)
    if _is_binary(file.data) and not encoding.startswith("utf-"):
        kind = "a PDF" if file.data.startswith(b"%PDF-") else "a binary file, such as a picture or an old Office file,"
        raise UnreadableFileError(f"This is {kind} and not a bibliography. {_what_can_be_read()}")
    if encoding:
        try:
            text = file.data.decode(encoding)
        except UnicodeDecodeError as error:
            line = len(re.split(r"\r\n?|\n", error.object[: error.start].decode(encoding, "replace")))
            message = f"Line {line} cannot be read as {encoding}. Give another encoding, or none to have it detected."
            raise UnreadableFileError(message, line) from error
        except (LookupError, ValueError) as error:
            raise UnreadableFileError(f"The file cannot be read as {encoding}: {error}.") from error
    else:
        # Valid UTF-8 is always taken as such. Statistical detectors take some, such as Vietnamese, for Windows-1252.
        text, guessed = guess_bytes(file.data)
        if not guessed.startswith("utf"):
            name = guessed.removeprefix("sloppy-")
            notes.append(f"The file was read as {name}. If accents look wrong, save it as UTF-8 or give its encoding.")
    text = text.replace("\ufeff", "").replace("\0", "").replace("\r\n", "\n").replace("\r", "\n")
    return Document(file.name, _CODE_FENCE.sub("", text) if "```" in text else text, file.data)


def _is_binary(data: bytes) -> bool:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return False
    sample = data[:_SAMPLE_BYTES].replace(b"\0", b"")
    return data.startswith(b"%PDF-") or len(_CONTROL_BYTE.findall(sample)) > max(1, len(sample) // 50)


def _format_of(document: Document, format_name: str) -> Format:
    if format_name:
        return READABLE[format_name]
    if not document.text.strip() and not document.data.startswith(b"PK"):
        raise UnreadableFileError("The file is empty.")
    for format_ in READABLE.values():
        if format_.recognises and format_.recognises(document):
            return format_
    if not document.text:
        raise UnreadableFileError(
            "This is a zip archive or an Office file other than xlsx. An archive is opened only if it is undamaged, "
            f"and in no folder or other archive. {_what_can_be_read()}"
        )
    raise UnreadableFileError(
        f"This does not look like a bibliography. {_what_can_be_read()} To look up DOIs, such as 10.1000/xyz123, or "
        "arXiv ids, paste them on the import page or give them to “pubshelf add”."
    )


def _what_can_be_read() -> str:
    return f"Pubshelf reads: {', '.join(format_.label for format_ in READABLE.values())}."
