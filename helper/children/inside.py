"""A child's side of the pipes to the helper. A fault travels this way, as the disk may take no word of it."""

import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Final

from helper.store.faults import Damaged, Fault, NoRoom
from helper.store.upkeep.room import has_room

NO_ROOM: Final = b"no room"
DAMAGED: Final = b"damaged "

# A pipe keeps only short lines whole among those of other threads.
_saying: Final = threading.Lock()


def say(line: bytes) -> None:
    with _saying, suppress(BrokenPipeError):
        os.write(sys.stdout.fileno(), line + b"\n")


def report(fault: Fault) -> None:
    """The helper stops this process if it must."""
    say(DAMAGED + fault.file_name.encode() if isinstance(fault, Damaged) else NO_ROOM)


def watch_room(directory: Path) -> None:
    """After each commit."""
    if not has_room(directory):
        report(NoRoom())


def end() -> None:
    """Every change is a transaction, so there is nothing to finish. The group holds whatever it started."""
    os.killpg(os.getpid(), signal.SIGKILL)
