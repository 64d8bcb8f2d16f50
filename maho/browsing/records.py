"""Everything that the browser remembers for one profile."""

from pathlib import Path
from typing import NamedTuple

from maho.browsing.bookmarks import Bookmarks
from maho.browsing.database import Database
from maho.browsing.history import History
from maho.browsing.sites import Permissions, Zooms


class SavedTab(NamedTuple):
    address: str
    title: str
    # Its icon, as a PNG.
    picture: bytes = b""
    # Where Back and Forward lead, in the web engine's format.
    trail: bytes = b""
    in_front: bool = False


class Records:
    def __init__(self, file: Path) -> None:
        self.database = Database(file)
        self.history = History(self.database)
        self.bookmarks = Bookmarks(self.database)
        self.zooms = Zooms(self.database)
        self.permissions = Permissions(self.database)

    def saved_tabs(self) -> list[SavedTab]:
        return [SavedTab(*row) for row in self.database.rows("SELECT * FROM tabs ORDER BY rowid")]

    def save_tabs(self, tabs: list[SavedTab]) -> None:
        self.database.replace_all("tabs", tabs)

    def window_shape(self) -> bytes:
        """In Qt's format. Empty until one has been saved."""
        return next((shape for (shape,) in self.database.rows("SELECT geometry FROM window_shape")), b"")

    def save_window_shape(self, shape: bytes) -> None:
        self.database.replace_all("window_shape", [[shape]])

    def close(self) -> None:
        self.history.trim()
        self.database.close()
