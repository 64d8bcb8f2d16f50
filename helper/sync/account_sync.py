"""Keeps an account's copy in step with its server, on up to three connections.

One passes over every folder, one watches the inbox, and one runs errands for a waiting
caller. So neither new mail nor a caller ever queues behind a first sync.
"""

import logging
import random
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Final, NoReturn

from helper.accounts.passwords import NeedsSignIn
from helper.api.errors import MailError, quoted
from helper.changes.sent_copies import remove_doubled_copies
from helper.imap.connector import Connector
from helper.imap.folder_sync import finish_large_mail
from helper.imap.idle import wait_for_news
from helper.imap.link import Refused
from helper.imap.session import Session, Shared
from helper.store import places, progress
from helper.store.copy import Copy
from helper.store.faults import Fault
from helper.store.mails import drop_placeless
from helper.store.records import Folder
from helper.store.refetching import end_refetching
from helper.store.reflecting import awaited_folders
from helper.sync.errands import UNASKED, Errands
from helper.sync.orders import FetchWhole, Order

log = logging.getLogger(__name__)

_PASS_EVERY_S: Final = 45
_IDLE_S: Final = 60
# Keeps a chatty server, or mail that keeps leaving, from making us spin.
_LEAST_PAUSE_S: Final = 0.2
_LONGEST_BACKOFF_S: Final = 120


class AccountSync:
    def __init__(self, copy: Copy, connector: Connector, acknowledge: Callable[[int, bytes], None]) -> None:
        self.errands = Errands(copy.work, self._session, acknowledge, self._errand_failed)
        self._copy = copy
        self._connector = connector
        self._shared = Shared()
        self._inbox = places.folder_number(copy.account, ["INBOX"])
        self._inbox_listed = threading.Event()

    def jobs(self) -> list[Callable[[], NoReturn]]:
        """Each needs a thread."""
        return [self._pass_over_folders, self._watch_inbox, self.errands.run]

    def _pass_over_folders(self) -> NoReturn:
        def work(session: Session) -> None:
            if session.writer.reader.state().error:
                progress.mark_syncing(session.writer)
            self.errands.orders.put(UNASKED)  # The server is within reach again.
            while True:
                self._shared.pass_due.clear()
                self._pass(session)
                time.sleep(_LEAST_PAUSE_S)
                self._shared.pass_due.wait(_PASS_EVERY_S)

        self._keep_connected(work, self._report)

    def _pass(self, session: Session) -> None:
        writer = session.writer
        present = session.list_folders()
        for folder in writer.reader.folders():
            if folder.id in present and folder.server_name is not None:
                error = self._sync_folder(session, folder)
                if error != folder.error:
                    progress.mark_folder_error(writer, folder.id, error)
        self._remove_vanished_folders(session, present)
        with suppress(Refused):
            remove_doubled_copies(session)
        for key in writer.reader.unfinished():
            with suppress(Refused):
                finish_large_mail(session.connection, writer, key)
        # Mail that left one folder during this pass may be in another that the pass had already been to.
        if not self._shared.pass_due.is_set() and not writer.reader.state().folder_error:
            if end_refetching(writer):
                self.errands.orders.put(UNASKED)
            drop_placeless(writer)
        progress.mark_caught_up(writer)

    def _sync_folder(self, session: Session, folder: Folder) -> str | None:
        """Returns what went wrong. Mail that moves meanwhile can fail one try, but hardly two."""
        for _ in range(2):
            try:
                if folder.id == self._inbox and not self._inbox_listed.is_set():
                    session.survey(folder.id)
                    self._inbox_listed.set()
                session.resync(folder.id, thorough=False)
            except Refused as refusal:
                error = f"The folder {quoted(folder.path)} can't be synced; its copy is kept. {refusal}"
            else:
                return None
        return error

    def _remove_vanished_folders(self, session: Session, present: set[int]) -> None:
        def vanished(kept: set[int]) -> list[int]:
            emptied = (f.id for f in folders if f.server_name is None and (f.messages or f.error))
            return [*({folder.id for folder in folders} - kept | set(emptied)) - awaited]

        folders, awaited = session.writer.reader.folders(), awaited_folders(self._copy)
        # The list is as old as the pass, and a folder may have been made since.
        if vanished(present):
            present = session.list_folders()
            listed = {folder.id: folder for folder in session.writer.reader.folders()}
            folders = [listed[folder.id] for folder in folders]
            for folder_id in vanished(present):
                places.remove_folder(session.writer, folder_id)
                self._shared.pass_due.set()

    def _watch_inbox(self) -> NoReturn:
        def work(session: Session) -> None:
            while True:
                last_uid = session.writer.reader.last_uid(self._inbox)
                session.survey(self._inbox).download(above=last_uid)
                session.writer.settle()
                self._finish_large_arrivals(session, above=last_uid)
                time.sleep(_LEAST_PAUSE_S)
                while not wait_for_news(session.connection.link, _IDLE_S):
                    time.sleep(_LEAST_PAUSE_S)

        self._inbox_listed.wait()
        # The next pass finds out whether the whole account is in trouble.
        self._keep_connected(work, lambda _: self._shared.pass_due.set())

    def _finish_large_arrivals(self, session: Session, *, above: int) -> None:
        """As errands, so that the watcher is free for the next mail."""
        reader = session.writer.reader
        for place, key, _ in reader.placed(reader.unfinished()):
            if place.folder == self._inbox and place.uid > above:
                self.errands.orders.put(Order(UNASKED.number, FetchWhole(key)))

    def _errand_failed(self, error: Exception) -> None:
        self._log(error)
        self._shared.pass_due.set()

    @contextmanager
    def _session(self) -> Iterator[Session]:
        with self._connector.connect() as connection, self._copy.writing() as writer:
            yield Session(connection, writer, self._shared)

    def _keep_connected(
        self, work: Callable[[Session], None], on_error: Callable[[Exception], None]
    ) -> NoReturn:
        failures = 0
        while True:
            started = time.monotonic()
            try:
                with self._session() as session:
                    work(session)
            except Exception as error:
                self._log(error)
                failures = 0 if time.monotonic() - started > _IDLE_S else failures + 1
                on_error(error)
            time.sleep(min(0.25 * 2 ** min(failures, 10), _LONGEST_BACKOFF_S) * random.uniform(0.5, 1))

    def _log(self, error: Exception) -> None:
        log.warning(
            "Sync of %s was interrupted", self._copy.account.id, exc_info=not isinstance(error, MailError)
        )

    def _report(self, error: Exception) -> None:
        match error:
            case Fault():  # The helper has been told, and the disk may not take it.
                return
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
