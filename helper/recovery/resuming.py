"""What an imported account needs after a start, a repair, a full disk or a failed import. It has no sync."""

import logging

from helper.changes.local import carry_out_locally
from helper.store import progress
from helper.store.copy import Copy
from helper.store.faults import Fault
from helper.store.spare.keeping import catch_up, check_if_due

log = logging.getLogger(__name__)


def resume(copy: Copy) -> None:
    """A step that fails, as for want of room, holds up no other."""
    for step in (catch_up, carry_out_locally, _own_up_to_unfinished_import, check_if_due):
        if copy.fault:  # It is called again after the repair.
            return
        try:
            step(copy)
        except Exception as error:
            log.warning(
                "%s of %s failed", step.__name__, copy.account.id, exc_info=not isinstance(error, Fault)
            )


def _own_up_to_unfinished_import(copy: Copy) -> None:
    with copy.writing() as writer:
        if not writer.reader.state().caught_up:
            progress.mark_import_cut_short(writer)
