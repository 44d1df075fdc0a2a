"""Writing a file so that a crash or a full disk never leaves half of it."""

import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import W_OK, access, fsync
from pathlib import Path
from tempfile import TemporaryDirectory

UNFINISHED = ".unfinished-"


@contextmanager
def whole_or_not_at_all(target: Path, mode: int = 0o600) -> Iterator[Path]:
    """Yield a temporary file, by default for its owner alone, and move it to `target` if the block succeeds."""
    with TemporaryDirectory(dir=target.parent, prefix=UNFINISHED) as folder:
        draft = Path(folder) / target.name
        draft.touch(mode)
        yield draft
        with draft.open("rb+") as written:
            fsync(written.fileno())
        draft.replace(target)


def write_safely(target: Path, chunks: Iterable[bytes]) -> None:
    """Write to any path. A file that is there keeps its permissions, and stays as it was if writing fails."""
    real = target.resolve()
    is_replaceable = access(real.parent, W_OK) and (not target.exists() or (real.is_file() and access(real, W_OK)))
    if not is_replaceable:  # It may be a pipe or a device, or the only file that the user can write in its folder.
        with target.open("wb") as output:
            output.writelines(chunks)
        return
    with whole_or_not_at_all(real, 0o666) as draft, draft.open("wb") as output:
        if real.exists():
            shutil.copymode(real, draft)
        output.writelines(chunks)


def clear_unfinished(folder: Path, older_than_seconds: float = 3600) -> None:
    """Delete the temporary files that killed processes left in a folder. A younger one may still be in use."""
    for leftover in folder.glob(f"{UNFINISHED}*"):
        if leftover.stat().st_mtime <= time.time() - older_than_seconds:
            shutil.rmtree(leftover)
