"""Answers the browser's calls, each on a thread, until stdin closes."""

import logging
import sqlite3
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import BinaryIO, Final

import msgspec

from helper.api.errors import MailError
from helper.api.frames import Call, Failure, FromHelper, Progress, Reply, ToHelper
from helper.api.limits import LIMITS
from helper.mailroom import Mailroom
from helper.operations.context import Context
from helper.operations.table import perform
from helper.store.faults import NoRoom, lacks_room
from helper.turns import Job, Turns

log = logging.getLogger(__name__)

_STOP_WAIT_S: Final = 2

_decode: Final = msgspec.json.Decoder(ToHelper).decode


class Service:
    def __init__(self, open_mailroom: Callable[[], Mailroom], replies: BinaryIO) -> None:
        self._replies = replies
        self._writing = threading.Lock()
        self._running: dict[int, Context] = {}
        self._mailroom: Mailroom | MailError
        try:
            self._mailroom = open_mailroom()
        except MailError as error:
            self._mailroom = error
        except (sqlite3.Error, OSError) as error:
            self._mailroom = MailError(_explain("Starting", error))

    def serve(self, calls: int) -> None:
        # Calls that wait for mail can never take every thread.
        Turns(calls, self._take, ThreadPoolExecutor(2 * LIMITS.concurrent_waits, "call")).run()
        if isinstance(self._mailroom, Mailroom):
            # A repair in progress can be begun again, so it isn't waited for.
            stopping = threading.Thread(target=self._mailroom.stop_sync, daemon=True)
            stopping.start()
            stopping.join(_STOP_WAIT_S)

    def _take(self, line: bytes) -> Job | None:
        frame = _decode(line)
        if isinstance(frame, Call):
            return self._begin(frame)
        if context := self._running.get(frame.id):
            context.cancel()
        return None

    def _begin(self, call: Call) -> Job:
        if isinstance(self._mailroom, MailError):
            return partial(self._send, Failure(call.id, str(self._mailroom)))
        context = Context(
            self._mailroom, call.audience, lambda done, total: self._send(Progress(call.id, done, total))
        )
        self._running[call.id] = context
        return partial(self._answer, call, context)

    def _answer(self, call: Call, context: Context) -> None:
        try:
            result = perform(context, call.operation, bytes(call.request))
            self._send(Reply(call.id, msgspec.Raw(msgspec.json.encode(result))))
        except Exception as error:
            if not context.cancelled:
                self._send(Failure(call.id, _explain(call.operation, error)))
        finally:
            del self._running[call.id]

    def _send(self, frame: FromHelper) -> None:
        line = msgspec.json.encode(frame) + b"\n"
        with self._writing, suppress(BrokenPipeError):
            self._replies.write(line)
            self._replies.flush()


def _explain(operation: str, error: Exception) -> str:
    if isinstance(error, MailError):
        # A file's name can hold bytes that JSON can't.
        return str(error).encode(errors="replace").decode()
    log.error("%s failed", operation, exc_info=error)
    if lacks_room(error):
        return str(NoRoom())
    if isinstance(error, sqlite3.Error):
        return f"The local copy of the mail can't be used: {error}. Check the disk, then try again."
    if isinstance(error, OSError):
        return f"A file can't be used: {error.strerror}. Check the disk, then try again."
    return f"The mail helper hit a fault of its own ({type(error).__name__}). The profile's log says where."
