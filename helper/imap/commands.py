"""How UIDs, flags and text are spelt in commands, and UIDs in the answers to them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, Final

from more_itertools import chunked, consecutive_groups

from helper.api.flags import Flag
from helper.imap.folder_names import name_of
from helper.imap.responses import FLAG_BITS, unescaped

# Servers take command lines of 8,000 bytes at least.
_UIDS_A_COMMAND: Final = 600
_STATUS_NAMES: Final = ("UIDVALIDITY", "MESSAGES", "UIDNEXT", "HIGHESTMODSEQ")
STATUS_ITEMS: Final = f"({' '.join(_STATUS_NAMES)})"


def uid_set(uids: Sequence[int]) -> str:
    runs = map(list, consecutive_groups(sorted(uids)))
    return ",".join(f"{run[0]}:{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def uid_sets(uids: Sequence[int]) -> Iterator[str]:
    return map(uid_set, chunked(sorted(uids), _UIDS_A_COMMAND))


def flag_names(bits: int, other_bits: int) -> list[str]:
    """Those that are on where `bits` are set and `other_bits` clear: IMAP marks seen, not unread."""
    names = [name for name, bit in FLAG_BITS.items() if bits & bit]
    return [*names, "\\Seen"] if other_bits & Flag.UNREAD else names


def with_literals(command: str) -> list[bytes]:
    """Its lines. A quoted string can hold only ASCII, so any other ends a line and opens the next."""
    lines = [b""]
    for index, piece in enumerate(re.split(r'("(?:[^"\\]|\\.)*+")', command)):
        if index % 2 and not piece.isascii():
            literal = unescaped(piece[1:-1].encode())
            lines[-1] += b"{%d}" % len(literal)
            lines.append(literal)
        else:
            lines[-1] += piece.encode()
    return lines


def read_copyuid(answer: bytes) -> dict[int, tuple[int, int]]:
    """RFC 4315: each old UID, with its UIDVALIDITY and UID where it landed. Empty unless it all adds up."""
    found = re.fullmatch(rb"(\d{1,10}) ([\d:,]+) ([\d:,]+)", answer)
    if not found:
        return {}
    old, new = _expanded(found[2]), _expanded(found[3])
    return (
        {uid: (int(found[1]), to) for uid, to in zip(old, new, strict=True)} if len(old) == len(new) else {}
    )


def read_statuses(pieces: Iterable[Any]) -> Iterator[tuple[str, tuple[int, int, int, int]]]:
    """Each folder's name and its STATUS_ITEMS. Any that is unclear is left out, and so gets opened."""
    for piece in pieces:
        found = isinstance(piece, bytes) and re.fullmatch(
            rb'("(?:[^"\\]|\\.)*"|[^" ]+) \(([\w ]*)\) *', piece
        )
        if found:
            name = unescaped(found[1][1:-1]) if found[1].startswith(b'"') else found[1]
            said = dict(re.findall(r"([A-Z]+) (\d{1,20})", found[2].decode().upper()))
            with suppress(KeyError, ValueError):
                uidvalidity, exists, uidnext, modseq = (int(said[item]) for item in _STATUS_NAMES)
                yield name_of(name), (uidvalidity, exists, uidnext, modseq)


def _expanded(uids: bytes) -> list[int]:
    expanded: list[int] = []
    for first, last in re.findall(rb"(\d{1,10})(?::(\d{1,10}))?", uids):
        low, high = sorted((int(first), int(last or first)))
        if len(expanded) + high - low >= _UIDS_A_COMMAND:
            return []
        expanded += range(low, high + 1)
    return expanded
