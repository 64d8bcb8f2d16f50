"""The helper's state: the accounts, their copies and their sync and indexing processes."""

import itertools
import secrets
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec.structs import replace

from helper.accounts.account import Account
from helper.accounts.credentials import Credentials
from helper.accounts.refusals import IMAP_REFUSAL, Refusals
from helper.api.errors import MailError
from helper.api.limits import LIMITS
from helper.api.setup import Secret
from helper.changes.local import carry_out_locally
from helper.indexing.indexer import Indexer
from helper.store import progress
from helper.store.copy import Copy
from helper.store.registry import Registry
from helper.sync.jobs import Jobs
from helper.sync.orders import Errand
from helper.sync.worker import Worker


class Mailroom:
    def __init__(self, directory: Path, log_file: Path) -> None:
        directory.mkdir(exist_ok=True)
        self._directory = directory
        self.profiles_root = directory.parent.parent
        self.takes_accounts = True
        self._log_file = log_file
        self._registry = Registry(directory)
        # Held while accounts are added or removed.
        self.reorganising = threading.RLock()
        self.jobs = Jobs()
        self._syncing = False
        self._passwords: dict[str, Secret] = {}
        self._smtp_credentials: dict[str, Credentials] = {}
        self._workers: dict[str, Worker] = {}
        self._indexers: dict[str, Indexer] = {}
        self._watchers: set[threading.Event] = set()
        # Watchers of the person's own, which take none of the agents' places.
        self.followers: set[threading.Event] = set()
        self._revisions = itertools.count(time.time_ns())  # So that no two runs share a number.
        # Another after each change.
        self.revision = next(self._revisions)
        # Replaced, never changed, so that any thread may read it.
        self.copies = {account.id: self._open(account) for account in self._registry.accounts()}

    def start_sync(self, passwords: dict[str, Secret]) -> None:
        with self.reorganising:
            self._syncing = True
            self._passwords = passwords
            # A removal that was cut short is finished here.
            for account_id in self._registry.removed_ids():
                shutil.rmtree(self._directory / account_id, ignore_errors=True)
            for copy in self.copies.values():
                if copy.account.imap:
                    self.forget_refusals(copy)
                    self.restart_sync(copy)
                else:
                    _resume_import(copy)
                self._start_indexing(copy)

    def restart_sync(self, copy: Copy) -> None:
        account = copy.account
        with self.reorganising:
            self._stop_sync(account.id)
            if self._syncing and account.id in self.copies and not account.awaits_sign_in:
                password = self._passwords.get(account.id)
                self._workers[account.id] = Worker(copy, password, self._log_file, self._announce_change)

    @contextmanager
    def sync_paused(self, copy: Copy) -> Iterator[None]:
        """Leaves room for another connection, and then starts afresh with the account as it has become."""
        with self.reorganising:
            self._stop_sync(copy.account.id)
        try:
            yield
        finally:
            self.restart_sync(copy)

    def create(self, account: Account) -> Copy:
        return self.save(replace(account, id=self._registry.reserve_id(), id_key=secrets.token_bytes(16)))

    def save(self, account: Account) -> Copy:
        with self.reorganising:
            copy = self.copies.get(account.id) or self._open(account)
            self._registry.save(account)
            copy.account = account
            self.copies = {**self.copies, account.id: copy}
            self._start_indexing(copy)
        self._announce_change()
        return copy

    def remove(self, copy: Copy) -> None:
        account_id = copy.account.id
        with self.reorganising:
            self._stop_sync(account_id)
            self._stop_indexing(account_id)
            self._registry.remove(account_id)
            self.copies = {other: kept for other, kept in self.copies.items() if other != account_id}
            self._passwords.pop(account_id, None)
            self._smtp_credentials.pop(account_id, None)
            copy.delete()
        self._announce_change()

    def password_in_memory(self, account: Account) -> Secret | None:
        return self._passwords.get(account.id)

    def smtp_credentials(self, copy: Copy) -> Credentials:
        """Kept between sends, with its token and its count of refusals."""
        account, refusals = copy.account, Refusals(LIMITS.smtp_refusals)
        fresh = Credentials(account, self.password_in_memory(account), copy.directory, refusals)
        return self._smtp_credentials.setdefault(account.id, fresh)

    def forget_refusals(self, copy: Copy) -> None:
        """The next send, and the next sync process, try the account's secret afresh."""
        self._smtp_credentials.pop(copy.account.id, None)
        with suppress(OSError):
            (copy.directory / IMAP_REFUSAL).unlink()

    def keep_in_memory(self, account: Account, password: Secret | None) -> None:
        if password:
            self._passwords[account.id] = password
        else:
            self._passwords.pop(account.id, None)

    def order(self, account: Account, errand: Errand, on_end: Callable[[bytes], None]) -> None:
        """Has the account's sync process run it. Its answer, if any, goes to `on_end`; then watchers wake."""

        def ended(answer: bytes) -> None:
            on_end(answer)
            self._announce_change()

        with self.reorganising:
            worker = self._workers.get(account.id)
        if worker:
            worker.order(errand, ended)
        else:
            ended(b"")

    def watch(self, changed: threading.Event, most: int) -> None:
        """Sets `changed` whenever any copy changes."""
        if len(self._watchers) >= most:
            raise MailError(f"{most} calls are waiting for mail already. Try again when one has ended.")
        self._watchers.add(changed)

    def unwatch(self, changed: threading.Event) -> None:
        self._watchers.discard(changed)

    def tell_followers(self) -> None:
        self.revision = next(self._revisions)
        for changed in self.followers.copy():
            changed.set()

    def stop_sync(self) -> None:
        for account_id in list(self._workers):
            self._stop_sync(account_id)
        for account_id in list(self._indexers):
            self._stop_indexing(account_id)

    def _open(self, account: Account) -> Copy:
        copy = Copy(account, self._directory, self._announce_change)
        copy.prepare()
        return copy

    def _stop_sync(self, account_id: str) -> None:
        if worker := self._workers.pop(account_id, None):
            worker.stop()

    def _start_indexing(self, copy: Copy) -> None:
        """A helper that doesn't sync is about to end, and leaves the backlog for the next."""
        if self._syncing and copy.account.id not in self._indexers:
            self._indexers[copy.account.id] = Indexer(copy, self._log_file)

    def _stop_indexing(self, account_id: str) -> None:
        if indexer := self._indexers.pop(account_id, None):
            indexer.stop()

    def _announce_change(self) -> None:
        self.tell_followers()
        for indexer in self._indexers.copy().values():
            indexer.stir()
        for changed in self._watchers.copy():
            changed.set()


def _resume_import(copy: Copy) -> None:
    with copy.writing() as writer:
        carry_out_locally(writer)
        if not writer.reader.state().caught_up:
            progress.mark_import_cut_short(writer)
