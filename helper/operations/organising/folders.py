"""Creating a folder."""

import unicodedata

from helper.api.errors import BadRequest, MailError, quoted
from helper.api.ids import Kind
from helper.api.previews import FolderPreview
from helper.api.writes import Commit, CreateFolder, FolderMade
from helper.operations.context import Context
from helper.operations.finding import find_folder
from helper.operations.journalled import apply, top_level
from helper.operations.plans import Plan
from helper.store.folders import folder_number, remove_folder
from helper.store.work import journal
from helper.store.work.tasks import MakeFolder


def is_folder_name(name: str) -> bool:
    plain = name.isprintable() and name == name.strip() and not set(name) & set("/%*")
    return plain and len(name) <= 100 and bool(name.strip("."))


def plan_folder(context: Context, request: CreateFolder) -> Plan:
    name = unicodedata.normalize("NFC", request.name.strip())
    if not is_folder_name(name):
        raise BadRequest(
            f"{quoted(name)} can't be a folder's name."
            " Use up to 100 characters, none of / % *. To nest it, give it a parent."
        )
    copies = context.copies(request.account_id) if request.parent_id else [context.copy(request.account_id)]
    with context.views(copies) as views:
        if request.parent_id:
            view, parent = find_folder(views, request.parent_id)
            parts = (*view.reader.folder_parts(parent.id), name)
        else:
            (view,) = views
            parts = (*top_level(view.folders), name)
        account, path = view.account, "/".join(parts)
        for folder in view.folders:
            if folder.path.casefold() == path.casefold():
                known_as = Kind.FOLDER.spell(account.id, folder.id) if context.audience.agent else folder.path
                raise MailError(f"That folder exists already, as {known_as}.")

    def create(context: Context, commit: Commit) -> FolderMade:
        copy, number = context.copy(account.id), folder_number(account, parts)
        with copy.work.transaction() as connection:
            journal.append(connection, commit.plan, [MakeFolder(parts)])
        (row,) = apply(context, copy, commit.plan)
        if row.outcome == "failed":
            with copy.writing() as writer:
                remove_folder(writer, number)
            raise MailError(f"The folder was not created. {row.reason}")
        return FolderMade(Kind.FOLDER.spell(account.id, number), queued=row.outcome is None)

    return Plan(FolderPreview(account.name, path), [account.id], create)
