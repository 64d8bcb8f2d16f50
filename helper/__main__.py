"""python -P -m helper MAIL_DIRECTORY LOG_FILE, with frames on stdin and stdout."""

import os
import signal
import sys
from pathlib import Path

from helper.api.logs import log_to
from helper.mailroom import Mailroom
from helper.service import Service


def main(mail_directory: Path, log_file: Path) -> None:
    os.umask(0o077)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the browser, which then closes stdin.
    log_to(log_file)
    # Frames get a descriptor of their own, so that a library's stray print can't corrupt them.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    Service(lambda: Mailroom(mail_directory, log_file), replies).serve(sys.stdin.fileno())
    # Nobody is left to answer, and every change is a transaction, so running calls aren't waited for.
    os._exit(0)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
