"""Recognises faults of the machine, such as a full disk, and has a message for each that says what to do."""

import errno
import sqlite3
from http import HTTPStatus
from typing import NamedTuple

from django.db import OperationalError
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise


class Fault(NamedTuple):
    status: HTTPStatus
    message: StrOrPromise


BUSY = Fault(
    HTTPStatus.SERVICE_UNAVAILABLE,
    _("The database is locked by another change, perhaps a long import. Nothing was changed. Try again in a moment."),
)
DISK_FULL = Fault(
    HTTPStatus.INSUFFICIENT_STORAGE,
    _("The disk is full, so this could not be saved. What was saved before is safe. Make room, and try again."),
)
DISK_REFUSES = Fault(
    HTTPStatus.INSUFFICIENT_STORAGE,
    _("The disk failed to read or write: it may be full, or a quota used up. Make room, and try again."),
)
UNREACHABLE = Fault(HTTPStatus.SERVICE_UNAVAILABLE, _("The database cannot be reached."))

_BY_ERRNO = {errno.ENOSPC: DISK_FULL, errno.EDQUOT: DISK_FULL, errno.EFBIG: DISK_FULL}
_BY_SQLITE_CODE = {
    sqlite3.SQLITE_BUSY: BUSY,
    sqlite3.SQLITE_LOCKED: BUSY,
    sqlite3.SQLITE_FULL: DISK_FULL,
    sqlite3.SQLITE_IOERR: DISK_REFUSES,
    sqlite3.SQLITE_CANTOPEN: UNREACHABLE,
}
# lock_not_available, deadlock_detected, disk_full and admin_shutdown. A failure to connect has no state.
_BY_SQLSTATE = {"55P03": BUSY, "40P01": BUSY, "53100": DISK_FULL, "57P01": UNREACHABLE, None: UNREACHABLE}


def fault_behind(error: BaseException | None) -> Fault | None:
    """Return the deepest Fault in an exception's chain, if any. A failed write often makes the clean-up fail too."""
    if error is None:
        return None
    found = None
    if isinstance(error, OSError) and error.errno:
        found = _BY_ERRNO.get(error.errno)
    elif isinstance(error, sqlite3.OperationalError):
        found = _BY_SQLITE_CODE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)  # The low byte is the primary code.
    elif isinstance(error, OperationalError):
        found = _BY_SQLSTATE.get(getattr(error.__cause__, "sqlstate", ""))
    return fault_behind(error.__cause__ or error.__context__) or found
