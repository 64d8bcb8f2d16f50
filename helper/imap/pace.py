"""What to ask a server for at a time, and when to stop asking."""

import math
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Final, NamedTuple

from more_itertools import chunked

from helper.api.backoff import doubled
from helper.imap.link import LinkDown, Throttled
from helper.imap.quirks import Dialect
from helper.store import traffic
from helper.store.intake.mails import in_batches
from helper.store.writer import Writer

# Batches shrink each time that the link breaks on them or they are refused, until the one mail is found.
_MAILS_BY_STRIKES: Final = (1_000, 100, 10, 1)
# Then it is the server that is at fault, and no mail.
_MOST_REFUSALS_IN_A_ROW: Final = 20
_FIRST_REST_S: Final = 30
_LONGEST_REST_S: Final = 3_600
# Of a provider's daily cap. Old mail leaves room for new, and both for listings and other mail programs.
_BACKLOG_SHARE: Final = 0.8
_URGENT_SHARE: Final = 0.9


class Strikes(NamedTuple):
    times: int = 0
    last: float = 0.0

    @property
    def resting(self) -> bool:
        alone = self.times - len(_MAILS_BY_STRIKES)
        return alone >= 0 and time.time() < self.last + doubled(_FIRST_REST_S, alone, _LONGEST_REST_S)


class Pace:
    """For one download from one folder, whose `suspects`, by UID, outlast it.

    Only old mail has a time `until` which it may be asked for, by the monotonic clock.
    """

    def __init__(
        self, writer: Writer, dialect: Dialect, suspects: dict[int, Strikes], until: float | None
    ) -> None:
        self._writer = writer
        self._dialect = dialect
        self._suspects = suspects
        self._until = until or math.inf
        self._share = _BACKLOG_SHARE if until else _URGENT_SHARE
        self._awaited: Sequence[int] = ()
        self._refusals_in_a_row = 0
        # The mails that the server should have given: those asked for, and those that break the link.
        self.due = 0
        self.capped = False

    @property
    def stopped(self) -> bool:
        return (
            self.capped
            or self._refusals_in_a_row >= _MOST_REFUSALS_IN_A_ROW
            or time.monotonic() > self._until
        )

    def batches(self, sizes: dict[int, int]) -> Iterator[list[int]]:
        """Given the bytes to expect for each UID. Each is to be `answered`. It may stop early."""
        for batch in self._parted(sizes):
            if self.stopped or not self._spend(sum(sizes[uid] for uid in batch)):
                return
            self.due += len(batch)
            self._awaited = batch
            yield batch

    def answered(self, refused: set[int]) -> None:
        """`refused` are those of the last batch that hadn't come when the server said no."""
        batch, self._awaited = self._awaited, ()
        self._refusals_in_a_row = self._refusals_in_a_row + 1 if len(refused) == len(batch) else 0
        for uid in batch:
            if uid in refused:
                self._strike(uid)
            else:
                self._suspects.pop(uid, None)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """If the link breaks meanwhile, the mails last asked for are suspected of it."""
        try:
            yield
        except LinkDown as error:
            for uid in () if isinstance(error, Throttled) else self._awaited:
                self._strike(uid)
            raise

    def _strike(self, uid: int) -> None:
        self._suspects[uid] = Strikes(self._suspects.get(uid, Strikes()).times + 1, time.time())

    def _parted(self, sizes: dict[int, int]) -> Iterator[list[int]]:
        suspects = {uid: strikes for uid, strikes in self._suspects.copy().items() if uid in sizes}
        self.due += sum(strikes.resting for strikes in suspects.values())
        rounds = [(0, [uid for uid in sizes if uid not in suspects])]
        ready = sorted((strikes.times, uid) for uid, strikes in suspects.items() if not strikes.resting)
        rounds += [
            (times, [uid for _, uid in alike]) for times, alike in groupby(ready, lambda each: each[0])
        ]
        for times, uids in rounds:
            most = _MAILS_BY_STRIKES[min(times, len(_MAILS_BY_STRIKES) - 1)]
            most = min(most, self._dialect.mails_a_command or most)
            for batch in in_batches(uids, sizes.__getitem__):
                yield from chunked(batch, most)

    def _spend(self, size: int) -> bool:
        if cap := self._dialect.daily_bytes:
            self.capped = traffic.spent(self._writer.reader) + size > cap * self._share
            if not self.capped:
                traffic.record(self._writer, size)
        return not self.capped
