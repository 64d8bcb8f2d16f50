"""Waiting for mail to arrive.

An account numbers its mails as it downloads them, and a moved mail keeps its number. So what has arrived
has a higher number than the caller has seen. So has old mail that sync is still fetching, which is told
apart by when the server received it.

A large mail is stored by its start at first. If that doesn't settle the query, the cursor keeps its number,
and it is judged again when it is whole.
"""

import re
import time
from dataclasses import dataclass
from typing import Final, NamedTuple, Self

from helper.api.ids import ACCOUNT_ID, NUMBER
from helper.api.limits import LIMITS
from helper.api.reads import Arrivals, WaitForEmail
from helper.operations.context import Context
from helper.operations.paging import Position, bad_cursor, room_for_rows
from helper.operations.queries import read_query, searches_for
from helper.operations.reads.listing import rows_at
from helper.operations.view import View, gaps
from helper.search import tree
from helper.search.tree import leaves
from helper.store import arrivals

# How far behind a server's clock may be. With nothing left to download, there is little old mail to mistake.
_LEEWAY_IN_STEP_S: Final = 24 * 3600
_LEEWAY_CATCHING_UP_S: Final = 300
# For each account. Keeps a cursor short, though some mail never comes whole.
_MOST_PENDING: Final = 100

_MARK: Final = re.compile(rf"-({ACCOUNT_ID})\.({NUMBER})\.({NUMBER})((?:_{NUMBER})*)")


class _Mark(NamedTuple):
    """How far a caller has come in one account."""

    seen: int
    received_since: int
    # The numbers up to `seen` that are still to be judged or given.
    pending: tuple[int, ...] = ()

    def up_to(self, seen: int, open_numbers: set[int]) -> Self:
        pending = sorted(number for number in open_numbers if number <= seen)
        return self._replace(seen=seen, pending=tuple(pending[-_MOST_PENDING:]))

    def __str__(self) -> str:
        return f"{self.seen:x}.{self.received_since:x}" + "".join(f"_{number:x}" for number in self.pending)


@dataclass(frozen=True)
class _Cursor:
    made: int
    marks: dict[str, _Mark]

    @classmethod
    def read(cls, text: str) -> Self:
        if not (found := re.fullmatch(f"w({NUMBER})(?:{_MARK.pattern})*", text)):
            raise bad_cursor(text)
        marks = {
            name: _Mark(int(seen, 16), int(since, 16), tuple(int(n, 16) for n in pending.split("_")[1:]))
            for name, seen, since, pending in _MARK.findall(text)
        }
        return cls(int(found[1], 16), marks)

    @classmethod
    def at_present(cls, views: list[View]) -> Self:
        now = int(time.time())
        marks = {}
        for view in views:
            since = now - (_LEEWAY_CATCHING_UP_S if view.gap() else _LEEWAY_IN_STEP_S)
            if view.sync.last_sync is None:
                since = max(since, view.sync.added + 1)
            marks[view.account.id] = _Mark(view.reader.downloads(), since)
        return cls(now, marks)

    def mark_in(self, view: View) -> _Mark:
        """An account may have been added, or shown to the caller, since the cursor was made."""
        mark = self.marks.get(view.account.id)
        if mark and (view.sync.added > self.made or view.reader.downloads() < mark.seen):
            return _Mark(0, self.made)  # Its copy has been rebuilt, and numbers its mail anew.
        return mark or _Mark(0, max(self.made, view.sync.added + 1))

    def __str__(self) -> str:
        marks = (f"-{name}.{mark}" for name, mark in self.marks.items())
        return f"w{self.made:x}{''.join(marks)}"


def wait_for_email(context: Context, request: WaitForEmail) -> Arrivals:
    query = read_query(request.query)
    with context.views(context.copies()) as views:
        cursor = _Cursor.read(request.cursor) if request.cursor else _Cursor.at_present(views)
    for _ in context.attempts(request.wait_s):
        with context.views(context.copies()) as views:
            result, cursor = _arrivals(context, views, query, cursor)
        if result.emails:
            break
    return result


def _arrivals(
    context: Context, views: list[View], query: tree.Node, cursor: _Cursor
) -> tuple[Arrivals, _Cursor]:
    searches = searches_for(context, views, query)
    # The rest of a mail can undo a match only where the query excludes something.
    start_may_mislead = not all(wanted for _, wanted in leaves(query))
    before: dict[str, _Mark] = {}
    marks: dict[str, _Mark] = {}
    numbers: dict[Position, int] = {}
    for view in views:
        if not view.account.imap:
            continue
        account_id = view.account.id
        mark = before[account_id] = cursor.mark_in(view)
        arrived = _after(mark, view)
        unfinished = arrived.keys() & view.reader.unfinished() if arrived else set()
        matches = set(searches[account_id].among(arrived)) - (unfinished if start_may_mislead else set())
        marks[account_id] = mark.up_to(view.reader.downloads(), {arrived[k] for k in unfinished - matches})
        for key in sorted(matches, key=arrived.__getitem__):
            numbers[Position(key, account_id)] = arrived[key]

    positions, incomplete, now = list(numbers), gaps(views), int(time.time())
    still_pending = [mark.pending for mark in before.values()]
    room = room_for_rows(LIMITS.result_chars, [incomplete, str(_Cursor(now, marks)), still_pending])
    rows = rows_at(views, positions[: LIMITS.page_rows], room)
    # Each account's mark stops short of its first mail that didn't fit, but never goes back.
    for position in reversed(positions[len(rows) :]):
        account_id, number = position.account_id, numbers[position]
        mark = marks[account_id]
        marks[account_id] = mark.up_to(max(number - 1, before[account_id].seen), {*mark.pending, number})
    cursor = _Cursor(now, marks)
    more = len(rows) < len(positions)
    return Arrivals(emails=rows, more=more, next_cursor=str(cursor), incomplete=incomplete), cursor


def _after(mark: _Mark, view: View) -> dict[int, int]:
    """The number of each mail that the mark hasn't passed, by its key."""
    first, pending = min((mark.seen + 1, *mark.pending)), set(mark.pending)
    mails = arrivals.downloaded_after(
        view.reader, first - 1, received_since=mark.received_since, skip_folders=view.own_folders
    )
    return {key: number for key, number in mails.items() if number > mark.seen or number in pending}
