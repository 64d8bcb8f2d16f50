"""Makes entries on every core. Parsing is most of a first sync's work, and one interpreter uses one core.

Run as a module, this is one such process. It ends when its link closes.
"""

import gc
import os
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from multiprocessing.connection import Connection, Pipe
from queue import SimpleQueue
from typing import Any, Final, Literal, TypeVar

from msgspec.msgpack import decode, encode

from helper.accounts.account import Account
from helper.api.processes import module_command
from helper.store.intake.cpu_limit import CpuLimit
from helper.store.intake.entries import Entry, EntryMaker, unparsed

T = TypeVar("T")
# Each mail's bytes and when it was received, and with only its start, its whole size.
Batch = list[tuple[Any, ...]]
Origin = Literal["server", "start", "archive"]

_WORTH_MORE_PROCESSES_BYTES: Final = 15_000_000
# With more, storing the entries is what takes the time.
_MOST_PROCESSES: Final = 3

_cpu_limit: Final = CpuLimit()


def make_entries(
    account: Account,
    origin: Origin,
    batches: Iterable[tuple[T, Batch]],
    total_bytes: int,
    *,
    wary: bool = False,
) -> Generator[tuple[T, list[Entry]], None, None]:
    """Each batch's entries, in order, beside whatever came with the batch.

    A few mails are parsed sooner here, where one can end the process. After such an end, be `wary`.
    """
    if total_bytes > _WORTH_MORE_PROCESSES_BYTES:
        yield from _in_parallel(account, origin, batches)
    elif wary:
        for tag, batch in batches:
            with closing(_Parser(account, origin)) as parser:
                yield tag, parser.entries(batch)
    else:
        yield from ((tag, _entries(EntryMaker(account), origin, batch)) for tag, batch in batches)


def _entries(maker: EntryMaker, origin: Origin, batch: Batch) -> list[Entry]:
    make: Callable[..., Entry] = (
        maker.whole if origin == "server" else maker.start if origin == "start" else maker.imported
    )
    with _cpu_limit:
        return [make(*mail) for mail in batch]


def _in_parallel(
    account: Account, origin: Origin, batches: Iterable[tuple[T, Batch]]
) -> Iterator[tuple[T, list[Entry]]]:
    count = min(os.cpu_count() or 1, _MOST_PROCESSES)
    idle: SimpleQueue[_Parser] = SimpleQueue()

    def make(batch: Batch) -> list[Entry]:
        parser = idle.get()
        try:
            return parser.entries(batch)
        finally:
            idle.put(parser)

    with ExitStack() as stack:
        for _ in range(count):
            idle.put(stack.enter_context(closing(_Parser(account, origin))))
        threads = stack.enter_context(ThreadPoolExecutor(count))
        running: deque[tuple[T, Future[list[Entry]]]] = deque()
        for tag, batch in batches:
            running.append((tag, threads.submit(make, batch)))
            while running and (len(running) > 2 * count + 1 or running[0][1].done()):
                tag, entries = running.popleft()
                yield tag, entries.result()
        for tag, entries in running:
            yield tag, entries.result()


class _Parser:
    """One process, and another in its place if it dies."""

    def __init__(self, account: Account, origin: Origin) -> None:
        self._account, self._origin = account, origin
        self._start()

    def entries(self, batch: Batch) -> list[Entry]:
        if (made := self._attempt(batch)) is not None:
            return made
        # One at a time, to find the mail that ends it.
        stand_ins = EntryMaker(self._account, unparsed)
        return [(self._attempt([one]) or _entries(stand_ins, self._origin, [one]))[0] for one in batch]

    def close(self) -> None:
        self._link.close()
        self._process.kill()
        self._process.wait()

    def _attempt(self, batch: Batch) -> list[Entry] | None:
        with suppress(EOFError, OSError):
            return self._ask(batch)
        self.close()
        self._start()
        self._ask([])  # If even this fails, no mail is to blame.
        return None

    def _ask(self, batch: Batch) -> list[Entry]:
        self._link.send_bytes(encode((self._account, self._origin, batch)))
        return decode(self._link.recv_bytes(), type=list[Entry])

    def _start(self) -> None:
        self._link, theirs = Pipe()
        with theirs:
            command = module_command(__name__)
            self._process = subprocess.Popen(command, stdin=theirs.fileno(), stdout=subprocess.DEVNULL)


def _serve() -> None:
    sys.excepthook = lambda *_: None  # An exception's text may quote mail. The parent notices the end.
    gc.set_threshold(50_000)
    os.nice(5)  # Storing entries can use only one core, so it must never wait for one.
    with Connection(sys.stdin.fileno()) as link, suppress(EOFError, OSError):
        while True:
            account, origin, batch = decode(link.recv_bytes(), type=tuple[Account, Origin, Batch])
            link.send_bytes(encode(_entries(EntryMaker(account), origin, batch)))


if __name__ == "__main__":
    _serve()
