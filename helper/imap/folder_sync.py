"""Brings one folder's copy in step: list what is there, then download what is missing."""

import time
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Final

from helper.api.limits import LIMITS
from helper.imap.connection import Connection, Refused
from helper.imap.responses import Fetched
from helper.store import places, progress
from helper.store.entries import START_BYTES, Entry, EntryMaker
from helper.store.entry_processes import entries_in_parallel
from helper.store.mails import add_mails, finish_mail, in_batches
from helper.store.records import Folder, Listed, Place, Trait
from helper.store.writer import Writer

_LISTING_WINDOW: Final = 10_000
_DOWNLOAD_WINDOW: Final = 50_000
_WORTH_MORE_PROCESSES_BYTES: Final = 15_000_000
_FIRST_GLANCE: Final = 100
_ABOVE_EVERY_UID: Final = 1 << 32


class FolderSync:
    """Opens the folder. Use it until the connection opens another."""

    def __init__(self, connection: Connection, writer: Writer, folder: Folder) -> None:
        if folder.server_name is None:
            raise Refused("The server has no such folder.")
        self._connection = connection
        self._writer = writer
        self._folder = folder
        self._entries = EntryMaker(writer.account)
        self.selected = connection.select(folder.server_name, readonly=True)
        self._uidvalidity = self.selected.uidvalidity

    def glance_at_newest(self) -> None:
        """Listing a large folder takes a while, and its newest mail shouldn't wait for that."""
        if self._folder.uidvalidity is None and self.selected.exists > _LISTING_WINDOW:
            self._note(
                self._connection.list_positions(
                    self.selected.exists - _FIRST_GLANCE + 1, self.selected.exists
                )
            )
            self.download()

    def survey(self) -> bool:
        """Notes new mail and changed flags. Returns whether any mail has left the folder."""
        folder, selected = self._folder, self.selected
        modseq = folder.modseq if folder.uidvalidity == self._uidvalidity else None
        changes_suffice = False
        if modseq and selected.modseq and selected.modseq >= modseq:
            if selected.modseq > modseq and selected.exists:
                self._note(self._connection.list_changes(modseq))
            # CONDSTORE doesn't say what was expunged, but the count gives it away.
            changes_suffice = self._writer.reader.place_count(folder.id) == selected.exists
        mail_left = False if changes_suffice else self._list_all()
        if (folder.uidvalidity, folder.modseq) != (self._uidvalidity, selected.modseq):
            progress.mark_listed(self._writer, folder.id, self._uidvalidity, selected.modseq)
        return mail_left

    def download(self, *, above: int = 0) -> int:
        """Newest first; of a large mail only its start. Returns how many mails the server didn't give."""
        below, withheld = _ABOVE_EVERY_UID, 0
        while missing := self._writer.reader.missing(
            self._folder.id, self._uidvalidity, above=above, below=below, limit=_DOWNLOAD_WINDOW
        ):
            below = missing[-1].uid
            withheld += len(missing) - self._download(missing)
        return withheld

    def download_among(self, uids: Sequence[int]) -> int:
        """Those of these that are missing. Returns how many the server didn't give."""
        above, below, wanted = min(uids) - 1, max(uids) + 1, set(uids)
        between = self._writer.reader.missing(
            self._folder.id, self._uidvalidity, above=above, below=below, limit=below - above
        )
        missing = [mail for mail in between if mail.uid in wanted]
        return len(missing) - self._download(missing)

    def finish(self, place: Place, mail_id: int) -> bool:
        """Downloads the whole of a large mail. Returns whether it was still there."""
        if place.uidvalidity != self._uidvalidity:
            return False
        fetched = [mail for batch in self._connection.download([[place.uid]]) for mail in batch]
        for mail in fetched:
            finish_mail(self._writer, mail_id, self._entries.whole(mail.body or b"", _received(mail)))
        return bool(fetched)

    def _list_all(self) -> bool:
        uids: set[int] = set()
        for last in range(self.selected.exists, 0, -_LISTING_WINDOW):
            listing = self._connection.list_positions(max(1, last - _LISTING_WINDOW + 1), last)
            uids.update(mail.uid for mail in listing)
            self._note(listing)
        if len(uids) < self.selected.exists:
            raise Refused(f"The server counts {self.selected.exists} mails but lists {len(uids)}.")
        return places.keep_only(self._writer, self._folder.id, self._uidvalidity, uids)

    def _note(self, listing: Sequence[Listed]) -> None:
        places.note_listing(self._writer, self._folder.id, self._uidvalidity, listing)

    def _download(self, missing: Sequence[Listed]) -> int:
        small = {mail.uid: mail.size for mail in missing if mail.size <= LIMITS.large_mail_bytes}
        large = {mail.uid: mail.size for mail in missing if mail.uid not in small}
        given: set[int] = set()
        for uids, entries in chain(self._whole_mails(small), self._starts(large)):
            given.update(uids)
            placed = (Place(self._folder.id, self._uidvalidity, uid) for uid in uids)
            add_mails(self._writer, list(zip(placed, entries, strict=True)))
        return len(given)

    def _whole_mails(self, sizes: dict[int, int]) -> Iterator[tuple[list[int], list[Entry]]]:
        batches = (
            ([mail.uid for mail in fetched], [(mail.body or b"", _received(mail)) for mail in fetched])
            for fetched in self._connection.download(in_batches(sizes, sizes.__getitem__))
        )
        if sum(sizes.values()) > _WORTH_MORE_PROCESSES_BYTES:
            return entries_in_parallel(self._writer.account, batches)
        return ((uids, [self._entries.whole(*mail) for mail in batch]) for uids, batch in batches)

    def _starts(self, sizes: dict[int, int]) -> Iterator[tuple[list[int], list[Entry]]]:
        for fetched in self._connection.download(
            in_batches(sizes, lambda _: START_BYTES), first_bytes=START_BYTES
        ):
            starts = [self._entries.start(m.body or b"", _received(m), sizes[m.uid]) for m in fetched]
            yield [mail.uid for mail in fetched], starts


def _received(mail: Fetched) -> int:
    return mail.received or int(time.time())


def finish_large_mail(connection: Connection, writer: Writer, key: int) -> None:
    folders = {folder.id: folder for folder in writer.reader.folders()}
    for mail in writer.reader.mails([key]):
        for place, _, _ in writer.reader.placed([key] if mail.traits & Trait.UNFINISHED else []):
            if FolderSync(connection, writer, folders[place.folder]).finish(place, mail.id):
                return
