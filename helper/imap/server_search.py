"""Has the server search its folders, and downloads the matches that the copy lacks."""

import time
from collections.abc import Callable
from typing import Final

from more_itertools import chunked
from msgspec import Struct

from helper.api.errors import MailError, quoted
from helper.api.limits import LIMITS
from helper.imap.link import Refused
from helper.imap.session import Session
from helper.imap.survey import RENUMBERED
from helper.store import listings
from helper.store.records import Folder

# Errands wait for one step at most. A SEARCH of a whole large folder would also outlast the time-out.
_SEARCHED_A_STEP: Final = 2_000
_DOWNLOADED_A_STEP: Final = 100
TIMED_OUT: Final = f"The server's search did not end within {LIMITS.deep_search_s} s. Narrow the query."


class SearchServer(Struct, tag=True):
    """Answered with Findings."""

    criteria: str
    folders: set[int]
    # Whether to search, besides, every folder outside Spam and Trash.
    ordinary_folders: bool
    # In Unix time.
    until: float


class Findings(Struct):
    ids: list[int] = []
    # Whether some folder has more matches than these.
    capped: bool = False
    problems: list[str] = []


class ServerSearch:
    """`make_way` lends the session to any errands that are waiting, and returns whether there were some."""

    def __init__(self, errand: SearchServer, make_way: Callable[[Session], bool]) -> None:
        self._errand = errand
        self._make_way = make_way
        self.findings = Findings()

    def run(self, session: Session) -> None:
        """If it raises, `findings` holds what was found until then."""
        present = session.list_folders()
        for folder in session.writer.reader.folders():
            if folder.id in present and folder.server_name is not None and self._is_wanted(folder):
                try:
                    self._search(session, folder)
                except Refused as refusal:
                    self.findings.problems.append(f"{quoted(folder.path)} was not searched. {refusal}")

    def _is_wanted(self, folder: Folder) -> bool:
        errand = self._errand
        return folder.id in errand.folders or (errand.ordinary_folders and not folder.junk)

    def _search(self, session: Session, folder: Folder) -> None:
        self._between_steps(session)
        sync = session.survey(folder.id)
        uidvalidity = sync.uidvalidity
        uids = listings.uids(session.writer.reader, folder.id, uidvalidity)
        matches: list[int] = []
        step = min(_SEARCHED_A_STEP, session.connection.dialect.mails_a_command or _SEARCHED_A_STEP)
        for some in chunked(uids, step):
            found = session.connection.search(f"UID {some[-1]}:{some[0]} UNDELETED {self._errand.criteria}")
            matches += [uid for uid in some if uid in found]
            self._resume(session, folder, uidvalidity)
            if len(matches) > LIMITS.search_total:
                self.findings.capped = True
                del matches[LIMITS.search_total + 1 :]
                break
        for some in chunked(matches, _DOWNLOADED_A_STEP):
            sync.download_among(some)
            self.findings.ids += listings.ids_at(session.writer.reader, folder.id, uidvalidity, some)
            self._resume(session, folder, uidvalidity)
        if sync.withheld or sync.capped:
            self.findings.problems.append(f"Some matches in {quoted(folder.path)} can't be downloaded now.")

    def _resume(self, session: Session, folder: Folder, uidvalidity: int) -> None:
        """An errand may have opened another folder."""
        if self._between_steps(session) and session.open(folder).uidvalidity != uidvalidity:
            raise Refused(RENUMBERED)

    def _between_steps(self, session: Session) -> bool:
        if time.time() > self._errand.until:
            raise MailError(TIMED_OUT)
        return self._make_way(session)
