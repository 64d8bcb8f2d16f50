"""Makes entries on every core. Parsing is most of a first sync's work, and one interpreter uses one core."""

import os
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from queue import SimpleQueue
from typing import Final, TypeVar

from helper.accounts.account import Account
from helper.store.intake.entries import Entry, EntryMaker, Origin, Source
from helper.store.intake.parser_process import ParserProcess

T = TypeVar("T")

_WORTH_MORE_PROCESSES_BYTES: Final = 15_000_000
# With more, storing the entries is what takes the time.
_MOST_PROCESSES: Final = 3
_JOINED_BYTES: Final = 12_000_000
_JOINED_MAILS: Final = 3_000
_JOINED_S: Final = 1


def make_entries(
    account: Account,
    origin: Origin,
    batches: Iterable[list[tuple[T, Source]]],
    total_bytes: int,
    *,
    wary: bool = False,
) -> Generator[list[tuple[T, Entry]], None, None]:
    """Each mail's entry, in order, beside whatever came with the mail. Each list is for one transaction.

    A few mails are parsed sooner here, where one can end the process. After such an end, be `wary`.
    """
    if total_bytes > _WORTH_MORE_PROCESSES_BYTES:
        with closing(_in_parallel(account, origin, batches)) as made:
            yield from joined(made)
        return
    for batch in batches:
        if wary:
            with closing(ParserProcess(account, origin)) as parser:
                yield _tagged(batch, parser.entries(_sources(batch)))
        else:
            yield _tagged(batch, EntryMaker(account).entries(origin, _sources(batch)))


def _in_parallel(
    account: Account, origin: Origin, batches: Iterable[list[tuple[T, Source]]]
) -> Generator[list[tuple[T, Entry]], None, None]:
    count = min(os.cpu_count() or 1, _MOST_PROCESSES)
    idle: SimpleQueue[ParserProcess] = SimpleQueue()

    def make(batch: list[tuple[T, Source]]) -> list[tuple[T, Entry]]:
        parser = idle.get()
        try:
            return _tagged(batch, parser.entries(_sources(batch)))
        finally:
            idle.put(parser)

    with ExitStack() as stack:
        for _ in range(count):
            idle.put(stack.enter_context(closing(ParserProcess(account, origin))))
        threads = stack.enter_context(ThreadPoolExecutor(count))
        running: deque[Future[list[tuple[T, Entry]]]] = deque()
        try:
            for batch in batches:
                running.append(threads.submit(make, batch))
                while running and (len(running) > 2 * count + 1 or running[0].done()):
                    yield running.popleft().result()
        except Exception:  # What came before a link broke needn't be downloaded again.
            yield from map(Future.result, running)
            raise
        yield from map(Future.result, running)


def joined(batches: Iterable[list[tuple[T, Entry]]]) -> Iterator[list[tuple[T, Entry]]]:
    """A transaction of any size rewrites much of each index, so batches that come quickly share one."""
    held: list[tuple[T, Entry]] = []
    size, due = 0, 0.0
    try:
        for batch in batches:
            held += batch
            size += sum(entry.size for _, entry in batch)
            if size >= _JOINED_BYTES or len(held) >= _JOINED_MAILS or time.monotonic() >= due:
                yield held
                held, size, due = [], 0, time.monotonic() + _JOINED_S
    except Exception:
        yield from filter(None, [held])
        raise
    yield from filter(None, [held])


def _sources(batch: list[tuple[T, Source]]) -> list[Source]:
    return [source for _, source in batch]


def _tagged(batch: list[tuple[T, Source]], entries: list[Entry]) -> list[tuple[T, Entry]]:
    return [(tag, entry) for (tag, _), entry in zip(batch, entries, strict=True)]
