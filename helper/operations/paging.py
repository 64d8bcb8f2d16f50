"""Fitting results to a size, and cursors to go on from."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Final, NamedTuple, Self

import msgspec
from msgspec import UNSET, UnsetType

from helper.api.errors import MailError, quoted
from helper.api.ids import ACCOUNT_ID, NUMBER
from helper.api.limits import LIMITS
from helper.store.records import END_OF_TIME

# For the totals and the cursor round a list.
_FRAME_CHARS: Final = 130
# Of a text, a page holds this much whatever else it holds, so that paging always gets on.
LEAST_TEXT_CHARS: Final = 200


def chars(value: object) -> int:
    return len(msgspec.json.encode(value).decode())


def budget(max_chars: int | UnsetType, limit: int | UnsetType = UNSET) -> int:
    """A caller who names a `limit` wants that many rows."""
    if max_chars is not UNSET:
        return max_chars
    return LIMITS.result_chars if limit is UNSET else LIMITS.max_result_chars


def room_for_rows(most_chars: int, beside: object) -> int:
    return most_chars - _FRAME_CHARS - chars(beside)


def rows_that_fit(rows: Sequence[object], room: int) -> int:
    """At least one, so that paging always gets on."""
    if chars(rows) <= room:
        return len(rows)
    for count, row in enumerate(rows):
        room -= chars(row) + 1
        if room < 0:
            return max(count, 1)
    return len(rows)


def text_that_fits(text: str, room: int) -> str:
    """The longest start of `text`, near enough, that takes `room` characters as JSON."""
    text = text[:room]
    while (size := chars(text) - 2) > room:
        text = text[: len(text) * room // size]
    return text


def cut_lists(result: object, lists: Mapping[str, list[Any]], most_chars: int) -> set[str]:
    """Shortens these lists within `result`, so that its text has room. Returns the names of those cut."""
    cut = set()
    while chars(result) > most_chars * 3 // 4:
        name = max(lists, key=lambda name: chars(lists[name][1:]))
        if len(lists[name]) <= 1:
            break
        del lists[name][len(lists[name]) * 3 // 4 :]
        cut.add(name)
    return cut


def check_offset(offset: int, length: int, whose: str, units: str) -> None:
    if offset > length:
        raise MailError(f"offset {offset} is past {whose} {length} {units}. Pass next_offset.")


class Position(NamedTuple):
    """A mail's place in the order of every account's mail. New mail doesn't shift it."""

    key: int
    account_id: str

    @classmethod
    def read(cls, cursor: str) -> Self:
        if not cursor:
            return cls(END_OF_TIME, "")
        if found := re.fullmatch(f"({ACCOUNT_ID})k({NUMBER})", cursor):
            return cls(int(found[2], 16), found[1])
        raise bad_cursor(cursor)

    @property
    def cursor(self) -> str:
        return f"{self.account_id}k{self.key:x}"

    def bound_in(self, account_id: str) -> int:
        """That account's mail after this position has keys below this."""
        return self.key + (account_id < self.account_id)


def offset_cursor(offset: int, total: int) -> str | None:
    return f"n{offset}" if offset < total else None


def read_offset(cursor: str) -> int:
    if cursor and not re.fullmatch(r"n[0-9]{1,9}", cursor):
        raise bad_cursor(cursor)
    return int(cursor[1:] or 0)


def bad_cursor(cursor: str) -> MailError:
    return MailError(
        f"{quoted(cursor)} is no cursor of this call. Pass next_cursor as it came, or none to start again."
    )
