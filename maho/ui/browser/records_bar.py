"""Says so when history, bookmarks and tabs can't be saved."""

from PySide6.QtCore import Signal

from maho.browsing.database import Database
from maho.ui.widgets.controls import Button
from maho.ui.widgets.notices import Notice


class RecordsBar(Notice):
    # From the database's thread.
    _failed = Signal()

    def __init__(self, database: Database) -> None:
        super().__init__(Button("Dismiss", self.clear), bar=True)
        self._database = database
        self._failed.connect(self.refresh)
        database.on_problem = self._failed.emit

    def refresh(self) -> None:
        self.say(self._database.problem, "warning")
