"""What the History and Bookmarks pages share: a list of places, with a search above it."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Final

from PySide6.QtCore import QDateTime, QLocale, QPoint, Qt
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from maho.browsing.places import Place
from maho.ui.browser.tab import Tab
from maho.ui.crossing import CoreLink
from maho.ui.widgets.actions import bind, command
from maho.ui.widgets.controls import Button, Field
from maho.ui.widgets.layout import column, padded, row
from maho.ui.widgets.menus import pop_up
from maho.ui.widgets.text import Text, one_line
from maho.ui.widgets.work import Latest

_BATCH: Final = 150


class PlaceList(Tab):
    """Subclasses say how to find and remove places, and call `fill`."""

    def __init__(self, link: CoreLink, open_address: Callable[[str], None], when: str, if_empty: str) -> None:
        super().__init__()
        self._open_address = open_address
        self._if_empty = if_empty
        self._places: list[Place] = []
        self._loading = Latest(link)
        name = self.state.title
        self._search = Field(f"Search {name.lower()}", f"Search {name.lower()}")
        self._empty = Text(role="muted")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.list = rows = QTreeWidget()
        rows.setRootIsDecorated(False)
        rows.setUniformRowHeights(True)
        rows.setAccessibleName(f"{name} list")
        rows.setHeaderLabels(["Title", "Address", when])
        rows.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        rows.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        rows.header().setStretchLastSection(False)
        rows.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        rows.header().setSectionResizeMode(2, QHeaderView.ResizeMode.Fixed)
        rows.header().resizeSection(2, 150)
        rows.viewport().setLayout(padded(column(self._empty), 24, 24))
        self.selection_buttons = [Button("Open", self._open), Button("Remove", self._remove)]
        self.setFocusProxy(self._search)

        self._search.textChanged.connect(self.refresh)
        self._search.returnPressed.connect(rows.setFocus)
        rows.itemDoubleClicked.connect(self._open)
        rows.itemSelectionChanged.connect(self._selection_changed)
        rows.customContextMenuRequested.connect(self._offer_menu)
        rows.verticalScrollBar().valueChanged.connect(self._scrolled)
        bind({command(rows, "Open", "Return", "Enter"): self._open})
        bind({command(rows, "Remove", "Del", "Backspace"): self._remove})

    def look_up(self, typed: str, limit: int) -> Future[list[Place]]:
        raise NotImplementedError

    def remove(self, place: Place) -> None:
        raise NotImplementedError

    def fill(self, button: QWidget, *above_list: QWidget) -> None:
        tools = row(self._search, *self.selection_buttons, button, grow=self._search)
        title = Text(self.state.title, "title")
        self.setLayout(
            padded(column(title, tools, *above_list, self.list, spacing=14, grow=self.list), 28, 22)
        )
        self._selection_changed()

    @property
    def selected(self) -> list[Place]:
        return [self._places[index.row()] for index in self.list.selectionModel().selectedRows()]

    def refresh(self) -> None:
        self._load(kept=0)

    def showEvent(self, _: QShowEvent) -> None:
        self.refresh()

    def release(self) -> None:
        """The window keeps it for next time."""
        self._search.clear()

    def _load(self, kept: int) -> None:
        self._loading.run(partial(self._show_rows, kept))

    async def _show_rows(self, kept: int) -> None:
        found = await asyncio.wrap_future(self.look_up(self._search.value, kept + _BATCH))
        if not kept:
            self.list.clear()
        self._places[kept:] = found[kept:]
        self.list.addTopLevelItems([_row(place) for place in found[kept:]])
        self._empty.setText("Nothing matches. Try fewer words." if self._search.value else self._if_empty)
        self._empty.setVisible(not found)

    def _scrolled(self, position: int) -> None:
        if position and position == self.list.verticalScrollBar().maximum():
            self._load(kept=len(self._places))

    def _selection_changed(self) -> None:
        for button in self.selection_buttons:
            button.setEnabled(self.list.selectionModel().hasSelection())

    def _open(self) -> None:
        for place in self.selected:
            self._open_address(place.address)

    def _remove(self) -> None:
        for index in sorted((one.row() for one in self.list.selectionModel().selectedRows()), reverse=True):
            self.list.takeTopLevelItem(index)
            self.remove(self._places.pop(index))
        if not self._places:
            self.refresh()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText("\n".join(place.address for place in self.selected))

    def _offer_menu(self, at: QPoint) -> None:
        if self.selected:
            buttons = [(button.text(), button.click) for button in self.selection_buttons]
            pop_up(self.list.viewport(), at, [*buttons, None, ("Copy address", self._copy)])


def _row(place: Place) -> QTreeWidgetItem:
    when = QLocale().toString(QDateTime.fromSecsSinceEpoch(int(place.at)), QLocale.FormatType.ShortFormat)
    return QTreeWidgetItem([one_line(place.title), place.address[:500], when])
