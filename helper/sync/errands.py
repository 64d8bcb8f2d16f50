"""Runs orders in turn, on a connection that is open only meanwhile. A search lets the others go first."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from functools import cache
from queue import Empty, SimpleQueue
from typing import Final, NoReturn

import msgspec

from helper.api.backoff import doubled
from helper.api.errors import MailError
from helper.changes.courier import deliver_journal
from helper.imap.link import Refused
from helper.imap.server_search import TIMED_OUT, SearchServer, ServerSearch
from helper.imap.session import Session
from helper.store.work import Work, journal
from helper.sync.orders import DeliverJournal, FetchWhole, Order, RefreshFolder

_RETRY_JOURNAL_S: Final = 120
UNASKED: Final = Order(0, DeliverJournal())

Opener = Callable[[], AbstractContextManager[Session]]


class Errands:
    def __init__(
        self,
        work: Work,
        open_session: Opener,
        acknowledge: Callable[[int, bytes], None],
        on_error: Callable[[Exception], None],
    ) -> None:
        self.orders: SimpleQueue[Order] = SimpleQueue()
        self._work = work
        self._open_session = open_session
        self._acknowledge = acknowledge
        self._on_error = on_error
        self._searches: deque[tuple[int, SearchServer]] = deque()
        self._failures = 0

    def run(self) -> NoReturn:
        while True:
            if self._searches and self.orders.empty():
                self._search(*self._searches.popleft())
                continue
            try:
                order = self.orders.get(timeout=self._retry_s)
            except Empty:
                order = UNASKED
            self._take_all(order)

    def _take_all(self, first: Order) -> None:
        """One sign-in serves all the orders that are waiting, as providers ration sign-ins."""
        try:
            with ExitStack() as stack:
                session = cache(lambda: stack.enter_context(self._open_session()))
                self._take(first, session)
                while not self.orders.empty():
                    self._take(self.orders.get(), session)
        except Exception as error:
            self._failures += 1
            self._on_error(error)
        else:
            self._failures = 0

    @property
    def _retry_s(self) -> float:
        """Soon after a failure, as only this link may have broken."""
        return doubled(1, self._failures - 1, _RETRY_JOURNAL_S) if self._failures else _RETRY_JOURNAL_S

    def _take(self, order: Order, session: Callable[[], Session]) -> None:
        """If it raises, the session is of no more use."""
        errand, answer = order.errand, b""
        if isinstance(errand, SearchServer):
            self._searches.append((order.number, errand))
            return
        try:
            if not isinstance(errand, DeliverJournal) or journal.pending(self._work):
                _carry_out(session(), errand)
            answer = b"true"
        except Refused as refusal:
            self._on_error(refusal)
        finally:
            self._acknowledge(order.number, answer)

    def _search(self, number: int, errand: SearchServer) -> None:
        search = ServerSearch(errand, self._make_way)
        try:
            if time.time() > errand.until:
                raise MailError(TIMED_OUT)
            with self._open_session() as session:
                search.run(session)
        except Exception as error:
            self._failures += 1
            self._on_error(error)
            cause = error if isinstance(error, MailError) else "The profile's log says why."
            search.findings.problems.insert(0, f"The search on the server failed. {cause}")
        self._acknowledge(number, msgspec.json.encode(search.findings))

    def _make_way(self, session: Session) -> bool:
        waiting = self.orders.qsize()
        for _ in range(waiting):
            self._take(self.orders.get(), lambda: session)
        return bool(waiting)


def _carry_out(session: Session, errand: DeliverJournal | FetchWhole | RefreshFolder) -> None:
    match errand:
        case DeliverJournal():
            deliver_journal(session)
        case FetchWhole(key):
            session.finish_large_mail(key)
        case RefreshFolder(folder):
            session.resync(folder)
    session.writer.settle()
