"""Damaged files that were set aside, and what their being there means. Each repair has a folder."""

import shutil
import time
from pathlib import Path
from typing import Final

from helper.api.files import write_whole
from helper.store.copy import Copy
from helper.store.upkeep.replacing import discard

# There until the server has given a rebuilt copy all of its mail again.
REFETCHING: Final = "damaged-copy"
# There for most of a day.
WORK: Final = "damaged-work"
# Followed by a number. There until the person deletes it: it may be all that is left of some mail.
IMPORT: Final = "damaged-import-"

_NOTE: Final = "what-was-lost.txt"
_KEPT_S: Final = 16 * 3600


def make_folder(copy: Copy, name: str, loss: str = "") -> Path:
    folder = copy.directory / name
    folder.mkdir(exist_ok=True)
    if loss:
        write_whole(folder / _NOTE, loss.encode())
    return folder


def losses(copy: Copy) -> str:
    return " ".join(note.read_text(errors="replace") for note in _notes(copy))


def forget_losses(copy: Copy) -> None:
    for note in _notes(copy):
        note.unlink(missing_ok=True)
    copy.loss = ""


def is_rebuilding(directory: Path) -> bool:
    return (directory / REFETCHING).exists()


def end_rebuilding(directory: Path) -> None:
    shutil.rmtree(directory / REFETCHING)


def discard_expired(copy: Copy) -> None:
    """They may hold mail that has been deleted since."""
    if _has_expired(folder := copy.directory / WORK):
        shutil.rmtree(folder)
    if _has_expired(folder := copy.directory / REFETCHING):
        discard(folder / copy.door.file.name)
    if copy.loss:
        copy.loss = losses(copy)


def _has_expired(folder: Path) -> bool:
    return folder.exists() and time.time() - folder.stat().st_mtime > _KEPT_S


def _notes(copy: Copy) -> list[Path]:
    return sorted(copy.directory.glob(f"damaged-*/{_NOTE}"))
