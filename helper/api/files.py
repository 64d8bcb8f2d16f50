"""File habits that the browser and the helper share."""

import fcntl
import os
from pathlib import Path
from typing import BinaryIO

from helper.api.errors import MailError


def full_path(typed: str) -> Path:
    if not typed or "\0" in typed:
        raise MailError("The path is empty, or is no path. Give a file or a folder.")
    # Unlike Path's own, it leaves an unknown ~name alone.
    return Path(os.path.expanduser(typed)).absolute()  # noqa: PTH111


def lock(file: Path, *, wait: bool = True) -> BinaryIO:
    """Holds `file` until the result is closed or the process dies. Raises BlockingIOError if not waiting."""
    handle = file.open("ab")
    try:
        fcntl.flock(handle, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BaseException:
        handle.close()
        raise
    return handle


def write_whole(file: Path, content: bytes) -> None:
    """Leaves the old content or the new, whenever the power goes."""
    draft = file.with_name(file.name + ".new")
    with open(draft, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as handle:
        handle.write(content)
        handle.flush()
        os.fsync(handle.fileno())
    draft.replace(file)
