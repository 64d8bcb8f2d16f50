"""The banner over settings that can't be read."""

from PySide6.QtWidgets import QWidget

from maho.ui.crossing import CoreLink
from maho.ui.widgets.controls import Button
from maho.ui.widgets.layout import column
from maho.ui.widgets.notices import Notice


class UnreadableBanner(QWidget):
    def __init__(self, link: CoreLink) -> None:
        super().__init__()
        self._settings = link.settings
        self._button = Button("Reset", self._reset)
        self._notice = Notice(self._button, bar=True)
        self.setLayout(column(self._notice))
        if problem := link.settings.problem:
            self._notice.say(f"{problem}\nMend that file and restart Maho, or reset to the defaults.")

    def _reset(self) -> None:
        try:
            kept = self._settings.reset()
        except OSError as error:
            self._notice.say(
                f"Can't set {error.filename} aside: {error.strerror}. Remove it and restart Maho."
            )
        else:
            self._button.hide()
            self._notice.say(f"Settings are back to their defaults. The old file is kept as {kept}.", "good")
