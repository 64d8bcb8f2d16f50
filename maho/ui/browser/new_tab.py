"""What a new tab shows until it is given an address."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from maho.ui.browser.tab import Tab, TabState
from maho.ui.theme import icon
from maho.ui.widgets.controls import Button
from maho.ui.widgets.layout import STRETCH, column, padded, row
from maho.ui.widgets.text import Text


class NewTab(Tab):
    def __init__(self, open_settings: Callable[[], None]) -> None:
        super().__init__()
        logo = QLabel()
        logo.setPixmap(icon("maho").pixmap(64))
        title = Text("Maho", "title")
        advice = Text(
            "Type an address or a search above.\n"
            "Set up Mail, and choose what AI agents may read, in Settings.",
            "muted",
        )
        for label in (logo, title, advice):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        button = row(STRETCH, Button("Open Settings", open_settings, "primary"), STRETCH)
        self.setLayout(padded(column(STRETCH, logo, title, advice, button, STRETCH, spacing=16), 24, 24))

    @property
    def state(self) -> TabState:
        return TabState("New tab", icon("maho"))
