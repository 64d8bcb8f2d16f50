"""Looks after one account: its files, and its sync and indexing processes. No lock here is shared."""

import logging
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Final

from helper.accounts.account import Account
from helper.api.backoff import Backoff
from helper.api.setup import Secret
from helper.indexing.indexer import Indexer
from helper.recovery.repair import open_files, repair
from helper.recovery.resuming import resume
from helper.store.copy import Copy
from helper.store.faults import Fault, NoRoom, lacks_room
from helper.store.upkeep import room
from helper.sync.orders import Errand
from helper.sync.worker import Worker

log = logging.getLogger(__name__)

_FIRST_WAIT_S: Final = 1
_LONGEST_LOOK_FOR_ROOM_S: Final = 20
# For a fault that is back as soon as it has been mended. Each time may cost a download.
_LONGEST_RELAPSE_WAIT_S: Final = 900
_OPENING: Final = "Maho is bringing this account's files up to date. Try again shortly."


class Keeper:
    def __init__(
        self,
        account: Account,
        mail_directory: Path,
        log_file: Path,
        passwords: Mapping[str, Secret],
        on_change: Callable[[], None],
    ) -> None:
        self.copy = Copy(account, mail_directory, self._changed, self._faulted)
        self._unopened = Fault(_OPENING)
        for door in self.copy.doors:
            door.fault = self._unopened
        self._passwords = passwords
        self._log_file = log_file
        self._on_change = on_change
        # Held while processes start or stop, and while files are replaced.
        self._lock = threading.RLock()
        self._worker: Worker | None = None
        self._indexer: Indexer | None = None
        self._started = False
        self._suspensions = 0
        self._began_paused = False
        self._stopped = threading.Event()
        self._troubled = threading.Event()

    def open(self) -> None:
        """Once, for whoever needs it first. Until then calls are told to wait, as an upgrade can be long."""
        with self._lock:
            if self.copy.fault is self._unopened:
                open_files(self.copy)

    def start(self) -> None:
        """A helper that doesn't sync never calls this. It is about to end, and leaves all to the next."""
        with self._lock:
            self.open()
            if not self._started:
                self._started = True
                has_room = room.has_room(self.copy.directory.parent)
                self.copy.paused = isinstance(self.copy.fault, NoRoom) or not has_room
                threading.Thread(target=self._see_to_trouble, daemon=True).start()
            self._restart_processes()
        if self.copy.fault or self.copy.paused:
            self._troubled.set()

    def stop(self) -> None:
        """For good."""
        self._stopped.set()
        self._troubled.set()
        with self._lock:
            self._stop_processes()

    @contextmanager
    def suspended(self) -> Iterator[None]:
        """No sync process runs meanwhile, nor until the next `start`."""
        with self._lock:
            self._suspensions += 1
            self._stop_processes()
        try:
            yield
        finally:
            with self._lock:
                self._suspensions -= 1

    def order(self, errand: Errand, on_end: Callable[[bytes], None]) -> None:
        if worker := self._worker:
            worker.order(errand, on_end)
        else:
            on_end(b"")

    def mend(self) -> None:
        """Rebuilds what is damaged. What can't be mended now is left in `copy.fault`."""
        with self._lock:
            if self.copy.fault and not self._stopped.is_set():
                self._stop_processes()
                try:
                    repair(self.copy)
                except Exception as error:
                    log.exception("The files of %s can't be repaired", self.copy.account.id)
                    self.copy.paused |= isinstance(error, NoRoom) or lacks_room(error)
                self._carry_on()

    def resume_import(self) -> None:
        with self._lock:
            if not self._stopped.is_set():
                self.open()
                resume(self.copy)

    def _faulted(self, fault: Fault) -> None:
        """From any thread, even one that a process being stopped waits for."""
        if isinstance(fault, NoRoom):
            if self.copy.paused or not self._started:
                return
            self.copy.paused = True
        self._troubled.set()
        self._on_change()

    def _see_to_trouble(self) -> None:
        relapses = Backoff(_FIRST_WAIT_S, _LONGEST_RELAPSE_WAIT_S)
        while self._troubled.wait() and not self._stopped.is_set():
            self._troubled.clear()
            if not (self.copy.fault or self.copy.paused):
                continue
            if self.copy.fault or not self._began_paused:
                self._restart_processes()  # With a fault none run, and in a pause only errands do.
            self._stopped.wait(relapses.after_failure())
            if self.copy.paused:
                self._wait_for_room()
            self.mend()
            if self.copy.fault:
                self._troubled.set()

    def _wait_for_room(self) -> None:
        looks = Backoff(_FIRST_WAIT_S, _LONGEST_LOOK_FOR_ROOM_S)
        while not room.has_room_again(self.copy.directory):
            if self._stopped.wait(looks.after_failure()):
                return
        with self._lock:
            self._stop_processes()
            self.copy.stale, self.copy.paused = True, False
            self._carry_on()

    def _carry_on(self) -> None:
        if not self.copy.account.imap:
            self.resume_import()
        self._restart_processes()

    def _restart_processes(self) -> None:
        copy = self.copy
        with self._lock:
            self._stop_processes()
            self._began_paused = copy.paused
            if self._started and not (self._stopped.is_set() or copy.fault):
                if copy.account.imap and not (copy.account.awaits_sign_in or self._suspensions):
                    self._worker = Worker(
                        copy, self._passwords.get(copy.account.id), self._log_file, self._changed
                    )
                if not copy.paused:
                    self._indexer = Indexer(copy, self._log_file, self._on_change)
            copy.stale = False
        self._on_change()

    def _stop_processes(self) -> None:
        worker, indexer, self._worker, self._indexer = self._worker, self._indexer, None, None
        if worker:
            worker.stop()
        if indexer:
            indexer.stop()

    def _changed(self) -> None:
        if indexer := self._indexer:
            indexer.stir()
        self._on_change()
