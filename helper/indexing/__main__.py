"""An account's indexing process. It ends when its chores are done, or when stdin closes."""

import os
import sys
import threading
from contextlib import closing
from pathlib import Path

import msgspec

from helper.api.logs import log_to
from helper.children import inside
from helper.extraction.extractor import Extractor
from helper.indexing.indexer import Chores
from helper.indexing.rereading import work_off_backlog
from helper.store.copy import Copy
from helper.store.faults import Fault
from helper.store.upkeep.scrubbing import scrub


def main(mail_directory: Path, log_file: Path) -> None:
    log_to(log_file)
    os.nice(10)  # No lower, as a mail's files have a deadline by the clock.
    chores = msgspec.json.decode(sys.stdin.buffer.readline(), type=Chores)
    threading.Thread(target=_end_with_helper, daemon=True).start()
    copy = Copy(chores.account, mail_directory, lambda: inside.watch_room(mail_directory), inside.report)
    try:
        if chores.scrub:
            scrub(copy)
        with closing(Extractor()) as extractor, copy.writing() as writer:
            work_off_backlog(copy, writer, extractor, chores.deaths)
    except Fault:  # The helper has been told.
        sys.exit(1)


def _end_with_helper() -> None:
    os.read(sys.stdin.fileno(), 1)
    inside.end()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
