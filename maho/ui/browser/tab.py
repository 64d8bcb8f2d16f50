"""What the window needs of any tab."""

from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QWidget


@dataclass(frozen=True)
class TabState:
    # Untrusted, for a web page.
    title: str
    icon: QIcon
    address: str = ""
    can_go_back: bool = False
    can_go_forward: bool = False
    loading: bool = False


class Tab(QWidget):
    """A native tab has no address, so nothing on the web can name it."""

    changed = Signal()

    @property
    def state(self) -> TabState:
        raise NotImplementedError

    def release(self) -> None:
        """It has left the window."""
        self.deleteLater()
