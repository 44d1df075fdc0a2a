"""Locks for work that only one process may do at a time."""

import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connection, connections
from filelock import FileLock, Timeout


class TakenError(Exception):
    """Another process is doing this work."""


@contextmanager
def exclusively(work: str, *, wait: bool = True) -> Iterator[None]:
    """Hold a lock until the block or its process ends. Without `wait`, raise TakenError if another process has it."""
    if connection.vendor == "sqlite":
        try:
            held = FileLock(settings.DATA_DIR / "locks" / f"{work}.lock").acquire(blocking=wait)
        except Timeout:
            raise TakenError from None
        with held:
            yield
        return
    # PostgreSQL's clients may be on several machines. The lock lasts as long as its connection, so it has its own.
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as holder, holder.cursor() as cursor:
        cursor.execute("SET lock_timeout = 0")
        function = "pg_advisory_lock" if wait else "pg_try_advisory_lock"
        cursor.execute(f"SELECT {function}(%s)", [zlib.crc32(f"pubshelf {work}".encode())])
        if cursor.fetchone() == (False,):
            raise TakenError
        yield
