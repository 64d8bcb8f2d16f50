"""The previews that are a few fields: a folder, files to save, an account, and what can't be done."""

from typing import Final

from PySide6.QtWidgets import QLayout

from helper.api.previews import AccountPreview, FilesPreview, FolderPreview, ImpossiblePreview, SavedFile
from maho.ui.approval.parts import Bounded, PreviewWidget, field, person, section
from maho.ui.settings.servers import hosts_of
from maho.ui.widgets.layout import STRETCH, Card, Divider, column, row
from maho.ui.widgets.notices import Tag, callout
from maho.ui.widgets.text import Text, counted, file_size
from maho.ui.widgets.untrusted import name_and_address, value

_ACCOUNT_TITLES: Final = {
    "add": "adding an account",
    "reconnect": "reconnecting an account",
    "delete": "removing an account",
}


class FolderView(PreviewWidget):
    title = "creating a folder"

    def __init__(self, folder: FolderPreview) -> None:
        super().__init__()
        card = Card().fill(
            field("Folder", value(folder.path, "strong")), field("Account", value(folder.account))
        )
        self.setLayout(column(card, STRETCH))


class FilesView(PreviewWidget):
    title = "saving attachments"

    def __init__(self, saving: FilesPreview) -> None:
        super().__init__()
        total = file_size(sum(file.size for file in saving.files))
        files = Bounded(map(_saved_file, saving.files), 320)
        card = Card().fill(
            field("Into", value(saving.directory, "strong", 400)),
            section(f"{counted(len(saving.files), 'file')}, {total}", files),
        )
        self.setLayout(column(card, Text("No file is overwritten or opened.", "muted"), STRETCH))


def _saved_file(file: SavedFile) -> QLayout:
    name = value(file.filename, "strong", 255)
    return column(
        Divider(),
        row(name, Tag(file_size(file.size), "quiet"), grow=name),
        field("Type", value(file.type)),
        field("From", person(*name_and_address(file.sender))),
        field("Subject", value(file.subject)),
        spacing=3,
    )


class AccountView(PreviewWidget):
    def __init__(self, account: AccountPreview) -> None:
        super().__init__()
        self.title = _ACCOUNT_TITLES[account.action]
        servers = {"IMAP": account.imap, "SMTP": account.smtp}
        card = Card().fill(
            field("Account", person("", account.email)),
            *(field(name, value(url, most=400)) for name, url in servers.items() if url),
        )
        hosts = [person("", host) for host in dict.fromkeys(map(hosts_of, servers.values())) if host]
        if account.action == "delete":
            loss = f"Maho deletes its copy of {counted(account.messages, 'message')} and the saved password."
            effect = callout("bad", Text(f"{loss} Nothing changes on the server."))
        elif not account.imap:
            lookup = "Maho looks up this address's servers next, and shows them to you before you sign in."
            effect = callout("warning", Text(lookup), *hosts)
        elif account.action == "add":
            effect = callout("warning", Text("You sign in next, and your password then goes to:"), *hosts)
        else:
            effect = callout("info", Text("Maho signs in again with the saved password, at:"), *hosts)
        self.setLayout(column(card, effect, STRETCH, spacing=10))


class ImpossibleView(PreviewWidget):
    title = "telling why this can't be done"

    def __init__(self, impossible: ImpossiblePreview) -> None:
        super().__init__()
        about = Text(
            "Nothing will change either way. The reason above says something of your mail or files, so"
            " this program learns it only if you approve."
        )
        self.setLayout(column(callout("warning", value(impossible.reason, most=400)), about, STRETCH))
