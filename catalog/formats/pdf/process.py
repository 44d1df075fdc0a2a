"""Asking PDFium about PDFs, in a process of its own with limits on time and memory."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Self, TypeVar

from msgspec import MsgspecError, Struct, json

from catalog.formats.contract import UnreadableFileError

SECONDS = 20.0  # For each file.
MEMORY_MB = 1024

_ENGINE = Path(__file__).with_name("engine.py")
_FAULTS = {"encrypted": "This PDF is protected by a password.", "broken": "This PDF is damaged or cut short."}

Answer = TypeVar("Answer")


class Character(Struct, array_like=True):
    """One character of a page. Its measures are in points, and `baseline` counts from the top."""

    code: int
    left: float
    right: float
    baseline: float
    size: float
    font: int
    is_level: bool  # It is not turned, as the text in a margin may be.
    follows_space: bool  # PDFium sees a space before it, where the file draws none.


class RawPage(Struct):
    width: float
    height: float
    characters: list[Character]


class Front(Struct):
    """The metadata and the first pages of a PDF."""

    metadata: dict[str, str]
    pages: list[RawPage]


class Contents(Struct):
    """The text of a PDF, and its first page as a JPEG."""

    text: str
    picture: bytes


class _Fault(Struct):
    fault: str = ""


class PdfProcess:
    """One process for any number of PDFs. It starts when first needed, and again after a file has ended it.

    Use it as a context manager. A file that cannot be read raises UnreadableFileError.
    """

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop()

    def front(self, data: bytes) -> Front:
        return self._ask("front", data, Front)

    def contents(self, data: bytes) -> Contents:
        return self._ask("contents", data, Contents)

    def _ask(self, task: str, data: bytes, answer_type: type[Answer]) -> Answer:
        process = self._process = self._process or subprocess.Popen(
            [sys.executable, "-P", _ENGINE, str(SECONDS), str(MEMORY_MB * 2**20)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert process.stdin and process.stdout
        try:
            process.stdin.writelines([f"{task} {len(data)}\n".encode(), data])
            process.stdin.flush()
            answer = process.stdout.readline()
            if fault := json.decode(answer, type=_Fault).fault:
                raise UnreadableFileError(_FAULTS[fault])
            return json.decode(answer, type=answer_type)
        except (OSError, MsgspecError) as error:
            self._stop()
            raise UnreadableFileError(
                f"This PDF could not be read within {SECONDS:g} seconds and {MEMORY_MB:,} MB of memory."
            ) from error

    def _stop(self) -> None:
        if self._process:
            # Leaving the block closes the pipes, which fails if a request was not read to its end.
            with suppress(OSError), self._process as process:
                process.kill()
            self._process = None
