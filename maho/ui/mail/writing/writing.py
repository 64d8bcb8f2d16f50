"""One letter, from its first word until it is sent or put away. It outlives its composer."""

import asyncio
import secrets
from concurrent.futures import Future
from contextlib import suppress

from msgspec.structs import replace

from helper.api.errors import MailError
from helper.api.letters import Letter, SaveLetter
from helper.api.writes import Changed, DraftSaved, MoveMail, Send, Sent
from maho.ui.crossing import CoreLink
from maho.ui.mail.writing.keeper import Keeper


class Writing:
    def __init__(self, link: CoreLink, keeper: Keeper, letter: Letter, *, kept_as: str = "") -> None:
        self.letter = letter
        self.name = kept_as or secrets.token_hex(8)
        # What would be no loss: the letter as it began, or as it is in Drafts.
        self.safe = None if kept_as else letter
        self._link = link
        self._keeper = keeper
        # Only a draft made from this very text may be sent.
        self._saved: Letter | None = None
        self._saving = asyncio.Lock()

    @property
    def is_unsaved(self) -> bool:
        return self.letter != self.safe

    def keep(self) -> Future[None]:
        return self._keeper.keep(self.name, self.letter if self.is_unsaved else None)

    def abandon(self) -> None:
        self.safe = self.letter
        self.keep()

    async def discard(self) -> str:
        """Returns the id of its draft, or "", once a save that is under way has ended."""
        async with self._saving:
            self.abandon()
            return self.letter.draft_id

    async def save(self) -> None:
        """Typing may go on meanwhile. Raises MailError."""
        async with self._saving:
            letter = self.letter
            if letter == self._saved:
                return
            draft_id = (await self._link.write(SaveLetter(letter), DraftSaved)).draft_id
            # From now on the draft holds the files, wherever they came from.
            held = {
                one: replace(one, path="", email_id=draft_id, index=index)
                for index, one in enumerate(letter.enclosures)
            }
            self._saved, self.letter = (
                replace(
                    version, draft_id=draft_id, enclosures=tuple(held.get(e, e) for e in version.enclosures)
                )
                for version in (letter, self.letter)
            )
            self.safe = self._saved
            # Before any send, so that a crash can't bring back as unsent what went out.
            with suppress(OSError):
                await asyncio.wrap_future(self.keep())
            # A draft in another account isn't replaced. Every id starts with its account's.
            if letter.draft_id and not letter.draft_id.startswith(letter.account_id):
                with suppress(MailError):  # It is then just a draft too many.
                    await self._link.write(MoveMail([letter.draft_id], target="trash", confirm=True), Changed)

    async def send(self) -> Sent:
        """Safe to repeat: the helper sends a draft once at most. Raises MailError."""
        await self.save()
        return await self._link.write(Send(self.letter.draft_id), Sent)
