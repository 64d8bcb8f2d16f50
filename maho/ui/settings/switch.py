"""A switch that is bound to a setting."""

from typing import Any

from PySide6.QtWidgets import QWidget

from maho.errors import MahoError
from maho.profile.settings import Setting
from maho.ui.crossing import CoreLink
from maho.ui.widgets.controls import Switch
from maho.ui.widgets.layout import column
from maho.ui.widgets.notices import Notice
from maho.ui.widgets.text import Text


class SettingSwitch(QWidget):
    """For a setting with two values, of which the default is off."""

    def __init__(self, link: CoreLink, setting: Setting[Any], description: str) -> None:
        super().__init__()
        self._settings = link.settings
        self._setting = setting
        (self._on,) = set(setting.allowed) - {setting.default}
        self._switch = Switch(setting.label)
        self._switch.setAccessibleDescription(description)
        self._error = Notice()
        text = Text(description, "muted")
        text.setContentsMargins(0, 0, 64, 0)
        self.setLayout(column(column(self._switch, text, spacing=0), self._error))
        self._refresh()
        self._switch.toggled.connect(self._store)
        link.changed.connect(self._refresh)

    @property
    def _is_on(self) -> bool:
        return bool(self._settings[self._setting] == self._on)

    def _refresh(self) -> None:
        self._switch.setChecked(self._is_on)
        self._switch.setEnabled(not self._settings.problem)

    def _store(self, on: bool) -> None:
        if on == self._is_on:
            return
        self._error.clear()
        try:
            self._settings.set(self._setting, self._on if on else self._setting.default)
        except MahoError as error:
            self._error.say(str(error))
        self._refresh()
