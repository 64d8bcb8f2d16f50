"""A place for a web view."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget


def give_own_surface(holder: QWidget) -> None:
    """Without one, the first web view makes Qt destroy and reopen the whole window.

    `holder` must be in the window already, and hold no view yet: a surface that is made later is never drawn.
    """
    holder.setAttribute(Qt.WidgetAttribute.WA_DontCreateNativeAncestors)
    holder.winId()
