"""A connection and a writer at work on an account, beside the account's other sessions."""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Final

from helper.api.flags import Flag
from helper.imap.connection import Connection
from helper.imap.folder_sync import FolderSync
from helper.imap.link import Refused
from helper.imap.pace import Strikes
from helper.imap.survey import Survey
from helper.store import listings, places
from helper.store.folders import folder_number, save_folders
from helper.store.records import Folder, Place, Trait
from helper.store.writer import Writer

FOLDER_GONE: Final = "The folder is no longer on the server."

# Listing a folder larger than this takes a while, and its newest mail shouldn't wait for that.
_WORTH_A_GLANCE: Final = 10_000
_GLANCE: Final = 100
_URGENT_ARRIVALS: Final = 1_000
# How many other mails may have landed in a folder since those that are looked for.
_STRANGERS: Final = 200


@dataclass
class Shared:
    """What an account's sessions have in common."""

    # The process before died, maybe of a mail that is still to be stored.
    wary: bool = False
    pass_due: threading.Event = field(default_factory=threading.Event)
    # By folder and UIDVALIDITY: the mails on which a link has broken, or that were refused.
    suspects: defaultdict[tuple[int, int], dict[int, Strikes]] = field(
        default_factory=lambda: defaultdict(dict)
    )
    # Held from asking the server about a folder until its answer is stored, so that an older answer
    # is never written over a newer one. None stands for the list of folders.
    locks: defaultdict[int | None, threading.RLock] = field(
        default_factory=lambda: defaultdict(threading.RLock)
    )


class Session:
    def __init__(self, connection: Connection, writer: Writer, shared: Shared) -> None:
        self.connection = connection
        self.writer = writer
        self.pass_due = shared.pass_due
        self._shared = shared

    @contextmanager
    def holding(self, *folders: int) -> Iterator[None]:
        with ExitStack() as stack:
            for folder in sorted(folders):
                stack.enter_context(self._shared.locks[folder])
            yield

    def folder(self, folder_id: int) -> Folder:
        if folder := self.writer.reader.folder(folder_id):
            return folder
        raise Refused(FOLDER_GONE)

    def list_folders(self) -> set[int]:
        with self._shared.locks[None]:
            return save_folders(self.writer, self.connection.folders.list_all())

    def ensure_folder(self, parts: tuple[str, ...]) -> str:
        """Creates it unless the server has it. Returns the server's name for it."""
        folder_id = folder_number(self.writer.account, parts)
        if folder_id not in self.list_folders() or self.folder(folder_id).server_name is None:
            self.connection.folders.create(parts)
            self.list_folders()
        if (name := self.folder(folder_id).server_name) is None:
            raise Refused("The server didn't create the folder under that name.")
        return name

    def unchanged_among(self, folders: Sequence[Folder]) -> set[int]:
        """Those that the server's status shows to be just as they were listed."""
        listed = {f.server_name: f for f in folders if f.server_name and f.modseq and f.listed_to is not None}
        return {
            folder.id
            for name, now in self.connection.folders.statuses(list(listed)).items()
            if (folder := listed.get(name))
            and not folder.error
            and (folder.uidvalidity, folder.modseq) == (now.uidvalidity, now.modseq)
            and listings.count(self.writer.reader, folder.id, now.uidvalidity) == now.exists
        }

    def open(self, folder: Folder) -> FolderSync:
        """For downloads, with no look at what has changed."""
        return self._sync(folder, Survey(self.connection, self.writer, folder))

    def survey(self, folder_id: int) -> FolderSync:
        with self.holding(folder_id):
            folder = self.folder(folder_id)
            survey = Survey(self.connection, self.writer, folder)
            if folder.uidvalidity is None and survey.selected.exists > _WORTH_A_GLANCE:
                survey.note_newest(_GLANCE)
                self._sync(folder, survey).download_newest(_GLANCE)
                survey = Survey(self.connection, self.writer, folder)
            if survey.run():
                self.pass_due.set()
        return self._sync(folder, survey)

    def take_arrivals(self, folder_id: int, sync: FolderSync) -> None:
        """Downloads new mail in the folder that is still open from `sync`, before any look at the rest."""
        with self.holding(folder_id):
            folder = self.folder(folder_id)
            if folder.listed_to is None or folder.uidvalidity != sync.uidvalidity:
                return
            listing = [m for m in self.connection.list_above(folder.listed_to) if m.uid > folder.listed_to]
            places.note_listing(self.writer, folder_id, sync.uidvalidity, listing)
        self.download_arrivals(sync, folder.listed_to)
        self.writer.settle()

    def download_arrivals(self, sync: FolderSync, above: int) -> None:
        """The rest of a flood waits with the old mail."""
        if sync.download_newest(_URGENT_ARRIVALS, above=above):
            self.pass_due.set()

    def download_latest(self, folder_id: int, expected: int = 1) -> FolderSync:
        """Whatever has lately landed in it, but no old backlog. All of it if it was renumbered."""
        with self.holding(folder_id):
            listed_to = self.folder(folder_id).listed_to
            sync = self.survey(folder_id)
        where = (self.writer.reader, folder_id, sync.uidvalidity)
        above = (
            0 if listings.has_outdated(*where) else listings.uid_below_newest(*where, expected + _STRANGERS)
        )
        sync.download(above=above if listed_to is None else min(above, listed_to))
        self.drop_outdated(folder_id)
        return sync

    def resync(self, folder_id: int, expected: int = 1) -> None:
        """For a caller who must not take a mail that wasn't handed over for one that is gone."""
        if (sync := self.download_latest(folder_id, expected)).withheld:
            raise Refused(sync.complaint)

    def drop_outdated(self, folder_id: int) -> None:
        # Or the new places of a survey that is under way would pass for the outdated ones.
        with self.holding(folder_id):
            places.drop_outdated(self.writer, folder_id)

    def finish_large_mail(self, key: int, until: float | None = None) -> list[tuple[Folder, FolderSync]]:
        """Returns the tries, if all of them failed."""
        failed, reader = [], self.writer.reader
        for mail in reader.mails([key]):
            for place, _, listed in reader.placed([key] if mail.traits & Trait.UNFINISHED else []):
                sync = self.open(folder := self.folder(place.folder))
                if sync.uidvalidity == place.uidvalidity and sync.finish(listed, mail.id, until=until):
                    return []
                failed.append((folder, sync))
        return failed

    def places_in(self, folder_id: int, keys: Collection[int]) -> dict[Place, int]:
        return {
            place: key
            for place, key, listed in self.writer.reader.placed(keys)
            if place.folder == folder_id and not listed.flags & Flag.DELETED.value
        }

    def _sync(self, folder: Folder, survey: Survey) -> FolderSync:
        where = (folder.id, survey.selected.uidvalidity)
        return FolderSync(
            self.connection, self.writer, *where, self._shared.suspects[where], wary=self._shared.wary
        )
