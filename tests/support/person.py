"""The person who answers prompts. Keys and clicks enter at the window, where a desktop's would."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItemIterator,
)


def open_prompts():
    windows = QApplication.topLevelWidgets()
    return [window for window in windows if window.isVisible() and window.windowTitle().startswith("Approve")]


class PromptOnScreen:
    def __init__(self, window, wait):
        self.window = window
        self.field = window.findChild(QLineEdit)
        self._wait = wait

    @property
    def is_open(self):
        return self.window in open_prompts()

    @property
    def labels(self):
        return [label.text() for label in self.window.findChildren(QLabel) if label.isVisible()]

    @property
    def rows(self):
        return [
            step.value()
            for tree in self.window.findChildren(QTreeWidget)
            for step in QTreeWidgetItemIterator(tree)
        ]

    @property
    def text(self):
        """All that can be read, with scrolling and unfolding."""
        texts = [reader.toPlainText() for reader in self.window.findChildren(QPlainTextEdit)]
        rows = [" | ".join(map(row.text, range(row.columnCount()))) for row in self.rows]
        return "\n".join(self.labels + texts + rows).replace("\u200e", "")

    def button(self, label):
        return next(button for button in self.window.findChildren(QPushButton) if button.text() == label)

    def click(self, widget, at=None):
        position = widget.mapTo(self.window, at or widget.rect().center())
        QTest.mouseClick(self.window.windowHandle(), Qt.MouseButton.LeftButton, pos=position)

    def turn_to(self):
        """Clicks the word field, and waits until the prompt listens."""
        self.window.activateWindow()
        self._wait(self.window.isActiveWindow)
        self.click(self.field)
        self._wait(self.field.maxLength)

    def type(self, text):
        for character in text:
            QTest.keyClick(self.window.windowHandle(), character)

    def press(self, key):
        QTest.keyClick(self.window.windowHandle(), getattr(Qt.Key, f"Key_{key}"))

    def toggle(self, text):
        """Clicks the tick box of the first row that has this text in a cell."""
        row = next(row for row in self.rows if any(text in row.text(column) for column in range(3)))
        tree = row.treeWidget()
        tree.scrollToItem(row)
        box = tree.visualRect(tree.indexFromItem(row))
        self.click(tree.viewport(), QPoint(box.left() + 10, box.center().y()))

    def approve(self, word):
        self.turn_to()
        self.type(word)
        self._wait(self.button("Approve").isEnabled)
        self.press("Return")
        self.wait_until_closed()

    def reject(self):
        self.turn_to()
        self.press("Escape")
        self.wait_until_closed()

    def wait_until_closed(self):
        self._wait(lambda: not self.is_open)


class Person:
    def __init__(self, browser):
        self._wait = browser.wait

    def prompt(self):
        (window,) = self._wait(open_prompts)
        self._wait(window.windowHandle().isExposed)
        return PromptOnScreen(window, self._wait)
