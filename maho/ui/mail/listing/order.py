"""A list's order, at eight bytes a mail, and where its rows go when it changes."""

import operator
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property


class Order:
    def __init__(self, slots: bytes = b"", accounts: tuple[str, ...] = (), *, descends: bool = True) -> None:
        self.slots = array("q", slots)
        self.accounts = accounts
        self._descends = descends

    def __len__(self) -> int:
        return len(self.slots)

    def row_of(self, slot: int) -> int | None:
        row = self._row_from(slot) if self._descends else self._rows.get(slot, len(self))
        return row if row < len(self) and self.slots[row] == slot else None

    def row_for(self, old: "Order", row: int) -> int:
        """Where a row of `old` is now. For one that has gone, the row that took its place."""
        slot = old.slots[row]
        return self._row_from(slot) if self._descends else self._rows.get(slot, min(row, len(self)))

    def carried(self, old: "Order", rows: range) -> Iterator[range]:
        """The rows that now hold those mails of `old`, and never a mail that has come between them."""
        if not rows:
            return
        first = self.row_of(old.slots[rows.start])
        now = None if first is None else range(first, first + len(rows))
        if now and self.slots[now.start : now.stop] == old.slots[rows.start : rows.stop]:
            yield now
        elif len(rows) > 1 and not self._has_none_between(old, rows):
            middle = len(rows) // 2
            yield from self.carried(old, rows[:middle])
            yield from self.carried(old, rows[middle:])

    def _has_none_between(self, old: "Order", rows: range) -> bool:
        first, last = old.slots[rows.start], old.slots[rows[-1]]
        return self._descends and self._row_from(first) == self._row_from(last - 1)

    def _row_from(self, slot: int) -> int:
        return bisect_left(self.slots, -slot, key=operator.neg)

    @cached_property
    def _rows(self) -> dict[int, int]:
        return {slot: row for row, slot in enumerate(self.slots)}
