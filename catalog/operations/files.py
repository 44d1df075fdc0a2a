"""Writing a file so that a crash or a full disk never leaves half of it."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from os import fsync
from pathlib import Path
from tempfile import TemporaryDirectory

UNFINISHED = ".unfinished-"


@contextmanager
def whole_or_not_at_all(target: Path) -> Iterator[Path]:
    """Yield a temporary file that only its owner can read, and move it to `target` if the block succeeds."""
    with TemporaryDirectory(dir=target.parent, prefix=UNFINISHED) as folder:
        draft = Path(folder) / target.name
        draft.touch(0o600)
        yield draft
        with draft.open("rb+") as written:
            fsync(written.fileno())
        draft.replace(target)


def clear_unfinished(folder: Path) -> None:
    """Delete the temporary files that killed processes left in a folder an hour ago or more."""
    for leftover in folder.glob(f"{UNFINISHED}*"):
        if leftover.stat().st_mtime < time.time() - 3600:
            shutil.rmtree(leftover)
