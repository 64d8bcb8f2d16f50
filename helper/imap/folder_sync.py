"""Brings one folder's copy in step: list what is there, then download what is missing."""

from collections.abc import Sequence
from typing import Final

from helper.imap.connection import Connection
from helper.imap.download import Download
from helper.imap.link import Refused
from helper.store import places, progress
from helper.store.mails import in_batches
from helper.store.records import Folder, Listed, Place, Trait
from helper.store.writer import Writer

_LISTING_WINDOW: Final = 10_000
_DOWNLOAD_WINDOW: Final = 50_000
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
        self.selected = connection.select(folder.server_name, readonly=True)
        self._uidvalidity = self.selected.uidvalidity
        self._download = Download(
            connection.link,
            writer,
            folder.id,
            self._uidvalidity,
            lambda sizes: in_batches(sizes, sizes.__getitem__),
        )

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
            withheld += len(missing) - self._download.fill(missing)
        return withheld

    def download_among(self, uids: Sequence[int]) -> int:
        """Those of these that are missing. Returns how many the server didn't give."""
        above, below, wanted = min(uids) - 1, max(uids) + 1, set(uids)
        between = self._writer.reader.missing(
            self._folder.id, self._uidvalidity, above=above, below=below, limit=below - above
        )
        missing = [mail for mail in between if mail.uid in wanted]
        return len(missing) - self._download.fill(missing)

    def finish(self, place: Place, listed: Listed, mail_id: int) -> bool:
        """Downloads the whole of a large mail. Returns whether it was still there."""
        return place.uidvalidity == self._uidvalidity and self._download.finish(listed, mail_id)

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


def finish_large_mail(connection: Connection, writer: Writer, key: int) -> None:
    folders = {folder.id: folder for folder in writer.reader.folders()}
    for mail in writer.reader.mails([key]):
        for place, _, listed in writer.reader.placed([key] if mail.traits & Trait.UNFINISHED else []):
            if FolderSync(connection, writer, folders[place.folder]).finish(place, listed, mail.id):
                return
