"""From a caller's query to a search in each account."""

from collections.abc import Sequence
from datetime import datetime

from helper.api.errors import MailError, quoted
from helper.api.flags import Role
from helper.operations.context import Context
from helper.operations.view import View
from helper.search import tree
from helper.search.query import parse_query
from helper.search.tree import leaves
from helper.store.folder_names import folders_called
from helper.store.records import Folder
from helper.store.search import Search


def read_query(text: str) -> tree.Node:
    return parse_query(text, datetime.now().astimezone())


def searches_for(
    context: Context, views: Sequence[View], query: tree.Node, within: Folder | None = None
) -> dict[str, Search]:
    """By account id."""
    check_names(query, views)
    me = context.addresses()
    if views and not me and any(isinstance(n, tree.Mailbox) and not n.address for n, _ in leaves(query)):
        raise MailError("No account has an address, so `me` means nobody. Search for the address itself.")
    return {view.account.id: Search(view.reader, view.folders, query, me=me, within=within) for view in views}


def check_names(query: tree.Node, views: Sequence[View]) -> None:
    """A mistyped folder, label or list must not look like an empty one."""

    def is_folder(name: str) -> bool:
        return name.lower() in list(Role) or any(folders_called(name, view.folders) for view in views)

    for node, _ in leaves(query):
        match node:
            case tree.Exactly("list", name) if name and not any(view.reader.has_list(name) for view in views):
                raise _unknown(
                    views, f"No mail has the List-Id {quoted(name)}", "Count mail by list for the ids."
                )
            case tree.InFolder(str(name)) if not is_folder(name):
                advice = f"Give its name, {', '.join(Role)} or anywhere."
                raise _unknown(views, f"There is no folder {quoted(name)}", advice)
            case tree.Label(name) if not (is_folder(name) or any(v.reader.has_label(name) for v in views)):
                finding = f"No mail has the label {quoted(name)}, and no folder has that name"
                raise _unknown(views, finding, "Check its spelling.")


def _unknown(views: Sequence[View], finding: str, advice: str) -> MailError:
    """Still an error while a copy is behind: negated, a slip would choose every mail for a change."""
    for view in views:
        if reason := view.why_behind:
            return MailError(
                f"{finding} in what Maho holds so far, but it may exist: the copy of account"
                f" {view.account.id} is incomplete. {reason} If the name is right, try again once that"
                " account has synced."
            )
    return MailError(f"{finding}. {advice}")
