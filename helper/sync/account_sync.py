"""Keeps an account's copy in step with its server, on up to three connections.

One passes over every folder, one watches the inbox, and one runs errands for a waiting
caller. So neither new mail nor a caller ever queues behind a first sync.
"""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Final, NoReturn

from helper.accounts.passwords import NeedsSignIn
from helper.api.backoff import Backoff
from helper.api.errors import MailError
from helper.imap.connector import Connector
from helper.imap.idle import wait_for_news
from helper.imap.link import LinkDown
from helper.imap.session import Session, Shared
from helper.store import progress
from helper.store.copy import Copy
from helper.store.faults import Fault
from helper.store.folders import folder_number
from helper.store.records import Folder
from helper.store.work.refetching import end_refetching
from helper.sync.errands import UNASKED, Errands
from helper.sync.lines import Lines
from helper.sync.orders import FetchWhole, Order
from helper.sync.passes import Pass

log = logging.getLogger(__name__)

_PASS_EVERY_S: Final = 45
# For old mail, between two looks at every folder.
_BACKLOG_S: Final = 45
_IDLE_S: Final = 60
# Keeps a chatty server, or mail that keeps leaving, from making us spin.
_LEAST_PAUSE_S: Final = 0.2
_LEAST_REST_S: Final = 5
_FIRST_BACKOFF_S: Final = 0.5
_LONGEST_BACKOFF_S: Final = 60


class AccountSync:
    def __init__(
        self, copy: Copy, connector: Connector, acknowledge: Callable[[int, bytes], None], *, wary: bool
    ) -> None:
        self.errands = Errands(copy.work, self._session, acknowledge, self._errand_failed)
        self._copy = copy
        self._shared = Shared(wary)
        self._lines = Lines(connector, self._shared.pass_due.set)
        self._was_well = False
        self._inbox = folder_number(copy.account, ["INBOX"])
        self._inbox_listed = threading.Event()

    def jobs(self) -> list[Callable[[], NoReturn]]:
        """Each needs a thread."""
        return [self._pass_over_folders, self._watch_inbox, self.errands.run, self._lines.disruptions.run]

    def _pass_over_folders(self) -> NoReturn:
        def work(session: Session) -> None:
            def listed(folder: Folder) -> None:
                if folder.id == self._inbox:
                    self._inbox_listed.set()
                    # Not sooner, as a server may let us in and then refuse everything.
                    if session.writer.reader.state().error:
                        progress.mark_syncing(session.writer)

            self.errands.orders.put(UNASKED)  # The server is within reach again.
            while True:
                session.pass_due.clear()
                started = time.monotonic()
                if Pass(session, _BACKLOG_S, listed).run():
                    self._shared.wary = False
                    if end_refetching(session.writer):
                        self.errands.orders.put(UNASKED)
                self._was_well = True
                time.sleep(_LEAST_PAUSE_S)
                session.pass_due.wait(max(_PASS_EVERY_S - (time.monotonic() - started), _LEAST_REST_S))

        self._keep_connected(work, self._pass_failed)

    def _pass_failed(self, error: Exception) -> None:
        """Servers close connections that are idle or an hour old, which is no error if the next one works."""
        was_well, self._was_well = self._was_well, False
        if was_well and type(error) is LinkDown:
            with suppress(sqlite3.Error, OSError), self._copy.writing() as writer:
                progress.mark_syncing(writer)
        else:
            self._report(error)

    def _watch_inbox(self) -> NoReturn:
        def work(session: Session) -> None:
            while True:
                listed_to = session.folder(self._inbox).listed_to or 0
                session.download_arrivals(sync := session.survey(self._inbox), listed_to)
                self._finish_large_arrivals(session, above=listed_to)
                time.sleep(_LEAST_PAUSE_S)
                while not wait_for_news(session.connection.link, _IDLE_S):
                    time.sleep(_LEAST_PAUSE_S)
                if session.connection.link.take("EXISTS"):
                    session.take_arrivals(self._inbox, sync)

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
        with self._lines.open() as connection, self._copy.writing() as writer:
            yield Session(connection, writer, self._shared)

    def _keep_connected(
        self, work: Callable[[Session], None], on_error: Callable[[Exception], None]
    ) -> NoReturn:
        backoff = Backoff(_FIRST_BACKOFF_S, _LONGEST_BACKOFF_S)
        while True:
            try:
                with self._session() as session:
                    work(session)
            except Exception as error:
                self._log(error)
                on_error(error)
            self._lines.back_off(backoff.after_failure())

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
