"""What stands in for content that isn't there, and says what to do next."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel

from maho.ui.theme import icon
from maho.ui.widgets.controls import Button
from maho.ui.widgets.keys import holds_keyboard
from maho.ui.widgets.layout import STRETCH, column, padded, row
from maho.ui.widgets.text import Text

# A button's label, and what it does.
Step = tuple[str, Callable[[], object]]


class Placeholder(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self._picture = QLabel()
        self._title = Text(role="heading")
        self._advice = Text(role="muted")
        self._step: Step | None = None
        self._button = Button("", lambda: self._step and self._step[1](), "primary")
        for label in (self._picture, self._title, self._advice):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        button = padded(row(STRETCH, self._button, STRETCH), 0, 6)
        self.setLayout(
            padded(column(STRETCH, self._picture, self._title, self._advice, button, STRETCH), 28, 12)
        )

    def say(self, picture: str, title: str, advice: str = "", step: Step | None = None) -> None:
        self._picture.setPixmap(icon(picture).pixmap(44))
        self._title.setText(title)
        self._advice.setText(advice)
        self._step = step
        self._button.setText(step[0] if step else "")
        has_focus = holds_keyboard(self)
        if has_focus:
            self.setFocus()  # Or hiding the button would send the keyboard out of the page.
        self._button.setVisible(step is not None)
        if has_focus:
            self.take_focus()

    def take_focus(self) -> None:
        (self._button if self._step else self).setFocus()
