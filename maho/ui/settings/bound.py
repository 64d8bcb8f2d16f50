"""Controls that are bound to a setting."""

from typing import Any

from PySide6.QtWidgets import QSpinBox, QWidget

from maho.errors import MahoError
from maho.profile.settings import Setting, WordSetting
from maho.ui.crossing import CoreLink
from maho.ui.widgets.controls import Choice, Field, NumberBox, Switch, labelled
from maho.ui.widgets.layout import column, row
from maho.ui.widgets.notices import Notice
from maho.ui.widgets.text import Text


class _SettingControl(QWidget):
    def __init__(self, link: CoreLink, setting: Setting[Any], description: str, control: QWidget) -> None:
        super().__init__()
        self._settings = link.settings
        self._setting = setting
        self._control = control
        self._error = Notice()
        self._description = Text(description, "muted")
        control.setAccessibleDescription(description)
        link.changed.connect(self._refresh)

    def _lay_out_beside(self) -> None:
        words = column(Text(self._setting.label, "strong"), self._description, spacing=4)
        self.setLayout(column(row(words, self._control, spacing=24, grow=words), self._error))

    def _show(self, value: Any) -> None:
        raise NotImplementedError

    def _refresh(self) -> None:
        self._show(self._settings[self._setting])
        self._control.setEnabled(not self._settings.problem)

    def _store(self, value: object) -> None:
        if value == self._settings[self._setting]:
            return
        self._error.clear()
        try:
            self._settings.set(self._setting, value)
        except MahoError as error:
            self._error.say(str(error))
        self._refresh()


class SettingSwitch(_SettingControl):
    """For a setting with two values, of which the default is off."""

    def __init__(self, link: CoreLink, setting: Setting[Any], description: str) -> None:
        switch = Switch(setting.label)
        super().__init__(link, setting, description, switch)
        self._switch = switch
        (self._on,) = set(setting.allowed) - {setting.default}
        self._description.setContentsMargins(0, 0, 64, 0)
        self.setLayout(column(column(switch, self._description, spacing=0), self._error))
        self._refresh()
        switch.toggled.connect(self._toggled)

    def _show(self, value: Any) -> None:
        self._switch.setChecked(value == self._on)

    def _toggled(self, on: bool) -> None:
        self._store(self._on if on else self._setting.default)


class SettingChoice(_SettingControl):
    def __init__(
        self, link: CoreLink, setting: Setting[str], description: str, names: dict[str, str]
    ) -> None:
        choice = Choice(setting.label, names.values(), 170)
        super().__init__(link, setting, description, choice)
        self._choice = choice
        self._values = list(names)
        self._lay_out_beside()
        self._refresh()
        choice.currentIndexChanged.connect(lambda index: self._store(self._values[index]))

    def _show(self, value: Any) -> None:
        self._choice.setCurrentIndex(self._values.index(value))


class SettingNumber(_SettingControl):
    def __init__(self, link: CoreLink, setting: Setting[int], description: str, unit: str = "") -> None:
        box = NumberBox(suffix=unit and f" {unit}")
        super().__init__(link, setting, description, box)
        self._box = box
        box.setAccessibleName(setting.label)
        box.setKeyboardTracking(False)
        box.setRange(setting.allowed[0], setting.allowed[-1])
        box.setFixedWidth(120)
        box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self._lay_out_beside()
        self._refresh()
        box.valueChanged.connect(self._store)

    def _show(self, value: Any) -> None:
        self._box.setValue(value)


class SettingWord(_SettingControl):
    def __init__(self, link: CoreLink, setting: WordSetting) -> None:
        field = Field(setting.label, "None")
        super().__init__(link, setting, "", field)
        self._field = field
        self._description.hide()
        self.setLayout(column(labelled(field), self._description, self._error))
        self._refresh()
        # As it is typed: a click on a button leaves the keyboard here, so editing would never finish.
        field.textEdited.connect(lambda: self._store(field.value))

    def _show(self, value: Any) -> None:
        if value != self._field.value:
            self._field.setText(value)
