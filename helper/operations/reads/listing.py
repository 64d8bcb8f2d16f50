"""Lists of accounts, folders and mail."""

from collections.abc import Callable, Sequence

from helper.api.flags import Role
from helper.api.ids import Kind
from helper.api.limits import LIMITS
from helper.api.reads import (
    Accounts,
    EmailRow,
    Emails,
    FolderRow,
    Folders,
    ListAccounts,
    ListEmails,
    ListFolders,
)
from helper.operations.context import Context
from helper.operations.finding import find_folder
from helper.operations.paging import (
    Position,
    budget,
    offset_cursor,
    read_offset,
    room_for_rows,
    rows_that_fit,
)
from helper.operations.view import View, gaps
from helper.store.records import Folder, StoredMail


def list_accounts(context: Context, _: ListAccounts) -> Accounts:
    with context.views(context.copies()) as views:
        return Accounts([view.account_row() for view in views])


def list_folders(context: Context, request: ListFolders) -> Folders:
    with context.views(context.copies(request.account_id)) as views:
        rows = [_folder_row(view.account.id, folder) for view in views for folder in view.folders]
        incomplete = gaps(views)
    first = read_offset(request.cursor)
    end = first + rows_that_fit(rows[first:], room_for_rows(budget(request.max_chars), incomplete))
    return Folders(folders=rows[first:end], next_cursor=offset_cursor(end, len(rows)), incomplete=incomplete)


def list_emails(context: Context, request: ListEmails) -> Emails:
    after, limit = Position.read(request.cursor), request.limit or LIMITS.page_rows
    with context.views(context.copies(request.account_id)) as views:
        if request.folder_id:
            view, within = find_folder(views, request.folder_id)
            views, sources = [view], [(view, within)]
        else:
            within, sources = None, inboxes(views)
        positions = newest_in(sources, after, unread=request.unread, limit=limit + 1)
        incomplete = gaps(views)
        room = room_for_rows(budget(request.max_chars, request.limit), incomplete)
        rows = rows_at(views, positions[:limit], room, within=within)
    return Emails(
        emails=rows,
        total=sum(folder.unread if request.unread else folder.messages for _, folder in sources),
        next_cursor=cursor_after(positions, len(rows)),
        incomplete=incomplete,
    )


def inboxes(views: Sequence[View]) -> list[tuple[View, Folder]]:
    return [(view, folder) for view in views for folder in view.folders_with(Role.INBOX)]


def newest_in(
    sources: Sequence[tuple[View, Folder]], after: Position, *, unread: bool, limit: int
) -> list[Position]:
    found = {
        Position(key, view.account.id)
        for view, folder in sources
        for key in view.reader.newest_in(
            folder.id, unread=unread, before=after.bound_in(view.account.id), limit=limit
        )
    }
    return sorted(found, reverse=True)[:limit]


def rows_at(
    views: Sequence[View],
    positions: Sequence[Position],
    room: int,
    snippet: Callable[[View, StoredMail], str | None] = lambda view, mail: None,
    *,
    within: Folder | None = None,
) -> list[EmailRow]:
    """As many of these mails as fit. One that is in several folders is shown `within` the one asked for."""
    rows = {}
    for view in views:
        for mail in view.reader.mails(
            [key for key, account_id in positions if account_id == view.account.id]
        ):
            row = rows[mail.key, view.account.id] = EmailRow(**view.row(mail))
            row.snippet = snippet(view, mail) or row.snippet
            if within:
                row.folder_id = Kind.FOLDER.spell(view.account.id, within.id)
    ordered = [rows[position] for position in positions]
    return ordered[: rows_that_fit(ordered, room)]


def cursor_after(positions: Sequence[Position], shown: int) -> str | None:
    return positions[shown - 1].cursor if shown < len(positions) else None


def _folder_row(account_id: str, folder: Folder) -> FolderRow:
    return FolderRow(
        id=Kind.FOLDER.spell(account_id, folder.id),
        account_id=account_id,
        name=folder.name,
        parent_id=None if folder.parent is None else Kind.FOLDER.spell(account_id, folder.parent),
        role=Role(folder.role) if folder.role else None,
        messages=folder.messages,
        unread=folder.unread,
    )
