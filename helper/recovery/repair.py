"""Opening an account's files, and replacing those that are damaged."""

import logging
from contextlib import suppress

from helper.recovery.mail import rebuild_copy
from helper.recovery.work import rebuild_work, show_afresh
from helper.store.copy import Copy
from helper.store.faults import Damaged
from helper.store.spare.keeping import check_copy
from helper.store.upkeep import aside, replacing

log = logging.getLogger(__name__)


def open_files(copy: Copy) -> None:
    """What is wrong with them is left in `copy.fault`."""
    with suppress(OSError):  # Opening them says what is the matter.
        copy.directory.mkdir(exist_ok=True)
        for door in (copy.door, copy.work.door):
            replacing.finish_replacement(door.file)
        copy.loss = aside.losses(copy)
    copy.open()


def repair(copy: Copy) -> None:
    """No other process may be using the files. Tries again to open those that were refused."""
    if not isinstance(copy.fault, Damaged):
        open_files(copy)
    # This comes first, as storing mail reads the journal.
    if isinstance(copy.work.door.fault, Damaged):
        log.warning("Rebuilding work.db of %s", copy.account.id)
        copy.work.door.wait_until_empty()
        rebuild_work(copy)
        copy.loss = aside.losses(copy)
        copy.work.door.fault = None
        if not copy.door.fault:
            show_afresh(copy)
    if isinstance(copy.door.fault, Damaged):
        log.warning("Rebuilding copy.db of %s", copy.account.id)
        copy.door.wait_until_empty()
        copy.spare.door.wait_until_empty()
        copy.close()
        rebuild_copy(copy)
        copy.loss = aside.losses(copy)
        copy.door.fault = None
    if isinstance(copy.spare.door.fault, Damaged):
        log.warning("Dropping spare.db of %s, to be made anew", copy.account.id)
        copy.spare.door.wait_until_empty()
        check_copy(copy)  # Or the damaged spare may be all that there is of some mail.
        replacing.discard(copy.spare.door.file)
        copy.spare.door.fault = None
