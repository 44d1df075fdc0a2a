"""The backends of Django's cache framework that keep visitors' responses in the data folder."""

import pickle
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from django.core.cache.backends.base import BaseCache
from django.core.cache.backends.filebased import FileBasedCache


class PageCache(FileBasedCache):
    """Django's file cache, which here makes its folder only to store something, so that `check` leaves none behind."""

    def __init__(self, folder: Path, params: dict[str, Any]) -> None:
        BaseCache.__init__(self, params)
        self._dir = str(Path(folder).absolute())


class ListCache(PageCache):
    """Takes pairs of headers and a body, and gives each body back as an open file that the caller must close.

    Django's file cache would unpack a whole body in memory for every reader, which takes longer than sending it.
    """

    def _write_content(self, file: IO[bytes], timeout: Any, value: tuple[dict[str, str], bytes]) -> None:
        headers, body = value
        pickle.dump(self.get_backend_timeout(timeout), file)
        pickle.dump(headers, file)
        file.write(body)

    def get(self, key: str, default: Any = None, version: int | None = None) -> Any:
        path = Path(self._key_to_file(key, version))  # type: ignore[attr-defined]
        with ExitStack() as stack:
            try:
                # Without a buffer, since a server may send from the operating system's position in the file.
                file = stack.enter_context(path.open("rb", buffering=0))
            except FileNotFoundError:
                return default
            if self._is_expired(file):  # type: ignore[attr-defined]
                return default
            headers = pickle.load(file)
            stack.pop_all()
            return headers, file
