"""Storing PDFs, attaching them to papers, and keeping their text and first page."""

import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import count

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from catalog.bibliography.folding import tidy
from catalog.formats.contract import UnreadableFileError
from catalog.formats.pdf.files import PdfFile, digest_of
from catalog.formats.pdf.lines import spelt_out
from catalog.formats.pdf.process import PdfProcess
from catalog.models import Attachment, Catalogue, PdfContents

from .bulk import chunks, where_in
from .pictures import for_visitors, store_picture
from .search import index_pdf_texts

FOLDER = "pdfs"

_READ_AT_A_TIME = 50


def stored_name(digest: str) -> str:
    return f"{FOLDER}/{digest}.pdf"


def store_pdf(pdf: PdfFile) -> str:
    """Save a PDF unless it is there already, and return its name in the storage. Imports and papers share the file."""
    name = stored_name(pdf.digest)
    if default_storage.exists(name) and default_storage.size(name) == pdf.size:
        return name
    default_storage.delete(name)  # A full disk may have left a part of it.
    return default_storage.save(name, ContentFile(pdf.read()))


def free_names(taken: Collection[str]) -> Iterator[str]:
    """Yield the names that a paper's further PDFs can have: paper, paper-2 and so on."""
    names = (f"paper-{number}".removesuffix("-1") for number in count(1))
    return (name for name in names if name not in taken)


def papers_with_pdfs(digests: Iterable[str]) -> dict[str, int]:
    """Return the id of the paper that has each of these files, for those that are attached to one."""
    files = dict(where_in(PdfContents.objects.values_list("file_name", "digest"), "digest", digests))
    attached = where_in(Attachment.objects.order_by("-id").values_list("file", "paper"), "file", files)
    return {files[file]: paper for file, paper in attached}


def read_new_attachments() -> None:
    """Keep the contents of the attached PDFs that have not been read yet, however they came."""
    unread = Attachment.objects.exclude(file__in=PdfContents.objects.values("file_name"))
    read_contents(set(unread.values_list("file", flat=True)))


def read_contents(names: Collection[str], on_done: Callable[[float], None] = lambda share: None) -> None:
    """Keep and index the contents of these stored PDFs, unless that is done. `on_done` is told the progress."""
    known = where_in(PdfContents.objects.values_list("file_name", flat=True), "file_name", names)
    unread = [name for name in sorted(set(names).difference(known)) if name and default_storage.exists(name)]
    with PdfProcess() as process:
        for number, batch in enumerate(chunks(unread, _READ_AT_A_TIME)):
            on_done(number * _READ_AT_A_TIME / len(unread))
            _save([_contents(process, name) for name in batch])


def _contents(process: PdfProcess, name: str) -> PdfContents:
    with default_storage.open(name) as file:
        data = file.read()
    contents = PdfContents(file_name=name, digest=digest_of(data), size=len(data))
    try:
        found = process.contents(data)
    except UnreadableFileError:  # It can be downloaded all the same.
        return contents
    # PDFium puts U+FFFE in place of the hyphen that divides a word.
    contents.text = tidy(re.sub(r"\ufffe\s*", "", spelt_out(found.text)))
    contents.first_page = store_picture(for_visitors(io.BytesIO(found.picture), "pictures"), "pictures")
    return contents


def _save(read: list[PdfContents]) -> None:
    with transaction.atomic():
        Catalogue.objects.select_for_update().get_or_create(pk=1)  # Those who write the index take turns.
        names = PdfContents.objects.values_list("file_name", flat=True)
        saved_meanwhile = set(where_in(names, "file_name", [contents.file_name for contents in read]))
        new = [contents for contents in read if contents.file_name not in saved_meanwhile]
        index_pdf_texts(PdfContents.objects.bulk_create(new))
