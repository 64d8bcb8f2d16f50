"""The Mail page's commands. docs/mail.md lists them."""

from typing import get_args

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from helper.api.reads import Grouping
from maho.ui.widgets.actions import command


class MailCommands:
    def __init__(self, page: QWidget) -> None:
        self.write = command(page, "Write", "C", picture="mail/write")
        self.search = command(page, "Search", "/", "Ctrl+F", picture="find")
        self.go_to = command(page, "Go to folder…", "G", picture="mail/folder")
        self.new_folder = command(page, "New folder…", "Shift+N", picture="mail/new-folder")
        self.next = command(page, "Next mail", "J")
        self.previous = command(page, "Previous mail", "K")
        self.back = command(page, "Back to the list", "U", picture="back")
        self.undo = command(page, "Undo", "Z", "Ctrl+Z")

        self.unread_only = command(page, "Unread only", "Shift+U")
        self.best_first = command(page, "Best matches first")
        self.this_folder = command(page, "Search this folder only")
        for option in (self.unread_only, self.best_first, self.this_folder):
            option.setCheckable(True)
        self.count_by: dict[Grouping, QAction] = {
            name: command(page, f"Count by {name}…") for name in get_args(Grouping)
        }

        self.archive = command(page, "Archive", "E", picture="mail/archive")
        self.trash = command(page, "Move to Trash", "Del", "Backspace", "#", picture="mail/trash")
        self.spam = command(page, "Move to Spam", "!", picture="mail/spam")
        self.move = command(page, "Move to…", "V", picture="mail/move")
        self.label = command(page, "Labels…", "L", picture="mail/label")
        self.star = command(page, "Star or unstar", "S", picture="star")
        self.read = command(page, "Mark as read or unread", "M", picture="mail/mail")

        self.reply = command(page, "Reply", "R", picture="mail/reply")
        self.reply_all = command(page, "Reply to all", "A", picture="mail/reply-all")
        self.forward = command(page, "Forward", "F", picture="mail/forward")
        self.forward_as_eml = command(page, "Forward as an attachment", "Shift+F")
        self.edit = command(page, "Edit draft", "D")
        self.pictures = command(page, "Load pictures", "P")
        self.attachments = command(page, "Go to the attachments", "Shift+A")
        self.as_text = command(page, "Show plain text", "T")
        self.headers = command(page, "Show headers", "H")
        self.source = command(page, "Show source", "Shift+H")

        self.answers = (self.reply, self.reply_all, self.forward)
        self.moves = (self.archive, self.trash, self.spam, self.move)
        self.marks = (self.label, self.star, self.read)
        self.views = (self.pictures, self.attachments, self.as_text, self.headers, self.source)
        self.mail_menu = (self.forward_as_eml, None, self.as_text, self.headers, self.source)
        self.list_menu = (self.unread_only, self.best_first, self.this_folder, None, *self.count_by.values())
