"""A letter's fields. They hold all that goes out."""

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFrame, QWidget

from helper.api.letters import Letter, Sender
from maho.ui.crossing import CoreLink
from maho.ui.mail.writing.editor import Editor
from maho.ui.mail.writing.recipients import RecipientField
from maho.ui.widgets.controls import Button, Field, Tick
from maho.ui.widgets.layout import Divider, column, group, padded, row
from maho.ui.widgets.notices import scroll_hint
from maho.ui.widgets.text import Text, one_line


class LetterForm(QFrame):
    edited = Signal()

    def __init__(self, link: CoreLink, letter: Letter) -> None:
        super().__init__()
        self._senders: list[Sender] = []
        self._sender = Sender(letter.account_id, letter.sender, "", "")
        self._from = QComboBox(
            sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self._from.setAccessibleName("From")
        self.to, self._cc, self._bcc = (RecipientField(link, name) for name in ("To", "Cc", "Bcc"))
        self._subject = Field("Subject")
        self.editor = Editor()
        self.markdown = Tick("Markdown")
        self._copies = Button("Cc and Bcc", self._show_copies, "link")
        self._copy_lines = group(column(_line(self._cc), _line(self._bcc), spacing=0))
        lines = (_line(self._from), _line(self.to, self._copies), self._copy_lines, _line(self._subject))
        self.setLayout(column(*lines, self.editor, spacing=0, grow=self.editor))

        for field, text in ((self.to, letter.to), (self._cc, letter.cc), (self._bcc, letter.bcc)):
            field.setPlainText(text)
            field.textChanged.connect(self.edited)
        self._subject.setMaxLength(1_000_000)
        self._subject.setText(letter.subject)
        self._subject.setCursorPosition(0)
        self._subject.textChanged.connect(self.edited)
        self.editor.setPlainText(letter.body)
        self.markdown.setChecked(letter.markdown)
        self._copy_lines.setVisible(bool(letter.cc or letter.bcc))
        self._copies.setVisible(not (letter.cc or letter.bcc))
        self.editor.textChanged.connect(self.edited)
        self.markdown.toggled.connect(self.edited)
        self._from.activated.connect(lambda index: self._change_sender(self._senders[index]))
        self.setFocusProxy(
            self.editor if letter.to and letter.subject else self._subject if letter.to else self.to
        )

    @property
    def subject(self) -> str:
        return self._subject.value

    def written_on(self, letter: Letter) -> Letter:
        return replace(
            letter,
            account_id=self._sender.account_id,
            sender=self._sender.address,
            to=self.to.text(),
            cc=self._cc.text(),
            bcc=self._bcc.text(),
            subject=self._subject.text(),
            body=self.editor.toPlainText(),
            markdown=self.markdown.isChecked(),
        )

    def offer(self, senders: list[Sender]) -> None:
        """The letter keeps its sender if that is among them, and else takes the nearest."""
        if senders == self._senders or not senders:
            return
        self._senders, mine = senders, self._sender
        nearest = max(
            senders,
            key=lambda one: (one.account_id == mine.account_id, one.address.lower() == mine.address.lower()),
        )
        self._from.clear()
        for one in senders:
            self._from.addItem(
                one_line(f"{one.name} <{one.address}>" if one.name else one.address or "Nobody")
            )
        self._from.setCurrentIndex(senders.index(nearest))
        if mine.address:
            self._sender = nearest
        else:
            self._change_sender(nearest)

    def _change_sender(self, sender: Sender) -> None:
        old, new, text = self._sender.signature, sender.signature, self.editor.toPlainText()
        self._sender = sender
        if old != new and (not old or old in text):
            self.editor.swap(old, new if old else f"\n\n{new}")
        self.edited.emit()

    def _show_copies(self) -> None:
        self._copy_lines.show()
        self._cc.setFocus()
        self._copies.hide()


def _line(field: QWidget, *after: QWidget) -> QWidget:
    label = Text(field.accessibleName(), "muted")
    label.setFixedWidth(56)
    hints = [scroll_hint(field)] if isinstance(field, RecipientField) else []
    line = padded(row(label, field, *hints, *after, grow=field), 20, 1)
    return group(column(line, Divider(), spacing=0))
