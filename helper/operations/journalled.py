"""From the journal onwards: shown in the copy at once, and then taken to the server."""

import logging
import sqlite3
from typing import Final

from helper.api.flags import Role
from helper.api.limits import LIMITS
from helper.changes.local import carry_out_locally
from helper.operations.context import Context
from helper.store import journal
from helper.store.copy import Copy
from helper.store.journal import Row
from helper.store.places import folder_number
from helper.store.records import Folder
from helper.store.reflecting import reflect_journal
from helper.store.tasks import MakeFolder
from helper.sync.orders import DeliverJournal, Errand, RefreshFolder

log = logging.getLogger(__name__)

# For a server that was out of reach when last tried.
_BRIEF_WAIT_S: Final = 2


def apply(context: Context, copy: Copy, batch: str, *, wait: bool = True) -> list[Row]:
    """The batch's rows. One with no outcome is queued."""
    try:
        with copy.writing() as writer:
            if copy.account.imap:
                reflect_journal(writer)
            else:
                with context.mailroom.reorganising:
                    carry_out_locally(writer)
    except (sqlite3.Error, OSError):
        # The work is journalled and will still be done, so it must not be reported as failed.
        log.exception("The journal can't be shown in the copy")
    _run(context, copy, DeliverJournal(), wait=wait)
    return journal.batch_rows(copy.work, batch)


def refresh_folder(context: Context, copy: Copy, folder: int) -> None:
    _run(context, copy, RefreshFolder(folder), wait=True)


def folder_for(context: Context, copy: Copy, role: Role) -> int:
    with context.views([copy]) as (view,):
        if folders := view.folders_with(role):
            return folders[0].id
        parts = (*top_level(view.folders), role.title())
    with copy.work.transaction() as connection:
        journal.append(connection, f"folder:{role}", [MakeFolder(parts)])
    return folder_number(copy.account, parts)


def top_level(folders: list[Folder]) -> tuple[str, ...]:
    """Some servers keep every folder inside the inbox."""
    others = [folder for folder in folders if folder.path != "INBOX"]
    return ("INBOX",) if others and all(folder.path.startswith("INBOX/") for folder in others) else ()


def _run(context: Context, copy: Copy, errand: Errand, *, wait: bool) -> None:
    with copy.reading() as reader:
        seconds = _BRIEF_WAIT_S if reader.state().error else LIMITS.server_wait_s
    context.run_errand(copy.account, errand, seconds if wait else 0)
