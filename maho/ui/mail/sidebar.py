"""Write, the folders, and how far sync has come."""

from PySide6.QtWidgets import QFrame

from maho.ui.mail.commands import MailCommands
from maho.ui.mail.folder_tree import FolderTree
from maho.ui.mail.mailboxes import Mailboxes
from maho.ui.widgets.controls import Button, IconButton, Progress
from maho.ui.widgets.layout import column, padded, row
from maho.ui.widgets.notices import Status


class Sidebar(QFrame):
    def __init__(self, mailboxes: Mailboxes, commands: MailCommands) -> None:
        super().__init__()
        self.tree = FolderTree(mailboxes)
        self._mailboxes = mailboxes
        self._status = Status()
        self._progress = Progress("Sync")
        write = Button("Write", commands.write.trigger, "primary")
        write.setToolTip(commands.write.toolTip())
        top = row(write, IconButton(commands.new_folder), grow=write, spacing=4)
        sync = padded(column(self._status, self._progress, spacing=6), 8, 2)
        self.setLayout(padded(column(top, self.tree, sync, grow=self.tree), 10, 8))
        mailboxes.changed.connect(self._show_sync)

    def _show_sync(self) -> None:
        accounts = self._mailboxes.accounts
        busy = [account for account in accounts if account.row.state == "syncing"]
        done, left = sum(one.row.messages for one in busy), sum(one.to_download for one in busy)
        self._progress.setVisible(left > 0)
        self._progress.show_share(done, done + left or 1)
        if busy:
            self._status.say(f"Syncing, {left:,} to go" if left else "Syncing…", "info")
        elif any(account.row.error for account in accounts):
            self._status.say("Not up to date", "warning")
        else:
            self._status.say("Up to date", "good")
