"""From a caller's id to the mail or folder that it names."""

from collections.abc import Sequence

from helper.api.errors import MailError
from helper.api.ids import Kind
from helper.operations.view import View
from helper.store.records import Folder, StoredMail


def find_mail(views: Sequence[View], email_id: str) -> tuple[View, StoredMail]:
    account_id, number = Kind.EMAIL.read(email_id)
    for view in views:
        if view.account.id == account_id and (key := view.reader.key_of(number)) is not None:
            return view, view.reader.mails([key])[0]
    raise not_found(views, Kind.EMAIL, email_id)


def find_folder(views: Sequence[View], folder_id: str) -> tuple[View, Folder]:
    account_id, number = Kind.FOLDER.read(folder_id)
    for view in views:
        for folder in view.folders if view.account.id == account_id else ():
            if folder.id == number:
                return view, folder
    raise not_found(views, Kind.FOLDER, folder_id)


def not_found(views: Sequence[View], kind: Kind, text: str) -> MailError:
    """A copy that is behind may lack what is still there."""
    account_id, _ = kind.read(text)
    for view in views:
        if view.account.id == account_id and (reason := view.why_behind):
            return MailError(f"{kind.unknown(text)} Its account's copy is incomplete: {reason}")
    return kind.unknown(text)
