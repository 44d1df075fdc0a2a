"""Read-only stores of the public triples on disk, made on demand for each state of the catalogue."""

import errno
import hashlib
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from filelock import FileLock

from catalog.models import Catalogue

from ..linked_data.dataset import public_triples
from ..linked_data.serialising import stream

ENGINE = (sys.executable, "-P", str(Path(__file__).with_name("engine.py")))
WAIT_SECONDS = 30
_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_KEPT = 3  # Without a base URL, each host name gives different IRIs, and so needs its own snapshot.


def snapshots_folder() -> Path:
    folder = Path(settings.DATA_DIR) / "cache" / "sparql"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def current_snapshot(base: str) -> Path:
    """Return the current snapshot, making it if needed. Raise `Timeout` after WAIT_SECONDS behind another maker."""
    if (snapshot := _path(base)).exists():
        return snapshot
    with FileLock(snapshot.with_name("making.lock"), timeout=WAIT_SECONDS):
        # The state is read before the papers, so a snapshot is never older than its name says.
        if not (snapshot := _path(base)).exists():
            _make(snapshot, base)
            _drop_all_but(snapshot)
    return snapshot


def _path(base: str) -> Path:
    catalogue = Catalogue.current()
    # The time tells apart two databases that have used one data folder. A new catalogue has none yet.
    state = f"{catalogue.state} {catalogue.changed_at if catalogue.revision else ''}"
    return snapshots_folder() / f"{_digest(state)}-{_digest(base)}.store"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _make(snapshot: Path, base: str) -> None:
    """Build a snapshot in an engine process, which loads the triples as they come and frees its memory on exit."""
    unfinished = snapshot.with_name("unfinished")
    shutil.rmtree(unfinished, ignore_errors=True)
    with subprocess.Popen([*ENGINE, "load", unfinished], stdin=subprocess.PIPE, stderr=subprocess.PIPE) as engine:
        assert engine.stdin is not None
        with suppress(BrokenPipeError):  # The engine has failed, and says why.
            engine.stdin.writelines(stream(public_triples(base), "ntriples"))
        _, complaint = engine.communicate()
    if engine.returncode:
        shutil.rmtree(unfinished, ignore_errors=True)
        # pyoxigraph passes on the system's words for a fault, but not its number.
        code = next((code for code in _DISK_FAULTS if os.strerror(code).encode() in complaint), errno.EIO)
        raise OSError(code, f"The SPARQL engine could not load the catalogue: {complaint[-300:]!r}")
    unfinished.rename(snapshot)


def _drop_all_but(snapshot: Path) -> None:
    state = snapshot.name.partition("-")[0]
    newest_first = sorted(snapshot.parent.glob("*.store"), key=lambda path: -path.stat().st_mtime)
    for index, other in enumerate(newest_first):
        if other != snapshot and (index >= _KEPT or not other.name.startswith(state)):
            shutil.rmtree(other, ignore_errors=True)
