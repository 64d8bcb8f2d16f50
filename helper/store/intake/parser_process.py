"""A process that makes entries, so that a mail which crashes or hangs the parser ends nothing else.

Run as a module, this is that process. It ends when its link closes.
"""

import gc
import os
import socket
import subprocess
import sys
from contextlib import suppress
from typing import Final

from msgspec.msgpack import decode, encode

from helper.accounts.account import Account
from helper.api.processes import module_command
from helper.store.intake.entries import Entry, EntryMaker, Origin, Source, unparsed

_LENGTH_BYTES: Final = 8


class ParserProcess:
    """One process, and another in its place if it dies."""

    def __init__(self, account: Account, origin: Origin) -> None:
        self._account, self._origin = account, origin
        self._start()

    def entries(self, batch: list[Source]) -> list[Entry]:
        if (made := self._attempt(batch)) is not None:
            return made
        # One at a time, to find the mail that ends it.
        stand_ins = EntryMaker(self._account, unparsed)
        return [(self._attempt([one]) or stand_ins.entries(self._origin, [one]))[0] for one in batch]

    def close(self) -> None:
        self._link.close()
        self._process.kill()
        self._process.wait()

    def _attempt(self, batch: list[Source]) -> list[Entry] | None:
        with suppress(EOFError, OSError):
            return self._ask(batch)
        self.close()
        self._start()
        self._ask([])  # If even this fails, no mail is to blame.
        return None

    def _ask(self, batch: list[Source]) -> list[Entry]:
        _send(self._link, (self._account, self._origin, batch))
        return decode(_receive(self._link), type=list[Entry])

    def _start(self) -> None:
        self._link, theirs = socket.socketpair()
        with theirs:
            command = module_command(__name__)
            self._process = subprocess.Popen(command, stdin=theirs.fileno(), stdout=subprocess.DEVNULL)


def _send(link: socket.socket, value: object) -> None:
    data = encode(value)
    link.sendall(len(data).to_bytes(_LENGTH_BYTES))
    link.sendall(data)


def _receive(link: socket.socket) -> bytes:
    return _exactly(link, int.from_bytes(_exactly(link, _LENGTH_BYTES)))


def _exactly(link: socket.socket, size: int) -> bytes:
    """As a rule in one call. A `multiprocessing` pipe takes dozens, and waits for the interpreter in each."""
    data = b""
    while len(data) < size:
        if not (more := link.recv(size - len(data), socket.MSG_WAITALL)):
            raise EOFError
        data += more
    return data


def _serve() -> None:
    sys.excepthook = lambda *_: None  # An exception's text may quote mail. The parent notices the end.
    gc.freeze()
    gc.set_threshold(200_000)  # A batch is many short-lived objects, and hardly a cycle.
    os.nice(5)  # Storing entries can use only one core, so it must never wait for one.
    with socket.socket(fileno=sys.stdin.fileno()) as link, suppress(EOFError, OSError):
        while True:
            account, origin, batch = decode(_receive(link), type=tuple[Account, Origin, list[Source]])
            _send(link, EntryMaker(account).entries(origin, batch))


if __name__ == "__main__":
    _serve()
