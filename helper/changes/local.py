"""Imported mail has no server, so its places are the truth and are changed directly."""

from helper.store import places
from helper.store.copy import Copy
from helper.store.intake.mails import drop_placeless
from helper.store.records import Listed, Place
from helper.store.showing import Shown
from helper.store.spare.keeping import keep
from helper.store.spare.originals import count_changes
from helper.store.work import journal
from helper.store.work.reflecting import reflect_journal
from helper.store.work.tasks import Change, Expunge, MakeFolder, Upload
from helper.store.writer import Writer


def carry_out_locally(copy: Copy) -> None:
    with copy.changing, copy.writing() as writer:
        # Read first, so that the copy has the folders and drafts of every one of them.
        rows = journal.pending(copy.work)
        reflect_journal(writer)
        if rows:
            tasks = [row.task for row in rows if not isinstance(row.task, MakeFolder)]
            _change_places(writer, tasks)
            # While the tasks are pending, so that a kill can't leave the spare behind.
            expunged = {task.mail for task in tasks if isinstance(task, Expunge)}
            keep(copy, {task.mail for task in tasks}, expunged=expunged)
            journal.conclude(copy.work, [(row, None) for row in rows])
            reflect_journal(writer)
        drop_placeless(writer)  # Drafts that were replaced, now or just before a kill.


def _change_places(writer: Writer, tasks: list[Change | Upload | Expunge]) -> None:
    keys = writer.reader.keys_of(task.mail for task in tasks)
    with writer.transaction() as connection:
        count_changes(connection)
        before = writer.reader.placed(keys.values())
        after = {key: Shown() for key in keys.values()}
        for place, key, listed in before:
            after[key].add_place(place.folder, listed.flags, listed.keywords)
        for task in tasks:
            if task.mail in keys:
                after[keys[task.mail]].apply(task)
        places.replace(
            writer,
            [place for place, _, _ in before],
            [
                (
                    Place(folder, 0, mail_id),
                    key,
                    Listed(mail_id, after[key].flags, " ".join({*after[key].labels}), 0),
                )
                for mail_id, key in keys.items()
                for folder in after[key].folders
            ],
        )
