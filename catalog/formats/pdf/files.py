"""A PDF among the files of an import. It is read when needed, since a folder of them would not fit into memory."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from catalog.bibliography.limits import MAX_PDF_BYTES

NOT_A_PDF = "This file is not a PDF, whatever its name says."
TOO_LARGE = f"A PDF may hold {MAX_PDF_BYTES // 2**20} MB."


def has_pdf_name(name: str) -> bool:
    return name.lower().endswith(".pdf")


def has_pdf_header(data: bytes) -> bool:
    """Tell whether a file starts as a PDF does. Readers allow other bytes before the header."""
    return b"%PDF-" in data[:1024]


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@dataclass(frozen=True, slots=True)
class PdfFile:
    name: str
    size: int
    digest: str
    read: Callable[[], bytes]
    is_from_site: bool = False  # A site also holds CVs and course notes, so such a file makes no paper unasked.

    @classmethod
    def of(cls, name: str, data: bytes) -> Self:
        return cls(name, len(data), digest_of(data), lambda: data)
