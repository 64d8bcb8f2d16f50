"""Makes the copy show what the journal says. Safe to repeat, so it also mends whatever a crash cut short."""

import time

from helper.accounts.roles import assign_roles
from helper.store.copy import Copy
from helper.store.folders import folder_number, save_folders
from helper.store.intake.entries import EntryMaker
from helper.store.intake.mails import add_mails
from helper.store.records import FolderSpec, Place
from helper.store.showing import show
from helper.store.work import journal, spare_journal
from helper.store.work.tasks import MakeFolder, Upload
from helper.store.writer import Writer


def reflect_journal(writer: Writer) -> None:
    rows = journal.unshown(writer.work)
    if not rows:
        return
    for row in rows:
        if row.outcome is None and isinstance(row.task, MakeFolder):
            _show_folder(writer, row.task.parts)
        elif (
            isinstance(row.task, Upload)
            and writer.reader.key_of(row.task.mail) is None
            and (raw := journal.raw_of(writer.work, row))
        ):
            nowhere = Place(row.task.folder, -1, 0)
            add_mails(writer, [(nowhere, EntryMaker(writer.account).own(raw, int(time.time())))])
    with writer.transaction():
        ids = [row.task.mail for row in rows if not isinstance(row.task, MakeFolder)]
        show(writer, writer.reader.keys_of(ids).values())
        spare_journal.refresh(writer)
    journal.mark_shown(writer.work, [row for row in rows if row.outcome])


def awaited_folders(copy: Copy | Writer) -> set[int]:
    """Those that pending work needs, whether or not the server has them."""
    tasks = [row.task for row in journal.pending(copy.work)]
    made = {folder_number(copy.account, task.parts) for task in tasks if isinstance(task, MakeFolder)}
    return made | {task.folder for task in tasks if isinstance(task, Upload)}


def _show_folder(writer: Writer, parts: tuple[str, ...]) -> None:
    folders = writer.reader.folders()
    if folder_number(writer.account, parts) not in {folder.id for folder in folders}:
        role = assign_roles({parts: ()}).get(parts)
        taken = role in {folder.role for folder in folders}
        save_folders(writer, [FolderSpec(parts, None, None if taken else role)], only_new=True)
