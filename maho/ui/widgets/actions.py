"""Commands, each with its name, icon and keys. On macOS, Qt reads Ctrl as Command."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from maho.ui.theme import icon


def command(owner: QWidget, name: str, *keys: str, picture: str = "") -> QAction:
    """Its keys work while the keyboard is within `owner`, and a field keeps those that it types with."""
    action = QAction(name, owner)
    action.setShortcuts([QKeySequence(key) for key in keys])
    action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    if keys:
        action.setToolTip(f"{name} ({keys_of(action)})")
    if picture:
        action.setIcon(icon(picture))
    owner.addAction(action)
    return action


def keys_of(action: QAction) -> str:
    """As this system spells them."""
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


def bind(handlers: Mapping[QAction, Callable[[], object]]) -> None:
    for action, handler in handlers.items():
        action.triggered.connect(lambda _=False, handler=handler: handler())
