"""The inboxes at a glance."""

from helper.api.flags import Role
from helper.api.limits import LIMITS
from helper.api.reads import Inboxes, InboxRow, InboxSummary
from helper.operations.context import Context
from helper.operations.paging import Position, room_for_rows
from helper.operations.reads.listing import inboxes, newest_in, rows_at
from helper.operations.view import View, gaps


def summarise_inboxes(context: Context, _: InboxSummary) -> Inboxes:
    with context.views(context.copies()) as views:
        accounts, incomplete = [_inbox_row(view) for view in views], gaps(views)
        newest = newest_in(inboxes(views), Position.read(""), unread=True, limit=LIMITS.page_rows)
        return Inboxes(
            accounts=accounts,
            total_unread=sum(account.unread for account in accounts),
            emails=rows_at(views, newest, room_for_rows(LIMITS.result_chars, [accounts, incomplete])),
            incomplete=incomplete,
        )


def _inbox_row(view: View) -> InboxRow:
    row = view.account_row()
    unread = sum(inbox.unread for inbox in view.folders_with(Role.INBOX))
    return InboxRow(row.id, row.name, row.state, row.error, row.last_sync, unread)
