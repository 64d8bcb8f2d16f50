"""The tray icon: the indicator again, for while the window is closed or behind others."""

from collections.abc import Callable
from functools import cache
from typing import Final

from PySide6.QtCore import QObject, QRect, Qt
from PySide6.QtGui import QAction, QIcon, QPainter, QPen
from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from maho.ui.indicator.overview import approvals_waiting
from maho.ui.indicator.watch import AgentWatch
from maho.ui.theme import colour, icon
from maho.ui.widgets.text import no_mnemonic

_BADGES: Final = {"good": "good", "info": "accent", "warning": "warning", "bad": "bad"}
# No name goes into the tooltip: some desktops read it as markup, and others don't.
_STATES: Final = {"bad": "agents blocked", "info": "an agent is reading", "good": "an agent is connected"}


class Tray(QSystemTrayIcon):
    """It puts its entries at the top of `menu`."""

    def __init__(
        self,
        watch: AgentWatch,
        menu: QMenu,
        title: str,
        *,
        show_prompt: Callable[[], None],
        show_panel: Callable[[], None],
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self._watch = watch
        self._menu = menu
        self._title = title
        self._lines: list[QAction] = []
        self._badge: str | None = None
        self._block = QAction("Block all agents", menu)
        self._block.triggered.connect(lambda: watch.block())
        # Other programs can press a tray's entries, so permissions widen only in the window.
        self._unblock = QAction("Unblock agents…", menu)
        self._unblock.triggered.connect(show_panel)
        self._waiting = QAction(menu)
        self._waiting.triggered.connect(show_prompt)
        self._end = menu.insertSeparator(menu.actions()[0])
        menu.insertActions(self._end, [self._waiting, self._block, self._unblock])
        menu.insertSeparator(self._end)
        self.setContextMenu(menu)
        watch.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        now = self._watch.overview
        self._block.setVisible(not now.is_blocked)
        self._unblock.setVisible(now.is_blocked)
        self._waiting.setText(approvals_waiting(now.waiting))
        self._waiting.setVisible(bool(now.waiting))
        state = approvals_waiting(now.waiting) if now.waiting else _STATES.get(now.tone, "no agents")
        self.setToolTip(f"{self._title}: {state}")
        if (badge := _BADGES.get("warning" if now.waiting else now.tone, "")) != self._badge:
            self._badge = badge
            self.setIcon(_badged(badge) if badge else icon("maho"))

        lines = [now.headline] if now.is_blocked or not now.has_agents else []
        for title, section in now.sections:
            lines += [title, *("    " + " · ".join(filter(None, line)) for line in section)]
        self._show_lines(lines)

    def _show_lines(self, texts: list[str]) -> None:
        """In place, as the menu may be open."""
        while len(self._lines) < len(texts):
            self._lines.append(line := QAction(self._menu, enabled=False))
            # Or macOS would move an agent that is called "Quit" or "About" to the application's menu.
            line.setMenuRole(QAction.MenuRole.NoRole)
            self._menu.insertAction(self._end, line)
        for index, line in enumerate(self._lines):
            line.setText(no_mnemonic(texts[index]) if index < len(texts) else "")
            line.setVisible(index < len(texts))


@cache
def _badged(colour_name: str) -> QIcon:
    picture = icon("maho").pixmap(64, 64).scaled(64, 64)
    picture.setDevicePixelRatio(1)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(Qt.GlobalColor.white, 5))
        painter.setBrush(colour(colour_name))
        painter.drawEllipse(QRect(33, 33, 28, 28))
    return QIcon(picture)
