"""Putting a new database in the place of another, so that a kill leaves the one or the other."""

from contextlib import suppress
from pathlib import Path

from sqlite_utils import Migrations

from helper.store.database import create, files_of, has_log
from helper.store.faults import NoRoom


def replacement_of(file: Path) -> Path:
    return file.with_suffix(".new.db")


def begin_replacement(file: Path, migrations: Migrations) -> Path:
    """An empty database, for `put_in_place` once it is filled."""
    file.parent.mkdir(exist_ok=True)
    # A missing file would tell `finish_replacement` that this one is complete.
    file.touch()
    replacement = replacement_of(file)
    discard(replacement)
    create(replacement, migrations)
    return replacement


def put_in_place(file: Path, aside: Path | None = None) -> None:
    """Nothing may have either database open. The old one goes to the folder `aside`, or for good."""
    if has_log(replacement_of(file)):  # Closing it couldn't move the log into it, and doesn't say so.
        discard(replacement_of(file))
        raise NoRoom
    if aside:
        move_aside(file, aside)
    else:
        discard(file)
    finish_replacement(file)


def move_aside(file: Path, folder: Path) -> None:
    discard(folder / file.name)
    for part in files_of(file):
        with suppress(FileNotFoundError):
            part.replace(folder / part.name)


def finish_replacement(file: Path) -> None:
    """Also after a crash between the two renames."""
    if not file.exists() and replacement_of(file).exists():
        discard(file)
        replacement_of(file).replace(file)


def discard(file: Path) -> None:
    for part in files_of(file):
        part.unlink(missing_ok=True)
