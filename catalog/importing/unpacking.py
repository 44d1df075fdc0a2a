"""Turning folders and zip archives into the files of an import. Nothing is written to disk."""

import io
import re
import stat
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path, PurePosixPath
from typing import IO

from ftfy import guess_bytes

from catalog.bibliography.folding import folded_words
from catalog.bibliography.limits import MAX_BYTES_OF_PDFS, MAX_PDF_BYTES
from catalog.bibliography.wording import counted
from catalog.formats.contract import ImportTooLargeError, failure
from catalog.formats.pdf.files import NOT_A_PDF, TOO_LARGE, PdfFile, digest_of, has_pdf_header, has_pdf_name
from catalog.formats.reading import InputFile, refuse_oversize
from catalog.formats.sites import selection
from catalog.formats.sites.layout import PAPERS_FOLDER, is_bundle

from .group.pictures import is_picture, pictures_named_in
from .inputs import GivenFile
from .plan import Batch

MAX_FILES = 20_000
GROUP_FILE = "pubshelf.toml"

_OFFICE_PARTS = ("[Content_Types].xml", "mimetype", "xl/workbook.xml")
_ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800  # Flags of a zip's member.


@dataclass(frozen=True, slots=True)
class _Member:
    """A file of a folder or archive, not yet read. `read` raises OSError if it cannot be."""

    size: int
    read: Callable[[], bytes]


@dataclass(slots=True)
class Unpacked:
    """The files of an import, gathered from paths and uploads. Adding raises ImportTooLargeError past a limit."""

    are_several: bool = False  # Several folders or archives may have the same paths inside.
    files: list[GivenFile] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)  # A message for each file that cannot be read, by name.
    notes: dict[str, str] = field(default_factory=dict)  # By the name of a folder or archive.
    _bytes_read: int = 0
    _bytes_of_pdfs: int = 0

    def add_path(self, path: Path) -> None:
        """Add a file, the files in an archive, or those in a folder and its subfolders."""
        if path.is_dir():
            found = {PurePosixPath(file.relative_to(path)): file for file in path.rglob("*") if file.is_file()}
            members = {name: _Member(file.stat().st_size, file.read_bytes) for name, file in found.items()}
            self._add_members(path.resolve().name, members)
            return
        is_named_by_folder = path.name in ("index.md", "cite.bib") and path.with_name("index.md").exists()
        name = f"{path.absolute().parent.name}/{path.name}" if is_named_by_folder else path.name
        try:
            if has_pdf_name(name):
                self._add_pdf(name, _Member(path.stat().st_size, path.read_bytes))
            elif not (path.is_file() and self._add_archive(name, path)):
                refuse_oversize(path.stat().st_size)
                file = InputFile(name, path.read_bytes())
                for each in (file, *pictures_named_in(path, file)):
                    self.add_file(each)
        except OSError as error:
            self.unreadable[name] = f"{path} cannot be read: {error.strerror}."

    def add_file(self, file: InputFile) -> None:
        """Add a file or, if it is a zip archive and no Office document, the files in it."""
        self.add_open_file(file.name, len(file.data), io.BytesIO(file.data))

    def add_open_file(self, name: str, size: int, file: IO[bytes]) -> None:
        """Do as `add_file` does with an upload. It must stay open, since PDFs are read from it when they are needed."""

        def read(size: int = -1) -> bytes:
            file.seek(0)
            return file.read(size)

        if has_pdf_name(name) or read(5) == b"%PDF-":
            self._add_pdf(name, _Member(size, read))
        elif not (read(4) == b"PK\x03\x04" and self._add_archive(name, file)):
            self._count(size)
            self.files.append(InputFile(name, read()))

    def _add_archive(self, name: str, file: Path | IO[bytes]) -> bool:
        """Add the files in a zip archive. Return False for an Office document or any other file."""
        try:
            archive = zipfile.ZipFile(file)
        except _ZIP_DAMAGE:
            return False  # Reading it as a file gives the row that says so.
        if any(part in _OFFICE_PARTS for part in archive.namelist()):
            return False
        members = {}
        for info in archive.infolist():
            path = _path_of(info)
            if path.is_absolute() or ".." in path.parts:
                self.unreadable[f"{name}: {path}"] = "Its path leads out of the archive, so it was not read."
            elif path.name and not info.filename.endswith(("/", "\\")) and not stat.S_ISLNK(info.external_attr >> 16):
                members[path] = _Member(info.file_size, partial(_unzipped, archive, info))
        self._add_members(PurePosixPath(name).stem, members)
        return True

    def _add_pdf(self, name: str, member: _Member, *, is_from_site: bool = False) -> None:
        if member.size > MAX_PDF_BYTES:
            self.unreadable[name] = TOO_LARGE
            return
        self._bytes_of_pdfs += member.size
        if self._bytes_of_pdfs > MAX_BYTES_OF_PDFS:
            raise ImportTooLargeError(
                f"An import may hold {MAX_BYTES_OF_PDFS // 2**30} GB of PDFs. Import these in parts."
            )
        try:
            data = member.read()
        except OSError as error:
            self.unreadable[name] = f"It cannot be read: {error.strerror or error}."
            return
        if has_pdf_header(data):
            self.files.append(PdfFile(name, len(data), digest_of(data), member.read, is_from_site))
        else:
            self.unreadable[name] = NOT_A_PDF

    def batches(self) -> list[Batch]:
        """Return the failures and notes in the form in which an import reports them."""
        failed = [Batch(name, [failure(message)]) for name, message in self.unreadable.items()]
        return [*failed, *(Batch(name, [], notes=[note], is_whole=False) for name, note in self.notes.items())]

    def warnings(self) -> list[str]:
        """Return the first failures as sentences, for a page that has no rows for them."""
        failed = [f"{name}: {message}" for name, message in self.unreadable.items()]
        return [*failed[:10], f"{counted(failed[10:], 'more file')} could not be read."] if failed[10:] else failed

    def _count(self, size: int) -> None:
        self._bytes_read += size
        refuse_oversize(self._bytes_read)

    def _add_members(self, root: str, members: Mapping[PurePosixPath, _Member]) -> None:
        problems: dict[PurePosixPath, str] = {}

        @cache
        def data_of(path: PurePosixPath) -> bytes:
            self._count(members[path].size)
            try:
                return members[path].read()
            except OSError as error:
                problems[path] = f"It cannot be read: {error.strerror or error}."
                return b""

        def text_of(path: PurePosixPath) -> str:
            return str(guess_bytes(data_of(path))[0]).replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")

        paths = sorted(path for path in members if not any(part.startswith((".", "__MACOSX")) for part in path.parts))
        pages = selection.paper_pages(root, paths, text_of)
        is_site = pages or selection.has_site_settings(root, paths)
        chosen = _files_of_site(paths, pages, text_of) if is_site else paths
        if len(self.files) + len(chosen) > MAX_FILES:
            raise ImportTooLargeError(f"An import may hold {MAX_FILES:,} files. Import these in parts.")
        if not chosen:
            self.unreadable[root] = "No list or page of papers is in this site." if paths else "It holds no files."
        elif others := sorted(set(paths).difference(chosen), key=lambda path: (len(path.parts), path)):
            examples = ", ".join(map(str, others[:3]))
            self.notes[root] = (
                f"Passed over as no list or page of papers: {counted(others, 'file')}, such as {examples}."
            )
        for path, name in self._names(root, chosen, pages).items():
            if has_pdf_name(name):
                self._add_pdf(name, members[path], is_from_site=bool(is_site))
                continue
            data = data_of(path)
            if path in problems:
                self.unreadable[name] = problems[path]
            else:
                self.files.append(InputFile(name, data))

    def _names(
        self, root: str, paths: Collection[PurePosixPath], pages: Collection[PurePosixPath]
    ) -> dict[PurePosixPath, str]:
        """Name each file by its path where that matters, and otherwise as it would be named if given by itself."""
        # The folder that holds the pages is their source, so its name has to be in their paths.
        lacks_folder = any(not any(map(PAPERS_FOLDER.fullmatch, page.parts)) for page in pages)
        prefix = PurePosixPath(root if lacks_folder or (pages and self.are_several) else "")
        bundles = {page.parent for page in pages if is_bundle(page)}
        namesakes = Counter(path.name for path in paths)
        names = {}
        for path in paths:
            is_placed = path in pages or path.parent in bundles or selection.is_profile(path) or is_picture(path.name)
            needs_path = is_placed or path.name == GROUP_FILE or namesakes[path.name] > 1
            names[path] = str(prefix / path) if needs_path else path.name
        return names


