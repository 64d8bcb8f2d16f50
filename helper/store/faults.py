"""What can go wrong with a database, told apart from faults of the network and of Maho's own."""

import errno
import sqlite3
import traceback
from typing import Final

import msgspec
import zstandard

from helper.api.errors import MailError

_DAMAGE_CODES: Final = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
# These come with no code of their own.
_DAMAGE_WORDS: Final = ("Could not decode to UTF-8", "invalid fts5 file format", "unsupported file format")
# SQLite calls a disk full only on ENOSPC. A quota or a cap on file size is a failed write.
_NO_ROOM_CODES: Final = (
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR_WRITE,
    sqlite3.SQLITE_IOERR_FSYNC,
    sqlite3.SQLITE_IOERR_TRUNCATE,
    sqlite3.SQLITE_IOERR_SHMOPEN,
    sqlite3.SQLITE_IOERR_SHMSIZE,
)
_PASSING_CODES: Final = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PROTOCOL,
)


class Fault(MailError, sqlite3.DatabaseError):
    """Fit for people, and still caught by code that must get past any failure of a database."""


class NoRoom(Fault):
    def __init__(self) -> None:
        super().__init__("The disk that holds Maho's mail is full. Free some space, then try again.")


class Damaged(Fault):
    def __init__(self, file_name: str) -> None:
        super().__init__(f"The file {file_name} is damaged, and Maho is rebuilding it. Try again shortly.")
        self.file_name = file_name


def diagnose(error: BaseException, file_name: str) -> Fault | None:
    """For an error that came while that file was in use."""
    if isinstance(error, Fault):
        return None
    if lacks_room(error):
        return NoRoom()
    return Damaged(file_name) if _shows_damage(error) else None


def is_suspicious(error: BaseException) -> bool:
    """SQLite takes some damaged pages at their word. A row is then missing, or holds the wrong thing."""
    return isinstance(error, LookupError | TypeError | ValueError | sqlite3.IntegrityError)


def lacks_room(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return getattr(error, "sqlite_errorcode", None) in _NO_ROOM_CODES


def will_pass(error: BaseException) -> bool:
    """It says nothing of what a file holds: there is no room or descriptor, or another has the lock."""
    if isinstance(error, OSError) and error.errno in (errno.EMFILE, errno.ENFILE, errno.EACCES):
        return True
    return isinstance(error, Fault) or lacks_room(error) or _primary_code(error) in _PASSING_CODES


def _primary_code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _shows_damage(error: BaseException) -> bool:
    if isinstance(error, sqlite3.DatabaseError):
        return _primary_code(error) in _DAMAGE_CODES or str(error).startswith(_DAMAGE_WORDS)
    if isinstance(error, zstandard.ZstdError | msgspec.DecodeError | UnicodeDecodeError):
        # Only the store decodes what was stored. Elsewhere the bytes are a caller's or a server's.
        *_, (frame, _) = traceback.walk_tb(error.__traceback__)
        return str(frame.f_globals["__name__"]).startswith("helper.store.")
    return False
