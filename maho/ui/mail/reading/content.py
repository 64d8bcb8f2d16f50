"""The part of the reader that shows a mail's body, or in its place its headers, source or an attachment."""

import asyncio
from contextlib import suppress
from typing import Final

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from helper.api.errors import MailError
from helper.api.mail_page import ShowMail, ShownMail
from helper.api.reads import AttachmentRow, ExtractOtp
from maho.ui.crossing import CoreLink
from maho.ui.mail.changes import Changes
from maho.ui.mail.commands import MailCommands
from maho.ui.mail.reading import pages
from maho.ui.mail.reading.attachments import Attachments
from maho.ui.mail.reading.body import Body
from maho.ui.widgets.actions import bind
from maho.ui.widgets.controls import Button
from maho.ui.widgets.layout import column
from maho.ui.widgets.notices import Notice
from maho.ui.widgets.text import one_line
from maho.ui.widgets.work import Latest

_BEHIND_PROXY: Final = (
    "Pictures stay blocked: Maho can't load them through your system's proxy, and going round it would show"
    " the sender your address."
)


class Content(QWidget):
    def __init__(self, link: CoreLink, commands: MailCommands, changes: Changes) -> None:
        super().__init__()
        self.body = Body(link)
        self._link = link
        self._shown: ShownMail
        self._code = ""
        self._pages: pages.Pages
        self._asking = Latest(link, changes.report)
        self._more = Button("Show more", lambda: self._asking.run(self._next_page), "link")
        self._aside = Notice(self._more, Button("Back to the mail", self._show_body, "link"), bar=True)
        self._blocked = Notice(Button("Load pictures", commands.pictures.trigger, "link"), bar=True)
        copy = Button("Copy code", lambda: QGuiApplication.clipboard().setText(self._code), "link")
        self._code_bar = Notice(copy, bar=True)
        self._attachments = Attachments(link, changes)
        bars = (self._aside, self._blocked, self._code_bar)
        self.setLayout(column(*bars, self.body, self._attachments, spacing=0, grow=self.body))
        self._attachments.show_wanted.connect(self._show_attachment)
        bind(
            {
                commands.pictures: lambda: self._asking.run(self._load_pictures),
                commands.attachments: lambda: self._attachments.isVisible() and self._attachments.setFocus(),
                commands.as_text: self._show_as_text,
                commands.headers: lambda: self._show_aside("Headers", pages.headers(link, self._id)),
                commands.source: lambda: self._show_aside("Source", pages.source(link, self._id)),
            }
        )

    def show_mail(self, shown: ShownMail) -> None:
        self._shown = shown
        self._code_bar.clear()
        self._attachments.show_of(shown.email)
        self._show_body()

    def clear(self) -> None:
        self._asking.stop()
        self.body.show_text("")

    async def look_for_code(self) -> None:
        with suppress(MailError):
            self._code = (await self._link.ask(ExtractOtp(self._id))).code
            self._code_bar.say(self._code and f"The code in this mail is {self._code}.", "info")

    @property
    def _id(self) -> str:
        return self._shown.email.id

    def _show_body(self) -> None:
        self._asking.stop()
        self._aside.clear()
        html = self._shown.html
        blocked = bool(html and html.has_remote_pictures)
        self._blocked.say("Pictures are blocked: loading them tells the sender." * blocked, "quiet")
        if html:
            self.body.show_html(self._id, html, remote_pictures=False)
        else:
            self.body.show_text(self._shown.email.body)

    async def _load_pictures(self) -> None:
        if not self._blocked.isVisible():
            return
        # Imported late: urllib and QtNetwork would hold up the Mail page's first opening.
        from maho.ui.mail.reading.system_proxy import has_proxy

        # A proxy resolves names itself, so it couldn't be kept to public addresses.
        if await asyncio.to_thread(has_proxy):
            self._blocked.say(_BEHIND_PROXY, "warning")
        elif html := (await self._link.ask(ShowMail(self._id, True))).html:
            self._blocked.clear()
            self.body.show_html(self._id, html, remote_pictures=True)

    def _show_as_text(self) -> None:
        self._put_aside("The plain text, as an agent reads it")
        self.body.show_text(self._shown.email.body)

    def _show_attachment(self, file: AttachmentRow) -> None:
        self._show_aside(
            one_line(file.filename, 60) or "Attachment", pages.attachment(self._link, self._id, file.id)
        )

    def _show_aside(self, title: str, content: pages.Pages) -> None:
        self._put_aside(title)
        self._pages = content
        self.body.show_text("", as_source=True)
        self._asking.run(self._next_page)

    def _put_aside(self, title: str) -> None:
        self._asking.stop()
        self._blocked.clear()
        self._more.hide()
        self._aside.say(title, "info")

    async def _next_page(self) -> None:
        self._more.setEnabled(False)
        try:
            page, more = await anext(self._pages)
        except MailError as error:
            page, more = f"[{error}]", False
        if isinstance(page, str):
            self.body.text.add(page)
        else:
            await self.body.show_picture(self._id, page)
        self._more.setEnabled(True)
        self._more.setVisible(more)
