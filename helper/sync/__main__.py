"""An account's sync process. Apart from the helper, so that parsing never holds up a read.

It writes a line to stdout for each order that it has run and, with a 0, for each change to the copy.
It ends when stdin closes.
"""

import gc
import logging
import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path

import msgspec

from helper.api.files import lock
from helper.api.logs import log_to
from helper.children import inside
from helper.imap.connector import Connector
from helper.store.copy import Copy
from helper.sync.account_sync import AccountSync
from helper.sync.orders import Assignment, Order


def main(mail_directory: Path, log_file: Path) -> None:
    log_to(log_file)
    gc.freeze()
    gc.set_threshold(200_000)  # A batch is many short-lived objects, and hardly a cycle.
    os.nice(10)  # Reads and the window come first.
    assignment = msgspec.json.decode(sys.stdin.buffer.readline(), type=Assignment)

    def committed() -> None:
        _announce()
        inside.watch_room(mail_directory)

    copy = Copy(assignment.account, mail_directory, committed, inside.report)
    connector = Connector(assignment.account, assignment.password, copy.directory)
    sync = AccountSync(copy, connector, _announce, wary=assignment.follows_a_death)
    with lock(copy.directory / "sync.lock"):  # The one before may still be dying.
        for job in [sync.errands.run] if assignment.errands_only else sync.jobs():
            threading.Thread(target=_run_or_end, args=[job], daemon=True).start()
        for line in sys.stdin.buffer:
            sync.errands.orders.put(msgspec.json.decode(line, type=Order))
        inside.end()


def _announce(order_number: int = 0, answer: bytes = b"") -> None:
    inside.say(b"%d %b" % (order_number, answer))


def _run_or_end(job: Callable[[], None]) -> None:
    try:
        job()
    except Exception:
        logging.getLogger("helper.sync").exception("Sync failed")
    inside.end()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
