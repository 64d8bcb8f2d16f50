"""The helper's state: the accounts, each with its keeper."""

import secrets
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Final

from msgspec.structs import replace

from helper.accounts.account import Account
from helper.api.errors import MailError
from helper.api.setup import Secret
from helper.keeper import Keeper
from helper.sign_ins import SignIns
from helper.store.copy import Copy
from helper.store.registry import Registry
from helper.sync.jobs import Jobs
from helper.sync.orders import Errand
from helper.watchers import Watchers

# An account that takes longer to open or start goes on doing so, and says so.
_OPEN_WAIT_S: Final = 5
_START_WAIT_S: Final = 2


class Mailroom:
    def __init__(self, directory: Path, log_file: Path) -> None:
        directory.mkdir(exist_ok=True)
        self._directory = directory
        self.profiles_root = directory.parent.parent
        self._log_file = log_file
        self._registry = Registry(directory)
        # Held while the list of accounts changes. Nothing that waits for one account may hold it.
        self.reorganising = threading.RLock()
        self.jobs = Jobs()
        self._syncing = False
        self.sign_ins = SignIns()
        self.watchers = Watchers()
        # Replaced, never changed, so that any thread may read it.
        self._keepers = {account.id: self._keeper_for(account) for account in self._registry.accounts()}
        self._with_every_keeper(Keeper.open, _OPEN_WAIT_S)
        # A removal that was cut short is finished here.
        for account_id in self._registry.removed_ids():
            shutil.rmtree(directory / account_id, ignore_errors=True)

    @property
    def copies(self) -> dict[str, Copy]:
        return {account_id: keeper.copy for account_id, keeper in self._keepers.items()}

    def start_sync(self, passwords: dict[str, Secret]) -> None:
        def start(keeper: Keeper) -> None:
            if keeper.copy.account.imap:
                self.sign_ins.forget_refusals(keeper.copy)
            else:
                keeper.resume_import()
            keeper.start()

        self._syncing = True
        self.sign_ins.passwords.update(passwords)
        for copy in self.copies.values():
            copy.stale = True
        self._with_every_keeper(start, _START_WAIT_S)

    def restart_sync(self, copy: Copy) -> None:
        if self._syncing and (keeper := self._keepers.get(copy.account.id)):
            keeper.start()

    @contextmanager
    def sync_paused(self, copy: Copy) -> Iterator[None]:
        """Leaves room for another connection, and then starts afresh with the account as it has become."""
        keeper = self._keepers.get(copy.account.id)
        try:
            with keeper.suspended() if keeper else nullcontext():
                yield
        finally:
            self.restart_sync(copy)

    def mend(self, copy: Copy) -> None:
        """For a caller that can't wait for the keeper to come round to it."""
        if keeper := self._keepers.get(copy.account.id):
            keeper.mend()

    def create(self, account: Account) -> Copy:
        """Its processes wait for `restart_sync`."""
        with self.reorganising:
            account = replace(account, id=self._registry.reserve_id(), id_key=secrets.token_bytes(16))
            keeper = self._keeper_for(account)
            keeper.copy.create()
            keeper.open()
            self._registry.save(account)
            self._keepers = {**self._keepers, account.id: keeper}
        self.watchers.tell_all()
        return keeper.copy

    def save(self, account: Account) -> Copy:
        with self.reorganising:
            if account.id not in self._keepers:
                raise MailError("The account has been removed meanwhile.")
            self._registry.save(account)
            copy = self._keepers[account.id].copy
            copy.account = account
        self.watchers.tell_all()
        return copy

    def remove(self, copy: Copy) -> None:
        account_id = copy.account.id
        with self.reorganising:
            keeper = self._keepers.get(account_id)
            self._registry.remove(account_id)
            self._keepers = {other: kept for other, kept in self._keepers.items() if other != account_id}
            self.sign_ins.forget(copy.account)
        if keeper:
            keeper.stop()
        copy.delete()
        self.watchers.tell_all()

    def order(self, account: Account, errand: Errand, on_end: Callable[[bytes], None]) -> None:
        """Has the account's sync process run it. Its answer, if any, goes to `on_end`; then watchers wake."""

        def ended(answer: bytes) -> None:
            on_end(answer)
            self.watchers.tell_all()

        if keeper := self._keepers.get(account.id):
            keeper.order(errand, ended)
        else:
            ended(b"")

    def stop_sync(self) -> None:
        for keeper in self._keepers.values():
            keeper.stop()

    def _with_every_keeper(self, act: Callable[[Keeper], None], wait_s: float) -> None:
        threads = [threading.Thread(target=act, args=[each], daemon=True) for each in self._keepers.values()]
        for thread in threads:
            thread.start()
        deadline = time.monotonic() + wait_s
        for thread in threads:
            thread.join(max(deadline - time.monotonic(), 0))

    def _keeper_for(self, account: Account) -> Keeper:
        return Keeper(
            account, self._directory, self._log_file, self.sign_ins.passwords, self.watchers.tell_all
        )
