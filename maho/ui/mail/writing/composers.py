"""The letters that are being written: each one's tab, its saving and sending, and those left behind."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from helper.api.errors import MailError
from helper.api.letters import Letter
from maho.ui.crossing import CoreLink
from maho.ui.mail.writing.composer import Composer
from maho.ui.mail.writing.keeper import Keeper
from maho.ui.mail.writing.writing import Writing
from maho.ui.widgets.text import counted, one_line

if TYPE_CHECKING:
    from maho.ui.browser.window import Window
    from maho.ui.mail.host import MailHost


class Composers:
    def __init__(self, link: CoreLink, window: "Window", host: "MailHost") -> None:
        self._link = link
        self._window = window
        self._host = host
        self._keeper = Keeper(link.profile.letters_directory)
        self._composers: dict[Writing, Composer] = {}
        # Those that are being saved or sent, with or without their composer.
        self._busy: list[Writing] = []

    def open(self, letter: Letter, warnings: list[str] | None = None, kept_as: str = "") -> Composer:
        writing = Writing(self._link, self._keeper, letter, kept_as=kept_as)
        composer = self._composers[writing] = Composer(self._link, writing, warnings or [])
        leave = partial(self._host.leave, composer, self._window.tabs.current)
        composer.save_wanted.connect(lambda: self._work_on(writing, partial(self._save, writing)))
        composer.send_wanted.connect(lambda: self._work_on(writing, partial(self._send, writing, leave)))
        composer.discarded.connect(partial(self._discard, writing, leave))
        composer.released.connect(partial(self._put_away, writing))
        self._window.open_native(composer)
        return composer

    def editing(self, draft_id: str) -> Composer | None:
        return next((tab for one, tab in self._composers.items() if one.letter.draft_id == draft_id), None)

    def offer_kept(self) -> None:
        count = len(self._left_behind())
        text = f"Maho has kept {counted(count, 'mail')} that you were writing."
        self._host.page.kept_letters.say(text * bool(count), "info")

    def open_kept(self) -> None:
        for name, letter in self._left_behind().items():
            self.open(letter, kept_as=name)
        self.offer_kept()

    def _work_on(self, writing: Writing, work: Callable[[], Awaitable[None]]) -> None:
        async def attempt() -> None:
            try:
                await work()
            except MailError as error:
                if composer := self._composers.get(writing):
                    composer.report(str(error))
                else:
                    self._host.page.changes.report(
                        f"{one_line(writing.letter.subject, 60) or 'Your mail'}: {error}"
                    )
            finally:
                self._busy.remove(writing)
            self.offer_kept()

        self._busy.append(writing)
        self._link.spawn(attempt())

    async def _save(self, writing: Writing) -> None:
        await writing.save()
        if composer := self._composers.get(writing):
            composer.report_saved()
        else:
            self._host.page.changes.report("Saved in Drafts.", "good")

    async def _send(self, writing: Writing, leave: Callable[[], None]) -> None:
        sent = await writing.send()
        if sent.outcome == "failed":
            raise MailError(f"Not sent. {sent.reason} It is saved in Drafts.")
        leave()
        self._host.report(sent)

    def _discard(self, writing: Writing, leave: Callable[[], None]) -> None:
        async def trash() -> None:
            if draft_id := await writing.discard():
                self._host.page.controller.discard(draft_id)

        writing.abandon()
        self._work_on(writing, trash)
        leave()

    def _put_away(self, writing: Writing) -> None:
        del self._composers[writing]
        # Waited for, since Maho may be about to quit.
        with suppress(OSError):
            writing.keep().result()
        if writing.is_unsaved and self._link.is_ready:
            self._work_on(writing, partial(self._save, writing))
        self.offer_kept()

    def _left_behind(self) -> dict[str, Letter]:
        in_hand = {writing.name for writing in (*self._composers, *self._busy)}
        return {name: letter for name, letter in self._keeper.letters.items() if name not in in_hand}
