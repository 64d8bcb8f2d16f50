"""The top of a list in Settings."""

from PySide6.QtWidgets import QLayout, QWidget

from maho.ui.widgets.layout import row
from maho.ui.widgets.text import Text


def heading_beside(title: str, buttons: QWidget) -> QLayout:
    """It keeps its height while the buttons are hidden."""
    heading = Text(title, "heading")
    heading.setMinimumHeight(buttons.sizeHint().height() + 8)
    return row(heading, buttons, grow=heading)
