"""The head of a mail: its subject, who it is from and to, and what the helper warns of."""

import zlib

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from helper.api.reads import Email
from maho.ui.mail.painting import rounded
from maho.ui.mail.wording import long_date, subject_of
from maho.ui.widgets.layout import STRETCH, Item, column, padded, row
from maho.ui.widgets.notices import callout
from maho.ui.widgets.text import Text, Wrapped, one_line
from maho.ui.widgets.untrusted import address, name_and_address, value


class Envelope(QWidget):
    def __init__(self, email: Email) -> None:
        super().__init__()
        name, sender = name_and_address(email.sender)
        subject = value(email.subject or subject_of(""), "heading")
        subject.setObjectName("subject")
        date = Text(long_date(email.date), "muted")
        date.setWordWrap(False)
        date.setMinimumWidth(0)
        # The address always shows, since a name can say anything.
        who = Wrapped(one_line(name, 80), "strong") if name else address(sender or "Unknown sender")
        lines: list[Item] = [row(who, date, grow=who)]
        if name:
            lines.append(value(sender, "muted", 320))
        fields = {"To": email.to, "Cc": email.cc, "Bcc": email.bcc, "Replies go to": email.reply_to}
        lines += [
            value(f"{field}: {', '.join(people)}", "muted", 120) for field, people in fields.items() if people
        ]
        people = column(*lines, spacing=1)
        head = row(column(_Avatar(name or sender, sender), STRETCH), people, grow=people, spacing=12)
        warnings = [callout("warning", Text(" ".join(email.warnings)))] if email.warnings else []
        self.setLayout(padded(column(subject, head, *warnings, spacing=10), 20, 4))


class _Avatar(QWidget):
    """Its colour comes from the address, so an impostor's differs."""

    def __init__(self, name: str, address: str) -> None:
        super().__init__()
        self._initial = next((letter for letter in name if letter.isalnum()), "?").upper()
        self._colour = QColor.fromHsl(zlib.crc32(address.lower().encode()) % 360, 105, 112)
        self.setFixedSize(38, 38)

    def paintEvent(self, _: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            rounded(painter, self.rect(), 19, self._colour)
            font = painter.font()
            font.setPixelSize(17)
            font.setBold(True)
            painter.setFont(font)
            painter.setPen(QColor("white"))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._initial)
