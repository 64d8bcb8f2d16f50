"""From the journal onwards: shown in the copy at once, and then taken to the server."""

import logging
import sqlite3
from typing import Final

from helper.api.errors import MailError
from helper.api.flags import Role
from helper.api.limits import LIMITS
from helper.changes.local import carry_out_locally
from helper.operations.context import Context
from helper.store.copy import Copy
from helper.store.folders import folder_number
from helper.store.records import Folder
from helper.store.work import journal
from helper.store.work.journal import Row
from helper.store.work.reflecting import reflect_journal
from helper.store.work.tasks import MakeFolder
from helper.sync.orders import DeliverJournal, RefreshFolder

log = logging.getLogger(__name__)

# For a server that was out of reach when last tried.
_BRIEF_WAIT_S: Final = 2


def apply(context: Context, copy: Copy, batch: str) -> list[Row]:
    """The batch's rows. One with no outcome is queued."""
    try:
        if copy.account.imap:
            with copy.writing() as writer:
                reflect_journal(writer)
        else:
            carry_out_locally(copy)
    except (sqlite3.Error, OSError):
        # The work is journalled and will still be done, so it must not be reported as failed.
        log.exception("The journal can't be shown in the copy")
    with copy.reading() as reader:
        seconds = _BRIEF_WAIT_S if reader.state().error else LIMITS.server_wait_s
    context.run_errand(copy.account, DeliverJournal(), seconds)
    return journal.batch_rows(copy.work, batch)


def refresh_folder(context: Context, copy: Copy, folder: int) -> bool:
    """Whether the server could be asked."""
    return context.run_errand(copy.account, RefreshFolder(folder), LIMITS.server_wait_s)


def folder_for(context: Context, copy: Copy, role: Role) -> int:
    # Until the server has listed its folders, any that we made might double one of them.
    for _ in context.attempts(LIMITS.server_wait_s):
        with context.views([copy]) as (view,):
            if known := view.folders:
                break
    else:
        raise MailError("The account's folders aren't known yet. Try again once it has begun to sync.")
    for folder in view.folders_with(role):
        return folder.id
    parts = (*top_level(known), role.title())
    with copy.work.transaction() as connection:
        journal.append(connection, f"folder:{role}", [MakeFolder(parts)])
    return folder_number(copy.account, parts)


def top_level(folders: list[Folder]) -> tuple[str, ...]:
    """Some servers keep every folder inside the inbox."""
    others = [folder for folder in folders if folder.path != "INBOX"]
    return ("INBOX",) if others and all(folder.path.startswith("INBOX/") for folder in others) else ()
