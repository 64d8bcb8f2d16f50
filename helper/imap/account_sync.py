"""Keeps an account's copy in step with its server, on up to three connections.

One passes over every folder, one watches the inbox, and one runs errands for a waiting
caller. So neither new mail nor a caller ever queues behind a first sync.
"""

import logging
import random
import sqlite3
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Final, NoReturn

from helper.accounts.passwords import NeedsSignIn
from helper.api.errors import MailError, quoted
from helper.imap.connection import Connection, Refused, Selected
from helper.imap.connector import Connector
from helper.imap.folder_sync import FolderSync, finish_large_mail
from helper.store import places, progress
from helper.store.copy import Copy
from helper.store.mails import drop_placeless
from helper.store.records import Folder, Trait
from helper.store.writer import Writer

log = logging.getLogger(__name__)

_PASS_EVERY_S: Final = 45
_IDLE_S: Final = 60
# Keeps a chatty server, or mail that keeps leaving, from making us spin.
_LEAST_PAUSE_S: Final = 0.2
_LONGEST_BACKOFF_S: Final = 120
# Without CONDSTORE, only listing a whole folder shows changed flags. For a large one that is done less often.
_LARGE_FOLDER: Final = 2_000
_RELIST_LARGE_EVERY_S: Final = 600


class AccountSync:
    def __init__(self, copy: Copy, connector: Connector) -> None:
        self.wanted_whole: SimpleQueue[int] = SimpleQueue()
        self._copy = copy
        self._connector = connector
        self._pass_due = threading.Event()
        self._inbox_listed = threading.Event()
        # An older listing must never be written over a newer one.
        self._listing_inbox = threading.Lock()
        self._last_listed: dict[int, tuple[Selected, float]] = {}

    def jobs(self) -> list[Callable[[], NoReturn]]:
        """Each needs a thread."""
        return [self._pass_over_folders, self._watch_inbox, self._run_errands]

    def _pass_over_folders(self) -> NoReturn:
        def session(connection: Connection, writer: Writer) -> None:
            if writer.reader.state().error:
                progress.mark_syncing(writer)
            while True:
                self._pass_due.clear()
                self._pass(connection, writer)
                time.sleep(_LEAST_PAUSE_S)
                self._pass_due.wait(_PASS_EVERY_S)

        self._keep_connected(session, self._report)

    def _pass(self, connection: Connection, writer: Writer) -> None:
        present = places.save_folders(writer, connection.folders())
        for folder in writer.reader.folders():
            if folder.id in present and folder.server_name is not None:
                error = self._sync_folder(connection, writer, folder)
                if error != folder.error:
                    progress.mark_folder_error(writer, folder.id, error)
        for folder in writer.reader.folders():
            if folder.id not in present or (folder.server_name is None and (folder.messages or folder.error)):
                places.remove_folder(writer, folder.id)
                self._pass_due.set()
        for key in writer.reader.unfinished():
            with suppress(Refused):
                finish_large_mail(connection, writer, key)
        # Mail that left one folder during this pass may be in another that the pass had already been to.
        if not self._pass_due.is_set() and not writer.reader.state().folder_error:
            drop_placeless(writer)
        progress.mark_caught_up(writer)

    def _sync_folder(self, connection: Connection, writer: Writer, folder: Folder) -> str | None:
        """Returns what went wrong. Mail that moves meanwhile can fail one try, but hardly two."""
        for _ in range(2):
            try:
                sync = self._survey(connection, writer, folder.id, thorough=False)
                if withheld := sync.download():
                    raise Refused(f"The server lists {withheld} mails that it doesn't hand over.")
                places.drop_outdated(writer, folder.id, sync.selected.uidvalidity)
            except Refused as refusal:
                self._last_listed.pop(folder.id, None)
                error = f"The folder {quoted(folder.path)} can't be synced; its copy is kept. {refusal}"
            else:
                return None
        return error

    def _survey(
        self, connection: Connection, writer: Writer, folder_id: int, *, thorough: bool
    ) -> FolderSync:
        is_inbox = folder_id == self._inbox_id
        with self._listing_inbox if is_inbox else threading.Lock():
            folder = next(folder for folder in writer.reader.folders() if folder.id == folder_id)
            sync = FolderSync(connection, writer, folder)
            if thorough or not self._looks_unchanged(folder_id, sync.selected):
                sync.glance_at_newest()
                if sync.survey():
                    self._pass_due.set()
                self._last_listed[folder_id] = (sync.selected, time.time())
        if is_inbox:
            self._inbox_listed.set()
        return sync

    def _looks_unchanged(self, folder_id: int, selected: Selected) -> bool:
        last, at = self._last_listed.get(folder_id, (None, 0.0))
        if last != selected:
            return False
        large = selected.exists > _LARGE_FOLDER and selected.uidnext is not None
        return bool(selected.modseq) or (large and time.time() - at < _RELIST_LARGE_EVERY_S)

    def _watch_inbox(self) -> NoReturn:
        def session(connection: Connection, writer: Writer) -> None:
            while True:
                known, _ = self._last_listed.get(self._inbox_id, (None, 0.0))
                last_uid = writer.reader.last_uid(self._inbox_id, known.uidvalidity) if known else 0
                self._survey(connection, writer, self._inbox_id, thorough=True).download(above=last_uid)
                writer.settle()
                time.sleep(_LEAST_PAUSE_S)
                while not connection.wait_for_news(_IDLE_S):
                    time.sleep(_LEAST_PAUSE_S)

        self._inbox_listed.wait()
        # The next pass finds out whether the whole account is in trouble.
        self._keep_connected(session, lambda _: self._pass_due.set())

    def _run_errands(self) -> NoReturn:
        while True:
            key = self.wanted_whole.get()
            with suppress(MailError, sqlite3.Error), self._copy.writing() as writer:
                if any(mail.traits & Trait.UNFINISHED for mail in writer.reader.mails([key])):
                    with self._connector.connect() as connection:
                        finish_large_mail(connection, writer, key)

    @property
    def _inbox_id(self) -> int:
        return places.folder_number(self._copy.account, ["INBOX"])

    def _keep_connected(
        self, session: Callable[[Connection, Writer], None], on_error: Callable[[Exception], None]
    ) -> NoReturn:
        failures = 0
        while True:
            started = time.monotonic()
            try:
                with self._connector.connect() as connection, self._copy.writing() as writer:
                    session(connection, writer)
            except Exception as error:
                log.warning(
                    "Sync of %s was interrupted",
                    self._copy.account.id,
                    exc_info=not isinstance(error, MailError),
                )
                failures = 0 if time.monotonic() - started > _IDLE_S else failures + 1
                on_error(error)
            time.sleep(min(0.25 * 2 ** min(failures, 10), _LONGEST_BACKOFF_S) * random.uniform(0.5, 1))

    def _report(self, error: Exception) -> None:
        match error:
            case NeedsSignIn():
                text = f"{error} Sign in again in Maho's Settings > Features > Mail."
            case MailError():
                text = f"{error} Maho keeps trying."
            case sqlite3.Error():
                text = f"The local copy can't be written: {error}."
            case _:
                text = (
                    f"Sync hit a fault of Maho's own ({type(error).__name__}). The profile's log says where."
                )
        with suppress(sqlite3.Error, OSError), self._copy.writing() as writer:
            progress.mark_error(writer, text, needs_sign_in=isinstance(error, NeedsSignIn))
