"""What a new tab shows once the guide has gone."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from helper.api.reads import Inboxes
from maho.ui.theme import icon
from maho.ui.widgets.controls import Button
from maho.ui.widgets.layout import STRETCH, column, padded, row
from maho.ui.widgets.text import Text


class Home(QWidget):
    def __init__(self, open_mail: Callable[[], None], show_guide: Callable[[], None]) -> None:
        super().__init__()
        logo = QLabel()
        logo.setPixmap(icon("maho").pixmap(72))
        self._headline = Text(role="title")
        self._detail = Text(role="muted")
        for label in (logo, self._headline, self._detail):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._mail = Button("Open Mail", open_mail, "primary")
        self._guide = Button("Finish setting up", show_guide, "link")
        words = column(self._headline, self._detail, spacing=6)
        buttons = (row(STRETCH, button, STRETCH) for button in (self._mail, self._guide))
        layout = padded(column(STRETCH, logo, words, *buttons, STRETCH, spacing=20), 24, 24)
        # A little above the middle, which is where the eye puts the middle.
        layout.setStretch(0, 2)
        layout.setStretch(layout.count() - 1, 3)
        self.setLayout(layout)

    def show_mail(self, inboxes: Inboxes | None, *, is_set_up: bool) -> None:
        """Counts alone: a new tab is often opened while others look on."""
        headline, detail = "Maho", "Type an address or a search above."
        if inboxes and inboxes.accounts:
            states = {account.state for account in inboxes.accounts}
            headline = f"{inboxes.total_unread:,} unread" if inboxes.total_unread else "Nothing unread"
            if "error" in states:
                detail = "An account can’t sync. Settings > Features says why."
            elif "syncing" in states:
                detail = "Mail is still syncing."
        self._headline.setText(headline)
        self._detail.setText(detail)
        self._mail.setVisible(bool(inboxes and inboxes.accounts))
        self._guide.setVisible(not is_set_up)
