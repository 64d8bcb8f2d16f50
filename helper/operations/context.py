"""One call in progress. Every operation reaches accounts through it, and so only those of its audience."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from queue import Empty, SimpleQueue

from helper.accounts.account import Account
from helper.api.errors import MailError, quoted
from helper.api.frames import Audience
from helper.mailroom import Mailroom
from helper.operations.view import View
from helper.store.copy import Copy
from helper.sync.orders import Errand


class Cancelled(Exception):
    pass


class Context:
    def __init__(self, mailroom: Mailroom, audience: Audience, report: Callable[[int, int], None]) -> None:
        self.mailroom = mailroom
        self.report_progress = report
        self.cancelled = False
        self.audience = audience
        self._stirred = threading.Event()

    def cancel(self) -> None:
        self.cancelled = True
        self._stirred.set()

    def end_if_cancelled(self) -> None:
        if self.cancelled:
            raise Cancelled

    def copies(self, account: str = "") -> list[Copy]:
        """Every account of the audience, or the one that has this id, address or name."""
        allowed = self.audience.accounts
        copies = [
            copy
            for copy in self.mailroom.copies.values()
            if not (copy.account.hidden and self.audience.agent)
            and (allowed is None or any(map(copy.account.is_called, allowed)))
        ]
        if account and not (copies := [copy for copy in copies if copy.account.is_called(account)]):
            raise MailError(f"There is no account {quoted(account)}. List the accounts for their ids.")
        return copies

    def copies_with_journal(self) -> list[Copy]:
        """One account's fault must not stop the others."""
        return [copy for copy in self.copies() if not copy.work.door.fault]

    def copy(self, account: str) -> Copy:
        """With no name, the only account that there is."""
        copies = self.copies(account)
        if not account and len(copies) != 1:
            raise MailError("Give account_id. List the accounts for their ids.")
        if len(copies) > 1:
            raise MailError(
                f"{quoted(account)} could be {' or '.join(c.account.id for c in copies)}. Give the id."
            )
        return copies[0]

    def addresses(self) -> set[str]:
        """The person's own, in the audience's accounts."""
        return {address for copy in self.copies() for address in copy.account.addresses}

    @contextmanager
    def views(self, copies: Sequence[Copy]) -> Iterator[list[View]]:
        with ExitStack() as stack:
            yield [View(copy, stack.enter_context(copy.reading(lambda: self.cancelled))) for copy in copies]

    def run_errand(self, account: Account, errand: Errand, seconds: float) -> bool:
        """Has the account's sync process run it. Returns whether that succeeded within `seconds`."""
        answers: SimpleQueue[bytes] = SimpleQueue()
        self.mailroom.order(account, errand, answers.put)
        try:
            return bool(answers.get(timeout=seconds))
        except Empty:
            return False

    def attempts(self, seconds: float) -> Iterator[None]:
        """Yields at once, and then after each change to any copy, until the time is up."""
        deadline, seen = time.monotonic() + seconds, self.mailroom.watchers.revision
        self.end_if_cancelled()
        yield  # As a rule it is the last, and so needs none of the places to wait.
        if seconds <= 0:
            return
        with self.waiting():
            if self.mailroom.watchers.revision != seen:
                self._stirred.set()
            while (left := deadline - time.monotonic()) > 0 and self._stirred.wait(left):
                self._stirred.clear()
                self.end_if_cancelled()
                yield

    def revision_after(self, seen: int) -> int:
        """Sleeps for as long as the revision is `seen`."""
        self.mailroom.watchers.followers.add(self._stirred)
        try:
            while self.mailroom.watchers.revision == seen and not self.cancelled:
                self._stirred.wait()
                self._stirred.clear()
        finally:
            self.mailroom.watchers.followers.discard(self._stirred)
        return self.mailroom.watchers.revision

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Only so many reads may wait at once, as each holds a thread."""
        self.mailroom.watchers.add(self._stirred)
        try:
            yield
        finally:
            self.mailroom.watchers.discard(self._stirred)
