from collections.abc import Iterator
from contextlib import contextmanager
from os import fsync
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def whole_or_not_at_all(target: Path) -> Iterator[Path]:
    """A file to fill, for its owner's eyes only, which takes the target's place once it is complete."""
    with TemporaryDirectory(dir=target.parent, prefix=".unfinished-") as folder:
        draft = Path(folder) / target.name
        draft.touch(0o600)
        yield draft
        with draft.open("rb+") as written:
            fsync(written.fileno())
        draft.replace(target)
