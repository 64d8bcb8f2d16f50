"""Downloads what the copy of the open folder lacks."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Final

from helper.imap.connection import Connection
from helper.imap.download import Download
from helper.imap.pace import Pace, Strikes
from helper.store import listings
from helper.store.records import ABOVE_EVERY_UID, Listed
from helper.store.writer import Writer

_DOWNLOAD_WINDOW: Final = 20_000


class FolderSync:
    """Use it until the connection opens another folder. Only old mail is given a time `until`."""

    def __init__(
        self,
        connection: Connection,
        writer: Writer,
        folder: int,
        uidvalidity: int,
        suspects: dict[int, Strikes],
        *,
        wary: bool,
    ) -> None:
        self.uidvalidity = uidvalidity
        # How many mails the server has listed but not given.
        self.withheld = 0
        # Whether the provider's daily cap has held any back.
        self.capped = False
        self._connection = connection
        self._writer = writer
        self._folder = folder
        self._suspects = suspects
        self._wary = wary

    @property
    def complaint(self) -> str:
        return f"The server lists {self.withheld} mails that it doesn't hand over."

    def download(self, *, above: int = 0, until: float | None = None) -> None:
        """Newest first; of a large mail only its start."""
        with self._downloading(until) as (download, pace):
            self.withheld -= download.fill(self._windows(above, pace))

    def download_newest(self, count: int, *, above: int = 0) -> bool:
        """Returns whether there may be more."""
        with self._downloading(None) as (download, _):
            self.withheld -= download.fill([missing := self._missing(above, ABOVE_EVERY_UID, count)])
        return len(missing) == count

    def download_among(self, uids: Sequence[int]) -> None:
        above, below, wanted = min(uids) - 1, max(uids) + 1, set(uids)
        missing = [mail for mail in self._missing(above, below, below - above) if mail.uid in wanted]
        with self._downloading(None) as (download, _):
            self.withheld -= download.fill([missing])

    def finish(self, listed: Listed, mail_id: int, *, until: float | None = None) -> bool:
        """Downloads the whole of a large mail. Returns whether that was done."""
        with self._downloading(until) as (download, _):
            self.withheld -= (finished := download.finish(listed, mail_id))
        return finished

    @contextmanager
    def _downloading(self, until: float | None) -> Iterator[tuple[Download, Pace]]:
        link = self._connection.link
        pace = Pace(self._writer, self._connection.dialect, self._suspects, until)
        with pace.watching():
            yield Download(link, self._writer, self._folder, self.uidvalidity, pace, wary=self._wary), pace
        self.withheld += pace.due
        self.capped |= pace.capped

    def _windows(self, above: int, pace: Pace) -> Iterator[list[Listed]]:
        below = ABOVE_EVERY_UID
        while not pace.stopped and (missing := self._missing(above, below, _DOWNLOAD_WINDOW)):
            below = missing[-1].uid
            yield missing

    def _missing(self, above: int, below: int, limit: int) -> list[Listed]:
        return listings.missing(
            self._writer.reader, self._folder, self.uidvalidity, above=above, below=below, limit=limit
        )
