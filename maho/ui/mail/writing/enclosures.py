"""The files that go out with a letter."""

from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QFrame

from helper.api.letters import Enclosure
from maho.ui.mail.files import FileList
from maho.ui.mail.writing.writing import Writing
from maho.ui.widgets.actions import bind, command
from maho.ui.widgets.controls import Button
from maho.ui.widgets.layout import padded, row
from maho.ui.widgets.paths import pick_paths


class Enclosures(QFrame):
    edited = Signal()
    refused = Signal(str)

    def __init__(self, writing: Writing) -> None:
        super().__init__()
        self._writing = writing
        self._files = FileList()
        bind({command(self._files, "Remove", "Del", "Backspace"): self._remove})
        remove = Button("Remove", self._remove, "link")
        remove.setAccessibleName("Remove attachment")
        self.setLayout(padded(row(self._files, remove, grow=self._files), 18, 6))
        self._list_files()
        if not writing.letter.enclosures:
            self.hide()

    def choose(self) -> None:
        pick_paths(self.window(), "Attach", QFileDialog.FileMode.ExistingFiles, self.add)

    def add(self, paths: list[str]) -> None:
        try:
            added = [Enclosure(path.name, path.stat().st_size, str(path)) for path in map(Path, paths)]
        except OSError as error:
            self.refused.emit(f"That file can't be attached: {error.strerror}.")
        else:
            self._set([*self._writing.letter.enclosures, *added])

    def _remove(self) -> None:
        kept = list(self._writing.letter.enclosures)
        del kept[self._files.currentRow()]
        self._set(kept)

    def _set(self, enclosures: list[Enclosure]) -> None:
        self._writing.letter = replace(self._writing.letter, enclosures=tuple(dict.fromkeys(enclosures)))
        self.setVisible(bool(enclosures))
        self._list_files()
        self.edited.emit()

    def _list_files(self) -> None:
        self._files.show_files((one.filename, one.size) for one in self._writing.letter.enclosures)
