"""A stored draft as it would go out, whoever wrote it. Send sends those very bytes."""

from functools import partial

from PySide6.QtCore import Signal

from helper.api.previews import MessagePreview
from maho.ui.approval.message import MessageView
from maho.ui.browser.tab import Tab, TabState
from maho.ui.theme import icon
from maho.ui.widgets.controls import Button
from maho.ui.widgets.filling import when_filled
from maho.ui.widgets.layout import STRETCH, column, footer, group, padded, row, scrolling
from maho.ui.widgets.text import Text


class Review(Tab):
    send_wanted = Signal()
    edit_wanted = Signal()
    cancelled = Signal()

    def __init__(self, preview: MessagePreview) -> None:
        super().__init__()
        message = MessageView(preview)
        cancel = Button("Cancel", self.cancelled.emit)
        send = Button("Send", self.send_wanted.emit, "primary")
        send.setEnabled(False)
        when_filled(message, partial(send.setEnabled, True))
        foot = footer(padded(row(send, Button("Edit", self.edit_wanted.emit), STRETCH, cancel), 20, 10))
        heading = Text(f"This is all that will go out: {message.summary}", "strong")
        page = scrolling(group(padded(column(heading, message, grow=message, spacing=10), 20, 14)))
        self.setLayout(column(page, foot, spacing=0, grow=page))
        self.setFocusProxy(cancel)

    @property
    def state(self) -> TabState:
        return TabState("Review and send", icon("mail/sent"))
