"""Reading the files that a caller asks to attach. Places where secrets live are out of reach."""

import mimetypes
import os
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Final

import platformdirs

from helper.api.errors import BadRequest, MailError, quoted
from helper.api.files import full_path
from helper.api.limits import LIMITS, MIB
from helper.message.files import File

_SYSTEM: Final = (Path("/proc"), Path("/sys"), Path("/dev"))
# With O_PATH, which Linux has, a folder needn't be readable to be passed through.
_FOLDER: Final = getattr(os, "O_PATH", os.O_RDONLY) | os.O_DIRECTORY | os.O_NOFOLLOW
_FILE: Final = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK

# A device and an inode, which no other spelling of a path changes.
_Identity = tuple[int, int]


class _Refused(Exception):
    pass


def check_paths(paths: Sequence[str]) -> None:
    for path in paths:
        if not path.startswith(("/", "~/")) or "\0" in path:
            raise BadRequest(f"{quoted(path)} in attachment_paths is no full path. Start it with / or ~/.")


def read_files(paths: Sequence[str], profiles_root: Path) -> list[tuple[File, str]]:
    """Each file, with the path that it really has."""
    profiles = [profiles_root, platformdirs.user_data_path("maho")]
    room, files = LIMITS.outgoing_bytes, []
    for given in paths:
        try:
            path = Path(os.path.realpath(full_path(given), strict=True))
            if any(part.startswith(".") for part in (*path.parts, *full_path(given).parts) if part != ".."):
                raise _Refused("hidden files and folders are out of reach. Its owner can copy it elsewhere.")
            content = _read(path, profiles, room)
        except OSError as error:
            raise MailError(f"Can't attach {quoted(given, 200)}: {error.strerror}. Check the path.") from None
        except _Refused as why:
            raise MailError(f"Can't attach {quoted(given, 200)}: {why}") from None
        room -= len(content)
        source = os.fsencode(path).decode(errors="replace")
        media_type = _media_type(path)
        files.append((File(Path(source).name, media_type, content, _charset(media_type, content)), source))
    return files


def _read(path: Path, profiles: list[Path], room: int) -> bytes:
    closed = set(_identities([*_SYSTEM, *profiles]))
    with ExitStack() as stack:
        # One step at a time, so that a link put in after the checks leads nowhere.
        folder = None
        for name in path.parent.parts:
            folder = os.open(name, _FOLDER, dir_fd=folder)
            stack.callback(os.close, folder)
            if _identity(os.fstat(folder)) in closed:
                raise _Refused("the system's and Maho's own files are out of reach.")
        # Checked unopened: opening a device can act on it, and closing one of our databases drops its locks.
        found = os.stat(path.name or ".", dir_fd=folder, follow_symlinks=False)
        if not stat.S_ISREG(found.st_mode):
            raise _Refused("it isn't a regular file. Name each file by itself.")
        if found.st_nlink > 1 and _identity(found) in _identities(_files_under(profiles)):
            raise _Refused("Maho's own files are out of reach.")
        handle = stack.enter_context(os.fdopen(os.open(path.name, _FILE, dir_fd=folder), "rb"))
        if _identity(os.fstat(handle.fileno())) != _identity(found):
            raise _Refused("it was replaced while it was being read. Try again.")
        content = handle.read(room + 1)
    if len(content) > room:
        raise _Refused(f"a mail holds {LIMITS.outgoing_bytes // MIB} MiB at most. Send a link instead.")
    return content


def _files_under(roots: Iterable[Path]) -> Iterator[Path]:
    return (Path(folder, name) for root in roots for folder, _, names in os.walk(root) for name in names)


def _identities(paths: Iterable[Path]) -> Iterator[_Identity]:
    for path in paths:
        with suppress(OSError):
            yield _identity(path.stat())


def _identity(found: os.stat_result) -> _Identity:
    return found.st_dev, found.st_ino


def _charset(media_type: str, content: bytes) -> str:
    with suppress(UnicodeDecodeError):
        if media_type.startswith("text/") and not content.decode().isascii():
            return "utf-8"
    return ""


def _media_type(path: Path) -> str:
    media_type, compression = mimetypes.guess_type(path)
    # As a message/ type, its line ends would be rewritten.
    if not media_type or compression or media_type.startswith("message/"):
        return "application/octet-stream"
    return media_type
