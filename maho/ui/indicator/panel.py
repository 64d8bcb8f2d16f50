"""What opens under the indicator."""

from collections.abc import Callable
from typing import Final

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from maho.ui.indicator.overview import Line, Overview, approvals_waiting
from maho.ui.indicator.watch import AgentWatch
from maho.ui.widgets.controls import Button
from maho.ui.widgets.layout import STRETCH, Divider, column, group, padded, row
from maho.ui.widgets.notices import Notice, Status
from maho.ui.widgets.text import Text, Wrapped

_WIDTH: Final = 400
_MARGIN: Final = 16
_NOBODY: Final = "No agent is connected. Settings > Agents says how to connect one."


class Panel(QFrame):
    def __init__(self, watch: AgentWatch, show_prompt: Callable[[], None], parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("panel")
        self.setAccessibleName("Agents")
        self._watch = watch
        self._show_prompt = show_prompt
        self._access = Status()
        self._problem = Notice()
        self._block = Button("Block all", watch.block, "danger")
        self._unblock = Button("Unblock", lambda: watch.block(False), "primary")
        self._waiting = Button("", self._go_to_prompt)
        self._lists = QScrollArea(widgetResizable=True)
        self._lists.setAccessibleName("Agents and their reads")
        # Above the lists, which grow, so that the buttons hold still. Each has a place of its own.
        buttons = row(self._block, self._waiting, STRETCH, self._unblock)
        self._head = group(padded(column(self._access, self._problem, buttons, spacing=12), _MARGIN, 14))
        self.setLayout(column(self._head, Divider(), self._lists, spacing=0, grow=self._lists))
        watch.changed.connect(self._follow)

    def open_under(self, anchor: QWidget) -> None:
        corner = anchor.mapToGlobal(QPoint(anchor.width() - _WIDTH, anchor.height() + 4))
        self.move(max(corner.x(), anchor.screen().availableGeometry().left()), corner.y())
        self._refresh()
        self.show()
        self._lists.setFocus()

    def _go_to_prompt(self) -> None:
        self.close()
        self._show_prompt()

    def _follow(self) -> None:
        if self.isVisible():
            self._refresh()

    def _refresh(self) -> None:
        now = self._watch.overview
        self._access.say(now.access, now.tone)
        self._problem.say(self._watch.problem)
        self._block.setVisible(not now.is_blocked)
        self._unblock.setVisible(now.is_blocked)
        self._waiting.setText(approvals_waiting(now.waiting))
        self._waiting.setVisible(bool(now.waiting))

        scrolled = self._lists.verticalScrollBar().value()
        self._lists.setWidget(lists := _lists(now))
        self._lists.setAccessibleDescription(". ".join(text.text() for text in lists.findChildren(Text)))
        self.ensurePolished()
        wanted = sum(part.heightForWidth(_WIDTH - 2) for part in (self._head, lists)) + 4
        self.setFixedSize(
            _WIDTH, min(wanted, max(240, self.screen().availableGeometry().bottom() - self.y()))
        )
        self._lists.verticalScrollBar().setValue(scrolled)


def _lists(now: Overview) -> QWidget:
    nobody = [] if now.has_agents else [Text(_NOBODY, "muted")]
    sections = [column(Text(title, "strong"), *map(_line, lines), spacing=6) for title, lines in now.sections]
    return group(padded(column(*nobody, *sections, STRETCH, spacing=14), _MARGIN, 14))


def _line(line: Line) -> QWidget:
    detail = [Wrapped(line.detail, "muted")] if line.detail else []
    return group(column(Wrapped(line.what), *detail, spacing=0))
