"""The picture files of an import, found by the path that a record or the group file gives."""

import io
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from django.core.files.base import ContentFile

from catalog.formats.contract import UnreadableFileError
from catalog.formats.reading import InputFile
from catalog.store.pictures import UNREADABLE, for_visitors

from .schema import is_group_file, read_group_file

PICTURE_FIELD = "preview"  # This is al-folio's name for it.
_EXTENSIONS = {".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg"}


def is_picture(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in _EXTENSIONS


def pictures_named_in(path: Path, file: InputFile) -> list[InputFile]:
    """Return the pictures that a group file at `path` names inside its own folder. Other files name none."""
    try:
        names = read_group_file(file.data)[0].picture_paths if is_group_file(file) else []
    except UnreadableFileError:  # The import reports that.
        return []
    folder = path.resolve().parent
    places = {name: (folder / name).resolve() for name in names if is_picture(name) and "\0" not in name}
    inside = {name: place for name, place in places.items() if place.is_relative_to(folder) and place.is_file()}
    return [InputFile(name, place.read_bytes()) for name, place in inside.items()]


def _parts(path: str) -> tuple[str, ...]:
    plain = PurePosixPath(path.replace("\\", "/").strip("/").lower())
    return (*plain.parent.parts, plain.stem if is_picture(path) else plain.name)


class Pictures:
    """An import's pictures. It notes those that were asked for in vain, and those that nothing asked for."""

    def __init__(self, files: Sequence[InputFile]) -> None:
        self._by_stem: dict[str, dict[str, InputFile]] = {}
        for file in files:
            self._by_stem.setdefault(_parts(file.name)[-1], {})[file.name] = file
        self._unused = {file.name for file in files}
        self._unreadable: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self._by_stem)

    def find(self, path: str, folder: str) -> "ContentFile[bytes] | None":
        """Return the picture at a path as visitors are to get it, or None. `folder` is where it will be stored."""
        file = self._file_at(path)
        if file is None:
            return None
        self._unused.discard(file.name)
        try:
            return for_visitors(io.BytesIO(file.data), folder)
        except UNREADABLE:
            self._unreadable.add(file.name)
            return None

    def _file_at(self, path: str) -> InputFile | None:
        """Return the one file whose path ends like this one. An upload has only a name, and a folder may lie deeper."""
        wanted = _parts(path)
        fitting = []
        for name, file in sorted(self._by_stem.get(wanted[-1], {}).items()):
            parts = _parts(name)
            # Every paper of a Hugo site calls its picture "featured", so there the folder must be known.
            shared = max(min(len(parts), len(wanted)), 2 if wanted[-1] == "featured" and len(wanted) > 1 else 1)
            if parts[-shared:] == wanted[-shared:]:
                fitting.append(file)
        exact = [
            file for file in fitting if PurePosixPath(file.name).suffix.lower() == PurePosixPath(path).suffix.lower()
        ]
        return next(iter(exact or fitting), None)

    def notes(self) -> list[str]:
        notes = []
        for names, text in (
            (self._unreadable, "These pictures cannot be read. Save them as PNG or JPEG"),
            (self._unused, f"Nothing names these pictures, in a field “{PICTURE_FIELD}” or in a group file"),
        ):
            if names:
                more = f" and {len(names) - 5:,} more" if len(names) > 5 else ""
                notes.append(f"{text}: {', '.join(sorted(names)[:5])}{more}.")
        return notes
