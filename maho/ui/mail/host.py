"""Mail's tabs in the window: the page, a composer for each letter, and drafts under review."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from helper.api.letters import Letter, Purpose, StartLetter
from helper.api.previews import MessagePreview
from helper.api.writes import Prepared, Send, Sent
from maho.ui.browser.tab import Tab
from maho.ui.crossing import CoreLink
from maho.ui.mail.mailboxes import OUTBOX
from maho.ui.mail.tab import MailTab
from maho.ui.mail.writing.composers import Composers
from maho.ui.mail.writing.mailto import letter_from
from maho.ui.mail.writing.review import Review
from maho.ui.mail.writing.type_ahead import TypeAhead
from maho.ui.widgets.actions import bind, command
from maho.ui.widgets.text import one_line
from maho.ui.widgets.work import Latest, let_window_respond

if TYPE_CHECKING:
    from maho.ui.browser.window import Window


class MailHost:
    def __init__(self, link: CoreLink, window: "Window") -> None:
        self._link = link
        self._window = window
        self._composers = Composers(link, window, self)
        self._opening = Latest(link)
        self._starting = Latest(link, self._not_started)

    @cached_property
    def page(self) -> MailTab:
        page = MailTab(self._link, self._open_accounts)
        self._window.tabs.stack.addWidget(page)
        page.kept_letters_wanted.connect(self._composers.open_kept)
        page.panes.reader.content.body.link_clicked.connect(self._window.open_tab)
        page.controller.blank_letter_wanted.connect(lambda account: self._composers.open(Letter(account)))
        page.controller.write_wanted.connect(self._write)
        page.controller.review_wanted.connect(lambda draft: self._starting.run(partial(self._review, draft)))
        return page

    @cached_property
    def _type_ahead(self) -> TypeAhead:
        field = TypeAhead(self.page)
        bind({command(field, "Don't write", "Esc"): self._stop_starting})
        return field

    def open(self) -> None:
        self._window.open_native(self.page)
        self._composers.offer_kept()

    def open_in_steps(self) -> None:
        """The first time, building the page and showing it would hold the window up too long together."""

        async def build_and_open() -> None:
            await let_window_respond()
            page = self.page
            await let_window_respond()
            page.ensurePolished()
            await let_window_respond()
            if self._window.isVisible():
                self.open()

        self.open() if "page" in vars(self) else self._opening.run(build_and_open)

    def compose(self, mailto_url: str) -> None:
        self._composers.open(letter_from(mailto_url))

    def report(self, sent: Sent) -> None:
        report = self.page.changes.report
        if sent.outcome == "sent" and not sent.refused:
            report("Sent.", "good")
            return
        if sent.refused:
            refused = one_line(", ".join(sent.refused))
            report(f"Sent, but not to {refused}. {sent.reason} Write anew to them alone.", "warning")
        else:
            what = "Not sent." if sent.outcome == "failed" else "It may or may not have been sent."
            report(f"{what} {sent.reason}")
            self.page.panes.sidebar.tree.go_to(OUTBOX)
        if self._window.isVisible():
            self.open()

    def leave(self, tab: Tab, opener: Tab | None) -> None:
        tabs = self._window.tabs
        if tab is tabs.current:
            self._window.open_native(opener) if opener and opener in tabs.all else self.open()
        tabs.close(tab)

    def _open_accounts(self, sign_in_to: str) -> None:
        self._window.open_settings()
        self._window.settings.ask_to_sign_in(sign_in_to)

    def _write(self, purpose: Purpose, email_id: str) -> None:
        async def start() -> None:
            started = await self._link.ask(StartLetter(purpose, email_id))
            self._type_ahead.finish()
            self._type_ahead.hand_to(self._composers.open(started.letter, started.warnings))

        if purpose == "edit" and (composer := self._composers.editing(email_id)):
            self._window.open_native(composer)
        else:
            self._type_ahead.begin()
            self._starting.run(start)

    def _stop_starting(self) -> None:
        self._starting.stop()
        self._type_ahead.finish()

    def _not_started(self, problem: str) -> None:
        self._type_ahead.finish()
        self.page.changes.report(problem)

    async def _review(self, draft_id: str) -> None:
        prepared = await self._link.ask(Send(draft_id))
        if not isinstance(prepared.preview, MessagePreview):
            self.report(await self._link.commit(prepared, Sent))
            return
        review = Review(prepared.preview)
        leave = partial(self.leave, review, self.page)
        for signal in (review.send_wanted, review.edit_wanted, review.cancelled):
            signal.connect(leave)
        review.send_wanted.connect(lambda: self.page.changes.attempt(partial(self._send_reviewed, prepared)))
        review.edit_wanted.connect(partial(self._write, "edit", draft_id))
        self._window.open_native(review)

    async def _send_reviewed(self, prepared: Prepared) -> None:
        self.page.changes.report("Sending…", "quiet")
        self.report(await self._link.commit(prepared, Sent))
