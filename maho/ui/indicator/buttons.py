"""The indicator in the toolbar."""

from collections.abc import Callable
from functools import cached_property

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
    def __init__(self, watch: AgentWatch, commands: Commands, show_prompt: Callable[[], None]) -> None:
        super().__init__()
        self._watch = watch
        self._show_prompt = show_prompt
        self._state = Pill(self.open_panel, 230)
        self._state.setAccessibleName("Agent activity")
        self._waiting = Pill(show_prompt, 200)
        commands.add("Agent activity", "Ctrl+Shift+A").triggered.connect(self.open_panel)
        block = commands.add("Block all agents", "Ctrl+Shift+X", picture="block")
        block.triggered.connect(self._block)
        self._block_button = IconButton(block)
        self.setLayout(padded(row(self._waiting, self._state, self._block_button, spacing=4), 2, 0))
        watch.changed.connect(self._refresh)
        self._refresh()

    def open_panel(self) -> None:
        self.panel.open_under(self)

    @cached_property
    def panel(self) -> Panel:
        return Panel(self._watch, self._show_prompt, self)

    def _block(self) -> None:
        self._watch.block()
        if self._watch.problem:
            self.open_panel()

    def _refresh(self) -> None:
        now = self._watch.overview
        self._state.say(now.headline, now.picture, now.tone)
        self._state.setAccessibleDescription(now.headline)
        self._state.setToolTip(tooltip(f"{now.headline}. {now.access}"))
        self._waiting.say(f"{now.waiting} waiting", "waiting", "warning")
        self._waiting.setAccessibleName(approvals_waiting(now.waiting))
        self._waiting.setToolTip("Show the prompt that waits for your approval")
        self._waiting.setVisible(bool(now.waiting))
        # It stays in its place once pressed, and never becomes the way back: people click twice.
        self._block_button.setVisible(now.has_agents)
        self._block_button.setEnabled(not now.is_blocked)
