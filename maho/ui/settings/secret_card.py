"""A new token's secret, until the person is done or leaves the page."""

from PySide6.QtGui import QHideEvent

from maho.ui.settings.token_forms import quoted_name
from maho.ui.widgets.controls import Button
from maho.ui.widgets.copying import Snippet
from maho.ui.widgets.layout import STRETCH, Card, row, scroll_to
from maho.ui.widgets.notices import Notice


class SecretCard(Card):
    def __init__(self) -> None:
        super().__init__()
        self._advice = Notice()
        self._text = Snippet("New token", "Copy token")
        self.fill(self._advice, self._text, row(STRETCH, self._text.copy_button, Button("Done", self.hide)))
        self.hide()

    def reveal(self, name: str, secret: str) -> None:
        self._advice.say(f"Copy the token for {quoted_name(name)} now. Maho can't show it again.", "good")
        self._text.show_text(secret)
        self.show()
        # Not "Create token…", where a second Enter would put the secret away.
        self._text.copy_button.setFocus()
        scroll_to(self)

    def hideEvent(self, event: QHideEvent) -> None:
        # Minimising the window, on the way to pasting it, isn't leaving.
        if not event.spontaneous():
            self._text.show_text("")
            self.hide()
