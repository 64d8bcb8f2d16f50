"""Finds the files of mail under a path, and the folder that each stands for."""

import os
import unicodedata
from collections.abc import Iterator
from enum import Enum, auto
from fnmatch import fnmatch
from pathlib import Path
from stat import S_ISREG
from typing import NamedTuple

from helper.accounts import utf7
from helper.accounts.archives.formats import read_head, why_not_mail
from helper.accounts.archives.mbox import is_mbox
from helper.accounts.roles import FolderPath, role_of_name

# Programs' own files, which nobody needs to be told were passed over.
_HOUSEKEEPING = (
    *(".*", "__MACOSX", "Thumbs.db", "desktop.ini"),
    *("*.msf", "*.mozmsgs", "msgFilterRules.dat", "popstate.dat"),
    *("table_of_contents", "Info.plist", "dovecot[-.]*", "courierimap*", "maildirfolder", "subscriptions"),
)


class Kind(Enum):
    MBOX = auto()
    EML = auto()
    MAILDIR = auto()


class Source(NamedTuple):
    path: Path
    kind: Kind
    size: int
    folder: FolderPath  # empty at the top level


class Skipped(NamedTuple):
    path: Path
    reason: str

    @classmethod
    def unreadable(cls, path: Path, error: OSError) -> "Skipped":
        return cls(path, f"unreadable ({error.strerror})")


def survey(root: Path) -> Iterator[Source | Skipped]:
    if root.suffix.lower() == ".mbox" and os.path.isfile(root / "mbox"):  # noqa: PTH113 (never raises)
        root /= "mbox"
    if not root.is_dir():
        yield _lone_file(root)
        return
    pending: list[tuple[Path, FolderPath]] = [(root, ())]
    visited = set()
    while pending:
        directory, folder = pending.pop()
        try:
            # Links are followed, but never round a loop.
            if (real := directory.resolve()) not in visited:
                visited.add(real)
                yield from _directory(directory, folder, pending)
        except OSError as error:
            yield Skipped.unreadable(directory, error)


def _lone_file(path: Path) -> Source | Skipped:
    found = _file(path, ())
    if isinstance(found, Source) and found.kind is Kind.MBOX:
        name = _folder_name(path.absolute().parent.name if path.name == "mbox" else path.name)
        return found._replace(folder=(name,) if role_of_name(name) else ())
    return found


def _directory(
    directory: Path, folder: FolderPath, pending: list[tuple[Path, FolderPath]]
) -> Iterator[Source | Skipped]:
    """Yields the directory's own mail, and adds its subdirectories to `pending`."""
    paths = sorted(directory.iterdir())
    is_maildir = _is_maildir(directory)
    # The top of one Thunderbird account, however deep in a profile it lies.
    if directory.suffix != ".sbd" and any(path.suffix == ".msf" for path in paths):
        folder = ()
    for path in paths:
        if is_maildir and path.name in ("cur", "new"):
            yield from _maildir_files(path, folder)
        elif path.name.startswith(".") and _is_maildir(path):
            pending.append(
                (path, folder + tuple(_folder_name(part) for part in path.name.split(".") if part))
            )
        elif (is_maildir and path.name == "tmp") or _is_housekeeping(path):
            continue
        elif os.path.isdir(path):  # noqa: PTH112 (never raises)
            pending.append((path, folder if path.name == "Maildir" else (*folder, _folder_name(path.name))))
        else:
            found = _file(path, folder)
            # Apple Mail names the directory, and calls each file `mbox`.
            if isinstance(found, Source) and found.kind is Kind.MBOX and path.name != "mbox":
                found = found._replace(folder=(*folder, _folder_name(path.name)))
            yield found


def _maildir_files(directory: Path, folder: FolderPath) -> Iterator[Source | Skipped]:
    try:
        paths = sorted(directory.iterdir(), key=str)
    except OSError as error:
        yield Skipped.unreadable(directory, error)
        return
    for path in paths:
        if not path.name.startswith("."):
            yield _file(path, folder, Kind.MAILDIR)


def _file(path: Path, folder: FolderPath, kind: Kind | None = None) -> Source | Skipped:
    if not kind and path.suffix.lower() == ".eml":
        kind = Kind.EML
    try:
        status = path.stat()
        if not S_ISREG(status.st_mode):
            return Skipped(path, "not a regular file")
        head = read_head(path)
    except OSError as error:
        return Skipped.unreadable(path, error)
    if reason := why_not_mail(path, head, expected=kind is not None):
        return Skipped(path, reason)
    kind = kind or (Kind.MBOX if is_mbox(head) else Kind.EML)
    return Source(path, kind, status.st_size, folder)


def _is_maildir(path: Path) -> bool:
    # Copying often drops the empty ones of the three, and `new` alone may be a person's folder.
    cur, new, tmp = (os.path.isdir(path / name) for name in ("cur", "new", "tmp"))  # noqa: PTH112
    return cur or (new and (tmp or path.name.startswith(".")))


def _is_housekeeping(path: Path) -> bool:
    if path.suffix.lower() == ".eml":
        return path.name.startswith("._")
    return any(fnmatch(path.name, pattern) for pattern in _HOUSEKEEPING)


def _folder_name(file_name: str) -> str:
    name = os.fsencode(file_name).decode(errors="replace")
    if name.lower().endswith((".mbox", ".mbx", ".sbd")):
        name = name.rpartition(".")[0]
    name = utf7.decoded(name.encode()) or name
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())
