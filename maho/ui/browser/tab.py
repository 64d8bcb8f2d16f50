"""What the window needs of any tab."""

from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QWidget

from maho.browsing.records import SavedTab
from maho.browsing.sites import NORMAL_ZOOM

Connection = Literal["none", "secure", "insecure", "local"]


@dataclass(frozen=True)
class TabState:
    # Untrusted, for a web page.
    title: str
    icon: QIcon
    address: str = ""
    can_go_back: bool = False
    can_go_forward: bool = False
    loading: bool = False
    connection: Connection = "none"
    zoom: int = NORMAL_ZOOM


class Tab(QWidget):
    """A native tab has no address, so nothing on the web can name it."""

    changed = Signal()

    @property
    def state(self) -> TabState:
        raise NotImplementedError

    def saved(self) -> SavedTab | None:
        """What it takes to open it again. Only web pages come back."""
        return None

    @property
    def may_have_changes(self) -> bool:
        """That closing it would lose."""
        return False

    async def has_changes(self) -> bool:
        return False

    def may_close_now(self) -> bool:
        """If not, it finds out whether anything would be lost, and then closes itself or asks."""
        return True

    def release(self) -> None:
        """It has left the window."""
        self.deleteLater()