def _files_of_site(
    paths: Collection[PurePosixPath], pages: Collection[PurePosixPath], text_of: selection.TextOf
) -> list[PurePosixPath]:
    """Return the site's pages and lists of papers, its profiles, group file and PDFs, and the pictures they name."""
    texts = {
        path for path in paths if path in pages or path.name == GROUP_FILE or selection.lists_papers(path, text_of)
    }
    profiles = {path for path in paths if pages and selection.is_profile(path)}
    pictures = [path for path in paths if is_picture(path.name)]
    # A site's photos alone can be past the limit of an import.
    words = {word for path in (texts if pictures else ()) for word in folded_words(text_of(path))}
    bundles = {page.parent for page in pages}
    named = {
        path
        for path in pictures
        if (path.parent in bundles if path.stem == "featured" else texts and words.issuperset(folded_words(path.stem)))
    }
    pdfs = {path for path in paths if selection.may_be_paper_pdf(path)}
    # A page comes before the cite.bib beside it, which then counts as the repetition.
    return sorted(texts | profiles | named | pdfs, key=lambda path: (path.parent, path not in pages, path.name))


def _path_of(info: zipfile.ZipInfo) -> PurePosixPath:
    """Return a member's path. macOS writes it in UTF-8 without saying so, and Windows may write backslashes."""
    name = info.filename if info.flag_bits & _UTF8_NAME else guess_bytes(info.filename.encode("cp437"))[0]
    return PurePosixPath(re.sub(r"^[A-Za-z]:/", "/", name.replace("\\", "/")))


def _unzipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    """Return a member's data, and never unpack more than its stated size."""
    if info.flag_bits & _ENCRYPTED:
        raise OSError("it is protected by a password")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # zipfile cannot bound the others.
        raise OSError("it is compressed by another method than Deflate")
    try:
        with archive.open(info) as member:
            return member.read(info.file_size)
    except _ZIP_DAMAGE as error:
        raise OSError("the archive is damaged there") from error
