"""The Settings tab: a list of pages beside the chosen one."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStackedWidget

from maho.browsing.sites import Permissions
from maho.ui.browser.tab import Tab, TabState
from maho.ui.crossing import CoreLink
from maho.ui.settings.activity import ActivityPage
from maho.ui.settings.agents import AgentsPage
from maho.ui.settings.browser import BrowserPage
from maho.ui.settings.features import FeaturesPage
from maho.ui.settings.unreadable import UnreadableBanner
from maho.ui.theme import icon
from maho.ui.widgets.layout import column, row


class SettingsTab(Tab):
    def __init__(self, link: CoreLink, permissions: Permissions) -> None:
        super().__init__()
        self._names = names = QListWidget()
        names.setObjectName("pages")
        names.setAccessibleName("Settings pages")
        names.setIconSize(QSize(20, 20))
        names.setFixedWidth(170)
        # Or the rows are laid out before the style sheet has given them their height.
        names.ensurePolished()
        pages = QStackedWidget()
        self._features = FeaturesPage(link)
        for page in (self._features, AgentsPage(link), ActivityPage(link), BrowserPage(link, permissions)):
            names.addItem(QListWidgetItem(icon(page.TITLE.lower()), page.TITLE))
            pages.addWidget(page)
        names.currentRowChanged.connect(pages.setCurrentIndex)
        names.setCurrentRow(0)

        side = column(names)
        side.setContentsMargins(20, 24, 0, 0)
        body = row(side, pages, spacing=0, grow=pages)
        self.setLayout(column(UnreadableBanner(link), body, spacing=0, grow=body))
        self.setFocusProxy(names)

    @property
    def state(self) -> TabState:
        return TabState("Settings", icon("settings"))

    def turn_to(self, title: str) -> None:
        for item in self._names.findItems(title, Qt.MatchFlag.MatchExactly):
            self._names.setCurrentItem(item)

    def ask_to_sign_in(self, account_id: str) -> None:
        self._names.setCurrentRow(0)
        self._features.accounts.ask_to_sign_in(account_id)

    def release(self) -> None:
        """It lives on unseen, so that closing it doesn't end an import."""
