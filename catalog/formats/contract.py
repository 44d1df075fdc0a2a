"""What a format module takes and gives."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

from catalog.bibliography.limits import MAX_RECORDS
from catalog.bibliography.record import Record

T = TypeVar("T")


class ImportTooLargeError(Exception):
    """The import as a whole is past a stated limit."""


def within_record_limit(records: Iterable[T]) -> list[T]:
    """Return the records as a list, or raise ImportTooLargeError. Readers call this first, so a refusal is quick."""
    counted = list(islice(records, MAX_RECORDS + 1))
    if len(counted) > MAX_RECORDS:
        raise ImportTooLargeError(f"An import may hold {MAX_RECORDS:,} records. Import these files in parts.")
    return counted


class UnreadableFileError(Exception):
    """Nothing in the file can be read. The message tells the editor why, and what to do."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


@dataclass(frozen=True, slots=True)
class Document:
    """One file. `text` has `\\n` line ends and no byte-order mark, and is empty for a zip archive such as xlsx."""

    name: str
    text: str
    data: bytes = b""


@dataclass(slots=True)
class Reading:
    """The outcome of reading one record of a file: a Record, or None and a message that gives the cause."""

    record: Record | None
    line: int | None = None
    key: str = ""
    text: str = ""  # As it stood in the file.
    messages: list[str] = field(default_factory=list)
    is_container: bool = False  # A volume without authors that other entries refer to.
    owner_position: int | None = None  # Where a site's owner, whose name it does not give, belongs among the authors.
    # For a service's answer about a listed paper: the id of the paper that it describes, or else of its preprint.
    paper: int | None = None
    preprint: int | None = None


def failure(message: str, *, line: int | None = None, key: str = "", text: str = "") -> Reading:
    return Reading(None, line, key, text, [message])


# A reader gets all the documents of one import that are in its format, and gives a list for each.
Reader = Callable[[Sequence[Document]], list[list[Reading]]]
Writer = Callable[[Iterable[Record]], Iterator[str] | Iterator[bytes]]


def one_by_one(read: Callable[[Document], Iterable[Reading]]) -> Reader:
    """Return a Reader that calls `read` on each document alone, for formats whose files do not refer to each other."""

    def read_one(document: Document) -> list[Reading]:
        try:
            return list(read(document))
        except UnreadableFileError as error:
            return [failure(str(error), line=error.line)]

    return lambda documents: [read_one(document) for document in documents]


@dataclass(frozen=True, slots=True, kw_only=True)
class Format:
    """A file format, with the functions that recognise, read and write it where Pubshelf has them."""

    name: str  # For `--format`.
    label: str
    recognises: Callable[[Document], bool] | None = None
    read: Reader | None = None
    write: Writer | None = None
    write_everything: Writer | None = None  # For the editors' full export, where that differs.
    extension: str = ""
    media_type: str = ""
