"""A connection and a writer at work on an account, beside the account's other sessions."""

import threading
import time
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Final

from helper.api.flags import Flag
from helper.imap.connection import Connection, Selected
from helper.imap.folder_sync import FolderSync
from helper.imap.link import Refused
from helper.store import places
from helper.store.records import Folder, Place
from helper.store.writer import Writer

# Without CONDSTORE, only listing a whole folder shows changed flags. For a large one that is done less often.
_LARGE_FOLDER: Final = 2_000
_RELIST_LARGE_EVERY_S: Final = 600


@dataclass
class Shared:
    """What an account's sessions have in common."""

    pass_due: threading.Event = field(default_factory=threading.Event)
    last_listed: dict[int, tuple[Selected, float]] = field(default_factory=dict)
    # Held from asking the server about a folder until its answer is stored, so that an older answer
    # is never written over a newer one. None stands for the list of folders.
    locks: defaultdict[int | None, threading.RLock] = field(
        default_factory=lambda: defaultdict(threading.RLock)
    )


class Session:
    def __init__(self, connection: Connection, writer: Writer, shared: Shared) -> None:
        self.connection = connection
        self.writer = writer
        self._shared = shared

    @contextmanager
    def holding(self, *folders: int) -> Iterator[None]:
        with ExitStack() as stack:
            for folder in sorted(folders):
                stack.enter_context(self._shared.locks[folder])
            yield

    def folder(self, folder_id: int) -> Folder:
        for folder in self.writer.reader.folders():
            if folder.id == folder_id:
                return folder
        raise Refused("The folder is no longer on the server.")

    def list_folders(self) -> set[int]:
        with self._shared.locks[None]:
            return places.save_folders(self.writer, self.connection.folders())

    def ensure_folder(self, parts: tuple[str, ...]) -> str:
        """Creates it unless the server has it. Returns the server's name for it."""
        folder_id = places.folder_number(self.writer.account, parts)
        if folder_id not in self.list_folders() or self.folder(folder_id).server_name is None:
            self.connection.create_folder(parts)
            self.list_folders()
        if (name := self.folder(folder_id).server_name) is None:
            raise Refused("The server didn't create the folder under that name.")
        return name

    def survey(self, folder_id: int, *, thorough: bool = True) -> FolderSync:
        with self.holding(folder_id):
            sync = FolderSync(self.connection, self.writer, self.folder(folder_id))
            if thorough or not self._looks_unchanged(folder_id, sync.selected):
                self._shared.last_listed.pop(folder_id, None)
                sync.glance_at_newest()
                if sync.survey():
                    self._shared.pass_due.set()
                self._shared.last_listed[folder_id] = (sync.selected, time.time())
        return sync

    def resync(self, folder_id: int, *, thorough: bool = True, above: int = 0) -> None:
        """Downloads what is missing above that UID."""
        outdated = self.folder(folder_id).uidvalidity
        sync = self.survey(folder_id, thorough=thorough)
        if outdated != sync.selected.uidvalidity:
            above = 0
        if withheld := sync.download(above=above):
            self._shared.last_listed.pop(folder_id, None)
            raise Refused(f"The server lists {withheld} mails that it doesn't hand over.")
        if not above:
            places.drop_outdated(self.writer, folder_id, sync.selected.uidvalidity)

    def places_in(self, folder_id: int, keys: Collection[int]) -> dict[Place, int]:
        return {
            place: key
            for place, key, listed in self.writer.reader.placed(keys)
            if place.folder == folder_id and not listed.flags & Flag.DELETED.value
        }

    def open_for_changes(self, folder_id: int, keys: Collection[int]) -> dict[Place, int]:
        """These mails' places in it, by UIDs that mean the same to the server as to the copy."""
        name = self.folder(folder_id).server_name
        if name is None:
            raise Refused("The folder is no longer on the server.")
        selected = self.connection.select(name)
        if any(place.uidvalidity != selected.uidvalidity for place in self.places_in(folder_id, keys)):
            self.resync(folder_id)
            selected = self.connection.select(name)
        held = self.places_in(folder_id, keys)
        return {place: key for place, key in held.items() if place.uidvalidity == selected.uidvalidity}

    def _looks_unchanged(self, folder_id: int, selected: Selected) -> bool:
        last, at = self._shared.last_listed.get(folder_id, (None, 0.0))
        if last != selected:
            return False
        large = selected.exists > _LARGE_FOLDER and selected.uidnext is not None
        return bool(selected.modseq) or (large and time.time() - at < _RELIST_LARGE_EVERY_S)
