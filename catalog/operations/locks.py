"""Work that only one process may do at a time."""

import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connection, connections
from filelock import FileLock


@contextmanager
def exclusively(work: str) -> Iterator[None]:
    """Waits for its turn. A process that dies gives the lock up."""
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "locks" / f"{work}.lock"):
            yield
        return
    # PostgreSQL's clients may be on several machines. The lock lasts as long as its connection, so it has its own.
    with closing(connections.create_connection(DEFAULT_DB_ALIAS)) as holder, holder.cursor() as cursor:
        cursor.execute("SET lock_timeout = 0")
        cursor.execute("SELECT pg_advisory_lock(%s)", [zlib.crc32(f"pubshelf {work}".encode())])
        yield
