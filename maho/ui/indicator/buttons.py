"""The indicator in the toolbar."""

from collections.abc import Callable
from functools import cached_property

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from maho.ui.browser.commands import Commands
from maho.ui.indicator.overview import approvals_waiting
from maho.ui.indicator.panel import Panel
from maho.ui.indicator.watch import AgentWatch
from maho.ui.widgets.controls import IconButton
from maho.ui.widgets.layout import padded, row
from maho.ui.widgets.pill import Pill
from maho.ui.widgets.text import tooltip


class Indicator(QWidget):
    def __init__(
        self, watch: AgentWatch, commands: Commands, show_prompt: Callable[[], None], window: QWidget
    ) -> None:
        super().__init__(window)
        window.installEventFilter(self)
        self._watch = watch
        self._show_prompt = show_prompt
        self._state = Pill(self.open_panel, 230)
        self._state.setAccessibleName("Agent activity")
        self._waiting = Pill(show_prompt, 200)
        # In a crowded toolbar, the icon and the count still show.
        self._state.setMinimumWidth(38)
        self._waiting.setMinimumWidth(58)
        commands.add("Agent activity", "Ctrl+Shift+Y").triggered.connect(self.open_panel)
        block = commands.add("Block all agents", "Ctrl+Shift+X", picture="block")
        block.triggered.connect(self._block)
        self._block_button = IconButton(block)
        self.setLayout(padded(row(self._waiting, self._state, self._block_button, spacing=4), 2, 0))
        watch.changed.connect(self._refresh)
        self._refresh()

    def open_panel(self) -> None:
        self._panel.open_under(self)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._refresh()
        return False

    @cached_property
    def _panel(self) -> Panel:
        return Panel(self._watch, self._show_prompt, self)

    def _block(self) -> None:
        self._watch.block()
        if self._watch.problem:
            self.open_panel()

    def _refresh(self) -> None:
        now = self._watch.overview
        is_roomy = self._state.has_room
        self._state.say(now.headline if is_roomy or now.is_blocked else "", now.picture, now.tone)
        self._state.setAccessibleDescription(now.headline)
        self._state.setToolTip(tooltip(f"{now.headline}. {now.access}"))
        self._waiting.say(f"{now.waiting} waiting" if is_roomy else str(now.waiting), "waiting", "warning")
        self._waiting.setAccessibleName(approvals_waiting(now.waiting))
        self._waiting.setToolTip("Show the prompt that waits for your approval")
        self._waiting.setVisible(bool(now.waiting))
        # It stays in its place once pressed, and never becomes the way back: people click twice.
        self._block_button.setVisible(now.has_agents)
        self._block_button.setEnabled(not now.is_blocked)
