"""Settings > Browser: the search engine, and what sites are allowed."""

from functools import partial
from typing import Final

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from maho.browsing.sites import Permissions
from maho.profile.settings import SEARCH_ENGINE
from maho.ui.browser.abilities import ABILITIES
from maho.ui.browser.address import ENGINES
from maho.ui.crossing import CoreLink
from maho.ui.settings.bound import SettingChoice
from maho.ui.widgets.controls import Button
from maho.ui.widgets.layout import Card, Page, column, discard, group, row
from maho.ui.widgets.text import Text, Wrapped


class BrowserPage(Page):
    TITLE: Final = SEARCH_ENGINE.page

    def __init__(self, link: CoreLink, permissions: Permissions) -> None:
        super().__init__()
        self._permissions = permissions
        self._rows: list[QWidget] = []
        self._list = column(spacing=12)
        self._advice = Text(role="muted")
        names = {key: engine.name for key, engine in ENGINES.items()}
        engine = SettingChoice(
            link, SEARCH_ENGINE, "It is sent what you type only when you press Enter.", names
        )
        sites = Card().fill(self._advice, self._list)
        self.fill(Text(self.TITLE, "title"), Card().fill(engine), Text("Site permissions", "heading"), sites)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def _refresh(self) -> None:
        for old in self._rows:
            discard(old)
        self._rows = [self._row(*key, allowed) for key, allowed in sorted(self._permissions.answers.items())]
        for new in self._rows:
            self._list.addWidget(new)
        self._advice.setText(
            "Forget an answer, and the site must ask again. A call in progress lasts until you close its tab."
            if self._rows
            else "When a site asks for your camera, location or the like, your answer is listed here."
        )

    def _row(self, origin: str, ability: str, allowed: bool) -> QWidget:
        answer = f"{'May' if allowed else 'May not'} {ABILITIES.get(ability, ability)}"
        button = Button("Forget", partial(self._forget, origin, ability))
        button.setAccessibleDescription(f"{origin}: {answer}")
        words = column(Wrapped(origin, "strong"), Text(answer, "muted"), spacing=2)
        return group(row(words, button, grow=words))

    def _forget(self, origin: str, ability: str) -> None:
        self._permissions.forget(origin, ability)
        self._refresh()
