"""Keys that a widget wants for itself."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent


def keep_escape(event: QEvent) -> bool:
    """For a widget's `event`: Esc then reaches it even while the window has Esc as a shortcut."""
    if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.ShortcutOverride:
        return False
    if event.key() == Qt.Key.Key_Escape:
        event.accept()
    return event.key() == Qt.Key.Key_Escape
