"""Text that is meant to be pasted elsewhere."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit

from maho.ui.widgets.controls import Button


class Snippet(QPlainTextEdit):
    """As tall as its lines. Place its `copy_button` beside it."""

    def __init__(self, name: str, copy_label: str) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self._copy_label = copy_label
        self.copy_button = Button(copy_label, self._copy)
        self.setAccessibleName(name)
        self.setTextInteractionFlags(
            self.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.horizontalScrollBar().rangeChanged.connect(self._fit)

    def show_text(self, text: str) -> None:
        self.setPlainText(text)
        self._fit()
        self._offer_copy()

    def _fit(self) -> None:
        bar = self.horizontalScrollBar()
        lines = self.fontMetrics().lineSpacing() * self.blockCount()
        self.setFixedHeight(lines + 24 + (bar.sizeHint().height() if bar.maximum() else 0))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.toPlainText())
        self.copy_button.setText("Copied")
        QTimer.singleShot(2000, self, self._offer_copy)

    def _offer_copy(self) -> None:
        self.copy_button.setText(self._copy_label)
