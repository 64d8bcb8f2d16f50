"""Paints the rows of a list of mail."""

from typing import Final

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from helper.api.mail_page import ListedMail
from maho.ui.mail.listing.model import Index, MailModel
from maho.ui.mail.painting import Line, rounded
from maho.ui.mail.wording import correspondent, short_date, short_name, subject_of
from maho.ui.theme import colour
from maho.ui.widgets.text import one_line

_State = QStyle.StateFlag
_GUTTER: Final = 24
_LABELS_SHOWN: Final = 2


class RowPainter(QStyledItemDelegate):
    """Who and when, the subject, and the start of the text."""

    LINES = 3
    PADDING = 8

    def __init__(self, view: QWidget, mails: MailModel) -> None:
        super().__init__(view)
        self._mails = mails
        self._line_height = view.fontMetrics().height() + 4
        self.height = self.LINES * self._line_height + 2 * self.PADDING

    def star_area(self, row: QRect) -> QRect:
        return QRect(row.right() - 34, self._line(row, 1).top() - 2, 30, self._line_height + 4)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        area, state = option.rect, option.state
        plate = area.adjusted(5, 1, -5, -1)
        if state & _State.State_Selected:
            rounded(painter, plate, 8, colour("info_wash"))
        elif state & _State.State_MouseOver:
            rounded(painter, plate, 8, colour("hover"))
        elif self.LINES > 1:
            painter.fillRect(area.left() + _GUTTER, area.bottom(), area.width() - 38, 1, colour("line"))
        if state & _State.State_HasFocus:
            rounded(painter, plate, 8, None, colour("accent"))
        if mail := self._mails.mail_at(index.row()):
            if "unread" in mail.flags:
                centre = QPoint(area.left() + 14, self._line(area, 0).center().y() + 1)
                rounded(painter, QRect(centre.x() - 4, centre.y() - 4, 8, 8), 4, colour("accent"))
            lines = [Line(painter, self._line(area, number), option.font) for number in range(self.LINES)]
            self._write(lines, mail, hovered=bool(state & _State.State_MouseOver))
        else:
            for number in range(self.LINES):
                line = self._line(area, number)
                bar = line.adjusted(0, 5, -line.width() * (2 - number) // 4, -5)
                rounded(painter, bar, 4, colour("hover"))
        painter.restore()

    def _write(self, lines: list[Line], mail: ListedMail, *, hovered: bool) -> None:
        who, what, start = lines
        unread = "unread" in mail.flags
        who.end_with(short_date(mail.date), "accent" if unread else "muted")
        if "attachment" in mail.flags:
            who.end_with_icon("mail/clip")
        if "answered" in mail.flags:
            who.end_with_icon("mail/reply")
        who.write(correspondent(mail), "text", QFont.Weight.Bold if unread else QFont.Weight.Medium)
        if "starred" in mail.flags or hovered:
            what.end_with_icon("mail/starred" if "starred" in mail.flags else "star")
        if mail.thread_size > 1:
            what.pill(f"{mail.thread_size:,}", "line", Qt.Edge.RightEdge)
        what.write(subject_of(mail.subject), "text", QFont.Weight.DemiBold if unread else QFont.Weight.Normal)
        _mark_draft(start, mail)
        for label in mail.labels[:_LABELS_SHOWN]:
            start.pill(one_line(label, 14), "good_wash")
        start.write(one_line(mail.snippet), "muted")

    def _line(self, row: QRect, number: int) -> QRect:
        top = row.top() + self.PADDING + number * self._line_height
        return QRect(row.left() + _GUTTER, top, row.width() - _GUTTER - 14, self._line_height)


class ThreadRowPainter(RowPainter):
    """One line, since a thread's mails share their subject."""

    LINES = 1
    PADDING = 5

    def star_area(self, row: QRect) -> QRect:
        return QRect()

    def _write(self, lines: list[Line], mail: ListedMail, *, hovered: bool) -> None:
        (line,) = lines
        line.end_with(short_date(mail.date), "muted")
        _mark_draft(line, mail)
        line.write(one_line(short_name(mail.sender), 30), "text", QFont.Weight.DemiBold)
        line.write(one_line(mail.snippet), "muted")


def _mark_draft(line: Line, mail: ListedMail) -> None:
    if mail.by_agent or "draft" in mail.flags:
        line.pill("Agent's draft" if mail.by_agent else "Draft", "warning_wash")
