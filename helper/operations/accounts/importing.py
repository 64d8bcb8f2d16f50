"""Making a local account of an archive."""

import time
from collections import Counter
from collections.abc import Iterable
from contextlib import closing

from msgspec.structs import replace

from helper.accounts.account import Account, checked_email
from helper.accounts.archives import Archive, ArchivedMail
from helper.accounts.roles import FolderPath, assign_roles
from helper.api.errors import MailError, quoted
from helper.api.files import full_path
from helper.api.flags import Role
from helper.api.setup import Imported, ImportMail
from helper.operations.context import Context
from helper.recovery.resuming import resume
from helper.store import progress
from helper.store.copy import Copy
from helper.store.faults import NoRoom
from helper.store.folders import folder_number, save_folders
from helper.store.intake.entries import Entry, Source
from helper.store.intake.entry_processes import make_entries
from helper.store.intake.imported import Home, add_imported
from helper.store.intake.mails import in_batches
from helper.store.lookups import mails_with_ids
from helper.store.records import FolderSpec
from helper.store.spare.keeping import catch_up, keep
from helper.store.spare.originals import count_changes
from helper.store.upkeep import aside
from helper.store.upkeep.room import has_room
from helper.store.writer import Writer


def import_mail(context: Context, request: ImportMail) -> Imported:
    path = full_path(request.path)
    archive = Archive(path)
    email = checked_email(request.email) if request.email else ""
    copy = _local_account(context, request.name.strip() or path.resolve().stem or "Imported")
    context.mailroom.mend(copy)
    context.mailroom.restart_sync(copy)
    try:
        job = _take_in(context, copy, archive)
    except BaseException:
        resume(copy)  # What did come in is kept, and the account says that the rest is missing.
        raise
    with copy.reading() as reader:
        is_empty = not (reader.state().messages or copy.fault)
    if is_empty:
        context.mailroom.remove(copy)
        raise MailError(
            f"There is no mail in {quoted(str(path), 300)}. {' '.join(archive.skipped[:3])}".strip()
        )
    account = replace(copy.account, email=email or copy.account.email or job.likely_owner())
    aside.forget_losses(copy)
    context.mailroom.save(account)
    return Imported(account.id, account.name, job.added, job.seen - job.added, archive.skipped)


def _take_in(context: Context, copy: Copy, archive: Archive) -> "_Import":
    batches = (
        [(mail, Source(mail.raw, mail.received or int(time.time()))) for mail in batch]
        for batch in in_batches(archive, lambda mail: len(mail.raw))
    )
    with copy.reading() as reader:
        was_cut_short = bool(reader.folders()) and not reader.state().caught_up
    made = make_entries(copy.account, "archive", batches, archive.total_bytes, wary=was_cut_short)
    with copy.writing() as writer, closing(made):
        job = _Import(writer)
        progress.mark_syncing(writer)
        catch_up(copy)  # So the spare knows that an import has begun.
        for batch in made:
            context.end_if_cancelled()
            if not has_room(copy.directory):
                raise NoRoom
            job.add(batch)
            context.report_progress(batch[-1][0].read_bytes, archive.total_bytes)
        with writer.transaction() as connection:
            count_changes(connection)  # New mail merges the threads of old.
        catch_up(copy)
        progress.mark_caught_up(writer)
    keep(copy)
    return job


def _local_account(context: Context, name: str) -> Copy:
    """Importing under one name again adds to that account."""
    with context.mailroom.reorganising:
        for copy in context.copies():
            if copy.account.name.casefold() == name.casefold():
                if copy.account.imap:
                    raise MailError(
                        f"{quoted(name)} is an account with a server. Give the import another name."
                    )
                return copy
        return context.mailroom.create(Account(name=name, email=""))


class _Import:
    def __init__(self, writer: Writer) -> None:
        self.seen = self.added = 0
        self._writer = writer
        self._roles: dict[FolderPath, Role | None] = {}
        self._senders: Counter[str] = Counter()
        self._recipients: Counter[str] = Counter()
        self._last_before = writer.reader.downloads()
        self._add_folders([("INBOX",)])

    def add(self, batch: list[tuple[ArchivedMail, Entry]]) -> None:
        self._add_folders(folder for mail, _ in batch for folder in mail.folders)
        for mail, entry in batch:
            self._count_addresses(mail, entry)
        known = mails_with_ids(self._writer.reader, (entry.id for _, entry in batch))
        # The person may have moved or flagged these since they were imported.
        earlier = {mail.id for mail in known if mail.content <= self._last_before}
        placed = [(entry, [] if entry.id in earlier else self._homes(mail)) for mail, entry in batch]
        self.added += add_imported(self._writer, placed)
        self.seen += len(batch)

    def likely_owner(self) -> str:
        """Who wrote most of Sent, or else who most of the mail is to. Never a list or a chance recipient."""
        if self._senders:
            return self._senders.most_common(1)[0][0]
        return next(
            (address for address, count in self._recipients.most_common(1) if count * 2 > self.seen), ""
        )

    def _homes(self, mail: ArchivedMail) -> list[Home]:
        numbers = (folder_number(self._writer.account, parts) for parts in mail.folders)
        return [Home(number, int(mail.flags), "") for number in numbers]

    def _add_folders(self, folders: Iterable[FolderPath]) -> None:
        if new := set(folders) - self._roles.keys():
            paths = new | self._roles.keys()
            self._roles = dict.fromkeys(paths) | assign_roles(dict.fromkeys(paths, ()))
            save_folders(self._writer, [FolderSpec(parts, None, role) for parts, role in self._roles.items()])

    def _count_addresses(self, mail: ArchivedMail, entry: Entry) -> None:
        if entry.sender and any(self._roles[folder] is Role.SENT for folder in mail.folders):
            self._senders[entry.sender] += 1
        elif not entry.list_id:
            self._recipients.update(entry.recipients)
