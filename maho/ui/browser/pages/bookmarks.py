"""The Bookmarks page."""

from collections.abc import Callable
from concurrent.futures import Future

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QWidget

from maho.browsing.bookmarks import Bookmarks
from maho.browsing.places import Place
from maho.errors import MahoError
from maho.ui.browser.address import address_in
from maho.ui.browser.identity import shown
from maho.ui.browser.pages.place_list import PlaceList
from maho.ui.browser.tab import TabState
from maho.ui.crossing import CoreLink
from maho.ui.theme import icon
from maho.ui.widgets.controls import Button, Field, labelled
from maho.ui.widgets.form import Form
from maho.ui.widgets.layout import row
from maho.ui.widgets.notices import Tone


class BookmarksTab(PlaceList):
    def __init__(self, link: CoreLink, bookmarks: Bookmarks, open_address: Callable[[str], None]) -> None:
        super().__init__(
            link, open_address, "Added", "To bookmark a page, click the star beside its address."
        )
        self._bookmarks = bookmarks
        self._form = _EditingForm(link, bookmarks)
        edit = Button("Edit…", lambda: self._form.edit(self.selected[0], self.list))
        self.fill(edit, self._form)
        edit.setEnabled(False)
        self.selection_buttons.append(edit)
        self._form.finished.connect(self.refresh)

    @property
    def state(self) -> TabState:
        return TabState("Bookmarks", icon("star"))

    def look_up(self, typed: str, limit: int) -> Future[list[Place]]:
        return self._bookmarks.latest(typed, limit)

    def remove(self, place: Place) -> None:
        self._bookmarks.remove(place.address)


class _EditingForm(Form):
    def __init__(self, link: CoreLink, bookmarks: Bookmarks) -> None:
        super().__init__(link, "Save")
        self._bookmarks = bookmarks
        self._title, self._address = Field("Title"), Field("Bookmark's address")
        self.fill(
            row(labelled(self._title), labelled(self._address, "Address"), spacing=12), first=self._title
        )

    def edit(self, bookmark: Place, opener: QWidget) -> None:
        self._bookmark = bookmark
        self._title.setText(bookmark.title)
        self._address.setText(bookmark.address)
        self.open(opener)

    async def perform(self) -> tuple[str, Tone]:
        url = QUrl(address_in(self._address.value) or "")
        if not url.isValid():
            raise MahoError("That isn't an address. Give one such as https://example.com/.")
        if url.host() and not url.path():
            url.setPath("/")
        address = shown(url)
        if address != self._bookmark.address and address in self._bookmarks:
            raise MahoError("Another bookmark has that address. Edit or remove that one.")
        self._bookmarks.edit(self._bookmark, address, self._title.value)
        return "", "good"
