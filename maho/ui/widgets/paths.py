"""Paths that are chosen or typed."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from maho.ui.widgets.controls import Button, Field
from maho.ui.widgets.layout import row


def pick_paths(
    parent: QWidget, title: str, mode: QFileDialog.FileMode, use: Callable[[list[str]], object]
) -> None:
    """Returns at once, with no nested event loop."""
    dialog = QFileDialog(parent, title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(mode)
    dialog.filesSelected.connect(use)
    dialog.open()


class PathField(QWidget):
    def __init__(self, name: str, hint: str, *, or_folder: bool = False) -> None:
        super().__init__()
        self._field = Field(name, hint)
        buttons = [Button("Choose file…", partial(self._choose, QFileDialog.FileMode.ExistingFile))]
        if or_folder:
            buttons.append(Button("Choose folder…", partial(self._choose, QFileDialog.FileMode.Directory)))
        self.setLayout(row(self._field, *buttons))
        self.setFocusProxy(self._field)

    @property
    def path(self) -> str:
        """Absolute, or empty."""
        # Path.expanduser would raise for an unknown ~user.
        return self._field.value and str(Path(os.path.expanduser(self._field.value)).absolute())  # noqa: PTH111

    def _choose(self, mode: QFileDialog.FileMode) -> None:
        pick_paths(self, self._field.accessibleName(), mode, lambda paths: self._field.setText(paths[0]))
