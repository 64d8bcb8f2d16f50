"""Mail's tabs in the window: the page, a composer for each letter, and drafts under review."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING

from helper.api.errors import MailError
from helper.api.letters import Letter, Purpose, StartLetter
from helper.api.previews import MessagePreview
from helper.api.writes import Prepared, Send, Sent
from maho.supervisor.states import State
from maho.ui.browser.tab import Tab
from maho.ui.crossing import CoreLink
from maho.ui.mail.jobs import Latest
from maho.ui.mail.mailboxes import OUTBOX
from maho.ui.mail.tab import MailTab
from maho.ui.mail.writing.composer import Composer
from maho.ui.mail.writing.keeper import Keeper
from maho.ui.mail.writing.mailto import letter_from
from maho.ui.mail.writing.review import Review
from maho.ui.mail.writing.writing import Writing
from maho.ui.widgets.text import counted, one_line

if TYPE_CHECKING:
    from maho.ui.browser.window import Window


class MailHost:
    def __init__(self, link: CoreLink, window: "Window") -> None:
        self._link = link
        self._window = window
        self._keeper = Keeper(link.profile.letters_directory)
        self._composers: dict[Writing, Composer] = {}
        # Those that are being saved or sent, with or without their composer.
        self._busy: list[Writing] = []
        self._starting = Latest(link, lambda problem: self.page.changes.report(problem))

    @cached_property
    def page(self) -> MailTab:
        page = MailTab(self._link, self._open_accounts)
        self._window.tabs.stack.addWidget(page)
        page.kept_letters_wanted.connect(self._open_kept)
        page.panes.reader.content.body.link_clicked.connect(self._follow)
        page.controller.blank_letter_wanted.connect(lambda account: self._compose(Letter(account)))
        page.controller.write_wanted.connect(self._write)
        page.controller.review_wanted.connect(lambda draft: self._starting.run(partial(self._review, draft)))
        return page

    def open(self) -> None:
        self._window.open_native(self.page)
        self._offer_kept()

    def compose(self, mailto_url: str) -> None:
        self._compose(letter_from(mailto_url))

    def _follow(self, address: str) -> None:
        self.compose(address) if address.startswith("mailto:") else self._window.open_tab(address)

    def _open_accounts(self, sign_in_to: str) -> None:
        self._window.open_settings()
        self._window.settings.ask_to_sign_in(sign_in_to)

    def _write(self, purpose: Purpose, email_id: str) -> None:
        async def start() -> None:
            started = await self._link.ask(StartLetter(purpose, email_id))
            self._compose(started.letter, started.warnings)

        for writing, composer in self._composers.items():
            if purpose == "edit" and writing.letter.draft_id == email_id:
                self._window.open_native(composer)
                return
        self._starting.run(start)

    def _compose(self, letter: Letter, warnings: list[str] | None = None, kept_as: str = "") -> None:
        writing = Writing(self._link, self._keeper, letter, kept_as=kept_as)
        composer = self._composers[writing] = Composer(self._link, writing, warnings or [])
        leave = partial(self._leave, composer, self._window.tabs.current)
        composer.save_wanted.connect(lambda: self._work_on(writing, partial(self._save, writing)))
        composer.send_wanted.connect(lambda: self._work_on(writing, partial(self._send, writing, leave)))
        composer.discarded.connect(partial(self._discard, writing, leave))
        composer.released.connect(partial(self._put_away, writing))
        self._window.open_native(composer)

    def _work_on(self, writing: Writing, work: Callable[[], Awaitable[None]]) -> None:
        async def attempt() -> None:
            try:
                await work()
            except MailError as error:
                if composer := self._composers.get(writing):
                    composer.report(str(error))
                else:
                    self.page.changes.report(
                        f"{one_line(writing.letter.subject, 60) or 'Your mail'}: {error}"
                    )
            finally:
                self._busy.remove(writing)
            self._offer_kept()

        self._busy.append(writing)
        self._link.spawn(attempt())

    async def _save(self, writing: Writing) -> None:
        await writing.save()
        if composer := self._composers.get(writing):
            composer.report_saved()
        else:
            self.page.changes.report("Saved in Drafts.", "good")

    async def _send(self, writing: Writing, leave: Callable[[], None]) -> None:
        sent = await writing.send()
        if sent.outcome == "failed":
            raise MailError(f"Not sent. {sent.reason} It is saved in Drafts.")
        leave()
        self._report(sent)

    def _discard(self, writing: Writing, leave: Callable[[], None]) -> None:
        writing.abandon()
        if writing.letter.draft_id:
            self.page.controller.discard(writing.letter.draft_id)
        leave()

    def _put_away(self, writing: Writing) -> None:
        del self._composers[writing]
        # Waited for, since Maho may be about to quit.
        with suppress(OSError):
            writing.keep().result()
        if writing.is_unsaved and self._link.conditions.helper is State.READY:
            self._work_on(writing, partial(self._save, writing))
        self._offer_kept()

    async def _review(self, draft_id: str) -> None:
        prepared = await self._link.ask(Send(draft_id))
        if not isinstance(prepared.preview, MessagePreview):
            self._report(await self._link.commit(prepared, Sent))
            return
        review = Review(prepared.preview)
        leave = partial(self._leave, review, self.page)
        for signal in (review.send_wanted, review.edit_wanted, review.cancelled):
            signal.connect(leave)
        review.send_wanted.connect(lambda: self._link.spawn(self._send_reviewed(prepared)))
        review.edit_wanted.connect(partial(self._write, "edit", draft_id))
        self._window.open_native(review)

    async def _send_reviewed(self, prepared: Prepared) -> None:
        self.page.changes.report("Sending…", "quiet")
        try:
            self._report(await self._link.commit(prepared, Sent))
        except MailError as error:
            self.page.changes.report(str(error))

    def _report(self, sent: Sent) -> None:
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

    def _leave(self, tab: Tab, opener: Tab | None) -> None:
        tabs = self._window.tabs
        if tab is tabs.current:
            self._window.open_native(opener) if opener and opener in tabs.all else self.open()
        tabs.close(tab)

    def _left_behind(self) -> dict[str, Letter]:
        in_hand = {writing.name for writing in (*self._composers, *self._busy)}
        return {name: letter for name, letter in self._keeper.letters.items() if name not in in_hand}

    def _offer_kept(self) -> None:
        count = len(self._left_behind())
        text = f"Maho has kept {counted(count, 'mail')} that you were writing."
        self.page.kept_letters.say(text * bool(count), "info")

    def _open_kept(self) -> None:
        for name, letter in self._left_behind().items():
            self._compose(letter, kept_as=name)
        self._offer_kept()
