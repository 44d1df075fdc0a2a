"""Putting a build in place. Only files that an earlier build wrote are ever replaced or deleted."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from catalog.operations.files import UNFINISHED, clear_unfinished, whole_or_not_at_all

MANIFEST = ".pubshelf-files"


class BuildError(Exception):
    """The site could not be built, and the last build is as it was. The message says why."""


@contextmanager
def new_files_for(target: Path) -> Iterator[Path]:
    """Yield an empty folder. If the block succeeds, its files take the place of the last build's in `target`."""
    if target.exists() and not target.is_dir():
        raise BuildError(f"{target} is a file, and not a folder.")
    target = target.resolve()
    target.mkdir(parents=True, exist_ok=True)
    clear_unfinished(target, 0)  # Builds take turns, and what a killed one left may show a paper that is now hidden.
    with TemporaryDirectory(dir=target, prefix=UNFINISHED) as draft:  # On one file system, moving cannot fail half-way.
        yield Path(draft)
        _move_in(Path(draft), target)


def _move_in(draft: Path, target: Path) -> None:
    new = {path.relative_to(draft).as_posix() for path in draft.rglob("*") if path.is_file()}
    listed = (target / MANIFEST).read_text().splitlines() if (target / MANIFEST).exists() else []
    old = {name for name in listed if _is_plainly_in(target, name)}
    if in_the_way := sorted(name for name in new - old if _is_taken(target, name, draft / name)):
        raise BuildError(
            f"{target} holds {in_the_way[0]}, which Pubshelf did not write and would have to replace. "
            "Move it away, or build into another folder."
        )
    _write_manifest(target, new | old)  # If the program is killed now, the next build still knows its files.
    for name in sorted(old - new):
        _remove(target, target / name)
    for name in sorted(new):
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).replace(target / name)
    _write_manifest(target, new)


def _is_plainly_in(target: Path, name: str) -> bool:
    """Tell whether a path lies in the folder, with no link or `..` on the way to it."""
    return bool(name) and (target / name).resolve() == target / name and (target / name).is_relative_to(target)


def _is_taken(target: Path, name: str, new: Path) -> bool:
    path = target / name
    if not _is_plainly_in(target, name) or any(parent.is_file() for parent in path.parents):
        return True
    return os.path.lexists(path) and not (path.is_file() and path.read_bytes() == new.read_bytes())


def _remove(target: Path, path: Path) -> None:
    """Delete a file, and the folders that it leaves empty, whose names could tell of a paper that is now hidden."""
    path.unlink(missing_ok=True)
    with suppress(OSError):
        for parent in path.relative_to(target).parents[:-1]:
            (target / parent).rmdir()


def _write_manifest(target: Path, names: set[str]) -> None:
    with whole_or_not_at_all(target / MANIFEST) as draft:
        draft.write_text("".join(f"{name}\n" for name in sorted(names)))
        draft.chmod(0o644)
