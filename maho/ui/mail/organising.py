"""What can be done to the chosen mail, and to folders."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from helper.api.errors import MailError
from helper.api.mail_page import ListedMail
from helper.api.writes import Changed, CreateFolder, FlagMail, FolderMade, Target, TriageAction
from maho.ui.crossing import CoreLink
from maho.ui.mail.changes import Changes, Ids
from maho.ui.mail.mailboxes import Mailboxes, Place, place_of
from maho.ui.mail.picker import Option, Picker, matching


class Chosen(NamedTuple):
    """Mail to act on, fixed at the moment of the command."""

    ids: Ids
    # As many of them as are at hand.
    known: list[ListedMail]
    # Called when they are sent elsewhere.
    leave: Callable[[], object]

    @classmethod
    def one(cls, email_id: str, *known: ListedMail, leave: Callable[[], object] = lambda: None) -> "Chosen":
        async def ids() -> list[str]:
            return [email_id]

        return cls(ids, list(known), leave)


class Organiser:
    def __init__(self, link: CoreLink, page: QWidget, mailboxes: Mailboxes, changes: Changes) -> None:
        self._link = link
        self._page = page
        self._mailboxes = mailboxes
        self._changes = changes

    def mark_opened(self, mail: ListedMail) -> None:
        async def mark() -> None:
            with suppress(MailError):  # It then just stays unread.
                await self._link.write(FlagMail([mail.id], read=True), Changed)

        if "unread" in mail.flags:
            self._link.spawn(mark())

    def toggle_star(self, chosen: Chosen) -> None:
        starred = not (chosen.known and all("starred" in mail.flags for mail in chosen.known))
        told = "Starred {}." if starred else "Removed the star from {}."
        self._changes.make(chosen.ids, TriageAction(starred=starred), told)

    def toggle_read(self, chosen: Chosen) -> None:
        read = not chosen.known or any("unread" in mail.flags for mail in chosen.known)
        self._changes.make(chosen.ids, TriageAction(read=read), f"Marked {{}} as {'un' * (not read)}read.")

    def send_to(self, target: Target, chosen: Chosen) -> None:
        self._changes.make(chosen.ids, TriageAction(target=target), f"Moved {{}} to {target.title()}.")
        chosen.leave()

    def move_to(self, place: Place, chosen: Chosen) -> None:
        self._changes.make(
            chosen.ids, TriageAction(folder_id=place.folder_id), f"Moved {{}} to {place.name}."
        )
        chosen.leave()

    def pick_destination(self, chosen: Chosen) -> None:
        accounts = {mail.account_id for mail in chosen.known}
        self.pick_folder("Move to", lambda place: self.move_to(place, chosen), accounts)

    def pick_folder(
        self, title: str, use: Callable[[Place], object], accounts: set[str], *others: Place
    ) -> None:
        """With no accounts, of any."""
        mailboxes, options = self._mailboxes, []
        accounts = accounts or {account.row.id for account in mailboxes.accounts}
        for folder in mailboxes.folders.values():
            if folder.account_id in accounts:
                owner = f" · {mailboxes.name_of(folder.account_id)}" * (len(accounts) > 1)
                place = place_of(folder)
                options.append(Option(mailboxes.path_of(folder) + owner, place.picture, partial(use, place)))
        options += [Option(place.name, place.picture, partial(use, place)) for place in others]
        Picker(self._page, title, "A folder's name", partial(matching, options))

    def pick_label(self, chosen: Chosen, others: set[str]) -> None:
        present = {label for mail in chosen.known for label in mail.labels}

        def option(label: str, *, add: bool) -> Option:
            action = TriageAction(add_labels=[label] * add, remove_labels=[label] * (not add))
            told = f"Labelled {{}} {label}." if add else f"Removed the label from {{}}: {label}."
            text = f"{'Add' if add else 'Remove'} {label}"
            return Option(text, "mail/label", lambda: self._changes.make(chosen.ids, action, told))

        def options(typed: str) -> list[Option]:
            lacking = {
                label for label in present | others if any(label not in m.labels for m in chosen.known)
            }
            known = [option(label, add=False) for label in sorted(present)]
            known += [option(label, add=True) for label in sorted(lacking)]
            is_new = typed and typed.casefold() not in map(str.casefold, present | others)
            return [option(typed, add=True)] * bool(is_new) + matching(known, typed)

        Picker(self._page, "Labels", "A label to add or remove", options)

    def pick_new_folder(self, current: Place) -> None:
        def option(where: str, request: CreateFolder) -> Option:
            create = partial(self._changes.attempt, partial(self._create, request))
            return Option(f"Create it in {where}", "mail/new-folder", create)

        def options(name: str) -> list[Option]:
            mailboxes, parent = self._mailboxes, self._mailboxes.folders.get(current.folder_id)
            ids = sorted(
                (a.row.id for a in mailboxes.accounts), key=lambda a: a != (parent and parent.account_id)
            )
            places = [option(mailboxes.name_of(one), CreateFolder(name, one)) for one in ids]
            if parent:
                places.insert(1, option(mailboxes.path_of(parent), CreateFolder(name, parent_id=parent.id)))
            return places if name else []

        Picker(self._page, "New folder", "Its name", options)

    async def _create(self, request: CreateFolder) -> None:
        await self._link.write(request, FolderMade)
        self._changes.report(f"Created the folder {request.name}.", "info")
