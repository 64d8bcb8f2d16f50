"""Back, forward, reload, the address bar and the menu."""

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction, QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QMenu, QToolButton, QWidget

from maho.ui.browser.commands import Commands
from maho.ui.browser.tab import TabState
from maho.ui.theme import icon
from maho.ui.widgets.controls import Field, IconButton
from maho.ui.widgets.layout import padded, row


class AddressBar(Field):
    entered = Signal(str)

    def __init__(self) -> None:
        super().__init__("Address", "Search or enter an address")
        self._address = ""
        self.returnPressed.connect(self._enter)

    def show_address(self, address: str) -> None:
        """A page that goes on loading never overwrites what the person is typing."""
        changed, self._address = address != self._address, address
        if changed and not (self.isModified() and self.hasFocus()):
            self.revert()

    def revert(self) -> None:
        self.setText(self._address)
        self.setCursorPosition(0)

    def take_focus(self) -> None:
        self.setFocus()
        self.selectAll()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() == Qt.FocusReason.MouseFocusReason:
            # After the click has placed the cursor.
            QTimer.singleShot(0, self, self.selectAll)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.revert()
            self.selectAll()
        else:
            super().keyPressEvent(event)

    def _enter(self) -> None:
        if typed := self.value:
            self.revert()
            self.entered.emit(typed)


class Toolbar(QFrame):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self._commands = commands
        self.address = AddressBar()
        self._reload = IconButton(commands.reload)
        self._stop = IconButton(commands.stop)

        menu = QMenu(self)
        menu.addActions([commands.new_tab, commands.close_tab, commands.settings])
        menu.addSeparator()
        menu.addAction(commands.quit)
        more = IconButton(QAction(icon("menu"), "Menu", self))
        more.setMenu(menu)
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

        steps = row(
            IconButton(commands.back), IconButton(commands.forward), self._reload, self._stop, spacing=0
        )
        self._added = row(spacing=0)
        ends = row(self._added, IconButton(commands.settings), more, spacing=0)
        self.setLayout(padded(row(steps, self.address, ends, grow=self.address), 8, 6))

    def add(self, widget: QWidget) -> None:
        """Puts it after the address bar, before Settings and the menu."""
        self._added.addWidget(widget)

    def show_state(self, state: TabState) -> None:
        self.address.show_address(state.address)
        self._commands.back.setEnabled(state.can_go_back)
        self._commands.forward.setEnabled(state.can_go_forward)
        self._commands.reload.setEnabled(bool(state.address))
        self._commands.stop.setEnabled(state.loading)
        self._reload.setVisible(not state.loading)
        self._stop.setVisible(state.loading)
