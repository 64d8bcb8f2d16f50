"""The outbox as the person sees it: sends that haven't ended well, and work that waits for a server."""

import sqlite3
import sys
from collections import Counter
from collections.abc import Iterator

from helper.api.flags import Flag, Role
from helper.api.mail_page import ListOutbox, Outbox, QueuedWork, UnfinishedSend
from helper.api.reads import EmailRow
from helper.operations.context import Context
from helper.operations.outgoing.draft_state import Draft
from helper.operations.view import View
from helper.store import lookups
from helper.store.work import journal, outbox
from helper.store.work.tasks import Change, Expunge, MakeFolder, Task


def list_outbox(context: Context, _: ListOutbox) -> Outbox:
    listed = Outbox([], [])
    copies = context.copies_with_journal()
    with context.views(copies) as views:
        for copy, view in zip(copies, views, strict=True):
            with copy.work.reading() as work:
                listed.sends += _sends(context, view, work)
            paths = {folder.id: folder.path for folder in view.folders}
            waiting = Counter(_describe(row.task, paths) for row in journal.pending(copy.work))
            listed.queued += [QueuedWork(copy.account.id, *work) for work in waiting.items()]
    return listed


def _sends(context: Context, view: View, work: sqlite3.Connection) -> Iterator[UnfinishedSend]:
    """A send leaves the outbox when its draft leaves Drafts."""
    reader = view.reader
    for folder in view.folders_with(Role.DRAFTS):
        drafts = lookups.ids_of(reader, lookups.keys_in(reader, folder.id, sys.maxsize))
        for mail in lookups.mails_with_ids(reader, outbox.tried_to_send(work, drafts)):
            row, attempt = EmailRow(**view.row(mail)), outbox.last_attempt(work, mail.id)
            if attempt is None or attempt.under_way:
                yield UnfinishedSend(row, "sending", "")
            elif (final := Draft(context, row.id).final_result(work)) is None:
                reason = attempt.result.reason if attempt.result else "Maho stopped before it went out."
                yield UnfinishedSend(row, "failed", reason)
            elif final.outcome == "unknown":
                yield UnfinishedSend(row, "unknown", final.reason)


def _describe(task: Task, paths: dict[int, str]) -> str:
    if isinstance(task, MakeFolder):
        return f"Create the folder {'/'.join(task.parts)}"
    if isinstance(task, Expunge):
        return "Remove a draft that was replaced or sent"
    if not isinstance(task, Change):
        return f"Save in {paths.get(task.folder, 'a folder')}"
    if task.destination is not None:
        return f"Move to {paths.get(task.destination, 'a folder')}"
    flags = task.set_flags | task.clear_flags
    if flags & Flag.UNREAD:
        return "Mark as unread" if task.set_flags & Flag.UNREAD else "Mark as read"
    if flags & Flag.STARRED:
        return "Star" if task.set_flags & Flag.STARRED else "Remove the star"
    return "Mark as answered" if flags else "Change labels"
