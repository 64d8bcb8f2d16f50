"""Cutting a stream of bytes into lines, in bounded memory."""

import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

from bridge import protocol

EDGE_BYTES = 256

# Clients write the id before or after `params`, with at most these members between it and the brace.
_OTHER = rb'\s*"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*'
_ID = rb'\s*("id"\s*:\s*(?:-?\d+|"[^"]*"))\s*'
_ID_AT_START = rb"\s*\{(?:%b,)*%b," % (_OTHER, _ID)
_ID_AT_END = rb",%b(?:,%b)*\}\s*$" % (_ID, _OTHER)


class Overlong(NamedTuple):
    """Stands for a line that was dropped. With the id, a client can tell which request failed."""

    request_id: protocol.RequestId | None


class LineReader:
    def __init__(self, max_line_bytes: int = sys.maxsize) -> None:
        self._max_line_bytes = max_line_bytes
        self._unfinished = bytearray()
        self._overlong_start: bytes | None = None

    def feed(self, data: bytes) -> Iterator[bytes | Overlong]:
        """The lines that `data` completes, each with its newline."""
        *endings, rest = data.split(b"\n")
        for ending in endings:
            self._extend(ending)
            line, start = bytes(self._unfinished), self._overlong_start
            self._unfinished.clear()
            self._overlong_start = None
            yield line + b"\n" if start is None else Overlong(_find_id(start, line))
        self._extend(rest)

    def _extend(self, piece: bytes) -> None:
        self._unfinished += piece
        if self._overlong_start is None and len(self._unfinished) > self._max_line_bytes:
            self._overlong_start = bytes(self._unfinished[:EDGE_BYTES])
        if self._overlong_start is not None:
            del self._unfinished[:-EDGE_BYTES]


def _find_id(start: bytes, end: bytes) -> protocol.RequestId | None:
    found = re.match(_ID_AT_START, start) or re.search(_ID_AT_END, end)
    message = protocol.decode(b"{%b}" % found[1]) if found else None
    return protocol.as_id(message["id"]) if message else None
