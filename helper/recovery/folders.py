"""The folders that a damaged file can still name."""

import sqlite3
from collections.abc import Callable

from helper.store.folders import folder_number, save_folders
from helper.store.records import FolderSpec
from helper.store.upkeep.salvage import each_readable
from helper.store.writer import Writer


def restore_folders(writer: Writer, file: sqlite3.Connection, read: Callable[[int], FolderSpec]) -> set[int]:
    """Returns them, with their ancestors."""

    def checked(folder: int) -> FolderSpec | None:
        """A folder's id is a hash of its path."""
        spec = read(folder)
        return spec if folder_number(writer.account, spec.parts) == folder else None

    return save_folders(writer, filter(None, each_readable(file, "folders", checked)))
