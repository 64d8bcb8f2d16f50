"""A mail's attachments. They are saved or shown here, and never opened in another program."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from helper.api.reads import AttachmentRow, Email
from helper.api.writes import FilesSaved, SaveAttachment
from maho.ui.crossing import CoreLink
from maho.ui.mail.changes import Changes
from maho.ui.mail.files import FileList
from maho.ui.widgets.controls import Button
from maho.ui.widgets.layout import column, padded, row
from maho.ui.widgets.text import Text, counted


class Attachments(QFrame):
    # With its AttachmentRow.
    show_wanted = Signal(object)

    def __init__(self, link: CoreLink, changes: Changes) -> None:
        super().__init__()
        self._link = link
        self._changes = changes
        self._email_id = ""
        self._rows: list[AttachmentRow] = []
        self._files = FileList()
        self._count = Text(role="muted")
        self._all = Button(
            "Save all", lambda: self._save(SaveAttachment([self._email_id], filename="*")), "link"
        )
        buttons = [
            Button("Show", lambda: self.show_wanted.emit(self._chosen), "link"),
            Button("Save", self._save_chosen, "link"),
            self._all,
        ]
        heading = row(self._count, *buttons, grow=self._count, spacing=16)
        self.setLayout(padded(column(padded(heading, 2, 0), self._files, spacing=4), 18, 8))
        self.setFocusProxy(self._files)
        self._files.activated.connect(self._save_chosen)

    def show_of(self, email: Email) -> None:
        self._email_id, self._rows = email.id, email.attachments
        self._count.setText(counted(len(self._rows), "attachment"))
        self._all.setVisible(len(self._rows) > 1)
        self._files.show_files((one.filename, one.size) for one in self._rows)
        self.setVisible(bool(self._rows))

    @property
    def _chosen(self) -> AttachmentRow:
        return self._rows[self._files.currentRow()]

    def _save_chosen(self) -> None:
        self._save(SaveAttachment([self._email_id], self._chosen.id))

    def _save(self, request: SaveAttachment) -> None:
        async def save() -> None:
            first, *others = (await self._link.write(request, FilesSaved)).paths
            what = f"{counted(1 + len(others), 'file')} in {Path(first).parent}" if others else first
            self._changes.report(f"Saved {what}", "good")

        self._changes.attempt(save)
