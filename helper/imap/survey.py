"""Finds out what is in a folder now, by asking as little as the server allows."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Final

from more_itertools import chunked

from helper.api.flags import Flag
from helper.imap.connection import Connection
from helper.imap.folders import Selected
from helper.imap.link import Refused
from helper.imap.responses import FLAG_BITS
from helper.store import listings, places, progress
from helper.store.records import ABOVE_EVERY_UID, Folder, Listed
from helper.store.writer import Writer

RENUMBERED: Final = "The server renumbered it meanwhile."

_LISTING_WINDOW: Final = 10_000
# Up to this many mails, listing them all is as quick as anything.
_SMALL_FOLDER: Final = 2_000
_PROBED_WINDOW: Final = 500
_PROBES_A_COMMAND: Final = 500
# imaplib takes lines of up to 1 MB.
_SEARCH_WINDOW: Final = 80_000


class Survey:
    """Opens the folder."""

    def __init__(self, connection: Connection, writer: Writer, folder: Folder) -> None:
        if folder.server_name is None:
            raise Refused("The server has no such folder.")
        self._connection = connection
        self._writer = writer
        self._folder = folder
        self._name = folder.server_name
        self.selected = connection.folders.select(self._name, readonly=True)
        self._uidvalidity = self.selected.uidvalidity
        self._listed_to = self._trusted_mark(self.selected)

    def note_newest(self, count: int) -> None:
        if last := self.selected.exists:
            self._note(self._connection.list_positions(max(1, last - count + 1), last))

    def run(self) -> bool:
        """Notes new mail and changed flags. Returns whether any mail has left the folder."""
        folder, selected = self._folder, self.selected
        mail_left = False
        if not self._note_changes():
            mail_left = self._list_all(selected.exists)
        elif self._count() != selected.exists:
            # Mail may have come or gone during the UID commands, which moves positions.
            now = self._connection.folders.select(self._name, readonly=True)
            if now.uidvalidity != self._uidvalidity:
                raise Refused(RENUMBERED)
            mail_left = now.exists > _SMALL_FOLDER and self._list_where_counts_differ(now.exists)
            if self._count() != now.exists:
                mail_left |= self._list_all(now.exists)
        mark = (self._uidvalidity, selected.modseq, self._listed_to)
        if (folder.uidvalidity, folder.modseq, folder.listed_to) != mark:
            progress.mark_listed(self._writer, folder.id, *mark)
        return mail_left

    def _trusted_mark(self, selected: Selected) -> int | None:
        """The UID up to which every mail has been listed. A server restored from a backup goes backwards."""
        mark = self._folder.listed_to
        went_back = mark is not None and (selected.uidnext or ABOVE_EVERY_UID) <= mark
        return None if went_back or self._folder.uidvalidity != selected.uidvalidity else mark

    def _note_changes(self) -> bool:
        """All but expunges. Returns False where only a whole listing will do."""
        since, selected, connection = self._folder.modseq, self.selected, self._connection
        if not (self._listed_to and selected.exists) or connection.dialect.mails_a_command:
            return False
        if since and selected.modseq:
            if selected.modseq < since:
                return False
            changed = connection.list_changes(since) if selected.modseq > since else []
        elif selected.exists > _SMALL_FOLDER and selected.uidnext and not selected.modseq:
            changed = connection.list_above(self._listed_to)
            changed += connection.list_uids(sorted(self._with_other_flags(self._listed_to)))
        else:
            return False
        self._note(changed)
        self._listed_to = max([self._listed_to, *(mail.uid for mail in changed)])
        return True

    def _with_other_flags(self, listed_to: int) -> set[int]:
        """Without CONDSTORE. A search for each flag is a fraction of a listing of them all."""
        stored = listings.uids_by_flags(self._writer.reader, self._folder.id, self._uidvalidity)

        def having(bit: int, keyword: str = "") -> set[int]:
            alike = (u for (bits, words), u in stored.items() if bits & bit or keyword in words.split())
            return set().union(*alike)

        keywords = {*self.selected.keywords, *(word for _, words in stored for word in words.split())}
        expected = {name[1:].upper(): having(bit) for name, bit in FLAG_BITS.items()}
        expected |= {f"KEYWORD {keyword}": having(0, keyword) for keyword in keywords}
        unread = having(Flag.UNREAD.value)
        if len(unread) < self.selected.exists // 2:
            expected["UNSEEN"] = unread
        else:
            expected["SEEN"] = set().union(*stored.values()) - unread
        uids = sorted(set().union(*stored.values()))
        starts = [1, *uids[_SEARCH_WINDOW::_SEARCH_WINDOW]]
        ranges = [f"{first}:{last}" for first, last in zip(starts, [*starts[1:], listed_to], strict=True)]
        differing: set[int] = set()
        try:
            for criterion, ours in expected.items():
                differing |= ours.symmetric_difference(
                    set().union(*(self._connection.search(f"UID {some} {criterion}") for some in ranges))
                )
        except Refused:  # One keyword that it can't search for is enough.
            return set(uids)
        return differing

    def _list_where_counts_differ(self, exists: int) -> bool:
        """The UIDs at a few positions show which stretches of the folder have lost mail."""
        firsts = range(1, exists + 1, _PROBED_WINDOW)
        probed = sorted(
            uid for some in chunked(firsts, _PROBES_A_COMMAND) for uid in self._connection.uids_at(some)
        )
        if len(probed) != len(firsts):
            return False
        stored = listings.uids(self._writer.reader, self._folder.id, self._uidvalidity)[::-1]
        edges = [0, *(bisect_left(stored, uid) for uid in probed[1:]), len(stored)]
        gone: list[int] = []
        for first, start, end in zip(firsts, edges, edges[1:], strict=False):
            if end - start != _PROBED_WINDOW or first == firsts[-1]:
                present = self._list(first, min(first + _PROBED_WINDOW - 1, exists))
                gone += [uid for uid in stored[start:end] if uid not in present]
        return places.remove(self._writer, self._folder.id, self._uidvalidity, gone)

    def _list_all(self, exists: int) -> bool:
        window = self._connection.dialect.mails_a_command or _LISTING_WINDOW
        where = (self._folder.id, self._uidvalidity)
        gone: set[int] = set()
        self._listed_to, top = 0, ABOVE_EVERY_UID
        # Positions are in the order of UIDs, so each window answers for a range of those.
        for last in range(exists, 0, -window):
            present = self._list(max(1, last - window + 1), last)
            gone.update(listings.uids_between(self._writer.reader, *where, min(present), top))
            gone -= present
            self._listed_to, top = max(self._listed_to, *present), min(top, min(present) - 1)
        gone.update(listings.uids_between(self._writer.reader, *where, 0, top))
        return places.remove(self._writer, *where, gone)

    def _list(self, first: int, last: int) -> set[int]:
        listing = self._connection.list_positions(first, last)
        self._note(listing)
        uids = {mail.uid for mail in listing}
        if len(uids) <= last - first:
            raise Refused(f"The server counts {self.selected.exists} mails but doesn't list them all.")
        return uids

    def _count(self) -> int:
        return listings.count(self._writer.reader, self._folder.id, self._uidvalidity)

    def _note(self, listing: Sequence[Listed]) -> None:
        places.note_listing(
            self._writer,
            self._folder.id,
            self._uidvalidity,
            listing,
            exact_sizes=self._connection.dialect.exact_sizes,
        )
