"""An account's indexing process. It ends when the backlog is empty, or when stdin closes."""

import os
import signal
import sys
import threading
from contextlib import closing
from pathlib import Path

import msgspec

from helper.accounts.account import Account
from helper.api.logs import log_to
from helper.extraction.extractor import Extractor
from helper.indexing.rereading import work_off_backlog
from helper.store.copy import Copy


def main(mail_directory: Path, log_file: Path) -> None:
    log_to(log_file)
    os.nice(10)  # Reads, the window and sync come first.
    account = msgspec.json.decode(sys.stdin.buffer.readline(), type=Account)
    threading.Thread(target=_end_with_helper, daemon=True).start()
    copy = Copy(account, mail_directory, lambda: None)
    with closing(Extractor()) as extractor, copy.writing() as writer:
        work_off_backlog(copy, writer, extractor)


def _end_with_helper() -> None:
    """The group holds the extraction process."""
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
